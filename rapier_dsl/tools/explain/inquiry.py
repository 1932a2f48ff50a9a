"""One document under one program: its proposals, its labels, and how near each rule comes to a span."""

from collections.abc import Collection, Sequence
from functools import cache

from rapier_dsl.engine.view import Views
from rapier_dsl.evaluate.answers import Target
from rapier_dsl.evaluate.scoring import Verdict
from rapier_dsl.rules import Rules
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.tools.assessment import Assessment, in_names_of
from rapier_dsl.tools.explain.misses import Miss, Misses
from rapier_dsl.tools.listing import WrittenRule, targets, written_rules
from rapier_dsl.trace import Proposal

_PROPOSER = {"slot": "extract", "record": "record", "category": "classify"}
_FATES = ("taken", "not best", "overlapped", "rejected", "too low")


class Inquiry:
    """`proposals` are in the order of how near they came to being taken."""

    def __init__(self, rules: Rules, document: Document) -> None:
        self.rules, self.written = rules, written_rules(rules)
        self.tokens = rules.tokenize(in_names_of([document], targets(rules)))
        self.document = self.tokens.documents[0]
        trace = rules.trace(self.tokens)
        self.proposals = sorted(trace.proposals(0), key=_promise)
        assessment = Assessment.of(trace.results)
        self.findings = list(map(assessment.finding, assessment.scores.judgements))
        views = Views(self.tokens)
        views.categories = {name: tally.standing() for name, tally in trace.outcome.categories.items()}
        self._misses = cache(lambda number: Misses(rules.compilation, views, self.written[number]))

    def proposed(self, asked: Collection[Target], at: Sequence[Span] = ()) -> list[Proposal]:
        """With `at`, only the proposals that have one of those very spans."""
        edges = {(span.start, span.end) for span in at}
        return [
            each
            for each in self.proposals
            if (each.kind, each.name) in asked
            and (not at or any((span.start, span.end) in edges for span in each.spans))
        ]

    def taken_over(self, asked: Collection[Target], span: Span) -> list[Proposal]:
        taken = (each for each in self.proposed(asked) if each.fate == "taken")
        return [each for each in taken if any(s.start < span.end and span.start < s.end for s in each.spans)]

    def verdict(self, proposal: Proposal) -> Verdict | None:
        """What the labels make of an answer."""
        own = {(span.label, span.start, span.end) for span in proposal.spans}
        for judgement, spans, _ in self.findings:
            is_given = judgement.target == (proposal.kind, proposal.name) and judgement.verdict != "missed"
            if is_given and own <= {(span.label, span.start, span.end) for span in spans}:
                return judgement.verdict
        return None

    def captures(self, rule: WrittenRule) -> Collection[str]:
        return self._misses(rule.number).conditions.captures

    def proposers(self, target: Target) -> list[WrittenRule]:
        rules = [rule for rule in self.written if rule.node.kind == _PROPOSER[target.kind]]
        if target.kind == "slot":
            return [rule for rule in rules if target.name in self.captures(rule)]
        return [rule for rule in rules if rule.node.name == target.name]

    def miss_anywhere(self, rule: WrittenRule) -> Miss:
        return self._misses(rule.number).anywhere()

    def miss_at(self, rule: WrittenRule, span: Span, slots: Collection[str] = ()) -> Miss:
        """The nearest among the rule's captures of these slots or, if it has none of them, among all."""
        starts, ends = self.tokens.starts[1:-1], self.tokens.ends[1:-1]
        start = int(ends.searchsorted(span.start, "right")) + 1
        end = max(int(starts.searchsorted(span.end)) + 1, start + 1)
        names = [name for name in self.captures(rule) if name in slots] or self.captures(rule)
        misses = (self._misses(rule.number).at(name, start, end) for name in names)
        return max(misses, key=lambda miss: miss.nearness)


def _promise(proposal: Proposal) -> tuple[int, bool, float]:
    if proposal.fate == "taken":
        return 0, False, 0
    return _FATES.index(proposal.fate), not proposal.certain, -proposal.score

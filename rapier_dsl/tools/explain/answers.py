"""Answers a question about one document, from the trace of its proposals or else from the nearest miss."""

from collections.abc import Iterator, Sequence
from functools import cache

from rapier_dsl.engine.view import Views
from rapier_dsl.evaluate.answers import Target, answers, labelled_kinds, value_key
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.tools.assessment import Assessment, in_names_of, occurrences
from rapier_dsl.tools.display import counted, indented, paint, quoted
from rapier_dsl.tools.explain.misses import OBSTACLE, Miss, Misses
from rapier_dsl.tools.explain.proposals import Accounts, place, strength, title
from rapier_dsl.tools.explain.questions import Question
from rapier_dsl.tools.listing import WrittenRule, targets
from rapier_dsl.trace import Proposal

# How many proposals or rules an answer shows, and how many occurrences of a value it looks at.
SHOWN, TRIED = 3, 12
_PROPOSER = {"slot": "extract", "record": "record", "category": "classify"}
_FATES = ["taken", "not best", "overlapped", "rejected", "too low"]

Paragraph = list[str]


class Explainer:
    def __init__(self, rules: Rules, document: Document) -> None:
        self.rules = rules
        self.tokens = rules.tokenize(in_names_of([document], targets(rules)))
        self.document = self.tokens.documents[0]
        trace = rules.trace(self.tokens)
        self.proposals = trace.proposals(0)
        self.accounts = Accounts(rules, self.document.text, self.proposals)
        self.assessment = Assessment.of(trace.results)
        views = Views(self.tokens)
        views.categories = {name: tally.standing() for name, tally in trace.outcome.categories.items()}
        self._misses = cache(lambda number: Misses(rules.compilation, views, self.accounts.written[number]))

    def answer(self, question: Question) -> list[Paragraph]:
        """Nothing, if the question is about a value that the document lacks."""
        asked = question.targets(self.rules)
        spans = occurrences(self.document, "", [question.value])[:TRIED] if question.value else []
        if question.value and not spans:
            return []
        if question.rule:
            return self._rule(question.rule, spans)
        if spans:
            return self._value(asked if question.name else self._likely(asked, spans), spans)
        if question.name:
            return [each for target in asked for each in self._answers(target) or self._no_answer(target)]
        return self._everything(asked)

    def _everything(self, asked: list[Target]) -> list[Paragraph]:
        given = {target: self._answers(target) for target in asked}
        found = [paragraph for paragraphs in given.values() for paragraph in paragraphs]
        empty = [target for target, paragraphs in given.items() if not paragraphs and self._proposers(target)]
        if not found or (len(empty) <= SHOWN and not self.document.is_labelled):
            return found + [paragraph for target in empty for paragraph in self._no_answer(target)]
        names = printable(", ".join(target.name for target in empty))
        return found + [[f"Nothing was found for {names}. Name one to see how near the rules came."]] * bool(
            empty
        )

    def _likely(self, asked: list[Target], spans: list[Span]) -> list[Target]:
        """The targets that a value is probably meant for: by the labels, or by what was taken at its place."""
        labels = answers(self.document)
        wanted = [
            each
            for each in asked
            if any(value_key(spans[0].text) in filler for filler in labels.get(each, ()))
        ]
        taken = {(each.kind, each.name) for span in spans for each in self._taken_at(asked, span)}
        return [each for each in asked if each in wanted or each in taken] or asked

    def _taken_at(self, asked: list[Target], span: Span) -> Iterator[Proposal]:
        for each in self._proposed(asked):
            if each.fate == "taken" and any(s.start < span.end and span.start < s.end for s in each.spans):
                yield each

    def _answers(self, target: Target) -> list[Paragraph]:
        """What was taken for the target, and why each label that was missed was missed."""
        taken = {
            (tuple(span.text for span in each.spans), each.rules): each
            for each in self._proposed([target])[::-1]
            if each.fate == "taken"
        }
        found = [self._account(each) for each in reversed(taken.values())]
        for judgement in self.assessment.scores.judgements:
            if (judgement.target, judgement.verdict) == (target, "missed"):
                missed = self._missed(target, self.assessment.finding(judgement).spans, judgement.value)
                found += [
                    [f"{paint('missed label', 'missed')} {first}", *rest] for first, *rest in missed[:1]
                ]
        return found

    def _missed(self, target: Target, spans: list[Span], value: str) -> list[Paragraph]:
        if target.kind == "category":
            return self._no_answer(target)
        if not spans:
            return [[f"{printable(target.name)}: {quoted(value)} is not in the text as whole tokens"]]
        if target.kind == "slot":
            return self._value([target], spans[:TRIED])
        wanted = {(span.label, value_key(span.text)) for span in spans}
        for proposal in sorted(self._proposed([target]), key=_promise):
            if {(span.label, value_key(span.text)) for span in proposal.spans} == wanted:
                return [self._account(proposal)]
        return [self._unproposed_record(target, spans)]

    def _no_answer(self, target: Target) -> list[Paragraph]:
        if losers := sorted(self._proposed([target]), key=_promise):
            return [self._account(each) for each in losers[:SHOWN]]
        misses = [self._misses(rule.number).anywhere() for rule in self._proposers(target)]
        return [[f"{title(*target)}: {paint('no rule proposes it here', 'missed')}", *_nearest(misses)]]

    def _value(self, asked: list[Target], spans: list[Span]) -> list[Paragraph]:
        edges = {(span.start, span.end) for span in spans}
        proposed = [each for each in self._proposed(asked) if edges & {(s.start, s.end) for s in each.spans}]
        proposed.sort(key=_promise)
        if taken := [each for each in proposed if each.fate == "taken"]:
            return [self._account(each) for each in taken[:SHOWN]]
        return [self._account(each) for each in proposed[:SHOWN]] or [self._unproposed(asked, spans)]

    def _unproposed(self, asked: list[Target], spans: list[Span]) -> Paragraph:
        rules = {rule.number: rule for target in asked for rule in self._proposers(target)}.values()
        slots = {target.name for target in asked if target.kind == "slot"}
        tried = [
            (span, [self._miss(rule, span, slots) for rule in rules if rule.node.kind != "classify"])
            for span in spans
        ]
        span, misses = max(tried, key=lambda pair: max((miss.nearness for miss in pair[1]), default=0))
        heading = title("slot", asked[0].name, [span]) if len(asked) == 1 else quoted(span.text)
        return [
            f"{heading} {paint('was not extracted', 'missed')}: no rule proposes it",
            *indented([*place(self.document.text, [span], "missed"), *self._instead(asked, span)]),
            *_nearest(misses),
        ]

    def _unproposed_record(self, target: Target, spans: list[Span]) -> Paragraph:
        misses = []
        for rule in self._proposers(target):
            tool = self._misses(rule.number)
            lacking = [
                f"it has no field {quoted(s.label)}" for s in spans if s.label not in tool.conditions.captures
            ]
            fields = [
                (s, tool.at(s.label, *self._run(s))) for s in spans if s.label in tool.conditions.captures
            ]
            obstacles = [
                f"{title('slot', s.label, [s])}: {text}" for s, miss in fields for text in miss.obstacles
            ]
            obstacles = lacking + obstacles or [
                "it captures each of these values, but never just these together"
            ]
            misses.append(Miss(rule, sum(miss.matched for _, miss in fields), obstacles))
        return [
            f"{title(*target, spans)} {paint('was not extracted', 'missed')}: no rule proposes it",
            *indented(place(self.document.text, spans, "missed")),
            *_nearest(misses),
        ]

    def _instead(self, asked: list[Target], span: Span) -> Iterator[str]:
        for each in self._taken_at(asked, span):
            yield f"extracted there instead: {title(each.kind, each.name, each.spans)} ({strength(each)})"

    def _rule(self, rule: WrittenRule, spans: list[Span]) -> list[Paragraph]:
        edges = {(span.start, span.end) for span in spans}
        matched = [
            each
            for each in sorted(self.proposals, key=_promise)
            if any(heading.number == rule.number for heading in each.rules)
            and (not spans or edges & {(span.start, span.end) for span in each.spans})
        ]
        where = paint(printable(rule.origin), "place")
        if matched:
            return [
                [f"{where} matches {counted(len(matched), 'proposal')}"],
                *map(self._account, matched[:SHOWN]),
            ]
        tool = self._misses(rule.number)
        if rule.node.kind in ("weigh", "reject") and tool.conditions.captures:
            own = (s for each in sorted(self.proposals, key=_promise) for s in each.spans)
            spans = spans or [span for span in own if span.label in tool.conditions.captures][: TRIED**2]
            if not spans:
                return [[f"{where} has nothing to act on: nothing was proposed for what it names"]]
        if not (spans and tool.conditions.captures):
            return [[f"{where} does not match", *_nearest([tool.anywhere()])]]
        miss, span = max(
            ((self._miss(rule, span, set()), span) for span in spans), key=lambda pair: pair[0].nearness
        )
        return [
            [
                f"{where} does not match",
                *indented(place(self.document.text, [span], "missed")),
                *_nearest([miss]),
            ]
        ]

    def _miss(self, rule: WrittenRule, span: Span, slots: set[str]) -> Miss:
        """The rule's nearest miss among its captures, of which an `extract` tries only these slots."""
        tool = self._misses(rule.number)
        names = [name for name in tool.conditions.captures if name in slots] or list(tool.conditions.captures)
        return max((tool.at(name, *self._run(span)) for name in names), key=lambda miss: miss.nearness)

    def _run(self, span: Span) -> tuple[int, int]:
        """The tokens that a span touches."""
        starts, ends = self.tokens.starts[1:-1], self.tokens.ends[1:-1]
        start = int(ends.searchsorted(span.start, "right")) + 1
        return start, max(int(starts.searchsorted(span.end)) + 1, start + 1)

    def _proposed(self, asked: Sequence[Target]) -> list[Proposal]:
        return [each for each in self.proposals if (each.kind, each.name) in asked]

    def _proposers(self, target: Target) -> list[WrittenRule]:
        rules = [rule for rule in self.accounts.written if rule.node.kind == _PROPOSER[target.kind]]
        if target.kind == "slot":
            return [rule for rule in rules if target.name in self._misses(rule.number).conditions.captures]
        return [rule for rule in rules if rule.node.name == target.name]

    def _account(self, proposal: Proposal) -> Paragraph:
        remark = ""
        if proposal.fate == "taken" and proposal.kind in labelled_kinds(self.document):
            remark = (
                f", and the labels say it is {paint(verdict, verdict)}"
                if (verdict := self._verdict(proposal))
                else ""
            )
        return [*self.accounts.of(proposal, remark), *self._lacking_weights(proposal)]

    def _lacking_weights(self, proposal: Proposal) -> Paragraph:
        """The rules that came nearest to raising a score that fell short."""
        if proposal.kind != "slot" or proposal.certain or proposal.fate in ("taken", "rejected"):
            return []
        matched = {heading.number for heading in proposal.rules}
        misses = [
            self._miss(rule, proposal.spans[0], {proposal.name})
            for rule in self.accounts.written
            if rule.node.kind == "weigh"
            and (rule.node.weight or 0) > 0
            and rule.number not in matched
            and proposal.name in self._misses(rule.number).conditions.captures
        ]
        near = [miss for miss in misses if miss.matched and miss.obstacles]
        return _nearest(near, "nearly raised it") if near else []

    def _verdict(self, proposal: Proposal) -> str | None:
        own = {(span.label, span.start, span.end) for span in proposal.spans}
        for judgement in self.assessment.scores.judgements:
            if judgement.target == (proposal.kind, proposal.name) and judgement.verdict != "missed":
                if own <= {(s.label, s.start, s.end) for s in self.assessment.finding(judgement).spans}:
                    return judgement.verdict
        return None


def _promise(proposal: Proposal) -> tuple[int, bool, float]:
    return _FATES.index(proposal.fate), not proposal.certain, -proposal.score


def _nearest(misses: list[Miss], first: str = "nearest miss") -> Paragraph:
    if not misses:
        return ["  no rule captures it: add one"]
    lines = []
    ranked = sorted(misses, key=lambda miss: -miss.nearness)[:SHOWN]
    for miss in (each for each in ranked if each.nearness >= ranked[0].nearness - OBSTACLE):
        lead = "also near" if lines else first
        lines.append(f"{lead}: {paint(printable(miss.rule.origin), 'place')}  {miss.rule.source}")
        lines += indented(
            miss.obstacles
            or ["its patterns fit, but what it acts on was not proposed, or another condition fails"]
        )
    return indented(lines)

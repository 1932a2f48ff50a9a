"""Learns one slot: an `extract` rule that proposes, and `weigh` rules that choose."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.examples import Examples, Fillers
from rapier_dsl.learners.options import Options, nothing_forbidden
from rapier_dsl.learners.weighted import given, rivalry, thresholds
from rapier_dsl.learners.weighted.contests import Contests
from rapier_dsl.learners.weighted.evidence import Evidence
from rapier_dsl.learners.weighted.fitting import MOST_RULES, Fit, fit, lenience
from rapier_dsl.learners.weighted.given import Candidates
from rapier_dsl.learners.weighted.phrasing import conditions
from rapier_dsl.learners.weighted.proposing import fit_proposer
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.tables import Conjunction, Term, matching
from rapier_dsl.learners.weighted.traits import Frame
from rapier_dsl.learners.weighted.word_lists import parts_of
from rapier_dsl.learners.weighted.writing import decimal, with_counts
from rapier_dsl.syntax.nodes import Kind, Ref, Rule
from rapier_dsl.text.arrays import NO_SPANS, Mask, among

# Few fillers cannot show that a known filler tends to be one again, so that is assumed.
FEW_FILLERS = 50
HUNCH = 3.0
# The more fillers there are, the more a rule must gain: the fee for one filler, for 20 and for 200.
FEES = {1: 0.2, 20: 0.5, 200: 1.0}


class Task(NamedTuple):
    """`usable` marks the tokens of the documents that are labelled for the slot, every filler located."""

    slot: str
    fillers: Fillers
    usable: Mask
    keeps_one: bool

    @staticmethod
    def of(examples: Examples, slot: str, keeps_one: bool) -> Task:
        fillers, usable = examples.slots[slot], examples.labelled["slot"].copy()
        usable[fillers.document[np.setdiff1d(np.arange(fillers.count), fillers.filler)]] = False
        usable[fillers.document[fillers.filler]] = True
        return Task(slot, fillers, usable[examples.tokens.document] & examples.tokens.real, keeps_one)


def learn_slot(evidence: Evidence, options: Options, task: Task) -> list[Rule]:
    return _Slot(evidence, options, task).learn()


class _Slot:
    def __init__(self, evidence: Evidence, options: Options, task: Task) -> None:
        self.evidence, self.options, self.task = evidence, options, task
        self.tokens, self.slot, self.fillers = evidence.tokens, task.slot, task.fillers
        self.cues = evidence.cues(task.slot)
        self.given = given.rules_on(options.start, task.slot)

    def learn(self) -> list[Rule]:
        extract, candidates = self._propose()
        budget = (self.options.max_rules or MOST_RULES) - 1
        rejects, candidates = self._correct(candidates, budget // 3)
        candidates = candidates.take(self._is_open(candidates))
        contests = self._contests(candidates)
        if not len(contests.right_rows):
            return self._counted(rejects)
        tests = self.evidence.tests(self.slot, self.cues, candidates.spans)
        model = fit(
            tests,
            contests,
            budget - len(rejects),
            self.options.seed,
            based=candidates.learned,
            hunches=self._hunches(tests),
            forbidden=self._forbidden("weigh", tests),
            fee=float(np.interp(np.log(self.fillers.count), np.log(list(FEES)), list(FEES.values()))),
        )
        rules = [self._rule("weigh", tests, *rule) for rule in model.rules]
        if extract:
            rules.insert(0, Rule("extract", extract.conditions, weight=decimal(self._base(model, contests))))
        return self._counted(rules + rejects)

    def _propose(self) -> tuple[Rule | None, Candidates]:
        """The learned `extract`, unless the user has made it theirs, and all the slot's proposals."""
        shares = 1 / np.bincount(self.fillers.filler)[self.fillers.filler]
        usable = self.task.usable
        proposer = fit_proposer(self.tokens, self.cues, self.fillers.spans, shares, usable, self.options.seed)
        extract = Rule("extract", (proposer.pattern(self.slot),))
        if not self.given:
            return extract, Candidates.plain(proposer.spans(usable))
        is_replaced = self.options.forbids(extract) and any(rule.kind == "extract" for rule in self.given)
        spans = NO_SPANS if is_replaced else proposer.spans(usable)
        candidates = given.beside_given(self.evidence.probe(), self.given, self.slot, spans)
        return None if is_replaced else extract, candidates.take(usable[candidates.spans.starts])

    def _correct(self, candidates: Candidates, most: int) -> tuple[list[Rule], Candidates]:
        """Rules that reject the user's certain mistakes, and the candidates that they leave."""
        right = self.fillers.is_right(candidates.spans)
        if not (candidates.certain & ~right).any():
            return [], candidates
        tests = self.evidence.tests(self.slot, self.cues, candidates.spans)
        mistaken, parts = candidates.certain & ~right, parts_of(self.tokens)[candidates.spans.starts]
        mending = given.corrections(tests, mistaken, right, parts, self._forbidden("reject", tests))
        found = list(islice(mending, most))
        kept = np.ones(candidates.spans.size, np.bool_)
        for conjunction in found:
            kept[matching(tests, conjunction, np.flatnonzero(kept))] = False
        return [self._rule("reject", tests, conjunction) for conjunction in found], candidates.take(kept)

    def _is_open(self, candidates: Candidates) -> Mask:
        """The candidates whose fate weights can change, and that the labels call right or wrong."""
        spans, certain = candidates.spans, candidates.spans.take(candidates.certain)
        if self.task.keeps_one:
            settled = np.isin(self.tokens.document[spans.starts], self.tokens.document[certain.starts])
        else:
            settled = rivalry.overlaps(certain, spans)
        return ~settled & ~rivalry.is_echo(self.fillers, spans)

    def _contests(self, candidates: Candidates) -> Contests:
        if self.task.keeps_one and not self.fillers.marked.all():
            return rivalry.by_document(self.tokens, self.fillers, candidates.spans, candidates.offset)
        return rivalry.by_overlap(self.fillers, candidates.spans, candidates.offset)

    def _hunches(self, tests: SpanTests) -> dict[Conjunction, float]:
        known = self.evidence.known(self.slot)
        if not known or self.fillers.count >= FEW_FILLERS or any(map(str.isdigit, "".join(known.members))):
            return {}
        return {(Term((test,)),): HUNCH for test in tests.fitting(Frame(inside=Ref(known.name)))}

    def _base(self, model: Fit, contests: Contests) -> float:
        is_best_mention = self.task.keeps_one and self.fillers.marked.all()
        usual = thresholds.FOR_THE_BEST if is_best_mention else thresholds.USUAL
        return model.base + thresholds.lift(contests, model.scores, usual) + lenience(self.options.beta)

    def _forbidden(self, kind: Kind, tests: SpanTests) -> Callable[[Conjunction], bool]:
        if self.options.forbids is nothing_forbidden:
            return lambda _: False
        return lambda conjunction: self.options.forbids(self._rule(kind, tests, conjunction))

    def _rule(self, kind: Kind, tests: SpanTests, conjunction: Conjunction, weight: float = 0) -> Rule:
        written = conditions(tests, conjunction, self.slot, allow_bare=kind == "weigh")
        return Rule(kind, written, weight=decimal(weight) if weight else None)

    def _counted(self, rules: list[Rule]) -> list[Rule]:
        """Counted by the engine, with the word lists as they are written."""
        if not rules:
            return rules
        probe = self.evidence.probe(*self.evidence.classes(rules))
        own = probe.extracts(rules[0])[self.slot] if rules[0].kind == "extract" else NO_SPANS
        candidates = given.beside_given(probe, self.given, self.slot, own)
        candidates = candidates.take(self.task.usable[candidates.spans.starts])
        spans, learned = candidates.spans, np.flatnonzero(candidates.learned)
        matched = [
            (rule, learned if rule.kind == "extract" else probe.weighs(rule, {self.slot: spans})[self.slot])
            for rule in rules
        ]
        right = among(spans.keys(), self.fillers.spans.keys()) | rivalry.is_echo(self.fillers, spans)
        return with_counts(self.tokens, spans, right, matched, candidates.offset)

"""Fits a slot's `extract` rule: a few plain gates that nearly every filler passes and most runs fail."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from attrs import evolve

from rapier_dsl.learners.weighted import places
from rapier_dsl.learners.weighted.cues import LIST, Cues, item
from rapier_dsl.learners.weighted.places import Side
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.tables import Floats, union
from rapier_dsl.syntax.nodes import Capture, Look, Pattern, Repeat, Test, sequence
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, ranges
from rapier_dsl.text.tokens import Tokens

SAMPLE = 6000
MOST_GATES = 7
# The share of the fillers whose length is allowed for.
USUAL_LENGTH = 0.99
# Gates are priced in shares of the fillers lost. Cutting the proposals by a factor of e is worth WORTH,
# each proposal a token fewer is worth FLOOD more, and a gate must come out ahead by GATE_COST.
WORTH = 0.009
FLOOD = 0.002
GATE_COST = 0.0015
# Fewer proposals a token than this save no time worth having.
FEW_PROPOSALS = 0.2
# A gate that stops none of n fillers may still stop about this many of the next n.
UNSEEN = 0.2
# More so one that consults a list of words: the next name may be in the lexicon, or known in another role.
UNSEEN_BY_LIST = 1.0
# A gate is idle if the proposals grow by less than this factor without it.
IDLE = 1.1
KEYS = ("is", "at", "tag", LIST)
PLACES = (places.FIRST, places.LAST, places.EVERY, places.SOME, places.REST, places.BEFORE, places.AFTER)


class Gate(NamedTuple):
    """The tokens on that side all pass the test. `passed` marks the tokens that do."""

    side: Side
    test: Test
    passed: Mask


class Proposer(NamedTuple):
    """Proposes every run of up to `longest` tokens that passes the gates."""

    longest: int
    gates: tuple[Gate, ...]

    def spans(self, usable: Mask) -> Spans:
        """The proposals among the usable tokens, sorted by key."""
        starts, lasts, lows, counts = self._reach(usable)
        return Spans(starts.repeat(counts), lasts[ranges(lows, counts)] + 1)

    def count(self, usable: Mask) -> int:
        return int(self._reach(usable)[-1].sum())

    def _reach(self, usable: Mask) -> tuple[Positions, Positions, Ints, Ints]:
        """The possible first and last tokens, and for each first the run of lasts that it can reach."""
        inside = usable & self._passed(usable, "every")
        starts = np.flatnonzero(
            inside & self._passed(usable, "first") & np.roll(self._passed(usable, "before"), 1)
        )
        lasts = np.flatnonzero(self._passed(usable, "last") & np.roll(self._passed(usable, "after"), -1))
        stops = np.flatnonzero(~(inside & self._passed(usable, "rest")))
        reach = np.minimum(stops[stops.searchsorted(starts, side="right")], starts + self.longest)
        lows = lasts.searchsorted(starts)
        return starts, lasts, lows, lasts.searchsorted(reach) - lows

    def pattern(self, slot: str) -> Pattern:
        before = [Look("after", _opposite(test), negated=True) for test in self._tests("before")]
        after = [Look("before", _opposite(test), negated=True) for test in self._tests("after")]
        return sequence(*before, Capture(slot, self._inside()), *after)

    def _inside(self) -> Pattern:
        if self.longest == 1:
            return item(self._tests("first", "every", "last"))
        head, rest = item(self._tests("first", "every")), item(self._tests("every", "rest"))
        run = [Repeat(rest, 1, self.longest)] if head == rest else [head, Repeat(rest, 0, self.longest - 1)]
        last = self._tests("last")
        return sequence(*run, *([Look("after", item(last))] if last else []))

    def _passed(self, usable: Mask, side: Side) -> Mask:
        found = np.ones_like(usable)
        for gate in self.gates:
            if gate.side == side:
                found &= gate.passed
        return found

    def _tests(self, *sides: Side) -> list[Test]:
        """The tests for a token on all of these sides, less those that another of them implies."""
        gates = [gate for gate in self.gates if gate.side in sides]
        for gate in list(gates):
            if any(other is not gate and not (other.passed & ~gate.passed).any() for other in gates):
                gates = [other for other in gates if other is not gate]
        return [gate.test for gate in gates]


def fit_proposer(
    tokens: Tokens, cues: Cues, fillers: Spans, shares: Floats, usable: Mask, seed: int, worth: float = WORTH
) -> Proposer:
    """`shares` says how much of a filler each of its occurrences stands for."""
    longest = _longest(fillers)
    runs = _random_runs(tokens, usable, longest, seed)
    spans = Spans(np.append(fillers.starts, runs.starts), np.append(fillers.ends, runs.ends))
    tests = SpanTests(tokens, cues.only(KEYS), spans, places=PLACES)
    # Each row's part in the recall, and in the number of proposals a token.
    stakes = np.zeros((spans.size, 2))
    stakes[: fillers.size, 0] = shares / shares.sum()
    stakes[fillers.size :, 1] = longest / SAMPLE
    gates = islice(_best_gates(tests, stakes, worth, shares.sum()), MOST_GATES)
    return _without_idle_gates(Proposer(longest, tuple(gates)), usable)


def _random_runs(tokens: Tokens, usable: Mask, longest: int, seed: int) -> Spans:
    random = np.random.default_rng(seed)
    starts = random.choice(np.flatnonzero(usable), SAMPLE)
    ends = starts + random.integers(1, longest + 1, SAMPLE)
    return Spans(starts, ends).take(ends < tokens.firsts[tokens.document[starts] + 1])


def _best_gates(tests: SpanTests, stakes: Floats, worth: float, fillers: float) -> Iterator[Gate]:
    """Greedily, while one pays. Arrays have a row for the tests as they stand, and one for them negated."""
    table = tests.table(np.arange(len(stakes))).tocsc()
    meanings = [tests.meaning((test,)) for test in range(table.shape[1])]
    sides = np.array([place.side for place, _ in meanings])
    cues = (tests.cues.cues[numbers[0]] for _, numbers in meanings)
    is_lexical = [cue.key == LIST or cue.values == ("unknown",) for cue in cues]
    unseen = np.where(is_lexical, UNSEEN_BY_LIST, UNSEEN) / fillers
    allowed = np.stack([np.isin(sides, ("first", "last", "every")), sides != "every"])
    allowed &= np.stack([tests.leanings >= 0, tests.leanings <= 0])
    while (proposals := stakes[:, 1].sum()) > 0:
        passing = table.T @ stakes
        lost, removed = np.moveaxis(np.stack([stakes.sum(axis=0) - passing, passing]), 2, 0)
        saved = FLOOD * removed - worth * np.log1p(-removed / (proposals + FEW_PROPOSALS))
        gains = np.where(allowed, saved - lost - unseen * removed / proposals - GATE_COST * tests.costs, 0)
        negated, test = map(int, np.unravel_index(gains.argmax(), gains.shape))
        if gains[negated, test] <= 0:
            return
        stakes[union(table, [test]) == negated] = 0
        yield _gate(tests, test, bool(negated))


def _without_idle_gates(proposer: Proposer, usable: Mask) -> Proposer:
    """Later gates may do nearly all that an earlier one did."""
    most = IDLE * proposer.count(usable)
    for gate in proposer.gates:
        simpler = proposer._replace(gates=tuple(other for other in proposer.gates if other is not gate))
        if simpler.count(usable) <= most:
            proposer = simpler
    return proposer


def _longest(fillers: Spans) -> int:
    """The rare giant is given up, and the fewer the fillers the more room is left for longer ones."""
    lengths = fillers.ends - fillers.starts
    usual = int(np.quantile(lengths, USUAL_LENGTH, method="higher"))
    return usual + round(usual * min(0.5, 2 / fillers.size**0.5))


def _gate(tests: SpanTests, test: int, negated: bool) -> Gate:
    place, numbers = tests.meaning((test,))
    cue = tests.cues.cues[numbers[0]]
    side = "every" if place.side == "some" else place.side
    return Gate(side, Test(cue.key, cue.values, negated), tests.cues.mask(numbers) != negated)


def _opposite(test: Test) -> Pattern:
    return item([evolve(test, negated=not test.negated)])

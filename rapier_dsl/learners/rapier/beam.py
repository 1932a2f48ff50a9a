"""How candidate rules are valued, and which of them the search keeps."""

from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from attrs import frozen

from rapier_dsl.learners.rapier.elements import Draft

Pair = tuple[Draft, Draft]

# A rule with many errors is worth specializing if it has this many answers, and at most so many errors each.
PROMISING_ANSWERS = 10
PROMISING_ERRORS = 40
SMALLEST_SIZE = 0.1


@frozen
class Preset:
    """`error_rate` is the share of errors that a rule must stay under once nothing improves it."""

    beam: int
    pairs: int
    failures: int
    stalled_rounds: int
    error_rate: float


PRESETS = {
    "1997": Preset(beam=10, pairs=1, failures=5, stalled_rounds=3, error_rate=0),
    "2003": Preset(beam=6, pairs=5, failures=3, stalled_rounds=3, error_rate=0.05),
}


class Candidate(NamedTuple):
    """`used` says, for each side, how many elements of each parent's context have been generalized."""

    value: float
    right: int
    wrong: int
    draft: Draft
    parents: Pair
    used: dict[int, tuple[int, int]]

    def is_acceptable(self, preset: Preset) -> bool:
        return not self.wrong or self.wrong < preset.error_rate * (self.right + self.wrong)


def value(right: int, wrong: int, size: float) -> float:
    """Lower is better: the information in a match, plus the size for each answer found."""
    return -log2((right + 1) / (right + wrong + 2)) + size / right


def kept(candidates: list[Candidate], width: int, prior: float) -> list[Candidate]:
    """The best by value, then as many that could still overtake them, by information gain over `prior` bits.

    By value alone, lists of the parents' own words fill the beam, and context is seldom learned.
    """
    best = _first(sorted(candidates, key=lambda each: each.value), width)
    promising = [
        each
        for each in candidates
        if each.right >= PROMISING_ANSWERS
        and 0 < each.wrong < PROMISING_ERRORS * each.right
        and value(each.right, 0, SMALLEST_SIZE) < best[0].value
    ]
    promising.sort(key=lambda each: each.right * (each.value - prior))
    return _first(best + promising, len(best) + width)


def _first(candidates: Iterable[Candidate], count: int) -> list[Candidate]:
    """Rules with equal counts are nearly always one rule in two spellings, so only the first is taken."""
    unlike: dict[tuple[int, int], Candidate] = {}
    for candidate in candidates:
        unlike.setdefault((candidate.right, candidate.wrong), candidate)
        if len(unlike) == count:
            break
    return list(unlike.values())

"""Which candidate rules the search keeps."""

from collections.abc import Iterable
from typing import NamedTuple

from rapier_dsl.learners.rapier.elements import Draft
from rapier_dsl.learners.rapier.presets import Preset

Pair = tuple[Draft, Draft]

# A rule with many errors is worth specializing if it has this many answers, and at most so many errors each.
PROMISING_ANSWERS = 10
PROMISING_ERRORS = 40
# The size of a short rule with some context.
SMALL_SIZE = 0.1
# Roughly the information, in bits, in learning that a span is a filler.
PRIOR = 9.5


class Candidate(NamedTuple):
    """`used` says, for each side, how many elements of each parent's context have been generalized."""

    value: float
    right: int
    wrong: int
    draft: Draft
    parents: Pair
    used: dict[int, tuple[int, int]]


def kept(candidates: list[Candidate], preset: Preset) -> list[Candidate]:
    """The best by value, then those with most information gain among the ones that could overtake them.

    By value alone, lists of the parents' own words fill the beam, and context is seldom learned.
    """
    best = _first(sorted(candidates, key=lambda each: each.value), preset.beam)
    if not preset.promising:
        return best
    promising = [
        each
        for each in candidates
        if each.right >= PROMISING_ANSWERS
        and 0 < each.wrong < PROMISING_ERRORS * each.right
        and preset.value(each.right, 0, SMALL_SIZE) < best[0].value
    ]
    promising.sort(key=lambda each: each.right * (each.value - PRIOR))
    return _first(best + promising, len(best) + preset.promising)


def _first(candidates: Iterable[Candidate], count: int) -> list[Candidate]:
    """Rules with equal counts are nearly always one rule in two spellings, so only the first is taken."""
    unlike: dict[tuple[int, int], Candidate] = {}
    for candidate in candidates:
        unlike.setdefault((candidate.right, candidate.wrong), candidate)
        if len(unlike) == count:
            break
    return list(unlike.values())

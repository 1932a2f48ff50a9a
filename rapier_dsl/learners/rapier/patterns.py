"""Generalizes two patterns: lines their elements up, then takes a generalization of each column."""

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from math import comb, prod

from rapier_dsl.learners.rapier.elements import Pattern, SharedClass, generalize_elements, no_class

# The paper sets no bounds, and two patterns of 15 tokens can have 4^15 generalizations.
MOST_ALIGNMENTS = 6
MOST_COMBINATIONS = 64

# Runs of elements, one from each pattern, that become one element.
Column = tuple[Pattern, Pattern]
Alignment = tuple[Column, ...]


def generalize_patterns(
    ours: Pattern, theirs: Pattern, shared_class: SharedClass = no_class
) -> list[Pattern]:
    """Patterns that match whatever either of the two does."""
    short, long = sorted((ours, theirs), key=len)
    found: dict[Pattern, None] = {}
    for alignment in _alignments(short, long):
        choices = [generalize_elements(*column, shared_class) for column in alignment]
        found.update(dict.fromkeys(_combinations(choices)))
    return list(found)


def _alignments(short: Pattern, long: Pattern) -> Iterator[Alignment]:
    segments = list(_segments(short, long))
    if prod(_count_groupings(*segment) for segment in segments) > MOST_ALIGNMENTS:
        ways = [_groupings(*each) if _count_groupings(*each) == 1 else [(each,)] for each in segments]
    else:
        ways = [_groupings(*segment) for segment in segments]
    for groupings in product(*ways):
        yield sum(groupings, ())


def _segments(short: Pattern, long: Pattern) -> Iterator[Column]:
    """Pins identical elements to each other, and gives the pins and the stretches between them."""
    short_done = long_done = 0
    for index, element in enumerate(short):
        # Every short element that is not pinned must keep a long one to itself.
        places = range(long_done + index - short_done, index + len(long) - len(short) + 1)
        pin = next((place for place in places if long[place] == element), None)
        if pin is None:
            continue
        if pin > long_done:
            yield short[short_done:index], long[long_done:pin]
        yield (element,), (element,)
        short_done, long_done = index + 1, pin + 1
    if long_done < len(long):
        yield short[short_done:], long[long_done:]


def _count_groupings(short: Pattern, long: Pattern) -> int:
    return comb(len(long) - 1, len(short) - 1) if short else 1


def _groupings(short: Pattern, long: Pattern) -> list[Alignment]:
    """Every way for each short element to take one or more consecutive long ones."""
    if not short:
        return [((short, long),)]
    return [
        tuple(
            ((element,), long[low:high])
            for element, (low, high) in zip(short, pairwise((0, *cuts, len(long))), strict=True)
        )
        for cuts in combinations(range(1, len(long)), len(short) - 1)
    ]


def _combinations(choices: list[Pattern]) -> Iterator[Pattern]:
    """One choice from each column: in every way if there are few, else alike in all columns but one."""
    if prod(map(len, choices)) <= MOST_COMBINATIONS:
        yield from product(*choices)
        return
    for keeps_words, keeps_tags in product((True, False), repeat=2):
        uniform = tuple(
            max(column, key=lambda each: (bool(each.words) == keeps_words, bool(each.tags) == keeps_tags))
            for column in choices
        )
        yield uniform
        for index, column in enumerate(choices):
            yield from ((*uniform[:index], other, *uniform[index + 1 :]) for other in column)

"""What candidate rules match in the training documents.

The engine says which tokens pass each test. The search makes hundreds of thousands of candidates that
differ from one another in an element or two, so their matches are kept and grown an element at a time.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.rapier.elements import LEFT, PLACES, RIGHT, Draft, Element, Pattern
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Item, Test
from rapier_dsl.text.arrays import Ints, Mask, Positions, distinct

# A match is `start << HIGH | end`, as in `Spans.keys`. A reach is `row << HIGH | position`.
HIGH = 32
LOW = (1 << HIGH) - 1
CACHED_BYTES = 2**26


class _Passing(NamedTuple):
    """At each position, whether the token ahead of it passes an element, and whether the one behind does."""

    ahead: Mask
    behind: Mask
    tokens: int


class Coverage:
    """Matches within the tokens that `usable` marks."""

    def __init__(self, probe: Probe, usable: Mask) -> None:
        self._probe = probe
        # Masks are one longer than the batch, so that both views in `_Passing` are of one array.
        self._usable = np.concatenate(([False], usable))
        masks = max(16, CACHED_BYTES // len(self._usable))
        self.where = cache(self._where)
        self._allowed = lru_cache(maxsize=masks)(self._find_allowed)
        self._passing = lru_cache(maxsize=masks)(self._find_passing)
        self._filler_matches = lru_cache(maxsize=12)(lambda filler: self.of_filler(filler, {}))

    def of_rule(self, draft: Draft) -> Ints:
        found: Ints = self._filler_matches(draft.filler)
        for side in (LEFT, RIGHT):
            if draft.context(side):
                found = found[distinct(self.reach(found, draft.context(side), side) >> HIGH)]
        return found

    def of_filler(self, filler: Pattern, known: dict[Pattern, Ints]) -> Ints:
        """The non-empty matches of a pattern. `known` keeps those of its parts, for its siblings."""
        anchor = min(range(len(filler)), key=lambda index: self._openings(filler[index]))
        found = self._grown(filler, anchor, known)
        return found[found >> HIGH < found & LOW] if filler[anchor].length else found

    def effort(self, filler: Pattern) -> int:
        """Roughly the most matches that `of_filler` would have to hold."""
        lists = (element for element in filler if not element.words)
        return min(map(self._openings, filler)) * (1 + sum(element.length for element in lists))

    def reach(self, matches: Ints, context: Pattern, side: int) -> Ints:
        """Each place where the context can end, with the row of its match."""
        reach = np.arange(len(matches)) << HIGH | (matches >> HIGH if side == LEFT else matches & LOW)
        for element in context:
            reach = self.beyond(reach, element, side)
        return reach

    def beyond(self, reach: Ints, element: Element, side: int) -> Ints:
        """Moves the position in each low half across the element, in every way that it can."""
        passing = self._passing(element)
        passes = passing.ahead if side == RIGHT else passing.behind
        reached = [reach]
        for _ in range(element.width):
            reach = reach[passes[reach & LOW]] + side
            if not len(reach):
                break
            reached.append(reach)
        return distinct(np.concatenate(reached)) if element.length else reach

    def _grown(self, pattern: Pattern, anchor: int, known: dict[Pattern, Ints]) -> Ints:
        """Outwards from the anchor: to the left, then to the right."""
        if pattern not in known:
            if anchor < len(pattern) - 1:
                found = self.beyond(self._grown(pattern[:-1], anchor, known), pattern[-1], RIGHT)
            elif anchor:
                rest = self._grown(pattern[1:], anchor - 1, known)
                found = _swapped(self.beyond(_swapped(rest), pattern[0], LEFT))
            else:
                ahead = self._passing(pattern[0]).ahead
                starts = np.arange(len(ahead)) if pattern[0].length else ahead.nonzero()[0]
                found = self.beyond(starts << HIGH | starts, pattern[0], RIGHT)
            known[pattern] = found
        return known[pattern]

    def _openings(self, element: Element) -> int:
        return len(self._usable) if element.length else self._passing(element).tokens

    def _find_passing(self, element: Element) -> _Passing:
        mask = self._usable
        for key, values in (("word", element.words), ("tag", element.tags)):
            if values:
                mask = mask & self._allowed(key, values)
        if element.semantic_class:
            mask = mask & self._allowed("class", frozenset([element.semantic_class]))
        for place in element.places:
            mask = mask & self._allowed("at", frozenset([place]))
        return _Passing(mask[1:], mask[:-1], int(np.count_nonzero(mask)))

    def _find_allowed(self, key: str, values: frozenset[str]) -> Mask:
        mask = np.zeros_like(self._usable)
        mask[1:][np.concatenate([self.where(key, value) for value in values])] = True
        return mask

    def _where(self, key: str, value: str) -> Positions:
        return self._probe.retreat(Item((PLACES[value] if key == "at" else Test(key, (value,)),)))


def _swapped(matches: Ints) -> Ints:
    return (matches & LOW) << HIGH | matches >> HIGH

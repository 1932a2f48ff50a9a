"""Patterns that test single tokens: RAPIER's items and lists, and the places beside a pattern."""

from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.indexes import Ranks
from rapier_dsl.engine.patterns import Pattern, Sign, Trail, merged
from rapier_dsl.engine.view import SMALL_VIEW, View
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Positions, Spans, distinct, ranges
from rapier_dsl.text.checks import Check
from rapier_dsl.text.tokens import Tokens

# Asked about more than one position in this many, an item tests the whole view once and keeps that.
DENSE = 8
# The share of the tokens that even a long list of words is guessed not to exceed.
RARE = 0.05


class Constraint(NamedTuple):
    """Any of the checks holds or, negated, none does."""

    checks: tuple[Check, ...]
    negated: bool = False

    def met(self, tokens: Tokens, at: Ints | None) -> Mask:
        held = [check.mask(tokens) if at is None else check.holds(tokens, at) for check in self.checks]
        found = reduce(or_, held)
        return ~found if self.negated else found


class Item(Pattern):
    """One token that meets every constraint."""

    def __init__(self, constraints: tuple[Constraint, ...]) -> None:
        super().__init__(1, 1)
        self.constraints = tuple(sorted(constraints, key=lambda constraint: constraint.negated))
        required = [checks for checks, negated in constraints if not negated]
        worded = [checks for checks in required if all(check.words is not None for check in checks)]
        self.words = tuple(frozenset().union(*(check.words or () for check in checks)) for checks in worded)
        self._rarest = next(iter(worded or required), None)
        self._needs_token = not required
        # Most items are one word or one test, and are spared the work of combining several.
        self._only = required[0][0] if len(constraints) == len(required) == 1 == len(required[0]) else None
        if self.words:
            self.share = min(RARE, 0.001 * len(self.words[0]))
            self.word = min(self.words[0]) if len(self.words[0]) == 1 else None
        elif constraints:
            self.share = 0.2 / len(required) if required else 0.9

    def mask(self, view: View) -> Mask:
        found: Mask | None = view.cache.get(self)
        if found is None:
            found = view.cache[self] = view.column(self._test(view, None))
        return found

    def holds(self, view: View, at: Ints) -> Mask:
        """Positions off either end of the view fail, as its boundaries do."""
        if self in view.cache or view.size < SMALL_VIEW or len(at) * DENSE > view.size:
            return self.mask(view).take(at, mode="clip")
        return self._test(view, view.in_batch(at))

    def _test(self, view: View, at: Ints | None) -> Mask:
        """For these positions of the batch, or for all."""
        tokens = view.tokens
        if self._only is not None:
            return self._only.mask(tokens) if at is None else self._only.holds(tokens, at)
        if self._needs_token:
            passed, others = (
                tokens.real if at is None else tokens.real.take(at, mode="clip"),
                self.constraints,
            )
        else:
            passed, others = self.constraints[0].met(tokens, at), self.constraints[1:]
        for constraint in others:
            # A test costs Python's time for each new word, so it is spared those already ruled out.
            if at is None and np.count_nonzero(passed) * 3 < len(passed):
                left = passed.nonzero()[0]
                passed = np.zeros(len(passed), np.bool_)
                passed[left] = constraint.met(tokens, left)
            else:
                passed = passed & constraint.met(tokens, at)
        return passed

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        if sign > 0:
            return at[self.holds(view, at)] + 1
        at = at - 1
        return at[self.holds(view, at)]

    def extend(self, view: View, partial: Spans) -> Spans:
        starts, ends = partial.take(self.holds(view, partial.ends).nonzero()[0])
        return Spans(starts, ends + 1)

    def openings(self, view: View) -> Positions:
        return view.cached((self, "openings"), self._find_openings)

    def _find_openings(self, view: View) -> Positions:
        if not self.words or self._rarest is None or view.size < SMALL_VIEW:
            return self.mask(view).nonzero()[0]
        return view.positions(merged([check.where(view.tokens) for check in self._rarest]))

    def count(self, view: View) -> float:
        return len(self.openings(view)) if self.words else super().count(view)


ANY = Item(())


class Run(Pattern):
    """An item repeated. Its cost depends on neither bound."""

    def __init__(self, item: Item, least: int, most: int | None) -> None:
        super().__init__(least, most)
        self.item = item
        # Whether it takes any tokens. After pickling, its item is only a copy of ANY.
        self.is_gap = not item.constraints
        if least:
            self.words, self.share = item.words, item.share

    def reach(self, view: View, at: Ints, sign: Sign) -> Ints:
        """How many tokens it can take from each position."""
        if not len(at):
            return NOWHERE
        most, breaks_key = self.most, (self.item, "breaks")
        if self.is_gap and most is not None:
            edges = view.firsts[view.unit[at] + (sign > 0)]
            return np.minimum(edges - at - 1 if sign > 0 else at - edges, most)
        if most is not None and len(at) * most * DENSE < view.size and breaks_key not in view.cache:
            steps = np.arange(most) if sign > 0 else np.arange(-1, -most - 1, -1)
            passed = self.item.holds(view, (at[:, None] + steps).ravel()).reshape(-1, most)
            counts: Ints = np.logical_and.accumulate(passed, axis=1).sum(axis=1)
            return counts
        rank, breaks = view.cached(breaks_key, self._find_breaks)
        counts = breaks[rank[at - 1]] - at if sign > 0 else at - 1 - breaks[rank[at - 1] - 1]
        return counts if most is None else np.minimum(counts, most)

    def _find_breaks(self, view: View) -> tuple[Ints, Positions]:
        """How many positions fail the item up to each position, and which they are."""
        fails = ~self.item.mask(view)
        return fails.cumsum(), fails.nonzero()[0]

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        visited = None
        if trail is not None and self.most is None:
            if "visited" not in trail:
                trail["visited"] = np.zeros(view.size, np.bool_)
            visited = trail["visited"]
            at = at[~visited.take(at + sign * self.least, mode="clip")]
        reach = self.reach(view, at, sign)
        if self.least:
            enough = reach >= self.least
            at, reach = at[enough], reach[enough]
        if self.width is not None:
            return at + sign * self.width
        lows, highs = (at + self.least, at + reach + 1) if sign > 0 else (at - reach, at - self.least + 1)
        # Both edges rise with the start, so trimming each range by the one before makes them disjoint.
        np.maximum(lows[1:], highs[:-1], out=lows[1:])
        found = ranges(lows, highs - lows)
        if visited is not None:
            visited[found] = True
        return found

    def extend(self, view: View, partial: Spans) -> Spans:
        counts = np.maximum(self.reach(view, partial.ends, 1) + (1 - self.least), 0)
        found = Spans(partial.starts.repeat(counts), view.expand(partial.ends + self.least, counts))
        return Spans.from_keys(distinct(found.keys()))

    def openings(self, view: View) -> Positions:
        return self.item.openings(view) if self.least else view.everywhere

    def count(self, view: View) -> float:
        return self.item.count(view) if self.least else view.size

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        lows, highs = starts + self.least, starts + self.reach(view, starts, 1) + 1
        if ends is not None:
            ranks = Ranks(ends)
            lows, highs = ranks.before(lows), ranks.before(highs)
        counts = np.maximum(highs - lows, 0)
        found = view.expand(lows, counts)
        return Spans(starts.repeat(counts), found if ends is None else ends[found])


class Look(Pattern):
    """A place where the body starts (sign 1) or ends (sign -1) or, negated, does not."""

    def __init__(self, body: Pattern, sign: Sign, negated: bool = False) -> None:
        super().__init__(0, 0)
        self.body, self.sign, self.negated = body, sign, negated
        self.size += body.size
        if not negated:
            self.words, self.share = body.words, body.share

    def passes(self, view: View, at: Ints, offset: int = 0) -> Mask:
        """Whether it holds `offset` tokens on from each position."""
        if isinstance(self.body, Item):
            offset -= self.sign < 0
            held = self.body.holds(view, at + offset if offset else at)
        else:
            held = view.among(at + offset if offset else at, self._places(view))
        return ~held if self.negated else held

    def _places(self, view: View) -> Positions:
        find = self.body.all_starts if self.sign > 0 else self.body.all_ends
        return view.cached(self.body.cache_key(view, "places", self.sign), find)

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        return at[self.passes(view, at)]

    def extend(self, view: View, partial: Spans) -> Spans:
        return partial.take(self.passes(view, partial.ends).nonzero()[0])

    def openings(self, view: View) -> Positions:
        if self.negated:
            return view.everywhere
        if isinstance(self.body, Item):
            return self.body.openings(view) + 1 if self.sign < 0 else self.body.openings(view)
        return self._places(view)

    def count(self, view: View) -> float:
        return view.size if self.negated else len(self.openings(view))

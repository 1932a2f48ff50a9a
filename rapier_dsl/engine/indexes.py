"""Look positions and spans up by position."""

from functools import cached_property

import numpy as np

from rapier_dsl.text.arrays import Ints, Positions, Spans, ranges

# What a binary search costs, and starting a table, in entries of a table.
_COST_OF_A_SEARCH = 8
_COST_OF_A_TABLE = 2000


class Ranks:
    """Sorted positions, perhaps repeated, and how many of them lie before any position."""

    def __init__(self, positions: Ints) -> None:
        self._positions = positions
        self._table: Ints | None = None
        self._asked = 0

    def before(self, at: Ints) -> Ints:
        if self._table is None:
            # Once binary searches have cost as much as a table would, build the table.
            self._asked += len(at)
            spent = self._asked * _COST_OF_A_SEARCH
            if (
                not len(self._positions)
                or spent < len(self._positions) + self._positions[-1] + _COST_OF_A_TABLE
            ):
                return self._positions.searchsorted(at)
            self._table = np.bincount(self._positions + 1).cumsum()
        return self._table.take(at, mode="clip")

    def holding(self, at: Ints) -> tuple[Ints, Ints]:
        """For each position, the first row that holds it and how many do."""
        lows = self.before(at)
        return lows, self.before(at + 1) - lows


class SpanIndex:
    """Spans sorted by key, found by either edge."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.by_start = Ranks(spans.starts)

    @cached_property
    def lengths(self) -> Ints:
        return self.spans.ends - self.spans.starts

    @cached_property
    def _by_end(self) -> tuple[Ints, Ranks]:
        order = self.spans.ends.argsort(kind="stable")
        return order, Ranks(self.spans.ends[order])

    def starting(self, at: Positions) -> Ints:
        return ranges(*self.by_start.holding(at))

    def ending(self, at: Positions) -> Ints:
        order, ends = self._by_end
        return order[ranges(*ends.holding(at))]

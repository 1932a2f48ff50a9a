"""The array types that stand for places in a batch of tokens, and the few operations NumPy lacks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
# Ints that are sorted and distinct. Position p is both token p and the place just before it.
Positions = Ints

NOWHERE: Positions = np.empty(0, np.intp)


class Spans(NamedTuple):
    """Runs of tokens: `starts[i]` up to, but without, `ends[i]`."""

    starts: Ints
    ends: Ints

    @property
    def size(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints | Mask) -> Spans:
        return Spans(self.starts[rows], self.ends[rows])

    def keys(self) -> Ints:
        """One integer a span, ordered by start and then by end."""
        return (self.starts << 32) | self.ends

    @staticmethod
    def from_keys(keys: Ints) -> Spans:
        return Spans(keys >> 32, keys & 0xFFFFFFFF)


NO_SPANS = Spans(NOWHERE, NOWHERE)


def distinct(values: Ints) -> Positions:
    """`np.unique`, many times faster on the nearly sorted arrays that matching makes."""
    if len(values) < 2:
        return values
    values = np.sort(values, kind="stable")
    fresh = np.empty(len(values), np.bool_)
    fresh[0] = True
    np.not_equal(values[1:], values[:-1], out=fresh[1:])
    return values[fresh]


def among(values: Ints, known: Positions) -> Mask:
    """Which values are known."""
    if not len(known):
        return np.zeros(len(values), np.bool_)
    found: Mask = known.take(known.searchsorted(values), mode="clip") == values
    return found


def ranges(lows: Ints, counts: Ints) -> Ints:
    """`counts[i]` consecutive integers from each `lows[i]`, end to end."""
    if not len(lows):
        return NOWHERE
    totals = counts.cumsum()
    values: Ints = (lows + counts - totals).repeat(counts)
    values += np.arange(len(values))
    return values


def equal_pairs(values: Ints, ordered: Ints) -> tuple[Ints, Ints]:
    """The indexes of every pair of equal values."""
    lows = ordered.searchsorted(values)
    counts = ordered.searchsorted(values, "right") - lows
    return np.arange(len(values)).repeat(counts), ranges(lows, counts)

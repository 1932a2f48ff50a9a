"""Longest-first selection among more spans than can be listed, as `<x: [is: number]+>` proposes.

Where only length decides, a context stands for all its spans and is split just far enough to find
the winners. The contexts are then cut down to the winners' edges, and selection runs as usual.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.bindings import Context
from rapier_dsl.engine.patterns import Sequence
from rapier_dsl.engine.view import TooManyMatches, View
from rapier_dsl.text.arrays import Mask, Spans

# No more spans than these are simply listed.
_SPANS_A_START = 16
_FEW_SPANS = 1024


class Source(NamedTuple):
    """Proposals of one rule for one slot, with the rank that breaks ties between equal spans."""

    view: View
    found: Context | Spans
    rank: int


def listed_if_few(view: View, context: Context) -> Context | Spans:
    """The context's spans, unless they far outnumber their starts."""
    least, most = context.filler.least, context.filler.most
    if most is not None and most - least < _SPANS_A_START:
        return context.spans(view)
    try:
        with view.limited(_SPANS_A_START * len(context.starts) + _FEW_SPANS):
            return context.spans(view)
    except TooManyMatches:
        return context


def thinned(sources: list[Source], size: int) -> list[Context | Spans]:
    """What each of these rivals found, less most of the spans that longer ones would displace."""
    search = _Search(size)
    for source in sources:
        search.offer(source)
    search.run()
    return [
        _within(view, found, search.opens, search.closes) if isinstance(found, Context) else found
        for view, found, _ in sources
    ]


def _within(view: View, context: Context, firsts: Mask, lasts: Mask) -> Context:
    """The context, with only the starts and ends whose tokens are marked."""
    starts = context.starts[firsts[view.in_batch(context.starts)]]
    ends = context.filler.step(view, starts, 1) if context.ends is None else context.ends
    return Context(context.filler, starts, ends[lasts[view.in_batch(ends - 1)]])


class _Search:
    """Takes spans longest first. `opens` and `closes` mark the first and last tokens of those taken."""

    def __init__(self, size: int) -> None:
        self.free = np.ones(size, np.bool_)
        self.opens, self.closes = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
        # Minus the length, the start, the rank; for a context, the best that any of its spans could have.
        self._queue: list[tuple[int, int, int, int, Source | None]] = []
        self._arrivals = count()

    def offer(self, source: Source) -> None:
        view, found, rank = source
        if isinstance(found, Spans):
            starts, ends = view.restore(found)
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                heapq.heappush(self._queue, (start - end, start, rank, next(self._arrivals), None))
        elif len(found.starts):
            heapq.heappush(self._queue, (*self._best(view, found), rank, next(self._arrivals), source))

    def _best(self, view: View, context: Context) -> tuple[int, int]:
        last = view.size if context.ends is None else int(context.ends[-1])
        longest = min(last - int(context.starts[0]), context.filler.most or view.size)
        return -longest, int(view.in_batch(context.starts).min())

    def run(self) -> None:
        while self._queue:
            minus_length, start, _, _, source = heapq.heappop(self._queue)
            if source is not None:
                self._split(source, (minus_length, start))
            # No taken span is shorter than this one, so one that overlaps it covers an edge of it.
            elif self.free[start] and self.free[last := start - minus_length - 1]:
                self.free[start : last + 1] = False
                self.opens[start] = self.closes[last] = True

    def _split(self, source: Source, expected: tuple[int, int]) -> None:
        """Offer again what is left of a context: whole if its best has got worse, or else in parts."""
        view, context, rank = source
        assert isinstance(context, Context)
        filler, starts, ends = _within(view, context, self.free, self.free)
        fronts = Sequence((filler,)).fronts(view, starts, ends)
        if fronts is None:
            return
        starts, ends = fronts
        context = Context(filler, starts, ends)
        if self._best(view, context) != expected:
            self.offer(Source(view, context, rank))
        elif len(starts) == 1:
            if ends[-1] > starts[0]:
                self.offer(Source(view, Spans(starts, ends[-1:]), rank))
            if len(ends) > 1:
                self.offer(Source(view, Context(filler, starts, ends[:-1]), rank))
        elif len(ends) < 4 * len(starts) and isinstance(spans := listed_if_few(view, context), Spans):
            self.offer(Source(view, spans, rank))
        else:
            # The first start most often wins, and then the halves die without a search.
            for part in np.split(starts, [1, (len(starts) + 1) // 2]):
                self.offer(Source(view, Context(filler, part, ends), rank))

"""Tests of spans that are already known: `before <slot: inside> after` in a `weigh` or under `not`.

A learned file proposes several spans a token, so most of a test is turned into looks at fixed
distances from a span's edges. The rarest goes first, and the rest see only what it leaves.
"""

from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.indexes import Ranks, SpanIndex
from rapier_dsl.engine.items import ANY, RARE, Item, Look, Run
from rapier_dsl.engine.patterns import EMPTY, Pattern, Sign, parts_of, sequence
from rapier_dsl.engine.remembered import SIZE_WORTH_REMEMBERING, Remembered
from rapier_dsl.engine.stretches import Listed, Members
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Ints, Mask, Spans, among, distinct

# A look that holds at fewer places than one for this many spans is found first, and its spans from it.
SPARSE = 24
_COST_OF_A_WORD, _COST_OF_A_MIDDLE, _COST_OF_A_LARGE_PATTERN = 0.4, 3.0, 8.0
ANY_TOKENS = Run(ANY, 0, None)


class EdgeLook(NamedTuple):
    look: Look
    at_end: bool
    offset: int


class SpanTest:
    def __init__(self, inside: Pattern, before: Pattern = EMPTY, after: Pattern = EMPTY) -> None:
        self._least, self._most = inside.least, inside.most
        self._looks: list[EdgeLook] = []
        self._add_context(before, at_end=False)
        self._add_context(after, at_end=True)
        rest, self._head = self._add_fixed(parts_of(inside), at_end=False, sign=1, inside=True)
        rest, self._tail = self._add_fixed(rest[::-1], at_end=True, sign=-1, inside=True)
        # A lone gap is settled by the span's length.
        only_a_gap = all(isinstance(part, Run) and part.is_gap for part in rest)
        self._middle = None if only_a_gap else sequence(*rest[::-1])
        # A member of a list at either edge is rare, so it is worth a look of its own.
        if rest and isinstance(rest[-1], Members | Remembered):
            self._looks.append(EdgeLook(Look(rest[-1], 1), False, self._head))
        if rest and isinstance(rest[0], Members | Remembered):
            self._looks.append(EdgeLook(Look(rest[0], -1), True, -self._tail))
        self._looks.sort(key=lambda edge: edge.look.share)
        # A guess at the work for each span, where a look at every span costs 1.
        self.cost = 1.0 if self._middle is None else _COST_OF_A_MIDDLE
        if inside.size + before.size + after.size > SIZE_WORTH_REMEMBERING:
            self.cost = _COST_OF_A_LARGE_PATTERN
        elif self._looks:
            self.cost = _COST_OF_A_WORD if self._looks[0].look.share <= RARE else 1.0

    def _add_context(self, context: Pattern, at_end: bool) -> None:
        sign: Sign = 1 if at_end else -1
        rest, taken = self._add_fixed(parts_of(context)[::sign], at_end, sign, inside=False)
        if rest:
            self._looks.append(EdgeLook(Look(sequence(*rest[::sign]), sign), at_end, sign * taken))

    def _add_fixed(
        self, parts: tuple[Pattern, ...], at_end: bool, sign: Sign, inside: bool
    ) -> tuple[tuple[Pattern, ...], int]:
        """Add a look for each part at a fixed distance; give the other parts, and the tokens taken."""
        taken = 0
        for index, part in enumerate(parts):
            if part.width is None:
                return parts[index:], taken
            if not (inside and part is ANY):
                look = part if isinstance(part, Look) else Look(part, sign)
                self._looks.append(EdgeLook(look, at_end, sign * taken))
            taken += part.width
        return (), taken

    def rows(self, view: View, index: SpanIndex, rows: Ints | None = None) -> Ints:
        """The rows of the index that pass, of those given or of all."""
        spans, looks = index.spans, self._looks
        if rows is None and looks and _is_sparse(looks[0].look, view, spans):
            look, at_end, offset = looks[0]
            places = look.openings(view) - offset
            rows = index.ending(places) if at_end else index.starting(places)
            # An item of several tests opens wherever its rarest holds, so it must still be tried.
            if not (isinstance(look.body, Item) and len(look.body.constraints) > 1):
                looks = looks[1:]
        for look, at_end, offset in looks:
            if rows is not None and not len(rows):
                return rows
            edges = spans.ends if at_end else spans.starts
            rows = _narrowed(rows, look.passes(view, edges if rows is None else edges[rows], offset))
        if self._least > 1 or self._most is not None:
            lengths = index.lengths if rows is None else index.lengths[rows]
            longest = view.size if self._most is None else self._most
            rows = _narrowed(rows, (lengths >= self._least) & (lengths <= longest))
        if self._middle is not None and (rows is None or len(rows)):
            starts, ends = spans if rows is None else spans.take(rows)
            rows = _narrowed(rows, _fills(self._middle, view, Spans(starts + self._head, ends - self._tail)))
        return np.arange(spans.size) if rows is None else rows


def _is_sparse(look: Look, view: View, spans: Spans) -> bool:
    """A negated look does not know its places."""
    return not look.negated and look.count(view) * SPARSE < spans.size


def _narrowed(rows: Ints | None, passed: Mask) -> Ints:
    return passed.nonzero()[0] if rows is None else rows[passed]


def _fills(pattern: Pattern, view: View, spans: Spans) -> Mask:
    """Whether the pattern matches exactly each span, whose length is known to be within its bounds."""
    if isinstance(pattern, Run):
        return pattern.reach(view, spans.starts, 1) >= spans.ends - spans.starts
    pieces = _between_gaps(pattern)
    if len(pieces) == 1:
        found = capped(pattern, spans).spans(view, distinct(spans.starts), distinct(spans.ends))
        return among(spans.keys(), found.keys())
    # As in a glob, each piece before the last does best to end as early as it can.
    at = spans.starts
    if pieces[0]:
        at = _earliest_ends(sequence(*pieces[0]), view, spans, at, anchored=True)
    for piece in pieces[1:-1]:
        at = _earliest_ends(sequence(*piece), view, spans, at, anchored=False)
    if not pieces[-1]:
        return at <= spans.ends
    last, ends = capped(sequence(*pieces[-1]), spans), distinct(spans.ends)
    found = last.spans(view, last.step(view, ends, -1), ends)
    latest_start: Ints = np.full(view.size, -1)
    latest_start[found.ends] = found.starts
    return latest_start[spans.ends] >= at


def _between_gaps(pattern: Pattern) -> list[list[Pattern]]:
    """The pattern's parts, cut at each `_*`."""
    pieces: list[list[Pattern]] = [[]]
    for part in parts_of(pattern):
        if isinstance(part, Run) and part.is_gap and part.most is None:
            if part.least:
                pieces[-1].append(Run(ANY, part.least, part.least))
            pieces.append([])
        else:
            pieces[-1].append(part)
    return pieces


def _earliest_ends(piece: Pattern, view: View, spans: Spans, at: Ints, anchored: bool) -> Ints:
    """For each position, the first end of a match that starts there or, unanchored, later."""
    piece = capped(piece, spans)
    found = piece.spans(view, distinct(at) if anchored else piece.openings(view), None)
    rows = Ranks(found.starts).before(at)
    ends: Ints = np.append(found.ends, view.size)
    if anchored:
        return np.where(view.among(at, found.starts), ends[rows], view.size)
    earliest: Ints = np.minimum.accumulate(ends[::-1])[::-1]
    return earliest[rows]


def capped(pattern: Pattern, spans: Spans) -> Pattern:
    """The pattern with its open-ended runs no longer than the longest of the spans."""
    if pattern.most is not None or not spans.size:
        return pattern
    longest = max(int((spans.ends - spans.starts).max()), 1)
    return sequence(
        *(
            Run(part.item, part.least, max(part.least, longest))
            if isinstance(part, Run) and part.most is None
            else part
            for part in parts_of(pattern)
        )
    )


class Given(Listed):
    """A span supplied for a slot, by `extract` or by another condition, that also matches `inside`."""

    share = 0.5

    def __init__(self, slot: str, inside: Pattern = ANY_TOKENS) -> None:
        super().__init__(max(inside.least, 1), inside.most, [inside])
        self.slot, self.inside = slot, inside
        self.givens |= {slot}
        self.words = inside.words
        self._test = None if inside is ANY_TOKENS else SpanTest(inside)

    def index(self, view: View) -> SpanIndex:
        supplied, test = view.given[self.slot], self._test
        if test is None:
            return supplied
        return view.cached(
            self.cache_key(view), lambda _: SpanIndex(supplied.spans.take(np.sort(test.rows(view, supplied))))
        )

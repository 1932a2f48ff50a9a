"""Tests of a candidate as a whole: its length, how early it stands, and the phrases that it lines up with."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rapier_dsl.syntax.nodes import Anchor, Item, Pattern, Repeat, Test, Wildcard, sequence
from rapier_dsl.text.arrays import Ints, Mask, Spans, distinct, ranges
from rapier_dsl.text.tokens import Tokens

ANY = Wildcard()
REST = Repeat(ANY, 0, None)
TEXT_START = Item((Test("at", ("text_start",)),))
TEXT_END = Item((Test("at", ("text_end",)),))
LENGTHS = ((1, 1), (2, 2), (3, 3), (1, 2), *((least, None) for least in (2, 3, 4, 5, 7, 10, 15, 22)))
DEPTHS = (5, 10, 20, 40, 80)
WHOLE_COST = 0.3
PLAIN_COST = 0.8
PART_COST = 1.0


class Frame(NamedTuple):
    """The pattern `before <slot: inside> after`, any of the three missing."""

    before: Pattern | None = None
    inside: Pattern | None = None
    after: Pattern | None = None


class Trait(NamedTuple):
    """`rows` are the candidates that fit the frame."""

    frame: Frame
    cost: float
    rows: Ints


def traits(tokens: Tokens, spans: Spans, phrases: Mapping[Pattern, Spans]) -> list[Trait]:
    """`spans` are the candidates, and `phrases` gives the matches of patterns and classes."""
    found = [Trait(frame, PLAIN_COST, np.flatnonzero(fits)) for frame, fits in _measures(tokens, spans)]
    order = np.argsort(spans.keys(), kind="stable")
    by_end = np.argsort(spans.ends, kind="stable")
    keys, starts, ends = spans.keys()[order], spans.starts[order], spans.ends[by_end]
    for pattern, matches in phrases.items():
        found += [
            Trait(Frame(inside=pattern), WHOLE_COST, order[_equal(keys, matches.keys())]),
            Trait(Frame(before=pattern), PART_COST, order[_equal(starts, distinct(matches.ends))]),
            Trait(Frame(after=pattern), PART_COST, by_end[_equal(ends, distinct(matches.starts))]),
        ]
        rows, reach = _pairs(starts, matches.starts)
        opens = distinct(order[rows][spans.ends[order[rows]] > matches.ends[reach]])
        rows, reach = _pairs(ends, matches.ends)
        closes = distinct(by_end[rows][spans.starts[by_end[rows]] < matches.starts[reach]])
        more = Repeat(ANY, 1, None)
        found += [
            Trait(Frame(inside=sequence(pattern, more)), PART_COST, opens),
            Trait(Frame(inside=sequence(more, pattern)), PART_COST, closes),
        ]
    return [trait for trait in found if len(trait.rows) < spans.size]


def _measures(tokens: Tokens, spans: Spans) -> Iterator[tuple[Frame, Mask]]:
    lengths = spans.ends - spans.starts
    for least, most in LENGTHS:
        inside = ANY if most == 1 else Repeat(ANY, least, most)
        yield Frame(inside=inside), (lengths >= least) & (lengths <= (most or lengths))
    lines = np.cumsum(tokens.line_start)
    more = Repeat(ANY, 1, None)
    yield Frame(inside=sequence(more, Anchor("^"), more)), lines[spans.ends - 1] > lines[spans.starts]
    document = tokens.document[spans.starts]
    earlier = spans.starts - tokens.firsts[document]
    later = tokens.firsts[document + 1] - 1 - spans.ends
    yield Frame(inside=sequence(TEXT_START, REST)), earlier == 0
    yield Frame(inside=sequence(REST, TEXT_END)), later == 0
    for depth in DEPTHS:
        gap = Repeat(ANY, 0, depth)
        yield Frame(before=sequence(TEXT_START, gap)), (earlier > 0) & (earlier <= depth + 1)
        yield Frame(after=sequence(gap, TEXT_END)), (later > 0) & (later <= depth + 1)


def _pairs(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Every index into the ordered values paired with every index of an equal wanted value."""
    lows = ordered.searchsorted(wanted)
    counts = ordered.searchsorted(wanted, side="right") - lows
    return ranges(lows, counts), np.arange(len(wanted)).repeat(counts)


def _equal(ordered: Ints, wanted: Ints) -> Ints:
    return _pairs(ordered, wanted)[0]

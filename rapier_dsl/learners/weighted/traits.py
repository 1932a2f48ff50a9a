"""Tests of a candidate as a whole: its length, how early it stands, and the phrases that it lines up with."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rapier_dsl.syntax.nodes import Anchor, Item, Pattern, Ref, Repeat, Test, Wildcard, sequence
from rapier_dsl.text.arrays import Ints, Mask, Spans, distinct, equal_pairs
from rapier_dsl.text.tokens import Tokens

ANY = Wildcard()
REST = Repeat(ANY, 0, None)
MORE = Repeat(ANY, 1, None)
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


class Phrase(NamedTuple):
    """A class or pattern, and its matches. One with a leaning lists this slot's or another's fillers."""

    name: str
    matches: Spans
    leaning: int = 0


class Trait(NamedTuple):
    """`rows` are the candidates that fit the frame."""

    frame: Frame
    cost: float
    rows: Ints
    leaning: int = 0


def traits(tokens: Tokens, spans: Spans, phrases: Iterable[Phrase]) -> list[Trait]:
    """The traits that not all of the candidates have."""
    found = [
        Trait(frame, PLAIN_COST, np.flatnonzero(fits).astype(np.int32))
        for frame, fits in _measures(tokens, spans)
    ]
    index = _Index(spans)
    found += [trait for phrase in phrases for trait in _alignments(index, phrase)]
    return [trait for trait in found if len(trait.rows) < spans.size]


class _Index:
    """Finds the candidates that start or end at given places."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self._orders = [np.argsort(edges, kind="stable") for edges in spans]
        self._edges = [edges[order] for edges, order in zip(spans, self._orders, strict=True)]

    def pairs(self, places: Ints, at_end: bool) -> tuple[Ints, Ints]:
        """Each candidate with that edge at one of the places, and beside it the index of the place."""
        place, edge = equal_pairs(places, self._edges[at_end])
        return self._orders[at_end][edge], place


def _alignments(index: _Index, phrase: Phrase) -> Iterator[Trait]:
    pattern, (starts, ends), leaning = Ref(phrase.name), phrase.matches, phrase.leaning
    rows, match = index.pairs(starts, at_end=False)
    beyond = index.spans.ends[rows] - ends[match]
    yield Trait(Frame(inside=pattern), WHOLE_COST, rows[beyond == 0], leaning)
    yield Trait(Frame(inside=sequence(pattern, MORE)), PART_COST, distinct(rows[beyond > 0]))
    rows, match = index.pairs(ends, at_end=True)
    closes = distinct(rows[index.spans.starts[rows] < starts[match]])
    yield Trait(Frame(inside=sequence(MORE, pattern)), PART_COST, closes)
    yield Trait(Frame(before=pattern), PART_COST, index.pairs(distinct(ends), at_end=False)[0])
    yield Trait(Frame(after=pattern), PART_COST, index.pairs(distinct(starts), at_end=True)[0])


def _measures(tokens: Tokens, spans: Spans) -> Iterator[tuple[Frame, Mask]]:
    lengths = spans.ends - spans.starts
    for least, most in LENGTHS:
        inside = ANY if most == 1 else Repeat(ANY, least, most)
        yield Frame(inside=inside), (lengths >= least) & (lengths <= (most or lengths))
    lines = np.cumsum(tokens.line_start)
    yield Frame(inside=sequence(MORE, Anchor("^"), MORE)), lines[spans.ends - 1] > lines[spans.starts]
    document = tokens.document[spans.starts]
    earlier = spans.starts - tokens.firsts[document]
    later = tokens.firsts[document + 1] - 1 - spans.ends
    yield Frame(inside=sequence(TEXT_START, REST)), earlier == 0
    yield Frame(inside=sequence(REST, TEXT_END)), later == 0
    for depth in DEPTHS:
        gap = Repeat(ANY, 0, depth)
        yield Frame(before=sequence(TEXT_START, gap)), (earlier > 0) & (earlier <= depth + 1)
        yield Frame(after=sequence(gap, TEXT_END)), (later > 0) & (later <= depth + 1)

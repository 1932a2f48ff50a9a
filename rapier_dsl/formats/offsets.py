"""Offsets from tools that count characters otherwise than as code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from attrs import evolve

from rapier_dsl.formats import checks
from rapier_dsl.text.documents import Document, Span

# From a text, the function that turns a tool's offsets into ours.
Counting = Callable[[str], Callable[[int], int]]

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def code_points(text: str) -> Callable[[int], int]:
    return lambda offset: offset


def utf16_units(text: str) -> Callable[[int], int]:
    """As JavaScript counts: an emoji is two."""
    pairs = [match.start() + earlier for earlier, match in enumerate(ASTRAL.finditer(text))]
    return lambda offset: offset - bisect_left(pairs, offset)


def crlf_as_one(text: str) -> Callable[[int], int]:
    breaks = [match.start() - earlier for earlier, match in enumerate(re.finditer("\r\n", text))]
    return lambda offset: offset + bisect_left(breaks, offset)


def after_mark(text: str) -> Callable[[int], int]:
    """The byte-order mark, which we drop, was counted."""
    return lambda offset: max(offset - 1, 0)


COUNTINGS = (code_points, utf16_units, crlf_as_one)


def to_utf16(text: str) -> Callable[[int], int]:
    wide = [match.start() for match in ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)


def best_counting(text: str, spans: Sequence[Span], *countings: Counting) -> Callable[[int], int]:
    """The counting under which most of the spans fit the text, the first among equals."""
    last = max((span.end for span in spans), default=0)
    converters = [counting(text) for counting in countings]
    if len({convert(last) for convert in converters}) == 1:
        return converters[0]
    return max(converters, key=lambda convert: _fit(text, spans, convert))


def recount(document: Document, usual: Counting = code_points) -> None:
    """Moves all of a document's spans by the best counting. `usual` is that of the tool that made them."""
    spans = [*(document.spans or ()), *(span for record in document.records or () for span in record.spans)]
    convert = best_counting(document.text, spans, *dict.fromkeys((usual, *COUNTINGS)))
    for span in spans:
        span.start, span.end = convert(span.start), convert(span.end)


def _fit(text: str, spans: Sequence[Span], convert: Callable[[int], int]) -> tuple[int, int]:
    """How many spans are sound, and how many of their edges are those of tokens."""
    moved = (evolve(span, start=convert(span.start), end=convert(span.end)) for span in spans)
    sound = [span for span in moved if not checks.span_fault(text, span)]
    edges = [edge for span in sound for edge in ((span.start, span.start), (span.end, span.end - 1))]
    return len(sound), sum(
        not text[inner].isspace() and not checks.cuts_token(text, at) for at, inner in edges
    )

"""Labels held against their text: wrong spans are dropped, and what cannot be learned is reported."""

import re
from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import excerpt
from rapier_dsl.text.documents import Document, Filler, Record, Span
from rapier_dsl.text.tokenizer import tokenize, words

# How much text on either side settles whether a token ends at a place.
REACH = 40
SPACE = re.compile(r"\s")


def check(document: Document, place: str) -> Iterator[Notice]:
    """Leaves the document with its sound spans and records, in text order."""
    text = document.text
    finder = Finder(text)
    marked = {span.label for span in document.spans or ()}
    if document.spans:
        document.spans = yield from sound_spans(text, ((span, place) for span in document.spans))
    for slot, fillers in (document.slots or {}).items():
        if slot not in marked:
            yield from finder.missing(slot, fillers, place)
    if document.records:
        records = []
        for record in document.records:
            if fault := next(filter(None, (span_fault(text, span) for span in record.spans)), None):
                yield Notice(place, f"skipped a {excerpt(record.type)} record: {fault}")
                continue
            records.append(filled(record, text))
            for field, fillers in record.slots.items():
                yield from finder.missing(field, fillers, place)
        document.records = records


def sound_spans(text: str, placed: Iterable[tuple[Span, str]]) -> Generator[Notice, None, list[Span]]:
    """Returns the spans that agree with the text, trimmed of white space, each once."""
    kept: dict[tuple[int, int, str], Span] = {}
    for span, place in placed:
        if fault := span_fault(text, span):
            yield Notice(place, f"skipped: {fault}")
            continue
        _trim(span, text)
        if cuts_token(text, span.start) or cuts_token(text, span.end):
            yield Notice(place, f"{_described(span)}, {excerpt(span.text)}, starts or ends inside a token")
        kept.setdefault((span.start, span.end, span.label), span)
    return [kept[key] for key in sorted(kept)]


def span_fault(text: str, span: Span) -> str | None:
    if not 0 <= span.start < span.end <= len(text):
        return f"{_described(span)} is no stretch of this text of {len(text):,} characters"
    found = text[span.start : span.end]
    if span.text and span.text != found and words(span.text) != words(found):
        return f"{_described(span)} says {excerpt(span.text)}, but the text there is {excerpt(found)}"
    return f"{_described(span)} is only white space" if found.isspace() else None


def filled(record: Record, text: str) -> Record:
    """With its spans' texts, which are its slots too unless it has some."""
    for span in record.spans:
        _trim(span, text)
    record.slots = record.slots or values(record.spans)
    return record


def values(spans: Iterable[Span]) -> dict[str, list[Filler]]:
    """Each label's distinct texts."""
    slots: dict[str, dict[tuple[str, ...], Filler]] = {}
    for span in spans:
        slots.setdefault(span.label, {}).setdefault(words(span.text), span.text)
    return {label: list(texts.values()) for label, texts in slots.items()}


def _trim(span: Span, text: str) -> None:
    found = text[span.start : span.end]
    span.text = found.strip()
    span.start += len(found) - len(found.lstrip())
    span.end = span.start + len(span.text)


def _described(span: Span) -> str:
    return f"the {excerpt(span.label)} span at {span.start}-{span.end}"


def cuts_token(text: str, offset: int) -> bool:
    if not 0 < offset < len(text) or text[offset - 1].isspace() or text[offset].isspace():
        return False
    before = SPACE.split(text[max(0, offset - REACH) : offset])[-1]
    after = SPACE.split(text[offset : offset + REACH])[0]
    return any(start < len(before) < end for start, end in tokenize(before + after))


class Finder:
    """Tells whether values stand in a text as whole tokens, whatever their case and spacing."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __contains__(self, value: str) -> bool:
        at = self.text.find(value)
        if at >= 0 and not cuts_token(self.text, at) and not cuts_token(self.text, at + len(value)):
            return True
        squeezed, edges = self._squeezed
        wanted = "".join(words(value)).rstrip(".,")
        at = squeezed.find(wanted) if wanted else -1
        while at >= 0 and not (at in edges and at + len(wanted) in edges):
            at = squeezed.find(wanted, at + 1)
        return at >= 0

    def missing(self, slot: str, fillers: Iterable[Filler], place: str) -> Iterator[Notice]:
        for filler in fillers:
            spellings = [filler] if isinstance(filler, str) else filler
            if not any(spelling in self for spelling in spellings):
                fault = "starts or ends inside a token" if spellings[0] in self.text else "is not in the text"
                yield Notice(place, f"the {excerpt(slot)} value {excerpt(spellings[0])} {fault}")

    @cached_property
    def _squeezed(self) -> tuple[str, set[int]]:
        folded = words(self.text)
        return "".join(folded), set(accumulate(map(len, folded), initial=0))

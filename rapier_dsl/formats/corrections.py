"""Results that a person has corrected. They hold each answer twice, and often only one was changed."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence

from rapier_dsl.formats import checks
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import excerpt
from rapier_dsl.text.documents import Document, Filler, Record, Span
from rapier_dsl.text.tokenizer import words

Slots = Mapping[str, Sequence[Filler]]


def checksum(slots: Slots) -> str:
    """Written beside a result's text, it later shows whether `slots` was touched."""
    filled = {slot: list(fillers) for slot, fillers in slots.items() if fillers}
    return f"{zlib.crc32(json.dumps(filled, sort_keys=True).encode()):08x}"


def half_edited(document: Document) -> str | None:
    """A result's span whose `text` or offsets were changed without the other: either may be meant."""
    spans = (span for span in document.spans or () if span.rules)
    fault = next(filter(None, (checks.span_fault(document.text, span) for span in spans)), None)
    return fault and f"{fault}. Correct its offsets, and correct or remove its 'text'."


def reconcile(document: Document, written: str | None, place: str) -> Iterator[Notice]:
    """Makes `slots` and `spans` agree. `written` is the checksum that the result carried, if any."""
    for record in document.records or ():
        yield from _reconcile_record(record, place)
    slots, spans = document.slots, document.spans
    if slots is None or spans is None or not (written or any(span.rules for span in spans)):
        return
    if _keys(slots) == _keys(checks.values(spans)):
        return
    if written == checksum(slots):
        document.slots = checks.values(spans)
        return
    if written is None:
        yield Notice(place, "'slots' and 'spans' disagree; going by 'slots' and by the spans without 'rules'")
    document.spans = _follow_slots(slots, spans)


def _reconcile_record(record: Record, place: str) -> Iterator[Notice]:
    if record.spans and not _keys(checks.values(record.spans)) <= _keys(record.slots):
        yield Notice(
            place, f"a {excerpt(record.type)} record's 'slots' and 'spans' disagree; going by 'slots'"
        )
        wanted = _keys(record.slots)
        record.spans = [span for span in record.spans if (span.label, words(span.text)) in wanted]


def _follow_slots(slots: dict[str, list[Filler]], spans: list[Span]) -> list[Span]:
    """Drops the rules' spans that lost their value, and gives a value to those that a person added."""
    wanted = _keys(slots)
    for span in spans:
        if not span.rules and (span.label, words(span.text)) not in wanted:
            wanted.add((span.label, words(span.text)))
            slots.setdefault(span.label, []).append(span.text)
    return [span for span in spans if (span.label, words(span.text)) in wanted]


def _keys(slots: Slots) -> set[tuple[str, tuple[str, ...]]]:
    return {
        (slot, words(spelling))
        for slot, fillers in slots.items()
        for filler in fillers
        for spelling in ([filler] if isinstance(filler, str) else filler)
    }

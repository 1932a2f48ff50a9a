"""Our own form of a document, as a dict: what JSON Lines holds and the Python API accepts."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from rapier_dsl.errors import InputError
from rapier_dsl.files import printable
from rapier_dsl.formats.items import Notice
from rapier_dsl.text.documents import Document, Filler, Record, Span

LABEL_KEYS = ("slots", "spans", "records", "categories")
KINDS = {str: "a string", list: "a list", dict: "an object", int: "a whole number"}


class Malformed(Exception):
    """A value of the wrong shape. Whoever knows the place makes an InputError of it."""


def expect[Value](value: Any, kind: type[Value], what: str) -> Value:
    if not isinstance(value, kind) or isinstance(value, bool):
        found = "missing" if value is None else excerpt(value)
        raise Malformed(f"{what} should be {KINDS[kind]}, but is {found}")
    return value


def excerpt(value: Any) -> str:
    """A value as a message quotes it."""
    shown = json.dumps(value, ensure_ascii=False, default=repr)
    return printable(shown if len(shown) <= 60 else f"{shown[:57]}...")


def from_dict(data: Mapping[str, Any], origin: str | None = None) -> Document:
    """A document from a dict with `text` and any of `id`, `zones`, `tokens`, `tags` and the labels."""
    try:
        document = unlabelled(data, expect(data.get("text"), str, "'text'"), origin)
        document.id = identifier(data.get("id"))
        add_labels(document, data)
    except Malformed as error:
        raise InputError(f"{origin or 'document'}: {error}") from None
    return document


def unlabelled(data: Mapping[str, Any], text: str, origin: str | None) -> Document:
    """Everything but the id and the labels. Other strings are fields, which rules may name as zones."""
    document = Document(text, origin=origin)
    document.fields = {key: value for key, value in data.items() if type(value) is str and value is not text}
    if data.get("zones") is not None:
        document.zones = _spans(data["zones"], "zones")
        for zone in document.zones:
            if not 0 <= zone.start <= zone.end <= len(text):
                raise Malformed(
                    f"the zone {excerpt(zone.label)} at {zone.start}-{zone.end} is outside the text"
                )
    if _are_offsets(data.get("tokens")):
        document.tokens = [(start, end) for start, end in data["tokens"]]
        if data.get("tags") is not None:
            document.tags = [expect(tag, str, "a tag") for tag in expect(data["tags"], list, "'tags'")]
    return document


def identifier(value: Any) -> Any:
    """An id is passed on as it is, if a result can carry it."""
    if isinstance(value, dict | list) or (isinstance(value, float) and not math.isfinite(value)):
        raise Malformed(f"'id' should be a string or a number, but is {excerpt(value)}")
    return value


def _are_offsets(tokens: Any) -> bool:
    """Other tools keep words or objects under `tokens`."""
    return (
        isinstance(tokens, list | tuple)
        and bool(tokens)
        and all(isinstance(token, list | tuple) and list(map(type, token)) == [int, int] for token in tokens)
    )


def add_labels(document: Document, data: Mapping[str, Any]) -> None:
    if data.get("slots") is not None:
        document.slots = slots(data["slots"])
    if data.get("spans") is not None:
        document.spans = _spans(data["spans"], "spans")
    if data.get("records") is not None:
        document.records = [_record(record) for record in expect(data["records"], list, "'records'")]
    if data.get("categories") is not None:
        document.categories = names(data["categories"])


def names(categories: Any) -> list[str]:
    """Categories, given as a list, as one name, or as Label Studio's choices."""
    if isinstance(categories, dict) and "choices" in categories:
        categories = categories["choices"]
    return sorted({_string(name, "a category") for name in _listed(categories)} - {""})


def span(data: Any) -> Span:
    """A span from an object, under our keys or those of other tools, or from [start, end, label]."""
    if isinstance(data, list) and len(data) == 3:
        data = dict(zip(("start", "end", "label"), data, strict=True))
    expect(data, dict, "a span")
    start, end = ("start_offset", "end_offset") if "start_offset" in data else ("start", "end")
    label = data.get("label", data.get("type"))
    rules = data.get("rules")
    return Span(
        str(label) if type(label) is int else expect(label, str, "a span's 'label'"),
        offset(data.get(start), f"a span's '{start}'"),
        offset(data.get(end), f"a span's '{end}'"),
        expect(data.get("text") or "", str, "a span's 'text'"),
        tuple(map(str, rules)) if isinstance(rules, list) else (),
    )


def offset(value: Any, what: str) -> int:
    """Spreadsheets and pandas turn 12 into 12.0 or "12"."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 12:
        return int(value)
    return expect(value, int, what)


def add_relation(
    document: Document, kind: str, link: Mapping[str, Any], by_id: Mapping[str, Span], place: str
) -> Iterator[Notice]:
    """A record from a labelling tool's link between two spans, `from_id` and `to_id`."""
    ends = {role: by_id.get(str(link.get(f"{role}_id"))) for role in ("from", "to")}
    spans = [evolve(span, label=role) for role, span in ends.items() if span]
    if len(spans) < len(ends):
        yield Notice(place, f"skipped a {excerpt(kind)} relation: it names a span that is not there")
    elif document.records is not None:
        document.records.append(Record(kind, {}, spans))


def _spans(spans: Any, key: str) -> list[Span]:
    return [span(data) for data in expect(spans, list, f"'{key}'")]


def _record(data: Any) -> Record:
    expect(data, dict, "a record")
    kind = expect(data.get("type"), str, "a record's 'type'")
    return Record(kind, slots(data.get("slots") or {}), _spans(data.get("spans") or [], "spans"))


def slots(data: Any) -> dict[str, list[Filler]]:
    return {
        slot: [filler for value in _listed(values) if (filler := _filler(value, slot))]
        for slot, values in expect(data, dict, "'slots'").items()
    }


def _filler(value: Any, slot: str) -> Filler:
    what = f"a value of the slot {excerpt(slot)}"
    if isinstance(value, list):
        return [spelling for item in value if (spelling := _string(item, what))]
    return _string(value, what)


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _string(value: Any, what: str) -> str:
    if value is None:
        return ""
    return str(value) if type(value) in (int, float) else expect(value, str, what).strip()


def to_dict(document: Document) -> dict[str, Any]:
    """The reverse of `from_dict`. Labels that are unknown are left out."""
    data: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.zones:
        data["zones"] = [
            {"label": zone.label, "start": zone.start, "end": zone.end} for zone in document.zones
        ]
    optional: dict[str, Any] = {
        "tokens": document.tokens,
        "tags": document.tags,
        "slots": document.slots,
        "spans": document.spans and [span.to_dict() for span in document.spans],
        "records": document.records and [record.to_dict() for record in document.records],
        "categories": document.categories,
    }
    return data | {key: value for key, value in optional.items() if value is not None}

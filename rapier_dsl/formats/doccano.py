"""doccano's JSON Lines, read and written."""

from collections.abc import Iterator, Mapping
from typing import Any

from rapier_dsl.formats import native, offsets
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import expect
from rapier_dsl.text.documents import Document


def has_labels(data: Mapping[str, Any]) -> bool:
    """Other programs use these keys too, for other things."""
    listed = any(isinstance(data.get(key), list) for key in ("label", "labels", "entities", "cats"))
    return listed or type(data.get("label")) in (str, int) or _annotations(data) is not None


def _annotations(data: Mapping[str, Any]) -> list[Any] | None:
    """Early versions, and many scripts, keep spans under this key."""
    items = data.get("annotations")
    are_spans = isinstance(items, list) and all(
        isinstance(item, dict) and item.keys() & {"start", "start_offset"} for item in items
    )
    return items if are_spans else None


def add_labels(document: Document, data: Mapping[str, Any], place: str) -> Iterator[Notice]:
    """`label` holds spans or categories, by the kind of project. An empty one could be either."""
    label = data.get("label", data.get("labels"))
    listed = isinstance(label, list)
    if listed and all(isinstance(item, list | dict) for item in label):
        document.spans = list(map(native.span, label))
    if label is not None and not document.spans:
        document.categories = native.names(label)
    if (annotations := _annotations(data)) is not None:
        document.spans = list(map(native.span, annotations))
    if data.get("cats") is not None:
        document.categories = native.names(data["cats"])
    if data.get("entities") is not None:
        document.spans = list(map(native.span, expect(data["entities"], list, "'entities'")))
        if data.get("relations") is not None:
            yield from _add_relations(document, data, place)
    offsets.recount(document, offsets.utf16_units)


def _add_relations(document: Document, data: Mapping[str, Any], place: str) -> Iterator[Notice]:
    pairs = zip(data["entities"], document.spans or (), strict=True)
    by_id = {str(item.get("id")): span for item, span in pairs if isinstance(item, dict)}
    document.records = []
    for relation in expect(data["relations"], list, "'relations'"):
        kind = expect(expect(relation, dict, "a relation").get("type"), str, "a relation's 'type'")
        yield from native.add_relation(document, kind, relation, by_id, place)


def from_ours(data: Mapping[str, Any], spans: bool, categories: bool) -> dict[str, Any]:
    """For a project of spans, of categories, or of both, which doccano calls intent detection."""
    convert = offsets.to_utf16(data["text"])
    entities = [
        [convert(span["start"]), convert(span["end"]), span["label"]] for span in data.get("spans", ())
    ]
    task = {"id": data["id"], "text": data["text"]}
    if spans and categories:
        return task | {"entities": entities, "cats": data.get("categories", [])}
    return task | {"label": data.get("categories", []) if categories else entities}

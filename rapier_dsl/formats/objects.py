"""From a JSON value to a document: telling whose labels it carries."""

from collections.abc import Iterator, Mapping
from typing import Any

from rapier_dsl.errors import InputError
from rapier_dsl.formats import (
    checks,
    corrections,
    doccano,
    labelstudio,
    native,
    prodigy,
    spacyjson,
    tokenlists,
)
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.native import Malformed, expect
from rapier_dsl.text.documents import Document


def content(data: dict[str, Any]) -> dict[str, Any]:
    """Where the text and the id are."""
    return {"id": data.get("id")} | data["data"] if labelstudio.is_task(data) else data


def documents(value: Any, id: str, place: str, options: Options) -> Iterator[Item]:
    """The value's documents, as a rule one. `id` is for those that have none."""
    try:
        for count, data in enumerate(spacyjson.as_docs(value), 1):
            document = _document(expect(data, dict, "a document"), place, options)
            if document.id is None:
                document.id = id if count == 1 else f"{id}.{count}"
            if options.labels:
                yield from add_labels(document, data, place, options)
            yield document.with_fields(options.zone_columns)
    except Malformed as error:
        yield InputError(f"{place}: {error}")


def _document(data: dict[str, Any], place: str, options: Options) -> Document:
    held, key = content(data), options.text_column or "text"
    document = native.unlabelled(held, expect(held.get(key), str, f"'{key}'"), place)
    document.id = native.identifier(held.get(options.id_column or "id"))
    return document


def add_labels(document: Document, data: Mapping[str, Any], place: str, options: Options) -> Iterator[Notice]:
    if labelstudio.is_task(data):
        yield from labelstudio.add_labels(document, data, place)
    elif prodigy.is_task(data):
        yield from prodigy.add_labels(document, data, place)
    elif spacyjson.is_doc(data):
        spacyjson.add_labels(document, data)
    elif any(key in data for key in native.LABEL_KEYS):
        native.add_labels(document, data)
    elif key := tokenlists.tag_key(data):
        tokenlists.add_labels(document, data, key)
    elif labelstudio.is_minimal(data):
        labelstudio.add_minimal_labels(document, data)
    elif doccano.has_labels(data):
        yield from doccano.add_labels(document, data, place)
    if slots := {key: data[key] for key in options.slot_columns if key in data}:
        document.slots = native.slots(slots) | (document.slots or {})
    if categories := [data[key] for key in options.category_columns if key in data]:
        document.categories = sorted({name for listed in categories for name in native.names(listed)})
    if fault := corrections.half_edited(document):
        raise Malformed(fault)
    yield from checks.check(document, place)
    yield from corrections.reconcile(document, data.get("checksum"), place)

"""From a JSON value to a document: finding its text, and telling whose labels it carries."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from rapier_dsl.errors import InputError
from rapier_dsl.formats import checks, corrections, doccano, labelstudio, names, native, prodigy, spacyjson
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.native import Malformed, expect
from rapier_dsl.text.documents import Document


def with_keys(options: Options, sample: Iterable[Any], place: str) -> Options:
    """The options with the keys of the text and the id settled, once for a whole file."""
    columns: dict[str, list[str]] = {}
    for value in sample:
        with suppress(Malformed):
            for data in spacyjson.as_docs(value):
                for key, cell in _content(expect(data, dict, "a document")).items():
                    columns.setdefault(key, []).append(cell if isinstance(cell, str) else "")
    texts = {
        key: cells
        for key, cells in columns.items()
        if key == "text" or (any(cells) and key not in labelstudio.BOOKKEEPING and key != "id")
    }
    if options.text_column:
        text = names.named(options.text_column, columns, place) if columns else options.text_column
    else:
        text = names.text_column(texts, place) if texts else "text"
    id = options.id_column and names.named(options.id_column, columns, place)
    id = id or next((key for key in columns if key.casefold() == "id"), "id")
    return evolve(options, text_column=text, id_column=id)


def _content(data: dict[str, Any]) -> dict[str, Any]:
    return {"id": data.get("id")} | data["data"] if labelstudio.is_task(data) else data


def documents(value: Any, id: str, place: str, options: Options) -> Iterator[Item]:
    """The value's documents, as a rule one. `id` is for those that have none."""
    try:
        for count, data in enumerate(spacyjson.as_docs(value), 1):
            document = _document(expect(data, dict, "a document"), place, options)
            if document.id is None:
                document.id = id if count == 1 else f"{id}.{count}"
            if options.labels:
                yield from _add_labels(document, data, place, options)
            yield document.with_fields(options.zone_columns)
    except Malformed as error:
        yield InputError(f"{place}: {error}")


def _document(data: dict[str, Any], place: str, options: Options) -> Document:
    content, key = _content(data), options.text_column or "text"
    document = native.unlabelled(content, expect(content.get(key), str, f"'{key}'"), place)
    document.id = native.identifier(content.get(options.id_column or "id"))
    return document


def _add_labels(
    document: Document, data: Mapping[str, Any], place: str, options: Options
) -> Iterator[Notice]:
    if labelstudio.is_task(data):
        yield from labelstudio.add_labels(document, data, place)
    elif prodigy.is_task(data):
        yield from prodigy.add_labels(document, data, place)
    elif spacyjson.is_doc(data):
        spacyjson.add_labels(document, data)
    elif any(key in data for key in native.LABEL_KEYS):
        native.add_labels(document, data)
    elif labelstudio.is_minimal(data):
        labelstudio.add_minimal_labels(document, data)
    elif doccano.has_labels(data):
        yield from doccano.add_labels(document, data, place)
    if options.slot_columns:
        document.slots = native.slots({key: data.get(key) for key in options.slot_columns})
    if options.category_columns:
        document.categories = sorted(
            {name for key in options.category_columns for name in native.names(data.get(key))}
        )
    if fault := corrections.half_edited(document):
        raise Malformed(fault)
    yield from checks.check(document, place)
    yield from corrections.reconcile(document, data.get("checksum"), place)

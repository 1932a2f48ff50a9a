"""Which keys of a JSON file's objects hold the text, the id and plain labels, judged from the first few."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from attrs import evolve

from rapier_dsl.formats import columns, entries, labelstudio, names, native, objects, prodigy, spacyjson
from rapier_dsl.formats.checks import Finder
from rapier_dsl.formats.items import Options
from rapier_dsl.formats.native import Malformed
from rapier_dsl.text.documents import loosely

# An object with one of these has its labels in a known form, and its other keys only describe it.
KNOWN_FORMS = frozenset((*native.LABEL_KEYS, "annotations", "completions", "ents", "cats", "tokens"))


def settled(options: Options, values: Iterable[Any], place: str) -> Options:
    """The options with these keys named, once for a whole file."""
    sample = list(_objects(values))
    contents = list(map(objects.content, sample))
    keys = list(dict.fromkeys(key for data in contents for key in data))
    if not keys:
        return evolve(options, text_column=options.text_column or "text")
    if options.text_column:
        text = names.named(options.text_column, keys, place)
    else:
        strings = {key: _strings(contents, key) for key in keys if key not in labelstudio.BOOKKEEPING}
        texts = {
            key: cells for key, cells in strings.items() if key == "text" or (any(cells) and key != "id")
        }
        text = names.text_column(texts, place) if texts else "text"
    id = options.id_column and names.named(options.id_column, keys, place)
    id = id or next((key for key in keys if key.casefold() == "id"), "id")
    options = evolve(options, text_column=text, id_column=id)
    named = options.slot_columns or options.category_columns
    if named or not options.labels or any(map(_has_known_form, sample)):
        return options
    taken = (*labelstudio.BOOKKEEPING, *names.ID_NAMES, *map(loosely, (text, id, *options.zone_columns)))
    return _with_plain_labels(options, sample, [key for key in keys if loosely(key) not in taken], text)


def _objects(values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for value in values:
        with suppress(Malformed):
            yield from (data for data in spacyjson.as_docs(value) if isinstance(data, dict))


def _strings(sample: list[dict[str, Any]], key: str) -> list[str]:
    return [value if isinstance(value := data.get(key), str) else "" for data in sample]


def _has_known_form(data: dict[str, Any]) -> bool:
    return not KNOWN_FORMS.isdisjoint(data) or prodigy.is_task(data) or isinstance(data.get("label"), list)


def _with_plain_labels(options: Options, sample: list[dict[str, Any]], keys: list[str], text: str) -> Options:
    """A table saved as JSON. More is asked of a key than of a column, since most keys only describe."""
    finders = list(map(Finder, _strings(sample, text)))
    usual = [key for key in keys if sum(key in data for data in sample) >= len(sample) / 2]
    cells = {
        key: found for key in usual if not all(map(entries.NOTHING.fullmatch, found := _cells(sample, key)))
    }
    are_choices = len(cells) == 1 and any("annotation_id" in data for data in sample)
    slots, categories = [], []
    for key, found in cells.items():
        share = entries.share_in_texts(found, finders)
        if columns.is_category_column(key, found, share) or (are_choices and columns.are_few(found)):
            categories.append(key)
        elif share >= columns.QUOTED and not all(cell.isdecimal() for cell in found if cell):
            slots.append(key)
    return evolve(options, slot_columns=tuple(slots), category_columns=tuple(categories))


def _cells(sample: list[dict[str, Any]], key: str) -> list[str]:
    """The key's values as a table would hold them, if a table could."""
    try:
        return ["|".join(native.names(data.get(key))) for data in sample]
    except Malformed:
        return []

"""A table's other columns as labels: which are slots, categories or records' fields."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import Factory, define

from rapier_dsl.errors import InputError
from rapier_dsl.formats import entries, labelstudio, names, objects
from rapier_dsl.formats.checks import Finder
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.native import Malformed, excerpt
from rapier_dsl.formats.sheets import TYPED_VALUE
from rapier_dsl.text.documents import Document, Filler, Record, loosely

ONE_CATEGORY = frozenset(("category", "label", "class", "topic", "intent", "sentiment"))
MANY_CATEGORIES = frozenset(("categories", "labels", "classes", "topics", "tags", "cats"))
YES = frozenset(("1", "1.0", "x", "y", "yes", "true"))
NO = frozenset(("", "0", "0.0", "n", "no", "false"))
RECORD_FIELD = re.compile(r"([\w -]+)\.(\w[\w -]*)")
# The share of a column's values that must be in their texts for a slot: as a rule, and despite its name.
IN_TEXT = 1 / 3
QUOTED = 0.8
# How many rows a value fills, on average, in a column that sorts documents rather than quotes them.
RECURRENCES = 5


@define
class _Roles:
    """Each maps a column to the name of its label."""

    slots: dict[str, str] = Factory(dict)
    fields: dict[str, tuple[str, str]] = Factory(dict)
    flags: dict[str, str] = Factory(dict)
    categories: list[str] = Factory(list)
    spans: list[str] = Factory(list)
    lists: dict[str, entries.Lists] = Factory(dict)


def labelled(
    items: Iterable[Item],
    others: list[str],
    samples: Mapping[str, list[str]],
    text: str,
    place: str,
    options: Options,
) -> Iterator[Item]:
    """The table's documents with their labels. Adjacent rows of one document, a record each, are joined."""
    roles, finders = _Roles(), list(map(Finder, samples[text]))
    if options.slot_columns or options.category_columns:
        roles.slots = {names.named(slot, samples, place): slot for slot in options.slot_columns}
        for name in options.category_columns:
            column = names.named(name, samples, place)
            _add_categories(roles, column, samples[column], name)
    else:
        no_labels = {*map(loosely, options.zone_columns), *labelstudio.BOOKKEEPING}
        candidates = [
            name for name in others if loosely(name) not in no_labels and not name.endswith(TYPED_VALUE)
        ]
        yield from _judge(roles, candidates, samples, finders, place)
    roles.lists = {
        column: entries.Lists.of(samples[column], finders) for column in (*roles.slots, *roles.fields)
    }
    held: Document | None = None
    for item in items:
        if not isinstance(item, Document):
            yield item
        elif item.text.strip():
            try:
                yield from _add_labels(item, roles)
            except Malformed as error:
                yield InputError(f"{item.origin}: {error}")
                continue
            if held and held.records is not None and (held.id, held.text) == (item.id, item.text):
                held.records += item.records or []
                continue
            if held:
                yield held
            held = item
    if held:
        yield held


def _judge(
    roles: _Roles, columns: list[str], samples: Mapping[str, list[str]], finders: list[Finder], place: str
) -> Iterator[Notice]:
    for column in columns:
        cells, label = samples[column], names.slot_name(re.sub(r" \(\d+\)$", "", column))
        share = entries.share_in_texts(cells, finders)
        if any(map(entries.has_spans, cells)):
            roles.spans.append(column)
        elif is_category_column(column, cells, share) or (share < 1 and _are_flags(cells)):
            _add_categories(roles, column, cells, label)
        elif share >= (QUOTED if _recur(cells) else IN_TEXT):
            if field := RECORD_FIELD.fullmatch(label):
                roles.fields[column] = field[1], field[2]
            else:
                roles.slots[column] = label
        elif len(columns) == 1 and are_few(cells):
            roles.categories.append(column)
        else:
            yield Notice(
                place,
                f"the column {excerpt(column)} is not taken as labels: its values are seldom in the text. "
                "To use it, name the label columns with --slot-column and --category-column.",
            )


def is_category_column(column: str, cells: Sequence[str], share: float) -> bool:
    """By its name. But a talk's topic is quoted from its announcement, and is different each time."""
    quoted = share >= QUOTED and not are_few(cells)
    return loosely(column) in MANY_CATEGORIES or (loosely(column) in ONE_CATEGORY and not quoted)


def _add_categories(roles: _Roles, column: str, cells: Sequence[str], label: str) -> None:
    if _are_flags(cells) and loosely(column) not in ONE_CATEGORY | MANY_CATEGORIES:
        roles.flags[column] = label
    else:
        roles.categories.append(column)


def _are_flags(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells)) and {cell.strip().lower() for cell in cells} <= YES | NO


def _recur(cells: Sequence[str]) -> bool:
    """A category's name is often in its texts too, but the same few fill the whole column."""
    return all(cells) and len(cells) >= RECURRENCES * max(len(set(cells)), 2)


def are_few(cells: Sequence[str]) -> bool:
    return len(set(cells)) <= max(3, len(cells) // 2) and all(len(cell.split()) <= 3 for cell in cells)


def _add_labels(document: Document, roles: _Roles) -> Iterator[Notice]:
    finder, cells, place = Finder(document.text), document.fields, str(document.origin)
    if roles.spans:
        spans = [span for column in roles.spans for span in entries.spans(cells[column], column)]
        yield from objects.add_labels(document, {"entities": spans}, place, Options())
    if roles.slots:
        document.slots = {}
        for column, slot in roles.slots.items():
            values = roles.lists[column].values(cells[column], finder)
            document.slots.setdefault(slot, []).extend(values)
            yield from finder.missing(slot, values, place)
    if roles.fields:
        records: dict[str, dict[str, list[Filler]]] = {}
        for column, (kind, field) in roles.fields.items():
            if values := roles.lists[column].values(cells[column], finder):
                records.setdefault(kind, {})[field] = list(values)
                yield from finder.missing(field, values, place)
        document.records = [Record(kind, slots) for kind, slots in records.items()]
    if roles.flags or roles.categories:
        flagged = {name for column, name in roles.flags.items() if cells[column].strip().lower() not in NO}
        listed = {
            name
            for column in roles.categories
            for name in entries.categories(cells[column], loosely(column) in MANY_CATEGORIES)
        }
        document.categories = sorted(flagged | listed)

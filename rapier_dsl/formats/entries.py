"""What a table's cell of labels holds: nothing, one value, or a list of values, categories or spans."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from rapier_dsl.formats import retyped
from rapier_dsl.formats.checks import Finder
from rapier_dsl.formats.native import Malformed, excerpt

# What people and spreadsheets put in a cell that has no value.
NOTHING = re.compile(r"|[-–—]|n/a|nan|null|none|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)
# Those that may also stand inside a value. A bar always parts values.
SEPARATORS = ("\n", ";", r",(?!\d{3}\b)")
# How many more whole values than lists show that a separator belongs to a column's values.
CLEAR_LEAD = 5


@frozen
class Lists:
    """How a column lists values: `always` parts them, and each of `maybe` does if the text has the parts."""

    always: str | None = None
    maybe: tuple[str, ...] = SEPARATORS

    @classmethod
    def of(cls, cells: Sequence[str], finders: Sequence[Finder]) -> Lists:
        """Addresses stand whole in their texts, commas and all, and lists of skills seldom do."""
        leads = dict.fromkeys(SEPARATORS, 0)
        for cell, finder in zip(cells, finders, strict=True):
            for separator in SEPARATORS:
                if len(parts := _parts(cell, separator)) > 1:
                    leads[separator] += -1 if cell in finder else all(part in finder for part in parts)
        always = next((separator for separator, lead in leads.items() if lead > 0), None)
        return cls(always, tuple(separator for separator, lead in leads.items() if lead > -CLEAR_LEAD))

    def values(self, cell: str, finder: Finder) -> list[str]:
        cell = cell.strip()
        if NOTHING.fullmatch(cell):
            return [cell] if len(cell) > 1 and cell in finder else []
        if (listed := _listed(cell)) is not None and cell not in finder:
            return [value for item in listed if item is not None and (value := str(item).strip())]
        if "|" in cell and cell not in finder:
            return _parts(cell, r"\|")
        if self.always and len(parts := _parts(cell, self.always)) > 1:
            return parts
        if cell in finder:
            return [cell]
        if spelled := retyped.as_in_text(cell, finder.text):
            return [spelled]
        lists = (_parts(cell, separator) for separator in self.maybe)
        return next((parts for parts in lists if parts and all(part in finder for part in parts)), [cell])


def _parts(cell: str, separator: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(separator, cell)))))


def share_in_texts(cells: Sequence[str], finders: Sequence[Finder]) -> float:
    """Of the cells that hold anything, how many hold a value that is in their text."""
    lists = Lists.of(cells, finders)
    found = [
        any(value in finder for value in values)
        for cell, finder in zip(cells, finders, strict=True)
        if (values := lists.values(cell, finder))
    ]
    return sum(found) / len(found) if found else 1


def categories(cell: str, many: bool) -> Iterator[str]:
    """A comma may be part of a name, unless the column promises `many`. doccano joins with #."""
    listed = _listed(cell)
    separators = r"[|;\n,]|\b#\b" if many else r"[|;\n]|\b#\b"
    for part in re.split(separators, cell) if listed is None else listed:
        if name := unicodedata.normalize("NFKC", str(part)).strip():
            yield name


def has_spans(cell: str) -> bool:
    return any(map(_is_span, _listed(cell) or ()))


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return "start" in item or "start_offset" in item
    return isinstance(item, list | tuple) and list(map(type, item)) == [int, int, str]


def spans(cell: str, column: str) -> list[Any]:
    """As JSON would hold them."""
    listed = _listed(cell.strip() or "[]")
    if listed is None:
        raise Malformed(f"{excerpt(column)} should be a list of spans, but is {excerpt(cell)}")
    return [list(item) if isinstance(item, tuple) else item for item in listed]


def _listed(cell: str) -> list[Any] | None:
    """A list as pandas and the labelling tools write one in a cell."""
    if cell.startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            faults = suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
            with faults, warnings.catch_warnings(action="ignore"):
                return listed if isinstance(listed := parse(cell), list) else None
    return None

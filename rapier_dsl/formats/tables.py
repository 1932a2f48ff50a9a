"""From a table's rows to documents: the header, the text column, and the other columns as fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import NamedTuple

from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.formats import columns, names
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.native import excerpt
from rapier_dsl.formats.sheets import unguarded
from rapier_dsl.text.documents import Document, loosely

# The header is among the first rows, and what each column holds is judged from the rows after it.
HEADER_ROWS = 30
SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2**23
MAX_COLUMNS = 2000
LONGEST_NAME = 7
NO_NAME = re.compile(r"\d+|(\S+ ){2,}\S+[.!]")


class Row(NamedTuple):
    place: str
    cells: list[str]
    # Set where cells beyond the header mean that the row was cut in the wrong places.
    separator: str | None = None


def documents(rows: Iterable[Row | InputError], id: str, options: Options) -> Iterator[Item]:
    """`id` is the table's, and begins the id of each row that has none."""
    rows = (row for row in rows if isinstance(row, InputError) or not _is_blank(row.cells))
    sample = list(_sample(rows))
    sound = [row for row in sample if isinstance(row, Row)]
    if not sound:
        yield from (row for row in sample if isinstance(row, InputError))
        return
    at = _header(sound, options)
    table = _Table(sound[at], sound[at + 1 :], id, options)
    below = chain(sample[sample.index(sound[at]) + 1 :], rows)
    # Files that were joined repeat their header.
    items = table.documents(
        row for row in below if isinstance(row, InputError) or row.cells != sound[at].cells
    )
    if options.labels:
        items = columns.labelled(items, table.labels, table.samples, table.text, sound[at].place, options)
    for item in items:
        yield item.with_fields(options.zone_columns) if isinstance(item, Document) else item


def _sample(rows: Iterator[Row | InputError]) -> Iterator[Row | InputError]:
    size = 0
    for count, row in enumerate(islice(rows, SAMPLE_ROWS)):
        yield row
        size += sum(map(len, row.cells)) if isinstance(row, Row) else 0
        if size > SAMPLE_CHARACTERS and count:
            return


def _is_blank(cells: Sequence[str]) -> bool:
    """A code fence is left on a table that was copied from a chat or a README."""
    return not any(map(str.strip, cells)) or (len(cells) == 1 and bool(re.fullmatch(r"```\w*", cells[0])))


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _could_be_names(cells: Sequence[str]) -> bool:
    return all(len(cell.split(None, LONGEST_NAME)) <= LONGEST_NAME for cell in cells)


def named_header(rows: Sequence[Sequence[str]], options: Options) -> int | None:
    """The fullest early row that names a text column. Titles and export details above it are narrower."""
    wanted = {loosely(options.text_column)} if options.text_column else names.TEXT_NAMES
    found, widest = None, 0
    for at, cells in enumerate(rows[:HEADER_ROWS]):
        width = _filled(cells)
        names_text = any(len(cell) < 200 and loosely(cell) in wanted for cell in cells)
        fuller = width >= widest if found is None else width > widest
        if names_text and fuller and (at == 0 or options.text_column or _could_be_names(cells)):
            found = at
        widest = max(widest, width)
    return found


def _header(rows: list[Row], options: Options) -> int:
    at = named_header([row.cells for row in rows], options)
    if at is not None:
        return at
    usual = median_high(_filled(row.cells) for row in rows)
    # pandas leaves the column of its index without a name.
    at = next(at for at, row in enumerate(rows) if _filled(row.cells) + _has_index(row.cells) >= usual)
    if _is_data(rows[at].cells, [row.cells for row in rows[at + 1 :]]):
        raise InputError(
            f"{rows[at].place}: expected a header. Add a row that names the columns, one of them 'text'."
        )
    return at


def _is_data(cells: list[str], below: list[list[str]]) -> bool:
    """Taking it for a header would lose a document. No column holds its own name."""
    recurs = any(
        cell.strip() and cell == other
        for row in below
        if row != cells
        for cell, other in zip(cells, row, strict=False)
    )
    return (
        recurs or _is_labelled_text(cells) or not _could_be_names(cells) or any(map(NO_NAME.fullmatch, cells))
    )


def _is_labelled_text(cells: list[str]) -> bool:
    """Several words that are no question, alone or beside cells that are all quoted from them."""
    *others, longest = sorted(cells, key=len)
    is_prose = len(longest.split()) >= names.PROSE and not longest.endswith("?")
    return is_prose and all(cell in longest for cell in others)


def _has_index(cells: Sequence[str]) -> bool:
    return not cells[0] and all(cells[1:]) and len(cells) > 2


class _Table:
    def __init__(self, header: Row, sample: list[Row], id: str, options: Options) -> None:
        self._id = id
        self._names = _distinct([unguarded(cell).strip() for cell in header.cells])
        self.samples: dict[str, list[str]] = {name: [] for name in self._names if name}
        place = header.place
        if len(self.samples) > MAX_COLUMNS:
            raise LimitError(f"{place}: {len(self.samples):,} columns, and the limit is {MAX_COLUMNS:,}")
        for row in sample:
            for name, cell in self._cells(row).items():
                self.samples[name].append(cell)
        if options.text_column:
            self.text = names.named(options.text_column, self.samples, place)
        else:
            self.text = names.text_column(self.samples, place)
        for zone in options.zone_columns:
            names.named(zone, self.samples, place)
        by_name = {loosely(name): name for name in self.samples}
        usual_id = next((by_name[name] for name in names.ID_NAMES if name in by_name), "")
        self._id_column = (
            names.named(options.id_column, self.samples, place) if options.id_column else usual_id
        )
        self.labels = [name for name in self.samples if name not in (self.text, self._id_column)]

    def documents(self, rows: Iterable[Row | InputError]) -> Iterator[Item]:
        width = len(self._names)
        for count, row in enumerate(rows, 1):
            if isinstance(row, InputError):
                yield row
            elif row.separator and _filled(row.cells[width:]):
                yield InputError(
                    f"{row.place}: this row has {len(row.cells)} cells and the header {width}. "
                    f"Put quotes around a cell that holds {excerpt(row.separator)}."
                )
            else:
                cells = self._cells(row)
                text = cells.pop(self.text)
                if not text.strip():
                    yield Notice(row.place, f"this row's {excerpt(self.text)} is empty")
                id = cells.get(self._id_column, "").strip() or f"{self._id}#{count}"
                yield Document(text, id, origin=row.place, fields=cells)

    def _cells(self, row: Row) -> dict[str, str]:
        padded = chain(row.cells, [""] * len(self._names))
        return {name: unguarded(cell) for name, cell in zip(self._names, padded, strict=False) if name}


def _distinct(header: list[str]) -> list[str]:
    """A repeated name is numbered, as in `skill`, `skill (2)`."""
    seen: dict[str, int] = {}
    for at, name in enumerate(header):
        seen[name] = seen.get(name, 0) + 1
        if name and seen[name] > 1:
            header[at] = f"{name} ({seen[name]})"
    return header

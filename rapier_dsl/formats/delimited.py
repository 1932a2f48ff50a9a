"""CSV and TSV: finding the separator, and rows that survive a stray quote."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rapier_dsl import files
from rapier_dsl.errors import InputError
from rapier_dsl.formats import tables
from rapier_dsl.formats.items import Item, Options
from rapier_dsl.formats.streams import Opened, Undecodable
from rapier_dsl.formats.tables import Row

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\x1f"
SAMPLE_LINES = 300
# Excel reads and writes this as a first line.
DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read(opened: Opened, options: Options) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_BYTES))
    source, lines = opened.source, opened.text_lines()
    sample = list(islice(lines, SAMPLE_LINES))
    if declared := DECLARED.fullmatch(sample[0] if sample else ""):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = _separator(sample, "\t" if "tsv" in (options.format, source.suffix[1:]) else ",", options)
    rows = _rows(chain(sample, lines), separator, source.name, _is_spaced(sample, separator))
    return tables.documents(rows, source.id, options)


def _separator(sample: list[str], expected: str, options: Options) -> str:
    evidence = {candidate: _evidence(sample, candidate, options) for candidate in expected + SEPARATORS}
    best = max(evidence, key=evidence.__getitem__)
    # With one column nothing needs separating, and people leave the quotes out.
    return NO_SEPARATOR if evidence[best][0] == 1 else best


def _evidence(sample: list[str], separator: str, options: Options) -> tuple[int, int]:
    """The width of a header that names the text, then how many rows agree on a width above one."""
    rows = [row.cells for row in _rows(sample, separator, "") if isinstance(row, Row)]
    header = tables.named_header(rows, options)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return 0 if header is None else len(rows[header]), max(widths.values(), default=0)


def _is_spaced(sample: list[str], separator: str) -> bool:
    """Typed with a space after each separator. Otherwise a text keeps the spaces that it begins with."""
    rows = [row.cells[1:] for row in _rows(sample, separator, "", spaced=False) if isinstance(row, Row)]
    later = [cell for cells in rows for cell in cells if cell]
    before_quote = any(re.match(' +"', cell) for cell in later)
    return before_quote or {cell[0] for cell in later} == {" "}


def _rows(lines: Iterable[str], separator: str, name: str, spaced: bool = True) -> Iterator[Row | InputError]:
    feed = _Feed(lines)
    while True:
        try:
            for cells in csv.reader(feed, delimiter=separator, skipinitialspace=spaced, strict=True):
                yield feed.fault() or Row(f"{name}:{feed.number}", cells, separator)
                feed.end_row()
            return
        except csv.Error as error:
            place, line = f"{name}:{feed.number}", feed.keep_first_line()
            yield _lenient_row(line, separator, place, error)


def _lenient_row(line: str, separator: str, place: str, error: csv.Error) -> Row | InputError:
    if isinstance(line, Undecodable):
        return line.error
    if separator in ("\t", NO_SEPARATOR):
        # Many programs write TSV without quoting, and a text may begin with a quotation.
        return Row(place, line.rstrip("\r\n").split(separator), separator)
    try:
        tidied = re.sub(f'" +(?={re.escape(separator)}|\\s*$)', '"', line)
        return Row(
            place,
            next(csv.reader([tidied], delimiter=separator, skipinitialspace=True, strict=True)),
            separator,
        )
    except csv.Error:
        return InputError(
            f"{place}: the quotes in this row do not pair up ({error}). "
            'Close the quoted cell, and write a quote inside it as "".'
        )


class _Feed:
    """Lines for the CSV reader. Those that a stray quote swallowed can be read again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._again: deque[str] = deque()
        self._row: list[str] = []
        self.number = 1

    def __iter__(self) -> _Feed:
        return self

    def __next__(self) -> str:
        self._row.append(self._again.popleft() if self._again else next(self._lines))
        return self._row[-1]

    def fault(self) -> InputError | None:
        return next((line.error for line in self._row if isinstance(line, Undecodable)), None)

    def end_row(self) -> None:
        self.number += len(self._row)
        self._row.clear()

    def keep_first_line(self) -> str:
        first, *rest = self._row
        self._again.extendleft(reversed(rest))
        self._row = [first]
        self.end_row()
        return first

"""CoNLL columns: a token a line, tagged in IOB1, IOB2, BILUO or BIOES, with blank lines between sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from attrs import Factory, define, frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError
from rapier_dsl.formats import checks
from rapier_dsl.formats.items import Item, Options
from rapier_dsl.formats.native import excerpt
from rapier_dsl.formats.sources import Source
from rapier_dsl.formats.streams import Opened
from rapier_dsl.text.documents import Document, Span

TAG = re.compile(r"[Oo]|[BIESLU](?:[-_]\S+)?")
DOCUMENT_START = "-DOCSTART-"
SAMPLE_LINES = 2000
# The share of a column that must be tags. The rest may be a header, or mistakes to report.
MOSTLY = 0.7
UNNAMED = "entity"


@define
class Tagged:
    """A text that grows a token at a time, with the spans that the tags give."""

    pieces: list[str] = Factory(list)
    spans: list[Span] = Factory(list)
    length: int = 0
    inside: bool = False

    def add(self, token: str, tag: str, gap: str) -> None:
        """`gap` is the white space before the token."""
        piece = gap + token if self.pieces else token
        self.pieces.append(piece)
        self.length += len(piece)
        prefix, label = tag[0].upper(), tag[2:] or UNNAMED
        if prefix in "IEL" and self.inside and self.spans[-1].label == label:
            self.spans[-1].end = self.length
        elif prefix != "O":
            self.spans.append(Span(label, self.length - len(token), self.length))
        self.inside = prefix in "BI"

    @property
    def text(self) -> str:
        return "".join(self.pieces)


@frozen
class _Columns:
    token: int
    tag: int
    width: int


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _columns(lines: Iterable[str]) -> _Columns | None:
    """The last column of tags holds the labels: CoNLL-2003 has chunks before them."""
    rows = [cells for line in lines if not line.startswith(("#", DOCUMENT_START)) and (cells := _cells(line))]
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tagged = [at for at, cells in enumerate(columns) if sum(map(_is_tag, cells)) >= MOSTLY * len(rows)]
    others = [at for at in range(width) if at not in tagged[-1:]]
    if not tagged or not others:
        return None
    numbered = len(others) > 1 and sum(map(str.isdecimal, columns[others[0]])) >= MOSTLY * len(rows)
    return _Columns(others[numbered], tagged[-1], width)


def _is_tag(cell: str) -> bool:
    return bool(TAG.fullmatch(cell))


def resembles(head: str) -> bool:
    """Stricter than reading, for a file whose name does not say that it is CoNLL."""
    if head.startswith(DOCUMENT_START):
        return True
    if not re.search(r"(?m)(?:^|\s)O\s*$|^O\s", head[:2000]):
        return False
    lines = head.splitlines()[:SAMPLE_LINES]
    columns = _columns(lines)
    rows = [cells for cells in map(_cells, lines) if columns and len(cells) == columns.width]
    return columns is not None and any(
        len(row[columns.tag]) > 2 and _is_tag(row[columns.tag]) for row in rows
    )


def read(opened: Opened, options: Options) -> Iterator[Item]:
    """Documents begin at -DOCSTART-. A file without it has one for each sentence."""
    lines = opened.text_lines()
    sample = list(islice(lines, SAMPLE_LINES))
    if not "".join(sample).strip():
        return
    columns = _columns(sample)
    if columns is None:
        raise InputError(f"{opened.source.name}: expected a token and a tag such as B-name or O on each line")
    marked = any(DOCUMENT_START in line for line in sample)
    groups = _groups(chain(sample, lines), columns, marked, opened.source.name)
    for count, rows in enumerate(groups, 1):
        try:
            yield from _document(rows, columns, opened.source, count, options)
        except InputError as error:
            yield error


Row = tuple[int, list[str]]


def _groups(lines: Iterable[str], columns: _Columns, marked: bool, name: str) -> Iterator[list[Row]]:
    """Each document's numbered rows, with an empty one after each sentence."""
    rows: list[Row] = []
    size = 0
    for number, line in enumerate(lines, 1):
        cells = _cells(line)
        if DOCUMENT_START in cells or not (cells or marked):
            if rows:
                yield rows
            rows, size = [], 0
        elif _fits(cells, columns) or not (line.startswith("#") or number == 1 or not (cells or rows)):
            rows.append((number, cells))
            size += len(line)
            if size > files.MAX_BYTES:
                raise files.too_large(f"{name}:{rows[0][0]}")
    if rows:
        yield rows


def _fits(cells: Sequence[str], columns: _Columns) -> bool:
    return len(cells) == columns.width and _is_tag(cells[columns.tag])


def _document(
    rows: list[Row], columns: _Columns, source: Source, count: int, options: Options
) -> Iterator[Item]:
    tagged, gap = Tagged(), ""
    for number, cells in rows:
        if not cells:
            tagged.inside, gap = False, "\n"
        elif _fits(cells, columns):
            tagged.add(cells[columns.token], cells[columns.tag], gap)
            gap = " "
        else:
            expected = f"{columns.width} columns, with a tag such as B-name or O"
            raise InputError(
                f"{source.name}:{number}: expected {expected}, but found {excerpt(' '.join(cells))}"
            )
    place = f"{source.name}:{rows[0][0]}"
    document = Document(tagged.text, f"{source.id}#{count}", origin=place)
    if options.labels:
        document.spans = tagged.spans
        yield from checks.check(document, place)
    yield document

"""CoNLL columns: a token a line, tagged in IOB1, IOB2, BILUO or BIOES, with blank lines between sentences."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from attrs import Factory, define, frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError
from rapier_dsl.formats import checks
from rapier_dsl.formats.items import Item, Options
from rapier_dsl.formats.native import excerpt
from rapier_dsl.formats.streams import Opened, Undecodable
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

    written: io.StringIO = Factory(io.StringIO)
    spans: list[Span] = Factory(list)
    length: int = 0
    inside: bool = False

    def add(self, token: str, tag: str, gap: str) -> None:
        """`gap` is the white space before the token. No span goes on past a line break."""
        self.length += self.written.write(gap + token)
        prefix, label = tag[0].upper(), tag[2:] or UNNAMED
        if prefix in "IEL" and self.inside and gap != "\n" and self.spans[-1].label == label:
            self.spans[-1].end = self.length
        elif prefix != "O":
            self.spans.append(Span(label, self.length - len(token), self.length))
        self.inside = prefix in "BI"

    @property
    def text(self) -> str:
        return self.written.getvalue()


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
    tagged = [at for at, cells in enumerate(columns) if sum(map(is_tag, cells)) >= MOSTLY * len(rows)]
    others = [at for at in range(width) if at not in tagged[-1:]]
    if not tagged or not others:
        return None
    numbered = len(others) > 1 and sum(map(str.isdecimal, columns[others[0]])) >= MOSTLY * len(rows)
    return _Columns(others[numbered], tagged[-1], width)


def is_tag(cell: str) -> bool:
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
    return columns is not None and any(len(row[columns.tag]) > 2 and is_tag(row[columns.tag]) for row in rows)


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
    source = opened.source
    for count, draft in enumerate(_drafts(chain(sample, lines), columns, marked, source.name), 1):
        if draft.fault:
            yield draft.fault
            continue
        document = Document(draft.tagged.text, f"{source.id}#{count}", origin=draft.place)
        if options.labels:
            document.spans = draft.tagged.spans
            yield from checks.check(document, draft.place)
        yield document


@define
class _Draft:
    """A document being read, and the first line in it that could not be."""

    place: str
    tagged: Tagged = Factory(Tagged)
    fault: InputError | None = None


def _drafts(lines: Iterable[str], columns: _Columns, marked: bool, name: str) -> Iterator[_Draft]:
    draft, gap = None, " "
    for number, line in enumerate(lines, 1):
        cells = _cells(line)
        if DOCUMENT_START in cells or not (cells or marked):
            if draft:
                yield draft
            draft = None
        elif not cells:
            gap = "\n"
        elif isinstance(line, Undecodable):
            draft = draft or _Draft(f"{name}:{number}")
            draft.fault = draft.fault or line.error
        elif len(cells) == columns.width and is_tag(cells[columns.tag]):
            draft = draft or _Draft(f"{name}:{number}")
            draft.tagged.add(cells[columns.token], cells[columns.tag], gap if draft.tagged.length else "")
            gap = " "
            if draft.tagged.length > files.MAX_BYTES:
                raise files.too_large(draft.place)
        elif number > 1 and not line.startswith("#"):
            # The first line may be a header.
            draft = draft or _Draft(f"{name}:{number}")
            expected = f"expected {columns.width} columns, with a tag such as B-name or O"
            draft.fault = draft.fault or InputError(
                f"{name}:{number}: {expected}, but found {excerpt(line.strip())}"
            )
    if draft:
        yield draft

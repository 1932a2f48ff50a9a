"""Results and labelled documents as text, a batch at a time, so that worker processes can do it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from attrs import frozen

from rapier_dsl.files import printable
from rapier_dsl.formats import doccano, sheets
from rapier_dsl.formats.sheets import Data, Layout
from rapier_dsl.syntax.diagnostics import display_width

FORMATS = ("jsonl", "csv", "doccano", "table")
# JSON allows these raw, but terminals obey some and many programs cut lines at the others.
UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
WIDEST_COLUMN = 40

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Writes(Protocol):
    """A form of output: a header, each batch's text, and a footer."""

    @property
    def needs_text(self) -> bool: ...
    def header(self, to_file: bool) -> str: ...
    def encode(self, batch: Iterable[Data]) -> str: ...
    def footer(self) -> str: ...


@frozen
class Writer:
    format: str
    layout: Layout
    with_text: bool = False

    @property
    def needs_text(self) -> bool:
        return self.with_text or self.format == "doccano"

    def header(self, to_file: bool) -> str:
        if self.format != "csv":
            return ""
        # Without the mark, Excel takes a file for the system's legacy encoding.
        return ("\ufeff" if to_file else "") + _csv([self.layout.header(self.with_text)])

    def encode(self, batch: Iterable[Data]) -> str:
        if self.format == "csv":
            rows = (row for data in batch for row in self.layout.rows(data, self.with_text))
            return _csv([" | ".join(map(sheets.shown, cell)) for cell in row] for row in rows)
        if self.format == "table":
            return _table([row for data in batch for row in _findings(data)])
        if self.format == "doccano":
            batch = (
                doccano.from_ours(data, bool(self.layout.slots), self.layout.categories) for data in batch
            )
        lines = "".join([_to_json(data) + "\n" for data in batch])
        return (
            lines if lines.isascii() else UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)
        )

    def footer(self) -> str:
        return ""


def _csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Spreadsheets cut at these too, and what follows could be a formula.
        writer = quoting if any(";" in cell or "\t" in cell for cell in row) else plain
        writer.writerow(map(sheets.guarded, row))
    return text.getvalue()


def _findings(data: Data) -> Iterator[list[str]]:
    """The rows for a terminal. The first names the document."""
    rows = [
        [span["label"], f"{span['start']}-{span['end']}", _with_value(span)] for span in data.get("spans", ())
    ]
    for record in data.get("records", ()):
        fields = (f"{span['label']}: {_with_value(span)}" for span in record["spans"])
        rows.append([record["type"], "record", "; ".join(fields)])
    rows += [[category, "category", ""] for category in data.get("categories", ())]
    for at, row in enumerate(rows or [["", "", "(nothing found)"]]):
        yield ["" if at else str(data["id"]), *row]


def _with_value(span: Data) -> str:
    text = " ".join(span["text"].split())
    if "value" in span:
        return f"{text}  = {sheets.shown(span['value'])}"
    return f"{text}  ({span['reason']})" if "reason" in span else text


def _table(rows: list[list[str]]) -> str:
    if not rows:
        return ""
    rows = [["document", "label", "where", "text"], *([printable(cell) for cell in row] for row in rows)]
    widths = [min(WIDEST_COLUMN, max(map(display_width, column))) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    padded = (
        (cell + " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "".join("  ".join(cells).rstrip() + "\n" for cells in padded)

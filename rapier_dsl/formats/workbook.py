"""Excel workbooks: each sheet's rows, with numbers and dates as text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError, RapierError
from rapier_dsl.formats import tables
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.streams import Opened
from rapier_dsl.formats.tables import Row

# The workbook's strings are all held in memory.
MAX_UNPACKED = 256 * 2**20
EXCEL_ROWS = 2**20


def read(opened: Opened, options: Options) -> Iterator[Item]:
    """Every visible sheet whose header names a text column, or else the one that begins fullest."""
    source = opened.source
    data = io.BytesIO(opened.read())
    try:
        sheets = _sheets(data, source.name)
        starts = {
            sheet: [row.cells for row in islice(_rows(sheet, ""), tables.HEADER_ROWS)] for sheet in sheets
        }
        sizes = {sheet: sum(len(cell) for row in starts[sheet] for cell in row) for sheet in sheets}
        filled = [sheet for sheet in sheets if sizes[sheet]]
        chosen = [sheet for sheet in filled if tables.named_header(starts[sheet], options) is not None]
        chosen = chosen or sorted(filled, key=lambda sheet: -sizes[sheet])[:1]
        for sheet in filled:
            name = f"{source.name}[{files.printable(sheet.title)}]"
            if sheet in chosen:
                id = f"{source.id}[{sheet.title}]" if len(chosen) > 1 else source.id
                yield from tables.documents(_rows(sheet, name), id, options)
            else:
                yield Notice(name, "skipped this sheet: none of its columns is named as the text")
    except RapierError, MemoryError:
        raise
    except Exception as error:
        # openpyxl has no error of its own for a damaged file: it fails with whatever it ran into.
        reason = files.printable(str(error))
        raise InputError(
            f"{source.name}: not an .xlsx workbook, or damaged or locked by a password ({reason})"
        ) from error


def _sheets(data: io.BytesIO, name: str) -> list[Any]:
    with zipfile.ZipFile(data) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MAX_UNPACKED:
        sizes = f"{unpacked // 2**20:,} MB, and the limit is {MAX_UNPACKED // 2**20} MB"
        raise LimitError(
            f"{name}: this workbook unpacks to {sizes}. Save it as CSV, which may be of any size."
        )
    # Its warnings are about styles and extensions that it would not save.
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    # Some programs state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    for number, cells in enumerate(islice(sheet.iter_rows(), EXCEL_ROWS), 1):
        yield Row(f"{name}:{number}", [_text(cell) for cell in cells])


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return unescape(value or "")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in cell.number_format:
        return f"{value * 100:.12g}%"
    if re.fullmatch("0+", cell.number_format) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format))
    return str(value) if isinstance(value, int) else f"{value:.15g}"

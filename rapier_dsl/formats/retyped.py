"""Values that a spreadsheet retyped, such as 33.90 to 33.9, found again in the text."""

import datetime
import re
from functools import cache
from typing import Any

from rapier_dsl.text import values

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
# For each type: what may be one in a text, and the conventions by which it may be written.
TYPES = {
    "date": (
        rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:{DAY}[ -]{MONTH}|{MONTH} {DAY}),?[ -]\d\d(?:\d\d)?",
        ("dmy", "mdy"),
    ),
    "time": (r"\d\d?(?:[:.]\d\d){0,2} ?[ap]\.?m|\d\d?(?::\d\d){1,2}", ("h24",)),
    "number": (r"\d+(?:[.,\u00a0\u202f]\d+)*", ("point", "comma")),
}
# Day 0 of the serial numbers in which spreadsheets keep dates.
EPOCH = datetime.date(1899, 12, 30)
SERIAL = re.compile(r"[3-5]\d{4}")
EXPONENT = re.compile(r"\d(\.\d+)?e[-+]?\d\d?", re.IGNORECASE)


def as_in_text(cell: str, text: str) -> str | None:
    """The text's spelling of the cell's number, date or time, if the text has just one such."""
    if len(cell) > 40 or not any(map(str.isdecimal, cell)):
        return None
    for kind in ("number", "date", "time"):
        if meanings := _meanings(_plain(cell, kind), kind):
            found: dict[frozenset[Any], str] = {}
            for match in _candidates(kind).finditer(text):
                if shared := meanings & _meanings(match[0], kind):
                    found.setdefault(shared, match[0])
            if len(found) == 1:
                return next(iter(found.values()))
    return None


def _plain(cell: str, kind: str) -> str:
    if kind == "date" and SERIAL.fullmatch(cell):
        return str(EPOCH + datetime.timedelta(int(cell)))
    return f"{float(cell):.15g}" if EXPONENT.fullmatch(cell) else cell


def _meanings(text: str, kind: str) -> frozenset[Any]:
    return frozenset(_reader(kind, convention)(text)[0] for convention in TYPES[kind][1]) - {None}


_reader = cache(values.reader)


@cache
def _candidates(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\d)(?:{TYPES[kind][0]})(?!\d)", re.IGNORECASE)

"""Names of columns and keys as people type them, and which of them holds the text."""

import re
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.files import printable
from rapier_dsl.text.documents import loosely

_WHOLES = "text body content contents document data full_text raw_text"
_KINDS = "message sentence description review comment abstract article posting tweet note notes"
TEXT_NAMES = frozenset(f"{_WHOLES} {_KINDS}".split())
ID_NAMES = ("id", "doc_id", "docid", "document_id", "filename", "file")
# A column of unknown name is the text if it alone has this many words a cell, or many times any other's.
PROSE = 4
CLEAR_LEAD = 5


def slot_name(typed: str) -> str:
    """`Title` and `TITLE` are the slot `title`. Capitals inside a word, as in `postDate`, are meant."""
    name = " ".join(typed.split())
    return name if re.search("[a-z][A-Z]", name) else name.lower()


def named(wanted: str, columns: Collection[str], place: str) -> str:
    """The column that the user asked for."""
    if wanted in columns:
        return wanted
    for column in columns:
        if loosely(column) == loosely(wanted):
            return column
    hint = printable(did_you_mean(wanted, columns))
    raise InputError(f"{place}: there is no column '{wanted}', only {_listing(columns)}. {hint}".strip())


def text_column(samples: Mapping[str, Sequence[str]], place: str) -> str:
    """The column of texts, if its name or its cells make that plain."""
    lengths = {
        name: fmean([len(cell[:10_000].split()) for cell in cells if cell] or [0])
        for name, cells in samples.items()
        if loosely(name) not in ID_NAMES
    }
    for name in lengths:
        if loosely(name) == "text":
            return name
    if lengths:
        longest, *others = sorted(lengths, key=lambda name: (-lengths[name], loosely(name) not in TEXT_NAMES))
        likely = [name for name in lengths if loosely(name) in TEXT_NAMES]
        if not others or likely == [longest]:
            return longest
        second = lengths[others[0]]
        if lengths[longest] >= max(PROSE, second * (CLEAR_LEAD if second >= PROSE else 2)):
            return longest
    raise InputError(f"{place}: which of {_listing(samples)} holds the text? Name it with --text-column.")


def _listing(columns: Collection[str]) -> str:
    return printable(", ".join(f"'{column[:40]}'" for column in list(columns)[:30]))

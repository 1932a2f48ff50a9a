"""The format of a class's word list: a member a line, optionally with `-> canonical form`."""

import json
import re
from collections.abc import Iterator

Entry = tuple[str, str | None]

_LINE_BREAK = re.compile(r"\r\n?|\n")
_STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+"'
_ENTRY = re.compile(rf"({_STRING}|.+?)(?:\s+->\s+({_STRING}|.+))?", re.DOTALL)
_IS_STRING = re.compile(_STRING).fullmatch


def read_entries(text: str) -> Iterator[Entry]:
    for line in _LINE_BREAK.split(text):
        line = line.strip()
        if not line or line.startswith("# "):
            continue
        if "->" not in line and line[0] != '"':
            yield line, None
        elif entry := _ENTRY.fullmatch(line):
            yield _unquoted(entry[1]), entry[2] and _unquoted(entry[2])


def _unquoted(text: str) -> str:
    return json.loads(text, strict=False) if _IS_STRING(text) else text


def write_entry(text: str, canonical: str | None = None) -> str:
    """A line that reads back as this member."""
    return " -> ".join(_quoted_if_needed(part) for part in (text, canonical) if part is not None)


def _quoted_if_needed(text: str) -> str:
    if not text.isprintable():
        return json.dumps(text)
    is_plain = text == text.strip() and "->" not in text and not text.startswith(('"', "#"))
    return text if is_plain else json.dumps(text, ensure_ascii=False)

"""Text for a terminal: colours, tables and excerpts. Nothing depends on colour, which a pipe does not get."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import click

from rapier_dsl.files import printable
from rapier_dsl.syntax.diagnostics import display_width
from rapier_dsl.text.documents import Document

_COLOURS = {
    "right": "green",
    "wrong": "red",
    "missed": "yellow",
    "match": "cyan",
    "place": "magenta",
    "faint": "bright_black",
    "strong": None,
}
_WHITE_SPACE = re.compile(r"\s+")
# A line break is shown, because `^` and `$` depend on it.
BREAK = " ⏎ "
LONGEST_VALUE = 120
# An excerpt reads this many characters for each that it shows, since white space collapses.
_SLACK = 6


def paint(text: str, role: str) -> str:
    return click.style(text, fg=_COLOURS[role], bold=role not in ("faint", "place")) if text else ""


def show(lines: str | Iterable[str]) -> None:
    text = lines if isinstance(lines, str) else "\n".join(lines)
    if text:
        click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def one_line(text: str) -> str:
    return printable(_WHITE_SPACE.sub(lambda gap: BREAK if {"\n", "\r"} & set(gap[0]) else " ", text))


def shortened(text: str, most: int = LONGEST_VALUE) -> str:
    """On one line, without its middle if it is long."""
    if len(text) > most:
        text = f"{text[: most // 2]} … {text[-(most // 2) :]}"
    return one_line(text)


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def name_of(document: Document) -> str:
    return printable(str(document.origin or "text" if document.id is None else document.id))


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def width(text: str) -> int:
    return display_width(click.unstyle(text))


def table(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """`alignments` has a `<` or a `>` for each column."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, row, widths, alignments, strict=False)).rstrip() for row in rows]


def _padded(cell: str, room: int, alignment: str) -> str:
    padding = " " * (room - width(cell))
    return padding + cell if alignment == ">" else cell + padding


def indented(lines: Iterable[str], depth: int = 1) -> list[str]:
    return ["  " * depth + line if line else "" for line in lines]


class Excerpt(NamedTuple):
    """A stretch of a text between its neighbours, each on one line."""

    before: str
    inside: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int, left: int = 30, right: int | None = None) -> Excerpt:
        """With that many characters on each side."""
        right = right or left
        before = one_line(text[max(start - left * _SLACK, 0) : start].lstrip())
        after = one_line(text[end : end + right * _SLACK].rstrip())
        return cls(
            before if len(before) <= left else f"…{before[len(before) - left + 1 :]}",
            shortened(text[start:end]),
            after if len(after) <= right else f"{after[: right - 1]}…",
        )

    def marked(self, role: str = "match", margin: int = 0) -> str:
        """With a `margin`, the stretches of successive lines stand one under another."""
        return f"{_padded(self.before, margin, '>')}{paint(f'[{self.inside}]', role)}{self.after}"

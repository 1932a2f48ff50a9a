"""Messages about rule files, each with its place, a caret and the remedy."""

import re
from collections.abc import Iterable
from typing import Literal

from attrs import frozen
lazy from wcwidth import wcswidth

from rapier_dsl.errors import RapierError
from rapier_dsl.files import printable
from rapier_dsl.syntax.nodes import Place

_SHOWN_BEFORE = 60
_SHOWN = 110
_LONGEST_SENTENCE = 600
_LINE = re.compile(r"[^\r\n]*")


@frozen
class Diagnostic:
    """`other` is the second place, where two clash."""

    message: str
    place: Place | None
    remedy: str = ""
    other: Place | None = None
    severity: Literal["error", "warning"] = "error"
    # Whether it is about a statement that could not be read, but surely defines no name.
    hides_no_name: bool = False

    def __str__(self) -> str:
        heading = f"{self.severity}: {_sentence(self.message)}"
        lines = [f"{location(self.place)}: {heading}", *_excerpt(self.place)] if self.place else [heading]
        if self.remedy:
            lines.append(f"  {_sentence(self.remedy)}")
        if self.other:
            lines += [f"{location(self.other)}: note: the other place", *_excerpt(self.other)]
        return "\n".join(lines)


class RuleError(RapierError):
    """Every error found in a program."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def rule_error(message: str, place: Place | None, remedy: str = "") -> RuleError:
    return RuleError([Diagnostic(message, place, remedy)])


def line_start(text: str, offset: int) -> int:
    """Where the line that holds the offset starts, past any byte-order mark."""
    start = text.rfind("\n", 0, offset) + 1
    start = max(start, text.rfind("\r", start, offset) + 1)
    return start + text.startswith("\ufeff", start, offset)


def column(place: Place) -> int:
    """Counted in code points, from 1."""
    return place.start - line_start(place.source.text, place.start) + 1


def location(place: Place) -> str:
    return f"{printable(place.source.name)}:{place.line}:{column(place)}"


def display_width(text: str) -> int:
    """The cells that a terminal gives to printable text."""
    if text.isascii():
        return len(text)
    return max(0, wcswidth(text))


def _excerpt(place: Place) -> list[str]:
    """The source line, or the part of a long one around the place, and the carets under it."""
    text = place.source.text
    start = line_start(text, place.start)
    left = max(start, place.start - _SHOWN_BEFORE)
    rest = _LINE.findall(text[place.start : left + _SHOWN + 1])[0]
    room = left + _SHOWN - place.start
    before = ("..." if left > start else "") + _visible(text[left : place.start])
    shown = before + _visible(rest[:room]) + ("..." if len(rest) > room else "")
    marked = _visible(rest[: min(room, place.end - place.start)])
    carets = " " * display_width(before) + "^" * max(1, display_width(marked))
    return [f"    {shown}".rstrip(), f"    {carets}"]


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _sentence(text: str) -> str:
    """A message may quote a name of any length."""
    if len(text) > _LONGEST_SENTENCE:
        half = _LONGEST_SENTENCE // 2
        text = f"{text[:half]}...{text[-half:]}"
    return printable(text)

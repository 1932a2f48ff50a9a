"""Breaks formatted source into lines, puts comments between its leaves, and aligns remarks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from attrs import define, field

from rapier_dsl.syntax.diagnostics import display_width
from rapier_dsl.syntax.nodes import Aside
from rapier_dsl.syntax.spelling import write_comment

WIDTH = 100
INDENT = 4
# One long line does not push its neighbours' remarks off the screen.
_LAST_REMARK_COLUMN = 80
# Parts up to this long share lines. Longer alternatives and conditions get a line each.
_SHORT = 24


class Box:
    """Parts with a separator between them, inside an opening and a closing text."""

    __slots__ = ("closing", "flat", "is_leaf", "opening", "parts", "separator")

    def __init__(self, opening: str, parts: Sequence[Part], separator: str = " ", closing: str = "") -> None:
        self.opening, self.parts, self.separator, self.closing = opening, parts, separator, closing
        self.flat: str = opening + separator.join(map(flat, parts)) + closing
        self.is_leaf = False


Part = Box | str


def flat(part: Part) -> str:
    return part if isinstance(part, str) else part.flat


def around(opening: str, part: Part, closing: str = "") -> Part:
    if isinstance(part, str):
        return opening + part + closing
    box = Box(opening + part.opening, part.parts, part.separator, part.closing + closing)
    box.is_leaf = part.is_leaf
    return box


def _count_leaves(part: Part) -> int:
    return 1 if isinstance(part, str) or part.is_leaf else sum(map(_count_leaves, part.parts))


@define
class Line:
    code: str
    remark: str | None = None


@define
class Writer:
    """Lays out one statement."""

    lines: list[Line]
    _asides: dict[int, list[Aside]] = field(factory=dict)
    _blanks: set[int] = field(factory=set)
    _leaves_written: int = 0

    def note(self, asides: Iterable[Aside]) -> None:
        for aside in asides:
            self._asides.setdefault(aside.gap, []).append(aside)

    def note_blank(self, gap: int) -> None:
        self._blanks.add(gap)
        self._asides.setdefault(gap, [])

    def block(self, parts: Sequence[Part], separator: str, stacked: bool = False) -> None:
        """The parts from a new, indented line on."""
        self.end_line(INDENT)
        if separator == " | ":
            self.lines[-1].code += "| "
        self._parts(Box("", parts, separator), INDENT, 0, stacked)

    def end_line(self, indent: int, comment_indent: int | None = None) -> None:
        """Breaks the line, with the comments that stand at this place."""
        asides = sorted(self._asides.pop(self._leaves_written, []), key=lambda aside: aside.own_line)
        if asides and not asides[0].own_line:
            self.lines[-1].remark = asides.pop(0).text
        if self._leaves_written in self._blanks:
            self._blanks.remove(self._leaves_written)
            self.lines.append(Line(""))
        margin = " " * (comment_indent or indent)
        self.lines += [Line(margin + write_comment(aside.text)) for aside in asides]
        self.lines.append(Line(" " * indent))

    def unplaced(self) -> list[str]:
        """Comments whose place is gone, because a program took leaves out of the statement."""
        return [aside.text for asides in self._asides.values() for aside in asides]

    def _write(self, part: Part, indent: int, reserved: int) -> None:
        """`reserved` is the room that closing brackets and a comma will need after it."""
        if isinstance(part, str) or self._fits(part, len(self.lines[-1].code) + reserved):
            self.lines[-1].code += flat(part)
            self._leaves_written += _count_leaves(part)
            return
        self.lines[-1].code += part.opening
        inner = indent + INDENT if len(part.parts) > 1 else indent
        if part.is_leaf:
            Writer(self.lines)._parts(part, inner, reserved + len(part.closing))
            self._leaves_written += 1
        else:
            self._parts(part, inner, reserved + len(part.closing))
        self.lines[-1].code += part.closing

    def _parts(self, box: Box, indent: int, reserved: int, stacked: bool = False) -> None:
        separator = box.separator
        comma = "," if separator == ", " else ""
        bar = "| " if separator == " | " else ""
        stacked = stacked or (separator != " " and self._is_long(box, reserved))
        for index, part in enumerate(box.parts):
            room = reserved if index == len(box.parts) - 1 else len(comma)
            if index:
                used = len(self.lines[-1].code) + len(separator) + room
                if stacked or self._leaves_written in self._asides or not self._fits(part, used):
                    self.lines[-1].code += comma
                    self.end_line(indent)
                    self.lines[-1].code += bar
                else:
                    self.lines[-1].code += separator
            self._write(part, indent, room)

    def _is_long(self, box: Box, reserved: int) -> bool:
        if self._fits(box, len(self.lines[-1].code) + reserved):
            return False
        return any(not isinstance(part, str) and len(part.flat) > _SHORT for part in box.parts)

    def _fits(self, part: Part, used: int) -> bool:
        if used + len(flat(part)) > WIDTH:
            return False
        first = self._leaves_written
        return not any(gap in self._asides for gap in range(first + 1, first + _count_leaves(part)))


def aligned(lines: Iterable[Line]) -> Iterator[str]:
    """The lines as text, with the remarks of neighbouring lines in one column."""
    for _, group in groupby(lines, key=lambda line: line.remark is None):
        run = [(line, 0 if line.remark is None else display_width(line.code) + 2) for line in group]
        column = max((width for _, width in run if width <= _LAST_REMARK_COLUMN), default=0)
        for line, width in run:
            padding = " " * (2 + max(0, column - width))
            yield line.code if line.remark is None else line.code + padding + write_comment(line.remark)

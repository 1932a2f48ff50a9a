"""Where one entry ends and the next begins, for the prompt and for piped input."""

import io
import re
from collections import deque

from rapier_dsl.errors import InputError
from rapier_dsl.files import decode
from rapier_dsl.syntax import scanner
from rapier_dsl.syntax.keywords import STATEMENTS

END_OF_TEXT = (".", ":end")
_OPAQUE = re.compile(f"{scanner.STRING}|{scanner.COMMENT}|{scanner.REGEX}")
_STATEMENT_OR_COMMAND = re.compile(rf"\s*(:|({'|'.join(STATEMENTS)})\b)")
_LEADS_ON = re.compile(r"(?:[:|,=]|->)\Z")


def is_unfinished(entry: str) -> bool:
    """A group or a template is open, or the last sign asks for more. An empty line or a command ends it."""
    last = entry.split("\n")[-1].strip()
    return bool(last) and not last.startswith(":") and _is_open(entry)


def _is_open(entry: str) -> bool:
    bare = _OPAQUE.sub(lambda match: "" if match[0].startswith("#") else '""', entry).strip()
    if bare.startswith(":") or '"' in bare.replace('""', ""):
        return False
    is_code = bare.startswith(tuple(STATEMENTS)) or any(sign in bare for sign in '"[<')
    in_brackets = sum(map(bare.count, "({")) > sum(map(bare.count, ")}"))
    return is_code and (in_brackets or bool(_LEADS_ON.search(bare)))


def entries_in(typed: str) -> list[str]:
    """What was pasted at the prompt may hold commands among its lines."""
    return re.split(r"\n(?=:[a-z])", typed)


class Pipe:
    """Entries from a stream. It never waits for more than it needs, so that a program can hold a dialogue."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self._partial = stream, b""
        self._lines: deque[str] = deque()

    def entry(self) -> str | None:
        if (first := self._line()) is None:
            return None
        lines, margin = [first], _indent(first)
        while is_unfinished("\n".join(lines)) or self._goes_on(first, margin):
            if (line := self._line()) is None:
                break
            lines.append(line)
            if _indent(line) <= margin and _STATEMENT_OR_COMMAND.match(line):
                self._lines.appendleft(lines.pop())
                break
        # A bracket that is never closed is one entry's mistake, and must not swallow those after it.
        if _is_open("\n".join(lines)):
            while len(lines) > 1 and _indent(lines[-1]) <= margin:
                self._lines.appendleft(lines.pop())
        return "\n".join(lines)

    def _goes_on(self, entry: str, margin: int) -> bool:
        """As in a rule file, an indented line belongs to the statement above it."""
        is_statement = entry.lstrip().startswith(tuple(STATEMENTS))
        return (
            is_statement and bool(self._lines and self._lines[0].strip()) and _indent(self._lines[0]) > margin
        )

    def text(self) -> str:
        lines = []
        while (line := self._line()) is not None and line.strip() not in END_OF_TEXT:
            lines.append(line)
        return "\n".join(lines)

    def _line(self) -> str | None:
        while not self._lines:
            block = self._stream.read1()
            if not (block or self._partial):
                return None
            whole, found, self._partial = (self._partial + (block or b"\n")).rpartition(b"\n")
            if found:
                self._lines.extend(map(_decoded, whole.split(b"\n")))
        return self._lines.popleft()


def _decoded(line: bytes) -> str:
    """A line that is no text becomes an entry with an error, and so spares the others."""
    try:
        return decode(line, "<stdin>").rstrip("\r")
    except InputError:
        return "\0"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

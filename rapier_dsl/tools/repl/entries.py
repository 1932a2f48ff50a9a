"""Where one entry ends and the next begins, for the prompt and for piped input."""

import io
import re
from collections import deque

from rapier_dsl.files import decode
from rapier_dsl.syntax import scanner
from rapier_dsl.syntax.keywords import STATEMENTS

END_OF_TEXT = (".", ":end")
_OPAQUE = re.compile(f"{scanner.STRING}|{scanner.COMMENT}|{scanner.REGEX}")
_LEADS_ON = re.compile(r"(?:[:|,=]|->)\Z")


def is_unfinished(entry: str) -> bool:
    """A bracket is open, or the last sign asks for more. An empty line ends any entry."""
    if entry.lstrip().startswith(":") or not entry.split("\n")[-1].strip():
        return False
    bare = _OPAQUE.sub(lambda match: "" if match[0].startswith("#") else '""', entry).strip()
    if '"' in bare.replace('""', ""):
        return False
    is_open = sum(map(bare.count, "([{<")) > sum(map(bare.replace("->", "").count, ")]}>"))
    is_code = bare.startswith(tuple(STATEMENTS)) or '"' in bare or "[" in bare
    return is_open or bool(is_code and _LEADS_ON.search(bare))


class Pipe:
    """Entries from a stream. It never waits for more than it needs, so that a program can hold a dialogue."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self._partial = stream, b""
        self._lines: deque[str] = deque()

    def entry(self) -> str | None:
        if (entry := self._line()) is None:
            return None
        margin = _indent(entry)
        while is_unfinished(entry) or self._goes_on(entry, margin):
            if (line := self._line()) is None:
                break
            if line.lstrip().startswith(":") or (
                (line.split() or [""])[0].rstrip(":") in STATEMENTS and _indent(line) <= margin
            ):
                self._lines.appendleft(line)
                break
            entry += f"\n{line}"
        return entry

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
                self._lines.extend(line.rstrip("\r") for line in decode(whole, "<stdin>").split("\n"))
        return self._lines.popleft()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

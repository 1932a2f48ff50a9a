"""An input file's bytes, whole or by lines, decompressed and within the limits."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from attrs import frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.formats.sources import Source

BLOCK = 2**16
GZIP = b"\x1f\x8b"
# How far the end of an oversized line is looked for.
LONGEST_SKIP = 256 * 2**20


class Undecodable(str):
    """A line that is not text. It keeps its separators and quotes, so that only its document is lost."""

    error: InputError


@frozen
class Opened:
    """`head` is the first block, only good for telling formats apart. `raw` is the file as stored."""

    source: Source
    stream: io.BufferedReader
    head: str
    raw: IO[bytes]

    def read(self) -> bytes:
        return files.read_bytes(self.stream, self.source.name)

    def blocks(self) -> Iterator[tuple[int, bytes | LimitError]]:
        """Runs of whole lines, or an error for one that is too long, each with its first line's number."""
        number = 1
        while block := self.stream.read1(BLOCK):
            lines, newline, unfinished = block.rpartition(b"\n")
            if newline:
                yield number, lines + newline
                number += block.count(b"\n")
            if unfinished:
                yield number, self._finish(unfinished, number)
                number += 1

    def _finish(self, start: bytes, number: int) -> bytes | LimitError:
        line = bytearray(start)
        size = len(line)
        while rest := self.stream.readline(BLOCK):
            size += len(rest)
            if size <= files.MAX_BYTES:
                line += rest
            if rest.endswith(b"\n") or size > LONGEST_SKIP:
                break
        if size <= files.MAX_BYTES:
            return bytes(line)
        error = files.too_large(f"{self.source.name}:{number}")
        if size > LONGEST_SKIP:
            raise LimitError(f"{error} The rest of the file was not read.")
        return error

    def text_lines(self) -> Iterator[str]:
        """Lines with their endings, of any of the three kinds."""
        for number, block in self.blocks():
            if isinstance(block, LimitError):
                raise LimitError(f"{block} The rest of the file was not read.")
            try:
                yield from io.StringIO(files.decode(block, f"{self.source.name}:{number}"), newline="")
            except InputError:
                if number == 1 and b"\0" in block:
                    raise
                for at, line in enumerate(block.splitlines(keepends=True), number):
                    yield _decoded_line(line, f"{self.source.name}:{at}")


def _decoded_line(line: bytes, place: str) -> str:
    try:
        return files.decode(line, place)
    except InputError as error:
        kept = Undecodable(line.decode("utf-8-sig", "replace"))
        kept.error = error
        return kept


@contextmanager
def opening(source: Source) -> Iterator[Opened]:
    """Whatever goes wrong in reading the file becomes an InputError."""
    try:
        with ExitStack() as stack:
            raw = (
                sys.stdin.buffer if source.is_standard_input else stack.enter_context(source.path.open("rb"))
            )
            stream = _buffered(raw.read)
            if stream.peek().startswith(GZIP):
                # Unlike read, read1 hands over all that comes before a damaged place.
                stream = _buffered(gzip.GzipFile(fileobj=stream).read1)
            if stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                # Lines are cut as bytes, and in UTF-16 a line feed's byte occurs inside other characters.
                text = io.TextIOWrapper(stream, "utf-16", newline="")
                stream = _buffered(lambda size: text.read(BLOCK // 4).encode())
            yield Opened(source, stream, stream.peek().decode("utf-8-sig", "replace"), raw)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{source.name}: the gzip file is damaged or cut short ({error})") from None
    except UnicodeError:
        raise InputError(f"{source.name}: the UTF-16 text is damaged or cut short") from None
    except OSError as error:
        raise InputError(f"{source.name}: {error.strerror or error}") from None


def _buffered(read: Callable[[int], bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Raw(read), BLOCK)


class _Raw(io.RawIOBase):
    """A stream over a function, which may return more than it is asked for."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._left = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._left or self._read(len(buffer))
        data, self._left = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)

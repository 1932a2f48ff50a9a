"""An input file's bytes, whole or by lines, decompressed and within the limits."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, cast

from attrs import frozen

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.formats.sources import Source

BLOCK = 2**16
GZIP = b"\x1f\x8b"
# How far the end of an oversized line is looked for.
LONGEST_SKIP = 256 * 2**20


@frozen
class Opened:
    """`head` is the first block, only good for telling formats apart. `raw` is the file as stored."""

    source: Source
    stream: IO[bytes]
    head: str
    raw: IO[bytes]

    def read(self) -> bytes:
        return files.read_bytes(self.stream, self.source.name)

    def blocks(self) -> Iterator[tuple[int, bytes | LimitError]]:
        """Runs of whole lines, or an error for one that is too long, each with its first line's number."""
        number = 1
        while block := self.stream.read(BLOCK):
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
            yield from io.StringIO(files.decode(block, f"{self.source.name}:{number}"), newline="")


@contextmanager
def opening(source: Source) -> Iterator[Opened]:
    """Whatever goes wrong in reading the file becomes an InputError."""
    try:
        with ExitStack() as stack:
            raw = (
                sys.stdin.buffer if source.is_standard_input else stack.enter_context(source.path.open("rb"))
            )
            stream = _buffered(raw)
            if stream.peek().startswith(GZIP):
                stream = _buffered(gzip.GzipFile(fileobj=stream))
            if stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                # Lines are cut as bytes, and in UTF-16 a line feed's byte occurs inside other characters.
                stream = _buffered(_Utf8(io.TextIOWrapper(stream, "utf-16", newline="")))
            yield Opened(source, stream, stream.peek().decode("utf-8-sig", "replace"), raw)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{source.name}: the gzip file is damaged or cut short ({error})") from None
    except UnicodeError:
        raise InputError(f"{source.name}: the UTF-16 text is damaged or cut short") from None
    except OSError as error:
        raise InputError(f"{source.name}: {error.strerror or error}") from None


def _buffered(stream: object) -> io.BufferedReader:
    return io.BufferedReader(cast("io.RawIOBase", stream), BLOCK)


class _Utf8(io.RawIOBase):
    """A text stream as bytes."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._text.read(len(buffer) // 4).encode()
        buffer[: len(data)] = data
        return len(data)

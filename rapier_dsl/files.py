"""Bytes to text, files replaced in one step, and text that is safe to print."""

import codecs
import gzip
import io
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

lazy from bs4.dammit import UnicodeDammit

from rapier_dsl.errors import InputError, LimitError

# The most that is held as one text: a document, a line of JSON, a rule file or a word list.
MAX_BYTES = 64 * 2**20
USUAL_ENCODINGS = ("utf-8", "cp1252")
STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")

_NO_TEXT = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Latin-1 accepts any bytes, so it stands for "none of the others", where the library would guess.
_UNKNOWN = "latin-1"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes, name: str, encodings: Sequence[str] = USUAL_ENCODINGS) -> str:
    """Text in the encoding that its byte-order mark gives, or else in the first of these that fits."""
    if data in _NO_TEXT:
        return ""
    decoded = UnicodeDammit(data, user_encodings=[*encodings, _UNKNOWN])
    text = decoded.unicode_markup or ""
    if decoded.original_encoding == _UNKNOWN or text.count("\0") > 1 + len(text) // 100:
        raise InputError(
            f"{name}: this is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. "
            "If it is text, save it as UTF-8."
        )
    return text


def too_large(name: str) -> LimitError:
    return LimitError(f"{name}: larger than the limit of {MAX_BYTES // 2**20} MB for one text. Split it.")


def read_bytes(stream: IO[bytes], name: str) -> bytes:
    """A whole stream, within the limit."""
    blocks: list[bytes] = []
    size = 0
    while block := stream.read(2**20):
        size += len(block)
        if size > MAX_BYTES:
            raise too_large(name)
        blocks.append(block)
    return b"".join(blocks)


def read_text(path: Path) -> str:
    """A file's text, with its line endings as they are."""
    name = printable(str(path))
    try:
        with path.open("rb") as stream:
            return decode(read_bytes(stream, name), name)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text takes the place of the file only if the block ends well.

    A name that ends in .gz is compressed. "-" is standard output, and a device or a pipe is written directly.
    """
    if str(path) in STANDARD_OUTPUT:
        yield _standard_output()
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield from _as_text(device, path)
    else:
        yield from _write_beside(path)


def _write_beside(path: Path) -> Iterator[TextIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".rapier-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists():
            # Renaming would get past a file that was made read-only.
            os.close(os.open(target, os.O_WRONLY))
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield from _as_text(file, path)
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def _as_text(file: IO[bytes], path: Path) -> Iterator[TextIO]:
    """Leaves the file open, with everything written."""
    with open(file.fileno(), "wb", closefd=False) as plain:
        packed: Any = gzip.GzipFile("", "wb", 6, plain, mtime=0) if path.suffix.lower() == ".gz" else plain
        # Half of a surrogate pair, which JSON allows and UTF-8 does not, is written as its JSON escape.
        with io.TextIOWrapper(packed, "utf-8", "backslashreplace", newline="") as stream:
            yield stream


def _standard_output() -> TextIO:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    return sys.stdout


def printable(text: str) -> str:
    """One line, in which line breaks, terminal controls and direction overrides show as escapes."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)

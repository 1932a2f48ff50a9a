"""JSON Lines, which is streamed, and JSON, which is read whole."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError, RapierError
from rapier_dsl.formats import keys, labelstudio, names, objects, spacyjson
from rapier_dsl.formats.items import Item, Options, Piece, Unparsed
from rapier_dsl.formats.sources import Source
from rapier_dsl.formats.streams import Opened
from rapier_dsl.text.documents import loosely

SAMPLE = 20
# A code fence is left on what was copied from a chat or a README.
SPACE = re.compile(r"\s*(?:```\w*\s*)?")
SPREAD_OVER_LINES = re.compile(r"\s*(\[\s*[{\[\]]|[{\[] *[\r\n]|\{.*\}\r\s*\{)")
ONE_A_LINE = re.compile(r"\s*\{.*\}\s*\n\s*\{")
NO_DOCUMENT = re.compile(rb"(?:\xef\xbb\xbf)?(?:```\w*)?\s*")

_decoder = json.JSONDecoder()


def read_lines(opened: Opened, options: Options) -> Iterator[Piece]:
    """The two kinds of file often carry each other's suffix."""
    return _whole(opened, options) if SPREAD_OVER_LINES.match(opened.head) else _lines(opened, options)


def read(opened: Opened, options: Options) -> Iterator[Piece]:
    return _lines(opened, options) if ONE_A_LINE.match(opened.head) else _whole(opened, options)


def _lines(opened: Opened, options: Options) -> Iterator[Piece]:
    source, blocks = opened.source, opened.blocks()
    first = list(islice(blocks, 1))
    options = keys.settled(options, _sample(first[0][1] if first else b""), source.name)
    for number, block in chain(first, blocks):
        if isinstance(block, LimitError):
            yield block
        elif not block.isspace():
            yield Unparsed(len(block), partial(_parse_lines, block, number, source, options))


def _sample(block: bytes | LimitError) -> Iterator[Any]:
    for line in block.split(b"\n", SAMPLE)[:SAMPLE] if isinstance(block, bytes) else ():
        with suppress(RapierError):
            yield _parse_line(line, "")


def _parse_lines(block: bytes, first: int, source: Source, options: Options) -> Iterator[Item]:
    name = source.name
    for number, line in enumerate(block.split(b"\n"), first):
        if NO_DOCUMENT.fullmatch(line):
            continue
        place = f"{name}:{number}"
        try:
            value = _parse_line(line, place)
        except RapierError as error:
            yield error
        else:
            yield from objects.documents(value, f"{source.id}:{number}", place, options)


def _parse_line(line: bytes, place: str) -> Any:
    # Decoded on its own, so that one damaged line cannot change how the others are read.
    text = files.decode(line, place)
    try:
        return _decoder.decode(text.rstrip(", \r"))
    except (ValueError, RecursionError) as error:
        raise _refusal(error, place) from None


def _refusal(error: Exception, place: str) -> RapierError:
    if isinstance(error, RecursionError):
        return LimitError(f"{place}: this JSON is nested deeper than the limit of about 1,000 levels")
    if isinstance(error, json.JSONDecodeError):
        near = files.printable(error.doc[error.pos : error.pos + 20].strip())
        where = f"column {error.colno}, before '{near}'" if near else "the end"
        return InputError(f"{place}: not valid JSON: {error.msg.removesuffix(' at')} at {where}")
    return LimitError(f"{place}: a number in this JSON has too many digits")


def _whole(opened: Opened, options: Options) -> Iterator[Piece]:
    source = opened.source
    try:
        text = files.decode(opened.read(), source.name)
    except LimitError as error:
        raise LimitError(f"{error} JSON Lines, one document a line, may be of any size.") from None
    values = _values(text, source.name)
    first = list(islice(values, SAMPLE))
    if len(first) == 1 and (listed := _wrapped(first[0][1])):
        first = [(first[0][0], value) for value in listed]
    options = keys.settled(options, (value for _, value in first[:SAMPLE]), source.name)
    for count, (line, value) in enumerate(chain(first, values), 1):
        if isinstance(value, str):
            value = {options.text_column: value}
        # An export is often one long line, in which the count says more.
        place = f"{source.name}:{line}" if line > 1 else f"{source.name}:1: item {count}"
        yield from objects.documents(value, f"{source.id}#{count}", place, options)


def _wrapped(value: Any) -> list[Any] | None:
    """The documents in the likes of {"documents": [...]}, and in the forms of pandas' `to_json`."""
    if not isinstance(value, dict) or "paragraphs" in value or labelstudio.is_task(value):
        return None
    if any(isinstance(value.get(key), str) for key in ("text", "body", "content", "data")):
        return None
    if all(isinstance(item, dict) for item in value.values()):
        return _rows_by_index(value)
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    nested = [items for items in lists.values() if isinstance(items[0], dict | list)]
    if len(nested) != 1 or (isinstance(nested[0][0], dict) and "start" in nested[0][0]):
        return None
    first = nested[0][0]
    is_document = isinstance(first, dict) or spacyjson.is_pair(first)
    return [item for item in nested[0] if item is not None] if is_document else None


def _rows_by_index(table: dict[str, dict[str, Any]]) -> list[Any]:
    """From {index: {column: cell}}, or from {column: {index: cell}}."""
    inner = dict.fromkeys(key for cells in table.values() for key in cells)
    if all(map(str.isdecimal, inner)) or not names.TEXT_NAMES.isdisjoint(map(loosely, table)):
        columns, table = table, {index: {} for index in inner}
        for column, cells in columns.items():
            for index, cell in cells.items():
                table[index][column] = cell
    return [row if "id" in map(loosely, row) else {"id": index} | row for index, row in table.items()]


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """The items of an array, or values that follow one another, each with its line."""
    at = _skip_space(text, 0)
    in_array = text.startswith("[", at)
    at = _skip_space(text, at + in_array)
    line, counted = 1, 0
    try:
        while not (text.startswith("]", at) if in_array else at == len(text)):
            line, counted = line + text.count("\n", counted, at), at
            value, at = _decoder.raw_decode(text, at)
            yield line, value
            at = _skip_space(text, at)
            at = _skip_space(text, at + text.startswith(",", at))
        if in_array and (rest := _skip_space(text, at + 1)) < len(text):
            raise json.JSONDecodeError("Extra data", text, rest)
    except (ValueError, RecursionError) as error:
        raise _refusal(error, f"{name}:{getattr(error, 'lineno', line)}") from None


def _skip_space(text: str, at: int) -> int:
    return match.end() if (match := SPACE.match(text, at)) else at

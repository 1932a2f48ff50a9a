"""The table of readers, and which of them a file is for."""

import importlib
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from rapier_dsl import files
from rapier_dsl.errors import InputError
from rapier_dsl.formats import conll, inline
from rapier_dsl.formats.items import Item, Options, Piece, Unparsed
from rapier_dsl.formats.sources import SIDECARS, Source
from rapier_dsl.formats.streams import Opened, Undecodable
from rapier_dsl.text.documents import Document

Reader = Callable[..., Iterator[Any]]

# Each format's module and function. They are imported on demand, since some need heavy libraries.
ONE_DOCUMENT = {
    "text": ("readers", "parse_text"),
    "inline": ("inline", "parse"),
    "html": ("markup", "parse_html"),
    "xml": ("markup", "parse_xml"),
    "eml": ("mail", "parse"),
}
MANY_DOCUMENTS = {
    "jsonl": ("jsons", "read_lines"),
    "json": ("jsons", "read"),
    "csv": ("delimited", "read"),
    "tsv": ("delimited", "read"),
    "xlsx": ("workbook", "read"),
    "conll": ("conll", "read"),
    "lines": ("readers", "read_lines"),
}
FORMATS = (*ONE_DOCUMENT, *MANY_DOCUMENTS)

SUFFIXES = {
    **{f".{name}": name for name in FORMATS if name not in ("text", "lines")},
    **dict.fromkeys((".ndjson", ".jl"), "jsonl"),
    **dict.fromkeys((".htm", ".xhtml"), "html"),
    **dict.fromkeys((".conllu", ".bio", ".iob", ".iob2", ".bioes", ".bilou", ".biluo"), "conll"),
    ".xlsm": "xlsx",
}
# How a file without a suffix, or standard input, may begin.
OPENINGS = {
    "jsonl": re.compile(r'\s*(\[\s*)?\{\s*"[^\n]*?"\s*:'),
    "html": re.compile(r"\s*<(!doctype html|html[\s>])", re.IGNORECASE),
    "xml": re.compile(r"\s*<\?xml\s"),
}
# A header that names the text. Excel saves a table as "Unicode Text" with the suffix .txt.
TABLE_HEADER = re.compile(r'(?=.*[,;\t])([\w" ]*[,;\t])*"?text"?([,;\t](?! )[\w" .]*)*\r?\n', re.IGNORECASE)
UNREAD = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or CSV."),
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".pptx"), "Save or extract its text first."),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"), "Unpack it first."),
    **dict.fromkeys((".msg", ".mbox"), "Save each message as .eml."),
    ".parquet": "Save it as JSON Lines or CSV.",
    ".spacy": "Save its documents with Doc.to_json.",
}


def format_of(opened: Opened, labels: bool, tagged: bool) -> str:
    """`tagged` says that the text files around this one carry inline tags."""
    source, head = opened.source, opened.head
    if source.suffix in UNREAD:
        raise InputError(f"{source.name}: {source.suffix} files are not read. {UNREAD[source.suffix]}")
    named = SUFFIXES.get(source.suffix)
    if not source.suffix:
        named = next((name for name, opening in OPENINGS.items() if opening.match(head)), None)
    if named in (None, "tsv") and not source.sidecar and conll.resembles(head):
        return "conll"
    if named:
        return named
    if source.suffix in ("", ".txt") and not source.sidecar and TABLE_HEADER.match(head):
        return "csv"
    return "inline" if labels and not source.sidecar and (tagged or inline.has_labels(head)) else "text"


def pieces(opened: Opened, format: str, options: Options) -> Iterator[Piece]:
    reader = _reader(*(ONE_DOCUMENT | MANY_DOCUMENTS)[format])
    if format in MANY_DOCUMENTS:
        yield from reader(opened, options)
    else:
        data = opened.read()
        yield Unparsed(len(data), partial(_with_sidecar, reader, data, opened.source, options))


@cache
def _reader(module: str, function: str) -> Reader:
    reader: Reader = getattr(importlib.import_module(f"rapier_dsl.formats.{module}"), function)
    return reader


def parse_text(data: bytes, source: Source, options: Options) -> Iterator[Item]:
    yield Document(files.decode(data, source.name), source.id, origin=source.name)


def read_lines(opened: Opened, options: Options) -> Iterator[Item]:
    source = opened.source
    for number, line in enumerate(opened.text_lines(), 1):
        if isinstance(line, Undecodable):
            yield line.error
        elif not line.isspace():
            yield Document(line.rstrip("\r\n"), f"{source.id}:{number}", origin=f"{source.name}:{number}")


def _with_sidecar(parse: Reader, data: bytes, source: Source, options: Options) -> Iterator[Item]:
    for item in parse(data, source, options):
        if not isinstance(item, Document):
            yield item
            continue
        if options.labels and source.sidecar:
            yield from _reader(SIDECARS[source.sidecar.suffix.lower()], "add_labels")(item, source.sidecar)
        yield item.with_fields(options.zone_columns)

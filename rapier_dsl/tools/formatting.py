"""Lays a rule file out afresh, without changing what it says or how its lines end."""

import codecs
import re
from pathlib import Path

from rapier_dsl.errors import RapierError
from rapier_dsl.files import printable, replacing
from rapier_dsl.syntax.parser import parse, parse_partly

_LINE_ENDING = re.compile(r"\r\n?|\n")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def line_ending(source: str) -> str:
    first = _LINE_ENDING.search(source)
    return first[0] if first else "\n"


def formatted(source: str, name: str) -> str:
    tree = parse(source, name)
    text = str(tree).replace("\n", line_ending(source))
    if text != source and parse_partly(text, name) != (tree, []):
        raise RapierError(f"{printable(name)}: left as it is, because formatting would change what it says.")
    return text


def rewrite(path: Path, source: str) -> None:
    """Replace the file in one step. Some editors know a file for Unicode only by its mark, so that stays."""
    is_marked = path.exists() and path.read_bytes().startswith(_MARKS)
    with replacing(path) as out:
        out.write(f"\ufeff{source}" if is_marked else source)

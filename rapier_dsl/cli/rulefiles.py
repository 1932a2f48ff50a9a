"""Finding the rule files among a command's arguments."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rapier_dsl.errors import InputError
from rapier_dsl.files import printable
from rapier_dsl.tools.listing import is_rule_file

SUFFIX = ".rule"
_DOCUMENTS = re.compile(r"\S*(\.(jsonl?|gz|csv|tsv|xlsx|html?|xml|eml|md)|/)")


def names_documents(argument: str) -> bool:
    """By its look, whether or not it exists. A .txt file may hold rules as well as a text."""
    return argument == "-" or os.path.isdir(argument) or bool(_DOCUMENTS.fullmatch(argument))  # noqa: PTH112


def rules_first(arguments: Iterable[str]) -> list[str]:
    """People also name the documents before the rules."""
    ordered = list(arguments)
    if first := next(filter(is_rule_file, ordered), None):
        ordered.insert(0, ordered.pop(ordered.index(first)))
    return ordered


def rule_files_in(folder: Path) -> list[Path]:
    """At any depth, but not in hidden folders such as .venv."""
    found = (path for path in folder.rglob(f"*{SUFFIX}") if path.is_file())
    return sorted(
        path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def rule_files(paths: Iterable[str | Path]) -> list[Path]:
    found = []
    for path in map(Path, paths):
        if not (files := rule_files_in(path) if path.is_dir() else [path]):
            raise InputError(f"{printable(str(path))}: there is no {SUFFIX} file in this folder.")
        found += files
    return list(dict.fromkeys(found))

"""Builds a Lark parser from a grammar of this package."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from lark import Lark

# Building the tables would be a fifth of a short run. Lark's cache is a pickle, so it lies beside the
# bytecode, where only those who could change the code can write. If it cannot be written, Lark does without.
_CACHES = Path(__file__).with_name("__pycache__")


def load_grammar(name: str, **options: Any) -> Lark:
    source = files("rapier_dsl.grammar").joinpath(name).read_text("utf-8")
    return Lark(source, parser="lalr", cache=str(_CACHES / f"{name}.tables"), **options)

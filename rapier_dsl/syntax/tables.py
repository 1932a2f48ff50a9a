"""Builds a Lark parser from a grammar of this package."""

from importlib.resources import files
from typing import Any

from lark import Lark


def load_grammar(name: str, **options: Any) -> Lark:
    source = files("rapier_dsl.grammar").joinpath(name).read_text("utf-8")
    return Lark(source, parser="lalr", **options)

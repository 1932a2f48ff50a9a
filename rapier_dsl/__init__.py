"""A rule language for getting facts out of text: write the rules, or learn them and edit them."""

# Each name is imported when first used, so that a command loads only what it needs.
lazy from rapier_dsl.errors import InputError, LimitError, RapierError
lazy from rapier_dsl.formats import read
lazy from rapier_dsl.integrations.pandas import to_dataframe
lazy from rapier_dsl.learners import learn
lazy from rapier_dsl.learners.saving import save
lazy from rapier_dsl.parallel import Parallel
lazy from rapier_dsl.results import Result
lazy from rapier_dsl.rules import Rules, compile, load
lazy from rapier_dsl.syntax.diagnostics import RuleError
lazy from rapier_dsl.syntax.parser import parse
lazy from rapier_dsl.text.documents import Document, Record, Span

__all__ = [
    "Document",
    "InputError",
    "LimitError",
    "Parallel",
    "RapierError",
    "Record",
    "Result",
    "RuleError",
    "Rules",
    "Span",
    "compile",
    "learn",
    "load",
    "parse",
    "read",
    "save",
    "to_dataframe",
]

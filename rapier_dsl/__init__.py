"""A rule language for getting facts out of text: write the rules, or learn them and edit them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rapier_dsl.errors import InputError, LimitError, RapierError
    from rapier_dsl.formats import read
    from rapier_dsl.integrations.pandas import to_dataframe
    from rapier_dsl.learners import learn
    from rapier_dsl.learners.saving import save
    from rapier_dsl.parallel import Parallel
    from rapier_dsl.results import Result
    from rapier_dsl.rules import Rules, compile, load
    from rapier_dsl.syntax.diagnostics import RuleError
    from rapier_dsl.syntax.parser import parse
    from rapier_dsl.text.documents import Document, Record, Span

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

# Each name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "errors": ("InputError", "LimitError", "RapierError"),
    "formats": ("read",),
    "integrations.pandas": ("to_dataframe",),
    "learners": ("learn",),
    "learners.saving": ("save",),
    "parallel": ("Parallel",),
    "results": ("Result",),
    "rules": ("Rules", "compile", "load"),
    "syntax.diagnostics": ("RuleError",),
    "syntax.parser": ("parse",),
    "text.documents": ("Document", "Record", "Span"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

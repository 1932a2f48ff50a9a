"""The standard library's classes and patterns, and the user's, that are offered to the learner as tests."""

from pathlib import Path
from typing import NamedTuple

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.learners.names import defined, mentioned
from rapier_dsl.syntax.nodes import Import, Module, Statement, Use

# By module. A class is also a test of one token; a pattern is only lined up with the filler's edges.
CLASSES = {
    "dates": ("month", "weekday"),
    "durations": ("duration_unit",),
    "organizations": ("legal_form", "organization_kind"),
    "people": ("first_name",),
    "places": ("country", "us_state", "us_state_code", "city"),
}
PATTERNS = {
    "contact": ("email", "url", "phone"),
    "dates": ("date", "full_date", "relative_date", "year"),
    "durations": ("duration", "relative_time"),
    "money": ("money", "currency", "decimal_amount"),
    "noun_phrases": ("bare_noun_phrase", "compound_noun"),
    "numbers": ("number",),
    "organizations": ("organization", "company"),
    "people": ("person", "person_title"),
    "percentages": ("percentage",),
    "places": ("place", "street_address"),
    "proper_names": ("proper_name",),
    "times": ("time",),
}
MODULES = {name: module for table in (CLASSES, PATTERNS) for module, names in table.items() for name in names}


class Library(NamedTuple):
    """`definitions` are what a probe needs to know the names."""

    definitions: Module
    classes: list[str]
    patterns: list[str]
    zones: list[str]

    @staticmethod
    def beside(own: Module, base: Path | None = None) -> Library:
        """The standard names and the user's `own`, those of imported files too, which hide standard ones."""
        kinds = {name: "class" for names in CLASSES.values() for name in names}
        kinds |= {name: "pattern" for names in PATTERNS.values() for name in names}
        local = Compilation(own, "<rules>", base or Path()).names.local
        kinds |= {name: named.kind for name, named in local.items()}
        standard = Use(tuple(map(Import, sorted(set(MODULES.values())))))
        named = ([name for name in kinds if kinds[name] == kind] for kind in ("class", "pattern", "zone"))
        return Library(Module((standard, *own.statements)), *named)


def imports(statements: list[Statement], own: Module) -> list[Statement]:
    """A `use` of the standard modules that the statements need, if they need any."""
    names = mentioned(statements) - defined(statements) - defined(own.statements)
    modules = sorted({MODULES[name] for name in names if name in MODULES})
    return [Use(tuple(map(Import, modules)))] if modules else []

"""A Prolog file as a rule file: sorts its clauses by what they are, and checks the result."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from attrs import evolve

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.prolog import restoring
from rapier_dsl.prolog.facts import FACTS
from rapier_dsl.prolog.heads import Predicates
from rapier_dsl.prolog.reader import read_clauses, runtime_source
from rapier_dsl.prolog.terms import Clause
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError, rule_error
from rapier_dsl.syntax.leaves import children
from rapier_dsl.syntax.nodes import Place, Source
from rapier_dsl.syntax.parser import check_depth

# The paper's appendix defines these. However a file defines them, they are built in here.
_PRIMITIVES = ("wordpos/3", "fragment/3", "fragment/4", "next/2", "next/3", "next/4")


def from_prolog(source: str, name: str = "<prolog>") -> nodes.Module:
    """Rules that mean what the clauses say. Raises RuleError for each clause outside the subset."""
    origin = Source(name, source)
    errors: list[Diagnostic] = []
    clauses = [clause for clause in read_clauses(origin, errors) if not _is_built_in(clause)]
    statements = list(_statements(clauses, errors))
    if errors:
        raise RuleError(sorted(errors, key=lambda error: error.place.start if error.place else 0))
    if not statements:
        raise rule_error(
            "this file holds no rule", Place(origin, 0, 0, 1), "Write one: offer(Doc) :- offer@Doc:P."
        )
    module = nodes.Module((nodes.Select("all"), *statements))
    Compilation(module, name, Path()).program()
    return module


def _is_built_in(clause: Clause) -> bool:
    signature = clause.head.signature
    is_document = signature in FACTS and not clause.goals
    return is_document or signature in _PRIMITIVES or clause in _runtime()


@cache
def _runtime() -> frozenset[Clause]:
    return frozenset(read_clauses(Source("runtime.pl", runtime_source()), []))


def _statements(clauses: list[Clause], errors: list[Diagnostic]) -> Iterator[nodes.Statement]:
    exported = restoring.Restorer(clauses)
    written = Predicates([clause for clause in clauses if not restoring.is_exported(clause)])
    for clause in clauses:
        reader = exported if restoring.is_exported(clause) else written
        try:
            for statement in reader.statements(clause):
                check_depth(children(statement))
                yield evolve(statement, place=clause.place)
        except RuleError as error:
            errors += error.diagnostics

"""Prolog terms, as the reader gives them and the writer takes them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from attrs import field, frozen

from rapier_dsl.syntax.diagnostics import RuleError, rule_error
from rapier_dsl.syntax.nodes import Place
from rapier_dsl.syntax.spelling import MAX_DIGITS


@frozen
class _Placed:
    place: Place | None = field(default=None, kw_only=True, eq=False, repr=False)

    def error(self, message: str, remedy: str) -> RuleError:
        return rule_error(message, self.place, remedy)


@frozen
class Variable(_Placed):
    name: str


@frozen
class Number(_Placed):
    text: str


@frozen
class Compound(_Placed):
    """Without arguments, an atom. `,` and `;` take all the operands of a chain."""

    name: str
    arguments: tuple[Term, ...] = ()

    @property
    def signature(self) -> str:
        return f"{self.name}/{len(self.arguments)}"


@frozen
class Items(_Placed):
    """A list."""

    arguments: tuple[Term, ...]


Term = Variable | Number | Compound | Items
# A str stands for an atom, and a sequence for a list.
Plain = Term | str | int | Decimal | Sequence[Any]


@frozen
class Clause:
    head: Compound
    goals: tuple[Term, ...] = ()
    comments: tuple[str, ...] = field(default=(), eq=False)
    place: Place | None = field(default=None, eq=False)


def compound(name: str, *arguments: Plain) -> Compound:
    return Compound(name, tuple(map(as_term, arguments)))


def as_term(value: Plain) -> Term:
    if isinstance(value, str):
        return Compound(value)
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Decimal):
        return Number(f"{Decimal(value):f}")
    return Items(tuple(map(as_term, value)))


def subterms(term: Term) -> Iterator[Term]:
    yield term
    if isinstance(term, Compound | Items):
        for argument in term.arguments:
            yield from subterms(argument)


def conjuncts(term: Term) -> list[Term]:
    if isinstance(term, Compound) and term.name == "," and term.arguments:
        return [goal for argument in term.arguments for goal in conjuncts(argument)]
    return [term]


def atom_of(term: Term) -> str:
    match term:
        case Compound(text, ()) | Number(text):
            return text
    raise term.error("expected an atom here", "Write a lower-case word, or quote it: 'Word'.")


def integer_of(term: Term) -> int:
    if isinstance(term, Number) and "." not in term.text and len(term.text.lstrip("-")) <= MAX_DIGITS:
        return int(term.text)
    raise term.error("expected a whole number here", f"Write one of at most {MAX_DIGITS} digits.")


def items_of(term: Term, least: int = 0) -> tuple[Term, ...]:
    if isinstance(term, Items) and len(term.arguments) >= least:
        return term.arguments
    raise term.error("expected a list here", "Write its elements in square brackets: [a, b].")

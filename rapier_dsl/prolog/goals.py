"""The goals of the paper's notation, each read into what it says about positions and words."""

from collections.abc import Iterator
from itertools import count
from typing import Literal

from attrs import Factory, define, frozen

from rapier_dsl.errors import did_you_mean
from rapier_dsl.prolog.distances import FAR, Distance
from rapier_dsl.prolog.terms import Compound, Number, Term, Variable, atom_of, integer_of, items_of
from rapier_dsl.syntax import nodes
from rapier_dsl.text.checks import KEYS

_SYNONYMS = {
    "numeric": "number",
    "uppercase": "upper",
    "upper_case": "upper",
    "all_upper_case": "upper",
    "lowercase": "lower",
    "lower_case": "lower",
    "all_lower_case": "lower",
    "punctuation": "punct",
}
_VALUED = {"tag": "tag", "stem": "stem", "shape": "shape", "class": "class", "atom_length": "length"}
_ORDERS = {"<": (1, FAR), "=<": (0, FAR), ">": (-FAR, -1), ">=": (-FAR, 0), "=:=": (0, 0)}
_GOALS = ("wordpos", "next", "fragment", "same_word", "same_stem", "similar", "member", *_VALUED)
_SUMMARY = (
    "The goals are word@Doc:P, next(P, Min, Max, Q), fragment(Doc, P, Q, F), "
    "word properties such as number(W), and the file's own categories."
)


@frozen
class Vocabulary:
    """The predicates of one argument that the file defines."""

    classes: frozenset[str]
    categories: frozenset[str]


@frozen
class Agreement:
    """Unlike the rule language's, it also holds of a word and itself."""

    kind: Literal["same_word", "same_stem", "similar"]
    first: Variable
    second: Variable
    edits: int = 0


@define
class Goals:
    """What a conjunction says. A test's or an agreement's variable is a word or its position."""

    document: Variable
    vocabulary: Vocabulary
    literals: list[tuple[Variable, nodes.Literal]] = Factory(list)
    words: list[tuple[Variable, Variable]] = Factory(list)
    tests: list[tuple[Variable, nodes.Test]] = Factory(list)
    distances: list[Distance] = Factory(list)
    fragments: list[tuple[Variable, Variable, Variable]] = Factory(list)
    agreements: list[Agreement] = Factory(list)
    equalities: list[tuple[Variable, Variable]] = Factory(list)
    categories: list[nodes.Category] = Factory(list)

    def with_all(self, goals: list[Term]) -> Goals:
        for goal in goals:
            self.add(goal)
        return self

    def add(self, goal: Term) -> None:
        if not isinstance(goal, Compound):
            raise goal.error("this is not a goal", "To test for a word, write word@Doc:P.")
        if goal.signature == "\\+/1":
            raise goal.error(
                "cannot convert a negation inside another", "Rewrite the clause with one level of negation."
            )
        if not (goal.signature == "true/0" or self._add_placing(goal) or self._add_testing(goal)):
            known = [*_GOALS, *KEYS["is"].choices, *self.vocabulary.classes, *self.vocabulary.categories]
            remedy = f"{did_you_mean(goal.name, set(known) - {goal.name})} {_SUMMARY}"
            raise goal.error(f"cannot convert the goal {goal.signature}", remedy.strip())

    def _add_placing(self, goal: Compound) -> bool:
        match goal.name, goal.arguments:
            case "wordpos", (text, word, position):
                self._check_document(text)
                if isinstance(word, Variable):
                    self.words.append((_position(position), word))
                else:
                    self.literals.append(
                        (_position(position), nodes.Literal(atom_of(word), place=word.place))
                    )
            case "fragment", (text, first, last, words):
                self._check_document(text)
                if not isinstance(words, Variable):
                    raise words.error("a fragment must be a variable", "Test its words with word@Doc:P.")
                self.fragments.append((_position(first), _position(last), words))
            case "next", (first, *bounds, second) if len(bounds) <= 2:
                numbers = [integer_of(bound) for bound in bounds] or [1]
                self._add_distance(first, numbers[0], numbers[-1], second)
            case "is", (second, Compound("+" | "-" as sign, (first, Number() as step))):
                distance = integer_of(step) * (1 if sign == "+" else -1)
                self._add_distance(first, distance, distance, second)
            case sign, (first, second) if sign in _ORDERS:
                self._add_distance(first, *_ORDERS[sign], second)
            case _:
                return False
        return True

    def _add_testing(self, goal: Compound) -> bool:
        match goal.name, goal.arguments:
            case name, (argument,) if argument == self.document and name in self.vocabulary.categories:
                self.categories.append(nodes.Category(name, place=goal.place))
            case "same_word" | "same_stem" as kind, (Variable() as first, Variable() as second):
                self.agreements.append(Agreement(kind, first, second))
            case "similar", (Variable() as first, Variable() as second, edits):
                self.agreements.append(Agreement("similar", first, second, _edits(edits)))
            case "=" | "==", (Variable() as first, Variable() as second):
                self.equalities.append((first, second))
            case _, (Variable() as subject, *values) if test := self._test(goal.name, values):
                self.tests.append((subject, nodes.Test(*test, place=goal.place)))
            case _:
                return False
        return True

    def _test(self, name: str, arguments: list[Term]) -> tuple[str, tuple[nodes.Value, ...]] | None:
        match name, arguments:
            case _, [] if name in self.vocabulary.classes:
                return "class", (name,)
            case _, [] if name.startswith("in_"):
                return "in", (name.removeprefix("in_"),)
            case _, []:
                value = name.removeprefix("is_")
                value = _SYNONYMS.get(value, value)
                return next(((key, (value,)) for key in ("is", "at") if value in KEYS[key].choices), None)
            case "=" | "==", [word]:
                return "word", (atom_of(word),)
            case "member" | "memberchk", [listed]:
                return "word", tuple(map(atom_of, items_of(listed, 1)))
            case "same_stem", [word]:
                return "stem", (atom_of(word),)
            case "similar", [word, edits]:
                return "like", (nodes.Fuzzy(atom_of(word), _edits(edits)),)
            case _, [given] if name in _VALUED:
                return _VALUED[name], (atom_of(given),)
        return None

    def _add_distance(self, first: Term, least: int, most: int, second: Term) -> None:
        self.distances.append(Distance(_position(first), least, most, _position(second)))

    def _check_document(self, text: Term) -> None:
        if text != self.document:
            remedy = f"Write {self.document.name}, and tie its positions to a fragment's with next(...)."
            raise text.error("a goal can look only at the document that the head names", remedy)


def _position(term: Term) -> Variable:
    if not isinstance(term, Variable):
        raise term.error("a position must be a variable", "For a distance, write next(P, 2, Q).")
    return term


def _edits(term: Term) -> int:
    if (edits := integer_of(term)) < 0:
        raise term.error("an edit distance cannot be negative", "Write 0 or more.")
    return edits


def named_apart(term: Term, numbers: Iterator[int] | None = None) -> Term:
    """The term with a name of its own for each `_`, and `\\=` and its kin written with `\\+`."""
    numbers = numbers or count(1)
    match term:
        case Variable("_"):
            return Variable(f"_ {next(numbers)}", place=term.place)
        case Compound("\\=" | "\\==" | "=\\=" as sign, operands) if operands:
            equal = Compound("=:=" if sign == "=\\=" else "=", operands, place=term.place)
            return Compound("\\+", (named_apart(equal, numbers),), place=term.place)
        case Compound(name, arguments):
            inner = tuple(named_apart(argument, numbers) for argument in arguments)
            return Compound("\\+" if name == "not" and len(inner) == 1 else name, inner, place=term.place)
    return term

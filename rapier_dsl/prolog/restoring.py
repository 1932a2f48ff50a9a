"""The clauses of an exported program, read back as the statements that they came from."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from rapier_dsl.prolog.places import unused_name
from rapier_dsl.prolog.terms import (
    Clause,
    Compound,
    Items,
    Number,
    Term,
    Variable,
    atom_of,
    integer_of,
    items_of,
    subterms,
)
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.syntax.keywords import RESERVED
from rapier_dsl.syntax.scanner import is_name
from rapier_dsl.syntax.spelling import MAX_DIGITS
from rapier_dsl.text.tokenizer import words

_EXPORTED = ("proposes/4", "adjusts/5", "pattern/2", "zone_pattern/2", "class/3", "class_member/3")


def is_exported(clause: Clause) -> bool:
    """In the paper's notation, a head of several arguments starts with a variable."""
    head = clause.head
    return head.signature in _EXPORTED and not isinstance(head.arguments[0], Variable)


def _unreadable(term: Term) -> RuleError:
    remedy = "Keep to the forms that 'rapier convert' writes, or edit the rule file and convert that again."
    return term.error("cannot convert this part of an exported program", remedy)


class Restorer:
    def __init__(self, clauses: list[Clause]) -> None:
        self._members: dict[Term, list[Compound]] = {}
        for clause in clauses:
            if clause.head.signature == "class_member/3":
                self._members.setdefault(clause.head.arguments[0], []).append(clause.head)

    def statements(self, clause: Clause) -> Iterator[nodes.Statement]:
        match clause.head.name, clause.head.arguments, clause.goals:
            case "proposes" | "adjusts", _, _:
                yield _RuleReader(clause).rule()
            case "pattern", (name, body), ():
                yield nodes.PatternDef(atom_of(name), _pattern(body))
            case "zone_pattern", (name, body), ():
                yield nodes.ZoneDef(atom_of(name), _pattern(body))
            case "class", (name, Compound("word" | "cased" as key), _), () if name in self._members:
                members = tuple(_member(fact, key == "cased") for fact in self._members[name])
                yield nodes.ClassDef(atom_of(name), members, exact=key == "cased")
            case name, _, goals if goals or name != "class_member":
                raise _unreadable(clause.head)


def _member(fact: Compound, is_cased: bool) -> nodes.Member:
    _, first, rest = fact.arguments
    return nodes.Member(_spelled([first, *items_of(rest)], is_cased), place=fact.place)


def _spelled(atoms: list[Term], is_cased: bool = False) -> str:
    """A text that is cut into just these tokens."""
    tokens = [atom_of(atom) for atom in atoms]
    text = " ".join(tokens)
    if words(text) != tuple(words(token)[0] if is_cased and words(token) else token for token in tokens):
        raise atoms[0].error(f"'{text}' is not spelled as tokens are", "Write one lower-case token an atom.")
    return text


class _RuleReader:
    def __init__(self, clause: Clause) -> None:
        self._clause = clause
        self._names: dict[Variable, str] = {}
        self._taken: set[str] = set()
        for term in subterms(Items((clause.head, *clause.goals))):
            match term:
                case Compound("=" | "slot", (Compound(name, ()), Variable() as place)):
                    self._names.setdefault(place, name)
                    self._taken.add(name)

    def rule(self) -> nodes.Rule:
        head = self._clause.head
        _, vote, *_, target = head.arguments
        kinds: dict[str, nodes.Kind] = {"slots/1": "extract", "record/2": "record", "category/1": "classify"}
        if not isinstance(target, Compound) or target.signature not in kinds:
            raise _unreadable(target)
        kind, weight = (
            kinds[target.signature],
            _weight(vote, "certain" if head.name == "proposes" else "reject"),
        )
        if head.name == "adjusts":
            kind = "reject" if weight is None else "weigh"
        scope = None
        conditions = []
        for goal in self._clause.goals:
            match goal:
                case Compound("scope", (_, zone, _)) if scope is None:
                    scope = atom_of(zone)
                case Compound("member" | "inside", (_, _)) if head.name == "adjusts":
                    pass
                case _:
                    conditions.append(self._condition(goal))
        if not conditions:
            raise _unreadable(head)
        name = None if target.name == "slots" else atom_of(target.arguments[0])
        return nodes.Rule(kind, tuple(conditions), name, weight, scope)

    def _name(self, place: Term) -> str:
        if not isinstance(place, Variable):
            raise _unreadable(place)
        if place.name == "_":
            return unused_name(Variable("Unused"), self._taken)
        if place not in self._names:
            self._names[place] = unused_name(place, self._taken)
        return self._names[place]

    def _condition(self, goal: Term) -> nodes.Condition:
        name, place = self._name, goal.place
        match goal:
            case Compound("\\+", (inner,)):
                return nodes.Not(self._condition(inner), place=place)
            case Compound("category", (_, category)):
                return nodes.Category(atom_of(category), place=place)
            case Compound("matches", (_, pattern) | (_, pattern, _)):
                return _pattern(pattern)
            case Compound("wordpos", (_, word, position)):
                token = nodes.Wildcard(place=place) if word == Variable("_") else _pattern(word)
                return (
                    token if position == Variable("_") else nodes.Labelled(token, name(position), place=place)
                )
            case Compound("next", (first, *bounds, second)) if len(bounds) <= 2:
                numbers = [integer_of(bound) for bound in bounds] or [1]
                if numbers[0] <= numbers[-1]:
                    return nodes.Next(name(first), numbers[0], numbers[-1], name(second), place=place)
            case Compound("fragment", (_, first, last, slot)):
                return nodes.Fragment(name(first), name(last), name(slot), place=place)
            case Compound("same_word" | "same_stem" as kind, (_, first, second)):
                return nodes.Agree(kind, name(first), name(second), place=place)
            case Compound("similar", (_, first, second, edits)):
                return nodes.Agree("similar", name(first), name(second), _count(edits), place=place)
        raise _unreadable(goal)


def _weight(vote: Term, unweighted: str) -> Decimal | None:
    if vote == Compound(unweighted):
        return None
    if isinstance(vote, Number):
        whole, _, decimals = vote.text.lstrip("-").partition(".")
        if len(whole) <= MAX_DIGITS and len(decimals.rstrip("0")) <= 3:
            return Decimal(vote.text)
    raise vote.error(
        "this is not a weight", f"Write {unweighted}, or a number of at most three decimal places."
    )


def _count(term: Term, least: int = 0) -> int:
    if (number := integer_of(term)) < least:
        raise term.error(f"this number cannot be below {least}", f"Write {least} or more.")
    return number


def _pattern(term: Term) -> nodes.Pattern:
    place = term.place
    match term:
        case Compound(_, ()):
            return nodes.Literal(_spelled([term]), place=place)
        case Items((only,)):
            return _pattern(only)
        case Items(parts) if parts:
            return nodes.Sequence(tuple(map(_pattern, parts)), place=place)
        case Compound("token", (Items(tests),)):
            return nodes.Item(tuple(map(_test, tests)), place=place) if tests else nodes.Wildcard(place=place)
        case Compound("line", (Compound("start" | "end" as edge),)):
            return nodes.Anchor("^" if edge == "start" else "$", place=place)
        case Compound("regex", (source, Items(flags))):
            return nodes.Regex(atom_of(source), bool(flags), place=place)
        case Compound("class" | "pattern", (Compound(name, ()),)) if is_name(name) and name not in RESERVED:
            return nodes.Ref(name, place=place)
        case Compound("one_of", (options,)):
            return nodes.choice(*map(_pattern, items_of(options, 1)))
        case Compound("repeat", (least, most, body)):
            bound = None if most == Compound("many") else _count(most, _count(least))
            return nodes.Repeat(_pattern(body), _count(least), bound, place=place)
        case Compound("until", (body,)):
            return nodes.Until(_pattern(body), place=place)
        case Compound("after" | "before" | "not_after" | "not_before" as look, (body,)):
            side: Any = look.removeprefix("not_")
            return nodes.Look(side, _pattern(body), side != look, place=place)
        case Compound("label", (label, body)):
            return nodes.Labelled(_pattern(body), atom_of(label), place=place)
        case Compound("capture", (slot, *filler)) if len(filler) <= 1:
            return nodes.Capture(atom_of(slot), _pattern(filler[0]) if filler else None, place=place)
    raise _unreadable(term)


def _test(term: Term) -> nodes.Test:
    match term:
        case Compound("not", (Compound(key, (values,)),)):
            return nodes.Test(key, tuple(map(_value, items_of(values, 1))), True, place=term.place)
        case Compound(key, (values,)):
            return nodes.Test(key, tuple(map(_value, items_of(values, 1))), place=term.place)
    raise _unreadable(term)


def _value(term: Term) -> nodes.Value:
    match term:
        case Compound("-", (low, high)):
            return nodes.Range(_count(low), _count(high, _count(low)))
        case Compound("near", (word, edits)):
            return nodes.Fuzzy(atom_of(word), _count(edits))
        case Compound("regex", (source, Items(flags))):
            return nodes.Regex(atom_of(source), bool(flags))
    return atom_of(term)

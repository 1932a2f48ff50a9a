"""Makes the tree's nodes as the parser reduces: one method for each rule of grammar/rules.lark."""

from typing import Any

from attrs import evolve

from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import rule_error
from rapier_dsl.syntax.keywords import RESERVED
from rapier_dsl.syntax.nodes import Node, Place
from rapier_dsl.syntax.scanner import Token
from rapier_dsl.syntax.spelling import RANGE, read_integer, read_name, read_regex, read_weight

# Lark hands each method the tokens of its rule, and whatever the methods of its parts returned.
Parts = list[Any]

_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def _place(parts: Parts) -> Place:
    first, last = parts[0], parts[-1]
    if not isinstance(first, Token):
        first = first.place
    if not isinstance(last, Token):
        last = last.place
    return Place(first.source, first.start, last.end, first.line)


def _nodes(parts: Parts) -> tuple[Any, ...]:
    return tuple([part for part in parts if isinstance(part, Node)])


def _tokens(parts: Parts, *types: str) -> list[Token]:
    return [part for part in parts if isinstance(part, Token) and part.type in types]


def _names(parts: Parts) -> list[str]:
    return [read_name(token) for token in _tokens(parts, "NAME", "STRING")]


def _unreserved(token: Token) -> str:
    if token.text in RESERVED:
        remedy = f'Choose another name, such as {token.text}_word. To match the word, write "{token.text}".'
        if token.text == "not":
            remedy = 'It opens a condition (, not "x") or a test ([not word: x]). See also not_before("x").'
        message = f"'{token.text}' is a reserved keyword, so it cannot name a class or a pattern"
        raise rule_error(message, token.place, remedy)
    return read_name(token)


def _ordered(least: int, most: int, place: Place, swapped: str) -> None:
    if least > most:
        message = f"the lower bound, {least}, is above the upper bound, {most}"
        raise rule_error(message, place, f"Write the smaller one first: {swapped}.")


class Builder:
    # Declarations

    def use(self, parts: Parts) -> nodes.Use:
        return nodes.Use(_nodes(parts), place=_place(parts))

    def imported(self, parts: Parts) -> nodes.Import:
        return nodes.Import(read_name(parts[0]), parts[0].type == "STRING", place=_place(parts))

    def template(self, parts: Parts) -> nodes.Template:
        return nodes.Template(read_name(parts[1]), _nodes(parts), place=_place(parts))

    def slot(self, parts: Parts) -> nodes.Slot:
        if isinstance(parts[-1], list):
            parts = parts[:-1] + parts[-1]
        keep = parts[0].text if parts[0].type in ("ONE", "LAST") else None
        name, *typed = _names(parts)
        return nodes.Slot(name, keep, *typed, place=_place(parts))

    def value_type(self, parts: Parts) -> Parts:
        return parts

    def class_def(self, parts: Parts) -> nodes.ClassDef:
        exact = parts[0].text == "exact"
        return nodes.ClassDef(_unreserved(parts[1 + exact]), _nodes(parts), exact, place=_place(parts))

    def member(self, parts: Parts) -> nodes.Member:
        canonical = read_name(parts[2]) if len(parts) > 1 else None
        return nodes.Member(read_name(parts[0]), canonical, place=_place(parts))

    def member_file(self, parts: Parts) -> nodes.MemberFile:
        return nodes.MemberFile(read_name(parts[1]), place=_place(parts))

    def pattern_def(self, parts: Parts) -> nodes.PatternDef:
        return nodes.PatternDef(_unreserved(parts[1]), parts[3], place=_place(parts))

    def zone_def(self, parts: Parts) -> nodes.ZoneDef:
        return nodes.ZoneDef(read_name(parts[1]), parts[3], place=_place(parts))

    def select(self, parts: Parts) -> nodes.Select:
        mode = parts[1].text
        if mode not in ("exclusive", "all"):
            remedy = did_you_mean(mode, ["exclusive", "all"]) or "Write 'select exclusive' or 'select all'."
            raise rule_error(f"unknown way to select: '{mode}'", parts[1].place, remedy)
        return nodes.Select(mode, place=_place(parts))

    # Rules

    def rule(self, parts: Parts) -> nodes.Rule:
        head, conditions = parts
        name = weight = scope = None
        for part in head[1:-1]:
            if isinstance(part, str):
                scope = part
            elif part.type == "NUMBER":
                weight = read_weight(part)
            else:
                name = read_name(part)
        return nodes.Rule(
            head[0].text, conditions, name, weight, scope, place=_place([head[0], conditions[-1]])
        )

    def head(self, parts: Parts) -> Parts:
        for name, weight in zip(_tokens(parts, "NAME"), _tokens(parts, "NUMBER"), strict=False):
            if name.end == weight.start and weight.text[0] != "+":
                joined = name.text + weight.text
                remedy = (
                    f'Write "{joined}" for the name, or {name.text} {weight.text} for a name and a weight.'
                )
                raise rule_error(f"'{joined}' is not a plain name", _place([name, weight]), remedy)
        return parts

    def scope(self, parts: Parts) -> str:
        return read_name(parts[1])

    def conditions(self, parts: Parts) -> tuple[nodes.Condition, ...]:
        return _nodes(parts)

    def negation(self, parts: Parts) -> nodes.Not:
        return nodes.Not(parts[1], place=_place(parts))

    def next(self, parts: Parts) -> nodes.Next:
        first, second = _names(parts)
        bounds = [read_integer(token, signed=True) for token in _tokens(parts, "NUMBER")] or [1]
        least, most = bounds[0], bounds[-1]
        _ordered(least, most, _place(parts), f"next({first}, {most}, {least}, {second})")
        return nodes.Next(first, least, most, second, place=_place(parts))

    def fragment(self, parts: Parts) -> nodes.Fragment:
        return nodes.Fragment(*_names(parts), place=_place(parts))

    def agree(self, parts: Parts) -> nodes.Agree:
        first, second = _names(parts)
        distance = read_integer(parts[-2]) if parts[0].text == "similar" else 0
        return nodes.Agree(parts[0].text, first, second, distance, place=_place(parts))

    def category(self, parts: Parts) -> nodes.Category:
        return nodes.Category(read_name(parts[2]), place=_place(parts))

    # Patterns

    def choice(self, parts: Parts) -> nodes.Pattern:
        options: tuple[nodes.Pattern, ...] = _nodes(parts)
        return nodes.Choice(options, place=_place(parts)) if len(options) > 1 else options[0]

    def sequence(self, parts: Parts) -> nodes.Sequence:
        return nodes.Sequence(tuple(parts), place=_place(parts))

    def literal(self, parts: Parts) -> nodes.Literal:
        return nodes.Literal(read_name(parts[0]), place=parts[0].place)

    def wildcard(self, parts: Parts) -> nodes.Wildcard:
        return nodes.Wildcard(place=parts[0].place)

    def regex(self, parts: Parts) -> nodes.Regex:
        return read_regex(parts[0])

    regex_value = regex

    def ref(self, parts: Parts) -> nodes.Ref:
        return nodes.Ref(_unreserved(parts[0]), place=parts[0].place)

    def anchor(self, parts: Parts) -> nodes.Anchor:
        return nodes.Anchor(parts[0].text, place=parts[0].place)

    def item(self, parts: Parts) -> nodes.Item:
        return nodes.Item(_nodes(parts), place=_place(parts))

    def group(self, parts: Parts) -> nodes.Pattern:
        inner: nodes.Pattern = parts[1]
        return evolve(inner, place=_place(parts))

    def capture(self, parts: Parts) -> nodes.Capture:
        return nodes.Capture(read_name(parts[1]), parts[3] if len(parts) > 3 else None, place=_place(parts))

    def until(self, parts: Parts) -> nodes.Until:
        return nodes.Until(parts[2], place=_place(parts))

    def look(self, parts: Parts) -> nodes.Look:
        word = parts[0].text
        return nodes.Look(word.removeprefix("not_"), parts[2], word.startswith("not_"), place=_place(parts))

    def repeat(self, parts: Parts) -> nodes.Repeat:
        body, sign = parts
        if (
            sign.text == "?"
            and sign.source.text[body.place.end - 1] in "*+"
            and isinstance(body, nodes.Repeat)
        ):
            remedy = "A rule means all its matches. Drop the '?', or stop at the first p with until(p)."
            raise rule_error("there are no lazy repeats", sign.place, remedy)
        return nodes.Repeat(body, *_REPEATS[sign.text], place=_place(parts))

    def counted(self, parts: Parts) -> nodes.Repeat:
        least = read_integer(parts[2]) if parts[2].type == "NUMBER" else 0
        most = read_integer(parts[-2]) if parts[-2].type == "NUMBER" else None
        if most is not None:
            _ordered(least, most, _place(parts[1:]), f"{{{most},{least}}}")
        return nodes.Repeat(parts[0], least, most, place=_place(parts))

    def labelled(self, parts: Parts) -> nodes.Labelled:
        return nodes.Labelled(parts[0], read_name(parts[2]), place=_place(parts))

    def test(self, parts: Parts) -> nodes.Test:
        negated = parts[0].type == "NOT"
        values = tuple([self._value(part) for part in parts if not isinstance(part, Token)])
        ends = [parts[0], parts[-1][0] if isinstance(parts[-1], list) else parts[-1]]
        return nodes.Test(parts[negated].text, values, negated, place=_place(ends))

    def value(self, parts: Parts) -> Parts:
        # A plain value is a string, which has no place: the test needs its token to know where it ends.
        return parts

    def _value(self, part: Parts | nodes.Regex | nodes.Fuzzy) -> nodes.Value:
        if not isinstance(part, list):
            return part
        token = part[0]
        if bounds := RANGE.fullmatch(token.text):
            low, high = (read_integer(token, text) for text in bounds.groups())
            _ordered(low, high, token.place, f"{high}..{low}")
            return nodes.Range(low, high, place=token.place)
        return read_name(token)

    def fuzzy(self, parts: Parts) -> nodes.Fuzzy:
        return nodes.Fuzzy(read_name(parts[0]), read_integer(parts[2]), place=_place(parts))

    # Tests

    def test_case(self, parts: Parts) -> nodes.TestCase:
        return nodes.TestCase(read_name(parts[1]), _nodes(parts), place=_place(parts))

    def expect_slot(self, parts: Parts) -> nodes.ExpectSlot:
        return nodes.ExpectSlot(*_names(parts), place=_place(parts))

    def expect_record(self, parts: Parts) -> nodes.ExpectRecord:
        return nodes.ExpectRecord(read_name(parts[0]), _nodes(parts), place=_place(parts))

    def expect_category(self, parts: Parts) -> nodes.ExpectCategory:
        return nodes.ExpectCategory(read_name(parts[0]), place=_place(parts))

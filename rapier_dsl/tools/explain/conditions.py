"""Finds which of a rule's conditions fails, by solving more and more of them together."""

from typing import NamedTuple

import numpy as np

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.engine.conditions import Condition, Link, Match
from rapier_dsl.engine.query import Query
from rapier_dsl.engine.scopes import DIVISIONS
from rapier_dsl.engine.tables import ABSENT, Table, height, take
from rapier_dsl.engine.view import Views
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Spans
from rapier_dsl.tools.display import quoted
from rapier_dsl.tools.explain.stops import Piece, Walker
from rapier_dsl.tools.explain.wording import Wording, element
from rapier_dsl.tools.listing import WrittenRule


class Aim(NamedTuple):
    """The span that a slot is meant to capture, in the positions of the rule's view."""

    slot: str
    start: int
    end: int


class Written(NamedTuple):
    node: nodes.Condition
    lowered: Condition


class Unmet(NamedTuple):
    """A condition that fails, given those that were met."""

    met: list[Written]
    condition: Written
    aim: Aim | None


class Conditions:
    def __init__(self, compilation: Compilation, views: Views, rule: WrittenRule) -> None:
        compiled = compilation.assembler.rule(rule.node, rule.file, rule.number)
        assert compiled is not None
        self.compilation, self.views, self.rule = compilation, views, rule
        self.view = views[compiled.heading.scope]
        self.captures = compiled.tested
        self._written = list(map(Written, rule.node.conditions, compiled.body.conditions, strict=True))
        scope = rule.node.scope or "document"
        self.unit = "text" if scope == "document" else scope if scope in DIVISIONS else f"zone '{scope}'"
        self._wording = Wording(Walker(compilation, self.view, 1), self.unit)

    def first_unmet(self, aim: Aim | None) -> Unmet | None:
        """For a rule that proposes. Patterns come first, and a condition after those that bind its names."""
        met: list[Written] = []
        waiting = sorted(self._written, key=lambda each: _turn(each.lowered, aim))
        while waiting:
            bound = {name for each in met if not each.lowered.negated for name in each.lowered.names}
            ready = next(index for index, each in enumerate(waiting) if _needs(each.lowered) <= bound)
            condition = waiting.pop(ready)
            if not height(self._solved([*met, condition], aim, [])):
                return Unmet(met, condition, aim)
            met.append(condition)
        return None

    def _solved(self, conditions: list[Written], aim: Aim | None, outputs: list[str]) -> Table:
        lowered = [each.lowered for each in conditions]
        if aim is None or not any(aim.slot in each.names for each in lowered):
            return Query(lowered, outputs).solve(self.view, self.views.categories)
        table = Query(lowered, [aim.slot, *outputs]).solve(self.view, self.views.categories)
        return take(table, table[aim.slot] == Spans(np.array(aim.start), np.array(aim.end)).keys())

    def why_not(self, unmet: Unmet) -> str:
        node = unmet.condition.node
        match node:
            case nodes.Category(name):
                reason = f"the document did not get the category {quoted(name)}"
            case nodes.Not(nodes.Category(name)):
                reason = f"the document got the category {quoted(name)}"
            case nodes.Not(body) if isinstance(body, nodes.Pattern):
                reason = f"the pattern matches{self._example(body, unmet.aim)}"
            case nodes.Next() | nodes.Agree() | nodes.Fragment():
                reason = self._nearest_pair(node, unmet)
            case nodes.Not():
                reason = "what it forbids is so"
            case _:
                reason = f"it matches, but not at the same places and in the same {self.unit} as the rest"
        return f"the condition {element(node)} fails: {reason}"

    def _example(self, pattern: nodes.Pattern, aim: Aim | None) -> str:
        lowered = self._wording.walker.lowered(Piece(pattern, self.rule.file))
        if lowered.givens:
            return " there"
        found = lowered.spans(self.view, lowered.openings(self.view), None)
        row = int(np.abs(found.starts - (aim.start if aim else 0)).argmin())
        return f" {self._wording.located(int(found.starts[row]), int(found.ends[row]))}"

    def _nearest_pair(self, link: nodes.Next | nodes.Agree | nodes.Fragment, unmet: Unmet) -> str:
        table = self._solved(unmet.met, unmet.aim, [link.first, link.second])
        table = take(table, (table[link.first] != ABSENT) & (table[link.second] != ABSENT))
        if not height(table):
            return "one of its places is absent from the match"
        first, second = Spans.from_keys(table[link.first]), Spans.from_keys(table[link.second])
        distances = second.starts - first.ends + 1
        least, most = (link.least, link.most) if isinstance(link, nodes.Next) else (1, 1)
        row = int(np.abs(distances - distances.clip(least, most)).argmin())
        one, other = (
            self._wording.located(int(each.starts[row]), int(each.ends[row])) for each in (first, second)
        )
        if isinstance(link, nodes.Next):
            return f"at best, the distance from {one} to {other} is {distances[row]}"
        return f"it has {one} and {other}"


def _turn(condition: Condition, aim: Aim | None) -> tuple[bool, bool, bool]:
    return condition.negated, not isinstance(condition, Match), not (aim and aim.slot in condition.names)


def _needs(condition: Condition) -> frozenset[str | int]:
    if condition.negated:
        return condition.names
    if isinstance(condition, Link):
        return condition.inputs
    return frozenset(condition.pattern.givens if isinstance(condition, Match) else ())

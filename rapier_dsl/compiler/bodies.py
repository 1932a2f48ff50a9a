"""Lower the conditions of one rule, and check that their names fit together."""

from typing import NamedTuple

from attrs import Factory, define

from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.lowering import Lowering
from rapier_dsl.compiler.outline import Outline, Outliner
from rapier_dsl.engine.conditions import Condition, Distance, Extent, InCategory, Match, Same, Similar
from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes

ADJUSTING = ("weigh", "reject")
OPEN_GAP_REMEDY = "Use until(...) to run up to something, as in until($), or give a bound, as in _{1,10}."


class Written(NamedTuple):
    """A condition without its `not`, as written and as lowered."""

    node: nodes.Condition
    lowered: Condition
    outline: Outline

    @property
    def needs(self) -> set[str]:
        """The names that something else must bind first."""
        if self.lowered.negated:
            return {*self.outline.names, *map(str, self.lowered.names)}
        return set(map(str, self.lowered.inputs))


@define
class Body:
    written: list[Written] = Factory(list)

    @property
    def conditions(self) -> list[Condition]:
        return [each.lowered for each in self.written]

    def slots(self, negated: bool = False) -> dict[str, nodes.Node]:
        """What the positive conditions capture or, with `negated`, the others."""
        found: dict[str, nodes.Node] = {}
        for node, lowered, outline in self.written:
            if lowered.negated == negated:
                found |= {node.slot: node} if isinstance(node, nodes.Fragment) else outline.captures
        return found

    @property
    def repeated(self) -> frozenset[str]:
        positive = (outline for _, lowered, outline in self.written if not lowered.negated)
        return frozenset().union(*(outline.repeated for outline in positive))

    def is_bare(self, slot: str) -> bool:
        """Whether the slot is only ever written `<slot>`, with no pattern that it must match."""
        return not any(slot in outline.filled for _, _, outline in self.written)

    @property
    def categories(self) -> list[nodes.Category]:
        return [each.node for each in self.written if isinstance(each.node, nodes.Category)]


class BodyCompiler:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._fail = lowering, lowering.fail
        self.outliner = Outliner(lowering.names)

    def body(self, rule: nodes.Rule, file: File) -> Body | None:
        """None if it has an error."""
        failures = self._lowering.failures
        body = Body([self._condition(condition, rule, file) for condition in rule.conditions])
        if failures == self._lowering.failures:
            self._check_names(body, rule)
        if failures == self._lowering.failures and rule.kind in ("extract", "record"):
            self._check_captures(body, rule)
        return body if failures == self._lowering.failures else None

    def _condition(self, node: nodes.Condition, rule: nodes.Rule, file: File) -> Written:
        negated = False
        while isinstance(node, nodes.Not):
            node, negated = node.body, not negated
        lowered: Condition
        match node:
            case nodes.Category(name):
                lowered = InCategory(name, negated)
            case nodes.Next(first, least, most, second):
                lowered = Distance(first, second, least, most, negated=negated)
            case nodes.Fragment(first, second, slot):
                lowered = Extent(first, second, slot, negated=negated)
            case nodes.Agree("similar", first, second, distance):
                lowered = Similar(first, second, distance, negated=negated)
            case nodes.Agree(kind, first, second):
                lowered = Same(first, second, "words" if kind == "same_word" else "stems", negated=negated)
            case _:
                return self._match(node, negated, negated or rule.kind in ADJUSTING, file)
        if isinstance(node, nodes.Agree) and node.first == node.second:
            self._fail(f"{node.kind} compares '{node.first}' with itself", node, "Name two different places.")
        return Written(node, lowered, Outline())

    def _match(self, node: nodes.Pattern, negated: bool, testing: bool, file: File) -> Written:
        failures = self._lowering.failures
        match = Match(self._lowering.pattern(node, file, testing), negated)
        if failures != self._lowering.failures:
            return Written(node, match, Outline())
        outline = self.outliner.outline(node, file)
        if gap := outline.open_gap or (None if testing else outline.captured_gap):
            self._fail(f"'{gap}' has no end: it would run to every later token", gap, OPEN_GAP_REMEDY)
        elif not match.pattern.least:
            self._fail("this condition can match no tokens", node, "Make one of its elements required.")
        for label in sorted(outline.repeated & outline.labels.keys()):
            remedy = f"Label the whole repeat, as in (...)+@{label}, and give each other place its own label."
            self._fail(f"the label '{label}' is under a repeat, or used twice", outline.labels[label], remedy)
        for name in sorted(outline.self_nested):
            self._fail(
                f"'{name}' is named inside itself", outline.names[name], "Give the inner place another name."
            )
        return Written(node, match, outline)

    def _check_names(self, body: Body, rule: nodes.Rule) -> None:
        """Every name that is asked about is bound by a positive condition, or is a proposal under test."""
        bound = set(body.slots()) | set(body.slots(negated=True)) if rule.kind in ADJUSTING else set()
        waiting = [each for each in body.written if not each.lowered.negated]
        while ready := [each for each in waiting if each.needs <= bound]:
            bound.update(str(name) for each in ready for name in each.lowered.names)
            waiting = [each for each in waiting if not any(each is done for done in ready)]
        under_not = {name for each in body.written if each.lowered.negated for name in each.outline.names}
        reported: set[str] = set()
        for each in body.written:
            node, _, outline = each
            for name in sorted(each.needs - bound - reported):
                reported.add(name)
                place = outline.names.get(name, node)
                if name in under_not:
                    remedy = "Bind it in a condition without 'not' as well, or drop the name."
                    self._fail(f"'{name}' is bound only under 'not'", place, remedy)
                elif name in outline.bare:
                    remedy = f"Give it a pattern, as in <{name}: _{{1,3}}>. A bare slot is for weigh."
                    self._fail(f"nothing says what <{name}> captures", place, remedy)
                else:
                    remedy = (
                        did_you_mean(name, bound) or f'Label a place, as in "word"@{name}, or capture it.'
                    )
                    self._fail(f"unknown label '{name}'", place, remedy)

    def _check_captures(self, body: Body, rule: nodes.Rule) -> None:
        positive = [each for each in body.written if not each.lowered.negated]
        capturing = [each.outline for each in positive if each.outline.captures]
        if not body.slots():
            self._fail(
                f"this {rule.kind} rule captures nothing", rule, "Mark what it should yield: <slot: ...>."
            )
        elif all(o.captureless for o in capturing) and not any(
            isinstance(w.lowered, Extent) for w in positive
        ):
            remedy = "Capture in every alternative, or put brackets round the alternatives that are meant."
            self._fail("this alternative captures nothing", capturing[0].captureless or rule, remedy)
        elif rule.kind == "record" and rule.scope is None and (apart := _unlinked(body)):
            message = f"nothing links the captures '{apart[0]}' and '{apart[1]}' of this record"
            remedy = (
                "Put them in one pattern, link them with next(...), or name a scope such as 'in sentence'."
            )
            self._fail(message, rule, remedy)


def _unlinked(body: Body) -> tuple[str, str] | None:
    first, *others = body.slots()
    links = [c.names for c in body.conditions if not c.negated and isinstance(c, Match | Distance | Extent)]
    reached: set[str | int] = {first}
    while onward := [names for names in links if names & reached and names - reached]:
        reached.update(*onward)
    return next(((first, other) for other in others if other not in reached), None)

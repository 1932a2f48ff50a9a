"""Compiled rules as a logic program: a clause a rule, with its goals in an order in which they run."""

import re
from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from rapier_dsl.compiler.assembly import CompiledRule
from rapier_dsl.compiler.bodies import ADJUSTING, Written
from rapier_dsl.compiler.loader import File
from rapier_dsl.engine.conditions import Distance, Match
from rapier_dsl.prolog.patterns import PatternWriter
from rapier_dsl.prolog.reader import runtime_source
from rapier_dsl.prolog.terms import Clause, Compound, Term, Variable, compound
from rapier_dsl.prolog.writer import write_clause
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError
from rapier_dsl.text.tokenizer import words

_HEADER = """\
% A logic program made from a rule file. Its answers are those of `rapier run --all`: every proposal
% that stands, overlapping or not. The rules are at the end, after the predicates that they use.
%
%   ?- category(Doc, Name).   ?- slot(Doc, Slot, Words).   ?- record(Doc, Type, Fields).
%   ?- report.                % prints every answer for the documents that are given as facts

"""
DOC, PART, PROPOSED, FIELDS = (Variable(name) for name in ("Doc", "Part", "Proposed", "Fields"))
# Up to this many distances, `next` tries each, which beats looking at every token.
_FEW_DISTANCES = 100


def to_prolog(rules: Rules) -> str:
    """A self-contained program. Raises RuleError, with their places, for rules outside the subset."""
    clauses, patterns = translate(rules)
    definitions = "".join(map(write_clause, patterns.definitions))
    return "\n".join(filter(None, [_HEADER + runtime_source(), definitions, *map(write_clause, clauses)]))


def translate(rules: Rules) -> tuple[list[Clause], PatternWriter]:
    compilation = rules.compilation
    patterns = PatternWriter(compilation)
    clauses: list[Clause] = []
    refusals: list[Diagnostic] = []
    written = [(node, file) for node, file in compilation.statements if isinstance(node, nodes.Rule)]
    for number, (node, file) in enumerate(written, 1):
        rule = compilation.assembler.rule(node, file, number)
        assert rule is not None
        refusals += _refusals(rule)
        clauses.append(_ClauseWriter(rule, file, patterns).clause(node.name in rules.program.records))
    if refusals:
        raise RuleError(refusals)
    return clauses, patterns


def _refusals(rule: CompiledRule) -> Iterator[Diagnostic]:
    """A variable of a clause holds one place, and a proposal under test must be there."""
    written, kind = rule.body.written, rule.node.kind
    mentions = Counter(name for each in written for name in each.lowered.names)
    for node, _, outline in written:
        for name in sorted(outline.repeated):
            if kind in ("record", *ADJUSTING) or mentions[name] > 1 or name in outline.bare:
                message = f"cannot export this rule to Prolog: one match can capture '{name}' several times"
                remedy = "That exports only in an extract rule, and if no other condition names the capture."
                yield Diagnostic(message, rule.node.place, remedy, outline.names[name].place)
        if kind in ADJUSTING and len(rule.tested) > 1:
            parts = node.parts if isinstance(node, nodes.Sequence) else [node]
            plain = {part.slot for part in parts if isinstance(part, nodes.Capture)}
            for name in sorted(outline.captures.keys() - plain):
                message = (
                    f"cannot export this rule to Prolog: it tests several slots, and '{name}' is in a group"
                )
                remedy = "Write a rule for each alternative, with each <slot> outside any brackets."
                yield Diagnostic(message, rule.node.place, remedy, outline.captures[name].place)


class _ClauseWriter:
    def __init__(self, rule: CompiledRule, file: File, patterns: PatternWriter) -> None:
        self._rule, self._file, self._patterns = rule, file, patterns
        self._is_scoped = rule.node.scope is not None
        self._text = PART if self._is_scoped else DOC
        self._variables: dict[str, Variable] = {}

    def clause(self, is_record: bool) -> Clause:
        node, heading = self._rule.node, self._rule.heading
        goals: list[Term] = []
        if node.scope is not None:
            goals.append(compound("scope", DOC, self._patterns.scope(node.scope, self._file), PART))
        if node.kind in ADJUSTING:
            weight = "reject" if node.weight is None else node.weight
            target, proposals = self._under_test(is_record)
            head = compound("adjusts", heading.number, weight, DOC, PROPOSED, target)
            goals += proposals
        else:
            weight = "certain" if node.weight is None else node.weight
            head = compound("proposes", heading.number, weight, DOC, self._proposal())
        bound = set(self._rule.tested) if node.kind in ADJUSTING else set()
        goals += map(self._goal, _in_running_order(self._rule.body.written, bound))
        source = evolve(node, comments=(), remark=None)
        return Clause(head, tuple(goals), (heading.origin, *str(source).split("\n")))

    def _variable(self, name: str) -> Variable:
        if name not in self._variables:
            spelled = re.sub(r"[^A-Za-z0-9]", "", name.title()).lstrip("0123456789") or "Place"
            while Variable(spelled) in (DOC, PART, PROPOSED, FIELDS, *self._variables.values()):
                spelled += "_"
            self._variables[name] = Variable(spelled)
        return self._variables[name]

    def _pair(self, name: str) -> Compound:
        return compound("=", name, self._variable(name))

    def _proposal(self) -> Compound:
        node = self._rule.node
        if node.kind == "classify":
            return compound("category", node.name or "")
        captures = [self._pair(slot) for slot in self._rule.body.slots()]
        return (
            compound("slots", captures)
            if node.kind == "extract"
            else compound("record", node.name or "", captures)
        )

    def _under_test(self, is_record: bool) -> tuple[Compound, list[Term]]:
        """What a `weigh` or `reject` acts on, and the goals that take it from the proposals."""
        name, tested = self._rule.node.name, list(self._rule.tested)
        places: list[Term] = [self._variable(slot) for slot in tested]
        goals: list[Term]
        if name is None:
            target = compound(
                "slots", [self._acted_on(each.slot, each.bare) for each in self._rule.adjustments()]
            )
            goals = [
                compound("member", compound("slot", slot, self._variable(slot)), PROPOSED) for slot in tested
            ]
        elif is_record:
            target = compound("record", name, FIELDS)
            goals = [compound("member", target, PROPOSED)]
            goals += [compound("member", self._pair(field), FIELDS) for field in tested]
            places = places or [FIELDS]
        else:
            return compound("category", name), []
        return target, goals + [compound("inside", PART, place) for place in places if self._is_scoped]

    def _acted_on(self, slot: str, with_inner_spans: bool) -> Compound:
        place = self._variable(slot)
        return compound("=", slot, compound("within", place) if with_inner_spans else place)

    def _goal(self, written: Written) -> Term:
        goal = self._positive(written)
        return compound("\\+", goal) if written.lowered.negated else goal

    def _positive(self, written: Written) -> Term:
        variable, node = self._variable, written.node
        match node:
            case nodes.Category(name):
                return compound("category", DOC, name)
            case nodes.Next(first, least, most, second):
                bounds = [least, most] if least != most else [] if least == 1 else [least]
                return compound("next", variable(first), *bounds, variable(second))
            case nodes.Fragment(first, second, slot):
                return compound("fragment", self._text, variable(first), variable(second), variable(slot))
            case nodes.Agree(kind, first, second, distance):
                edits = [distance] if kind == "similar" else []
                return compound(kind, DOC, variable(first), variable(second), *edits)
        assert not isinstance(node, nodes.Not)
        return self._match(node, sorted(map(str, written.lowered.names)))

    def _match(self, node: nodes.Pattern, names: list[str]) -> Term:
        inner = node.body if isinstance(node, nodes.Labelled) else node
        position = self._variable(names[0]) if names else Variable("_")
        if isinstance(inner, nodes.Wildcard):
            return compound("wordpos", self._text, Variable("_"), position)
        if isinstance(inner, nodes.Literal) and len(folded := words(inner.text)) == 1:
            return compound("wordpos", self._text, folded[0], position)
        places = [[self._pair(name) for name in names]] if names else []
        return compound("matches", self._text, self._patterns.parts(node, self._file), *places)


def _in_running_order(conditions: list[Written], bound: set[str]) -> Iterator[Written]:
    """Tests as soon as their places are known; then what a `next` leads to; then the rarest pattern."""
    waiting = list(conditions)
    while waiting:
        ready = [each for each in waiting if each.needs <= bound]
        tests = [each for each in ready if each.lowered.names & bound or not each.lowered.names]
        chosen = tests[:1] or _neighbour(waiting, bound) or [min(ready, key=_share)]
        for each in chosen:
            waiting = [other for other in waiting if other is not each]
            bound.update(map(str, each.lowered.names))
            yield each


def _share(written: Written) -> float:
    return written.lowered.pattern.share if isinstance(written.lowered, Match) else 0


def _neighbour(waiting: list[Written], bound: set[str]) -> list[Written]:
    """A `next` from a known place to a named token, and the condition on that token."""
    tokens = {
        each.node.label if isinstance(each.node, nodes.Labelled) else each.node.slot: each
        for each in waiting
        if isinstance(each.node, nodes.Labelled | nodes.Capture) and isinstance(each.lowered, Match)
        if each.lowered.pattern.width == 1 and not each.lowered.negated and each.needs <= bound
    }
    for each in waiting:
        link = each.lowered
        if isinstance(link, Distance) and not link.negated and link.most - link.least < _FEW_DISTANCES:
            for known, wanted in ((link.first, link.second), (link.second, link.first)):
                if known in bound and wanted in tokens:
                    return [each, tokens[wanted]]
    return []

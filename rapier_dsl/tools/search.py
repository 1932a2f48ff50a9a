"""A search of texts, from what was typed: a pattern, a rule's conditions, a whole rule, or plain words."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from attrs import evolve, frozen

from rapier_dsl.compiler.assembly import Assembler
from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.compiler.loader import Definition, Located, module_defining
from rapier_dsl.compiler.outline import Outliner
from rapier_dsl.engine.interpreter import interpret
from rapier_dsl.engine.program import Program
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError, rule_error
from rapier_dsl.syntax.keywords import RULE_KINDS
from rapier_dsl.syntax.parser import parse, parse_conditions
from rapier_dsl.text.arrays import NOWHERE, Ints, Spans
from rapier_dsl.text.tokens import Tokens

# The slot of a search that captures nothing itself.
WHOLE = ""
SOURCE_NAME = "<pattern>"
_RULE_HEAD = re.compile(rf"\s*({'|'.join(RULE_KINDS)})\b[^:]*:")
_PATTERN_SIGNS = re.compile(r'["“”\[\]<>(){}|_^*\\]|(^|\s)/')


@frozen
class Hits:
    """Spans in text order. `slots[i]` indexes `names`."""

    spans: Spans
    slots: Ints
    names: list[str]

    def of(self, name: str) -> Spans:
        return self.spans.take(self.slots == self.names.index(name))


@frozen
class Search:
    """`rule` is what was meant, `modules` what it needs of the standard library, and `notes` say so."""

    rule: nodes.Rule
    modules: list[str]
    notes: list[str]
    program: Program

    def hits(self, tokens: Tokens, overlapping: bool = False) -> Hits:
        outcome = interpret(self.program, tokens, overlapping)
        names = list(self.program.slots)
        keys = [
            outcome.slots[name].spans.take(outcome.taken[name]).keys() if name in outcome.slots else NOWHERE
            for name in names
        ]
        slots = np.arange(len(names)).repeat([len(each) for each in keys])
        joined = np.concatenate(keys)
        order = joined.argsort(kind="stable")
        return Hits(Spans.from_keys(joined[order]), slots[order], names)


def search_for(typed: str, rules: Rules, scope: str | None = None) -> Search:
    """The search may name the classes, patterns and zones of the rules, and any of the standard library's."""
    rule, notes = _meant(typed, rules)
    return search_by(evolve(rule, scope=scope or rule.scope), rules, notes)


def search_by(rule: nodes.Rule, rules: Rules, notes: list[str]) -> Search:
    if rule.kind in ("weigh", "reject"):
        remedy = "Search for its pattern alone, and say what the slot should match: <slot: _{1,3}>."
        raise rule_error(f"a {rule.kind} rule finds nothing by itself", rule.place, remedy)
    modules = needed_modules(rule, rules)
    compilation = _with_modules(rules, tuple(modules))
    extraction = nodes.Rule("extract", _capturing(rule, compilation), scope=rule.scope, place=rule.place)
    compilation.lowering.document_zones.clear()
    program = Assembler(compilation.lowering).program([Located(extraction, compilation.main)], True)
    compilation.raise_errors()
    return Search(rule, modules, notes, program)


def _meant(typed: str, rules: Rules) -> tuple[nodes.Rule, list[str]]:
    if _RULE_HEAD.match(typed):
        first, *others = parse(typed, SOURCE_NAME).statements
        if others or not isinstance(first, nodes.Rule):
            raise rule_error("a search is one pattern or one rule", others[0].place, "Put several in a file.")
        return first, []
    is_plain = bool(typed.strip()) and not _PATTERN_SIGNS.search(typed)
    try:
        rule = nodes.Rule("extract", parse_conditions(typed, SOURCE_NAME))
    except RuleError:
        if not is_plain:
            raise
    else:
        names = set(_names_in(rule))
        if not is_plain or (names and all(_is_defined(name, rules) for name in names)):
            is_a_word = is_plain and len(names) == 1 and typed.strip() in names
            return rule, [f"Searching for the pattern {min(names)}. Quote it to find the word."] * is_a_word
    # The shell takes the quotes from `rapier grep "thank you"`.
    literal = nodes.Literal(typed.strip())
    return nodes.Rule("extract", (literal,)), [
        f"No pattern has that name. Searching for the words {literal}."
    ]


def _is_defined(name: str, rules: Rules) -> bool:
    return name in rules.compilation.names.local or module_defining(name) is not None


def _names_in(statement: nodes.Statement) -> Iterator[str]:
    roots = statement.conditions if isinstance(statement, nodes.Rule) else ()
    if isinstance(statement, nodes.PatternDef | nodes.ZoneDef):
        roots = (statement.body,)
    for node in (node for root in roots for node in nodes.walk(root)):
        if isinstance(node, nodes.Ref):
            yield node.name
        for test in node.tests if isinstance(node, nodes.Item) else ():
            if test.key == "class":
                yield from (value for value in test.values if isinstance(value, str) and "." not in value)


def needed_modules(statement: nodes.Statement, rules: Rules) -> list[str]:
    """The standard modules that define what the statement names and the rules lack."""
    names = rules.compilation.names
    unknown = set(_names_in(statement)) - names.local.keys() - names.standard.keys()
    return sorted(set(filter(None, map(module_defining, unknown))))


@lru_cache(maxsize=8)
def _with_modules(rules: Rules, modules: tuple[str, ...]) -> Compilation:
    """A compilation of its own, so that a search leaves no mark on that of the rules."""
    kept = [node for node in rules.tree.statements if isinstance(node, nodes.Use | Definition)]
    uses = nodes.Use(tuple(map(nodes.Import, modules)))
    return Compilation(nodes.Module((*kept, uses)), SOURCE_NAME, rules.base)


def _capturing(rule: nodes.Rule, compilation: Compilation) -> tuple[nodes.Condition, ...]:
    """The conditions and, if they capture nothing, the first pattern among them as the capture."""
    conditions = rule.conditions
    patterns = [(index, each) for index, each in enumerate(conditions) if isinstance(each, nodes.Pattern)]
    if not patterns:
        remedy = 'Give a pattern to show as well, as in: "offer", not "complaint".'
        raise rule_error("this search has no pattern that could match", conditions[0].place, remedy)
    for _, pattern in patterns:
        compilation.lowering.pattern(pattern, compilation.main)
    compilation.raise_errors()
    outliner = Outliner(compilation.names)
    if any(isinstance(each, nodes.Fragment) for each in conditions) or any(
        outliner.outline(pattern, compilation.main).captures for _, pattern in patterns
    ):
        return conditions
    index, first = patterns[0]
    return (*conditions[:index], nodes.Capture(WHOLE, first, place=first.place), *conditions[index + 1 :])

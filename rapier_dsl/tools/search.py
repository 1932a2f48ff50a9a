"""A search of texts, from what was typed: a pattern, a rule's conditions, a whole rule, or plain words."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np
from attrs import evolve, frozen

from rapier_dsl.compiler.assembly import Assembler
from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.compiler.loader import Definition, Located, module_defining
from rapier_dsl.compiler.outline import Outliner
from rapier_dsl.engine.program import Program
from rapier_dsl.engine.selection import without_overlaps
from rapier_dsl.engine.slots import propose_spans
from rapier_dsl.engine.view import Views
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError, rule_error
from rapier_dsl.syntax.keywords import RULE_KINDS
from rapier_dsl.syntax.parser import parse, parse_conditions
from rapier_dsl.syntax.scanner import is_name
from rapier_dsl.text.arrays import NOWHERE, Ints, Spans
from rapier_dsl.tools.listing import zones_named

# The slot of a search that captures nothing itself.
WHOLE = ""
SOURCE_NAME = "<pattern>"
_RULE_HEAD = re.compile(rf"\s*({'|'.join(RULE_KINDS)})\b[^:]*:")
_SCOPE = re.compile(r"\s*in\s+\w+\s*:\s*\S")
_PATTERN_SIGNS = re.compile(r'["“”\[\]<>(){}|_^*\\]|(^|\s)[/\']')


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
    """`rule` is what was taken to be meant. Where that was a guess, `notes` say so."""

    rule: nodes.Rule
    notes: list[str]
    program: Program

    @property
    def zones(self) -> frozenset[str]:
        """Those that the rule itself expects the documents to bring."""
        return self.program.zones.intersection(zones_named(self.rule))

    def hits(self, views: Views, overlapping: bool = False) -> Hits:
        """Of matches that overlap, the one that `extract` would keep."""
        proposed = propose_spans(self.program, views, selecting=not overlapping, thorough=False)
        kept = (
            dict.fromkeys(proposed, slice(None)) if overlapping else without_overlaps(self.program, proposed)
        )
        names = list(self.program.slots)
        keys = [proposed[name].spans.keys()[kept[name]] if name in kept else NOWHERE for name in names]
        slots = np.arange(len(names)).repeat([len(each) for each in keys])
        joined = np.concatenate(keys)
        order = joined.argsort(kind="stable")
        return Hits(Spans.from_keys(joined[order]), slots[order], names)


def search_for(typed: str, rules: Rules, scope: str | None = None, name: str = SOURCE_NAME) -> Search:
    """The search may name the classes, patterns and zones of the rules, and any of the standard library's."""
    rule, notes = _meant(typed, rules, name)
    return search_by(evolve(rule, scope=scope or rule.scope), rules, notes)


def search_by(rule: nodes.Rule, rules: Rules, notes: list[str]) -> Search:
    if rule.kind in ("weigh", "reject"):
        remedy = "Search for its pattern alone, and say what the slot should match: <slot: _{1,3}>."
        raise rule_error(f"a {rule.kind} rule finds nothing by itself", rule.place, remedy)
    compilation = _compilation_for(rule, rules)
    extraction = nodes.Rule("extract", capturing(rule, rules, WHOLE), scope=rule.scope, place=rule.place)
    program = Assembler(compilation.lowering).program([Located(extraction, compilation.main)], True)
    compilation.raise_errors()
    return Search(rule, notes, program)


def _meant(typed: str, rules: Rules, source_name: str) -> tuple[nodes.Rule, list[str]]:
    if _SCOPE.match(typed):
        typed = f"extract {typed}"
    if _RULE_HEAD.match(typed):
        first, *others = parse(typed, source_name).statements
        if others or not isinstance(first, nodes.Rule):
            raise rule_error("a search is one pattern or one rule", others[0].place, "Put several in a file.")
        return first, []
    is_plain = bool(typed.strip()) and not _PATTERN_SIGNS.search(typed)
    try:
        rule = nodes.Rule("extract", parse_conditions(typed, source_name))
    except RuleError:
        if not is_plain:
            raise
    else:
        names = set(_names_in(rule))
        if not is_plain or (names and all(_is_defined(name, rules) for name in names)):
            is_a_word = typed.strip() in names.difference(rules.compilation.names.local)
            note = f"{typed.strip()} is the standard library's pattern. Quote it to find the word."
            return rule, [note] if is_a_word else []
    # The shell takes the quotes from `rapier grep "thank you"`.
    literal = nodes.Literal(typed.strip())
    hint = rules.compilation.names.hint(literal.text, "class", "pattern") if is_name(literal.text) else ""
    note = f"That names no pattern, so this is a search for the words {literal}. {hint}"
    return nodes.Rule("extract", (literal,)), [note.rstrip()]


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


def needed_modules(statement: nodes.Statement, rules: Rules, defined: Collection[str] = ()) -> list[str]:
    """The standard modules that define what the statement names and the rules lack."""
    names = rules.compilation.names
    unknown = set(_names_in(statement)).difference(names.local, names.standard, defined)
    return sorted(set(filter(None, map(module_defining, unknown))))


def _compilation_for(rule: nodes.Rule, rules: Rules) -> Compilation:
    return _with_modules(rules, tuple(needed_modules(rule, rules)))


def forget_compilations() -> None:
    _with_modules.cache_clear()


@lru_cache(maxsize=8)
def _with_modules(rules: Rules, modules: tuple[str, ...]) -> Compilation:
    """A compilation of its own, so that a search leaves no mark on that of the rules."""
    kept = [node for node in rules.tree.statements if isinstance(node, nodes.Use | Definition)]
    uses = nodes.Use(tuple(map(nodes.Import, modules)))
    return Compilation(nodes.Module((*kept, uses)), SOURCE_NAME, rules.base)


def capturing(rule: nodes.Rule, rules: Rules, slot: str) -> tuple[nodes.Condition, ...]:
    """The conditions and, if they capture nothing, the first pattern among them as the capture."""
    conditions, compilation = rule.conditions, _compilation_for(rule, rules)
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
    return (*conditions[:index], nodes.Capture(slot, first, place=first.place), *conditions[index + 1 :])


def absent_zones(names: Collection[str]) -> list[str]:
    return [printable(f"None of the documents has a zone '{name}'.") for name in sorted(names)]

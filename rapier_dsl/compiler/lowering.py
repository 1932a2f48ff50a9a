"""Turn the patterns of a tree into the engine's, resolving names and reporting what cannot work."""

import difflib
from typing import NamedTuple

from rapier_dsl.compiler.classes import Classes
from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.names import Named, Names
from rapier_dsl.engine.items import ANY, Constraint, Item, Look
from rapier_dsl.engine.loops import repeat
from rapier_dsl.engine.patterns import NEVER, Bind, Pattern, choice, sequence
from rapier_dsl.engine.remembered import remembered
from rapier_dsl.engine.scopes import DIVISIONS, Division, DocumentZone, Inside, Matches
from rapier_dsl.engine.spantests import ANY_TOKENS, Given
from rapier_dsl.engine.stretches import LINE_END, LINE_START, Matching, Members
from rapier_dsl.engine.until import Until, matches_everywhere
from rapier_dsl.engine.view import Scope
from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic
from rapier_dsl.text.checks import KEYS, BadValue, Between, Check, Near, Value, WordIn
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokenizer import words

LARGEST_PATTERN = 100_000
DEEPEST_PATTERN = 100
# From this many phrases on, one walk of a trie beats trying each.
_PHRASES_FOR_A_TRIE = 6


class _Lowered(NamedTuple):
    pattern: Pattern
    # How deep it is nested, with names written out.
    levels: int


class Lowering:
    """Equal patterns become one object, so that a batch evaluates each once."""

    def __init__(self, names: Names, diagnostics: list[Diagnostic], all_names_known: bool) -> None:
        self.names, self.diagnostics = names, diagnostics
        self._all_names_known = all_names_known
        self.document_zones: set[str] = set()
        self.classes = Classes(self.fail)
        # Counts every failure, also those reported before, so that no failure is cached as a pattern.
        self.failures = 0
        self._lowered: dict[tuple[nodes.Pattern, bool, bool], _Lowered] = {}
        self._items: dict[tuple[Constraint, ...], Item] = {}
        self._defined: dict[tuple[Named, bool], _Lowered | None] = {}
        self._open: list[Named] = []
        # For each pattern and definition that is being lowered, the most levels found inside it so far.
        self._levels_inside: list[int] = []

    def fail(self, message: str, node: nodes.Node, remedy: str) -> Pattern:
        self.failures += 1
        self.diagnostics.append(Diagnostic(message, node.place, remedy.strip()))
        return NEVER

    def _unknown(self, message: str, node: nodes.Node, remedy: str) -> Pattern:
        """After a statement that could not be read, an unknown name may be only its echo."""
        if self._all_names_known:
            return self.fail(message, node, remedy)
        self.failures += 1
        return NEVER

    def pattern(self, node: nodes.Pattern, file: File, testing: bool = False) -> Pattern:
        """When `testing`, as in `weigh` or under `not`, every capture stands for a span that is given."""
        key = (node, file.is_standard, testing and not isinstance(node, nodes.Literal | nodes.Item))
        if known := self._lowered.get(key):
            return self._nested(known, node)
        if self._depth >= DEEPEST_PATTERN:
            return self._too_deep(node)
        failures = self.failures
        self._levels_inside.append(0)
        found = self._lower(node, file, testing)
        lowered = _Lowered(found, self._levels_inside.pop() + 1)
        if found.size > LARGEST_PATTERN:
            message = f"written out, this has {found.size:,} elements, and the limit is {LARGEST_PATTERN:,}"
            return self.fail(message, node, "Lower the bounds of its repeated groups, or use * or +.")
        if failures == self.failures:
            self._lowered[key] = lowered
        return self._nested(lowered, node)

    @property
    def _depth(self) -> int:
        return len(self._levels_inside) - len(self._open)

    def _nested(self, lowered: _Lowered, use: nodes.Node) -> Pattern:
        """What was lowered before is not walked again, but the engine will recurse through all of it."""
        if self._depth + lowered.levels > DEEPEST_PATTERN:
            return self._too_deep(use)
        if self._levels_inside:
            self._levels_inside[-1] = max(self._levels_inside[-1], lowered.levels)
        return lowered.pattern

    def _too_deep(self, node: nodes.Node) -> Pattern:
        remedy = "Write the innermost named patterns out."
        return self.fail(f"patterns are nested more than {DEEPEST_PATTERN} deep", node, remedy)

    def _lower(self, node: nodes.Pattern, file: File, testing: bool) -> Pattern:
        match node:
            case nodes.Literal(text):
                if not (folded := words(text)):
                    return self.fail(
                        "this literal holds no token",
                        node,
                        "White space is never a token; $ is a line's end.",
                    )
                return sequence(*(self._word_in({word}) for word in folded))
            case nodes.Item(tests):
                constraints = [self._constraint(test, file) for test in tests]
                return NEVER if None in constraints else self._item(*filter(None, constraints))
            case nodes.Wildcard():
                return ANY
            case nodes.Anchor(sign):
                return LINE_START if sign == "^" else LINE_END
            case nodes.Regex(source, ignore_case):
                try:
                    return Matching(Expression(source, ignore_case))
                except BadValue as error:
                    return self.fail(error.message, node, error.remedy)
            case nodes.Ref():
                return self._reference(node, file, testing)
            case nodes.Sequence(parts):
                return sequence(*(self.pattern(part, file, testing) for part in parts))
            case nodes.Choice(options):
                return self._choice(options, file, testing)
            case nodes.Repeat(body, least, most):
                return repeat(self.pattern(body, file, testing), least, most)
            case nodes.Until(body):
                return self._until(node, self._nameless(body, file, "until(...)"))
            case nodes.Look(side, body, negated):
                return Look(
                    self._nameless(body, file, f"{side}(...)"), 1 if side == "before" else -1, negated
                )
            case nodes.Labelled(body, label):
                return Bind(label, self.pattern(body, file, testing))
            case nodes.Capture(slot, body):
                inside = ANY_TOKENS if body is None else self.pattern(body, file, testing)
                if inside.most == 0:
                    return self.fail(
                        f"the capture '{slot}' can hold no token", node, "Put a token inside it."
                    )
                return Bind(slot, Given(slot, inside) if testing or body is None else inside)

    def _until(self, node: nodes.Until, stop: Pattern) -> Pattern:
        if matches_everywhere(stop):
            remedy = "Make one element of its pattern required."
            return self.fail("this until(...) would stop before its first token", node, remedy)
        return Until(stop)

    def _nameless(self, node: nodes.Pattern, file: File, where: str) -> Pattern:
        pattern = self.pattern(node, file)
        if pattern.names:
            message = f"'{min(map(str, pattern.names))}' is captured or labelled inside {where}"
            return self.fail(message, node, "Nothing there can be named; move the name outside.")
        return pattern

    def _item(self, *constraints: Constraint) -> Item:
        if constraints not in self._items:
            self._items[constraints] = Item(constraints)
        return self._items[constraints]

    def _word_in(self, folded: set[str]) -> Item:
        return self._item(Constraint((WordIn(frozenset(folded)),)))

    def _choice(self, options: tuple[nodes.Pattern, ...], file: File, testing: bool) -> Pattern:
        """Literals among the options are looked up together."""
        literals = {option: words(option.text) for option in options if isinstance(option, nodes.Literal)}
        single = {option: folded[0] for option, folded in literals.items() if len(folded) == 1}
        phrases = [option for option, folded in literals.items() if len(folded) > 1]
        together: list[Pattern] = [self._word_in(set(single.values()))] if single else []
        covered: set[nodes.Pattern] = set(single)
        if len(phrases) >= _PHRASES_FOR_A_TRIE:
            together.append(Members(Phrases((option.text, None) for option in phrases)))
            covered.update(phrases)
        return choice(*together, *(self.pattern(o, file, testing) for o in options if o not in covered))

    def _reference(self, node: nodes.Ref, file: File, testing: bool) -> Pattern:
        named = self.names.find(node.name, file)
        if named is None:
            remedy = self.names.hint(node.name, "class", "pattern")
            remedy = remedy or f'Define it, or quote it to match the word itself: "{node.name}".'
            return self._unknown(f"unknown class or pattern '{node.name}'", node, remedy)
        if named.kind == "zone":
            remedy = f"Write 'in {node.name}' before the rule's colon, or [in: {node.name}]."
            return self.fail(f"'{node.name}' is a zone, not a pattern", node, remedy)
        pattern = self.definition(named, node)
        return self.definition(named, node, testing) if pattern.names else pattern

    def definition(self, named: Named, use: nodes.Node, testing: bool = False) -> Pattern:
        if named in self._open:
            path = " -> ".join(each.node.name for each in [*self._open[self._open.index(named) :], named])
            remedy = "A name cannot be recursive; use a repeat such as + or {1,3}."
            return self.fail(f"the {named.kind} '{named.node.name}' refers to itself: {path}", use, remedy)
        if (named, testing) not in self._defined:
            failures = self.failures
            self._open.append(named)
            self._levels_inside.append(0)
            lowered = _Lowered(self._define(named, testing), self._levels_inside.pop())
            self._open.pop()
            self._defined[named, testing] = lowered if failures == self.failures else None
        if known := self._defined[named, testing]:
            return self._nested(known, use)
        self.failures += 1
        return NEVER

    def _define(self, named: Named, testing: bool) -> Pattern:
        node = named.node
        if isinstance(node, nodes.PatternDef):
            return remembered(self.pattern(node.body, named.file, testing))
        if isinstance(node, nodes.ZoneDef):
            return self._nameless(node.body, named.file, "a zone")
        phrases = self.classes.phrases(named)
        if not len(phrases):
            return NEVER
        is_plain = phrases.longest == 1 and not node.exact
        return self._item(Constraint((phrases.first,))) if is_plain else Members(phrases)

    def _constraint(self, test: nodes.Test, file: File) -> Constraint | None:
        if test.key not in KEYS:
            remedy = f"{did_you_mean(test.key, KEYS)} The tests are {', '.join(KEYS)}."
            self.fail(f"unknown token test '{test.key}'", test, remedy)
            return None
        checks: list[Check] = []
        plain: list[Value] = []
        try:
            for value in test.values:
                if isinstance(value, str) and test.key == "in":
                    checks.append(Inside(self.scope(value, test, file) or Division("text")))
                elif isinstance(value, str) and test.key == "class" and "." not in value:
                    checks.append(self._in_class(value, test, file))
                else:
                    plain.append(_plain(value))
            if plain:
                checks.append(KEYS[test.key].build(plain))
        except BadValue as error:
            self.fail(error.message, test, error.remedy)
            return None
        return Constraint(tuple(checks), test.negated)

    def _in_class(self, name: str, test: nodes.Test, file: File) -> Check:
        named = self.names.find(name, file)
        if named is None:
            remedy = self.names.hint(name, "class")
            remedy = remedy or f"Declare it with 'class {name} = ...', or name a WordNet synset: {name}.n.01."
            self._unknown(f"unknown class '{name}'", test, remedy)
            return WordIn(())
        if named.kind != "class":
            remedy = (
                f"Write [in: {name}]." if named.kind == "zone" else "Write its name outside the brackets."
            )
            raise BadValue(f"'{name}' is a {named.kind}, not a class", remedy)
        pattern = self.definition(named, test)
        return self.classes.phrases(named).first if isinstance(pattern, Item) else Inside(Matches(pattern))

    def scope(self, name: str, use: nodes.Node, file: File) -> Scope | None:
        if name == "document":
            return None
        if name in DIVISIONS:
            return Division(name)
        if name in self.names.of_kind("zone") and (named := self.names.find(name, file)):
            return Matches(self.definition(named, use))
        # Any other name may be an element or a header, so only a near miss can be called a mistake.
        known = ["document", *DIVISIONS, *self.names.of_kind("zone")]
        if near := difflib.get_close_matches(name, known, n=1, cutoff=0.82):
            remedy = f"Did you mean '{near[0]}'? If documents bring this zone, write it in capitals."
            self.fail(f"unknown scope or zone '{name}'", use, remedy)
        self.document_zones.add(name)
        return DocumentZone(name)


def _plain(value: nodes.Value) -> Value:
    match value:
        case nodes.Regex(source, ignore_case):
            return Expression(source, ignore_case)
        case nodes.Fuzzy(word, distance):
            return Near(word, distance)
        case nodes.Range(low, high):
            return Between(low, high)
        case str():
            return value

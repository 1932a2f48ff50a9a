"""Patterns as the terms that runtime.pl matches, and the definitions that they name as facts."""

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.names import Named
from rapier_dsl.engine.scopes import DIVISIONS
from rapier_dsl.prolog.terms import Clause, Compound, Items, Plain, Term, as_term, compound
from rapier_dsl.syntax import nodes
from rapier_dsl.text.checks import KEYS, Check, Near
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.tagset import TAG_IDS, TAGS
from rapier_dsl.text.tokenizer import pieces, words


class PatternWriter:
    """For a program that has compiled. It notes what Prolog cannot work out, which the facts must say."""

    def __init__(self, compilation: Compilation) -> None:
        self._names, self._lowering = compilation.names, compilation.lowering
        self._defined: dict[Named, str] = {}
        self.definitions: list[Clause] = []
        self.properties: dict[Compound, Check] = {}
        self.expressions: dict[Compound, Expression] = {}

    def parts(self, node: nodes.Pattern, file: File) -> list[Term]:
        """The pattern as a flat sequence."""
        if isinstance(node, nodes.Sequence):
            return [term for part in node.parts for term in self.parts(part, file)]
        if isinstance(node, nodes.Literal):
            return [Compound(word) for word in words(node.text)]
        return [self._element(node, file)]

    def scope(self, name: str, file: File) -> str:
        named = None if name in ("document", *DIVISIONS) else self._names.find(name, file)
        return self._define(named) if named and named.kind == "zone" else name

    def _term(self, node: nodes.Pattern, file: File) -> Term:
        parts = self.parts(node, file)
        return parts[0] if len(parts) == 1 else Items(tuple(parts))

    def _element(self, node: nodes.Pattern, file: File) -> Term:
        match node:
            case nodes.Item(tests):
                return compound("token", [self._test(test, file) for test in tests])
            case nodes.Anchor(sign):
                return compound("line", "start" if sign == "^" else "end")
            case nodes.Regex(source, ignore_case):
                self.expressions[_regex(node)] = Expression(source, ignore_case)
                return _regex(node)
            case nodes.Ref(name) if named := self._names.find(name, file):
                return compound(named.kind, self._define(named))
            case nodes.Choice(options):
                return compound("one_of", [self._term(option, file) for option in options])
            case nodes.Repeat(body, least, most):
                return compound("repeat", least, "many" if most is None else most, self._term(body, file))
            case nodes.Until(body):
                return compound("until", self._term(body, file))
            case nodes.Look(side, body, negated):
                return compound(f"not_{side}" if negated else side, self._term(body, file))
            case nodes.Labelled(body, label):
                return compound("label", label, self._term(body, file))
            case nodes.Capture(slot, body):
                return compound("capture", slot, *([self._term(body, file)] if body else []))
        assert isinstance(node, nodes.Wildcard)
        return compound("token", [])

    def _test(self, test: nodes.Test, file: File) -> Term:
        term = compound(test.key, [self._value(test.key, value, file) for value in test.values])
        return compound("not", term) if test.negated else term

    def _value(self, key: str, value: nodes.Value, file: File) -> Plain:
        match key, value:
            case _, nodes.Range(low, high):
                return compound("-", low, high)
            case _, nodes.Regex(source, ignore_case):
                return self._asked(key, _regex(value), Expression(source, ignore_case))
            case _, nodes.Fuzzy(word, distance):
                return self._asked(key, compound("near", word, distance), Near(word, distance))
        assert isinstance(value, str)
        match key:
            case "word":
                return words(value)[0]
            case "text":
                return pieces(value)[0]
            case "tag":
                return TAGS[TAG_IDS[value]]
            case "length":
                return int(value)
            case "in":
                return self.scope(value, file)
            case "class" if "." not in value and (named := self._names.find(value, file)):
                return self._define(named)
            case "is" | "at" | "shape":
                return value
        return self._asked(key, as_term(value), value)

    def _asked(self, key: str, term: Term, value: str | Expression | Near) -> Term:
        self.properties[compound(key, term)] = KEYS[key].build([value])
        return term

    def _define(self, named: Named) -> str:
        if named not in self._defined:
            name = self._defined[named] = self._own_name(named)
            node = named.node
            if isinstance(node, nodes.ClassDef):
                phrases = self._lowering.classes.phrases(named)
                heads = [compound("class", name, "cased" if node.exact else "word", phrases.longest)]
                heads += [compound("class_member", name, first, rest) for first, *rest in phrases]
            else:
                predicate = "pattern" if isinstance(node, nodes.PatternDef) else "zone_pattern"
                heads = [compound(predicate, name, self.parts(node.body, named.file))]
            self.definitions += map(Clause, heads)
        return self._defined[named]

    def _own_name(self, named: Named) -> str:
        """A standard name that a local one shadows is still in use inside the standard library."""
        name = named.node.name
        while named.file.is_standard and name in self._names.local:
            name = f"standard_{name}"
        return name


def _regex(node: nodes.Regex) -> Compound:
    return compound("regex", node.source, ["i"] if node.ignore_case else [])

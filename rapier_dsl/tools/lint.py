"""Warnings: what compiles, but is unlikely to be what its writer meant."""

from collections.abc import Collection, Hashable, Iterable, Iterator

from rapier_dsl.compiler.loader import STANDARD_FOLDER, standard_module
from rapier_dsl.engine.interpreter import Outcome
from rapier_dsl.engine.tally import Tally
from rapier_dsl.errors import did_you_mean
from rapier_dsl.rules import Rules, batches
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokenizer import pieces, words
from rapier_dsl.tools.display import counted
from rapier_dsl.tools.listing import first_line, uncommented, written_rules, zones_named


def warnings(rules: Rules, documents: Iterable[Document] | None = None) -> list[Diagnostic]:
    """In the order of their places. Documents show which rules never fire."""
    found = [*_duplicate_rules(rules), *_duplicate_members(rules), *_repeated_uses(rules), *_tests(rules)]
    # The standard library, and a file of definitions alone, are there to be used by others.
    if written_rules(rules) and rules.base.resolve() != STANDARD_FOLDER.resolve():
        found += [*_unused_names(rules), *_unused_modules(rules), *_unfilled_slots(rules)]
    if documents is not None:
        found += _against_documents(rules, documents)
    return sorted(
        found, key=lambda each: (each.place.source.name, each.place.start) if each.place else ("", 0)
    )


def _warning(message: str, node: nodes.Node, remedy: str, other: nodes.Node | None = None) -> Diagnostic:
    return Diagnostic(message, node.place, remedy, other.place if other else None, "warning")


def _repeats(keyed: Iterable[tuple[Hashable, nodes.Node]]) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """Each node whose key came before, with the first that had it."""
    firsts: dict[Hashable, nodes.Node] = {}
    for key, node in keyed:
        if key in firsts:
            yield node, firsts[key]
        firsts.setdefault(key, node)


def _duplicate_rules(rules: Rules) -> Iterator[Diagnostic]:
    for rule, first in _repeats((uncommented(each.node), each.node) for each in written_rules(rules)):
        yield _warning("this rule is a duplicate of an earlier one", rule, "Remove one of them.", first)


def _duplicate_members(rules: Rules) -> Iterator[Diagnostic]:
    for node in rules.tree.statements:
        if isinstance(node, nodes.ClassDef):
            cut = pieces if node.exact else words
            members = (member for member in node.members if isinstance(member, nodes.Member))
            for member, _ in _repeats((tuple(cut(member.text)), member) for member in members):
                remedy = "Remove it." if node.exact else "Remove it: only an 'exact class' heeds case."
                yield _warning(f"duplicate member of the class '{node.name}'", member, remedy)


def _imports(module: nodes.Module) -> list[nodes.Import]:
    return [used for node in module.statements if isinstance(node, nodes.Use) for used in node.imports]


def _repeated_uses(rules: Rules) -> Iterator[Diagnostic]:
    for used, first in _repeats((used, used) for used in _imports(rules.tree)):
        yield _warning(f"duplicate use of {used}", used, "Remove one of them.", first)


def _unused_names(rules: Rules) -> Iterator[Diagnostic]:
    for name, named in rules.compilation.names.local.items():
        if named.file.is_main and not named.is_used:
            yield _warning(f"unused {named.kind} '{name}'", named.node, "Use it in a rule, or remove it.")


def _unused_modules(rules: Rules) -> Iterator[Diagnostic]:
    needed = {named.file.title for named in rules.compilation.names.standard.values() if named.is_used}

    def is_needed(module: str) -> bool:
        return module in needed or any(is_needed(used.target) for used in _imports(standard_module(module)))

    for used in dict.fromkeys(_imports(rules.tree)):
        if not (used.is_file or is_needed(used.target)):
            yield _warning(
                f"unused module '{used.target}'", used, "Nothing here names its patterns. Remove it."
            )


def _unfilled_slots(rules: Rules) -> Iterator[Diagnostic]:
    filled = {slot for rule in rules.program.extractions for slot in rule.queries}
    filled.update(*rules.record_fields.values())
    for node, _ in rules.compilation.statements:
        for slot in node.slots if isinstance(node, nodes.Template) else ():
            if slot.name not in filled:
                remedy = "Add an extract rule that captures it, or remove it from the template."
                yield _warning(f"no rule fills the slot '{slot.name}'", slot, remedy)


def _tests(rules: Rules) -> Iterator[Diagnostic]:
    for expectation in (each for test in rules.tests for each in test.expected):
        yield from unknown_names(expectation, rules)


def unknown_names(expectation: nodes.Node, rules: Rules) -> Iterator[Diagnostic]:
    """What a test expects that no rule could yield."""
    match expectation:
        case nodes.ExpectSlot(slot):
            yield from _unless_known("slot", slot, rules.slots, expectation)
        case nodes.ExpectCategory(name):
            yield from _unless_known("category", name, rules.categories, expectation)
        case nodes.ExpectRecord(kind, fields) if kind in rules.record_fields:
            for field in fields:
                yield from _unless_known("field", field.slot, rules.record_fields[kind], field)
        case nodes.ExpectRecord(kind):
            yield from _unless_known("record type", kind, rules.record_fields, expectation)


def _unless_known(what: str, name: str, known: Collection[str], node: nodes.Node) -> Iterator[Diagnostic]:
    if name not in known:
        remedy = did_you_mean(name, known) or "No rule yields it, so the test must fail."
        yield _warning(f"this test expects an unknown {what} '{name}'", node, remedy)


def _against_documents(rules: Rules, documents: Iterable[Document]) -> Iterator[Diagnostic]:
    fired: set[int] = set()
    zones: set[str] = set()
    count = 0
    for batch in batches(documents):
        tokens = rules.tokenize(batch)
        fired.update(rule.number for tally in _tallies(rules.trace(tokens).outcome) for rule, _ in tally.hits)
        zones.update(zone.label.casefold() for document in tokens.documents for zone in document.zones)
        count += len(batch)
    absent = {zone for zone in rules.zones if zone.casefold() not in zones}
    for number, rule, _ in written_rules(rules):
        if lacking := sorted(absent.intersection(zones_named(rule))):
            remedy = did_you_mean(lacking[0], zones) or f"Declare it with 'zone {lacking[0]} = ...'."
            yield _warning(f"none of the documents has a zone '{lacking[0]}'", rule, remedy)
        elif number not in fired:
            line = f" --rule {first_line(rule)}"
            remedy = (
                f"To see how near it comes, run 'rapier explain{line}' on a document that it should match."
            )
            yield _warning(f"this rule never fires in {counted(count, 'document')}", rule, remedy)


def _tallies(outcome: Outcome) -> list[Tally]:
    of_slots = [each.tally for each in outcome.slots.values()]
    return [*outcome.categories.values(), *of_slots, *(each.tally for each in outcome.records.values())]

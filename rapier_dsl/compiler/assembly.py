"""Put a program together from its statements, with the checks that span several of them."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rapier_dsl.compiler.bodies import ADJUSTING, OPEN_GAP_REMEDY, Body, BodyCompiler
from rapier_dsl.compiler.loader import File, Located
from rapier_dsl.compiler.lowering import Lowering
from rapier_dsl.compiler.template import declare_slots
from rapier_dsl.engine.adjustments import Adjustment
from rapier_dsl.engine.program import Program, RecordType
from rapier_dsl.engine.records import RecordAdjustment, Recording
from rapier_dsl.engine.rules import WEIGHT_OF_ONE, Classification, Extraction, Heading
from rapier_dsl.engine.scopes import DIVISIONS
from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic


class CompiledRule(NamedTuple):
    node: nodes.Rule
    heading: Heading
    body: Body

    def extraction(self) -> Extraction:
        return Extraction(self.heading, self.body.conditions, self.body.slots())

    def classification(self) -> Classification:
        return Classification(self.heading, self.body.conditions)

    def recording(self) -> Recording:
        fields = self.body.slots()
        return Recording(self.heading, self.body.conditions, tuple(fields), self.body.repeated & set(fields))

    @property
    def tested(self) -> dict[str, nodes.Node]:
        """The slots or fields that a `weigh` or `reject` names."""
        return self.body.slots(negated=True) | self.body.slots()

    def adjustments(self) -> list[Adjustment]:
        body, supplied = self.body, frozenset(self.tested)
        rejects = self.node.kind == "reject"
        return [
            Adjustment(self.heading, body.conditions, slot, supplied, rejects and body.is_bare(slot))
            for slot in body.slots() or supplied
        ]

    def record_adjustment(self) -> RecordAdjustment:
        return RecordAdjustment(self.heading, self.body.conditions, frozenset(self.tested))


class Assembler:
    def __init__(self, lowering: Lowering) -> None:
        self._lowering, self._fail = lowering, lowering.fail
        self._bodies = BodyCompiler(lowering)
        self._program = Program()
        # After an error in a proposing rule, a missing proposer may be only its echo.
        self._all_proposers_known = True

    def rule(self, node: nodes.Rule, file: File, number: int) -> CompiledRule | None:
        failures = self._lowering.failures
        self._check_heading(node)
        scope = None if node.scope is None else self._lowering.scope(node.scope, node, file)
        body = self._bodies.body(node, file)
        if body is None or failures != self._lowering.failures:
            self._all_proposers_known &= node.kind in ADJUSTING
            return None
        weight = None if node.weight is None else int(node.weight * WEIGHT_OF_ONE)
        origin = f"{file.title}:{node.place.line}" if node.place else file.title
        return CompiledRule(node, Heading(node.kind, weight, scope, number, origin), body)

    def program(self, statements: list[Located], is_complete: bool) -> Program:
        """A list that is not complete lacks statements that could not be read."""
        program = self._program
        self._all_proposers_known = is_complete
        self._check_definitions()
        template = self._only(statements, nodes.Template)
        if template:
            declare_slots(*template, self._lowering, program)
        if select := self._only(statements, nodes.Select):
            program.select = select[0].mode
        written = [(node, file) for node, file in statements if isinstance(node, nodes.Rule)]
        rules = [rule for number, each in enumerate(written) if (rule := self.rule(*each, number))]
        for rule in rules:
            if rule.node.kind not in ADJUSTING:
                self._add_proposer(rule, template is not None)
        extracted = {slot for rule in program.extractions for slot in rule.queries}
        for rule in rules:
            if rule.node.kind in ADJUSTING and rule.node.name is None:
                self._add_slot_adjustment(rule, extracted)
            elif rule.node.kind in ADJUSTING:
                self._add_named_adjustment(rule, rule.node.name or "")
        self._order_categories(rules)
        program.zones = frozenset(self._lowering.document_zones)
        return program

    def _check_definitions(self) -> None:
        for name, named in self._lowering.names.local.items():
            failures, node = self._lowering.failures, named.node
            pattern = self._lowering.definition(named, node)
            if not isinstance(node, nodes.ZoneDef) or failures != self._lowering.failures:
                continue
            if name in ("document", *DIVISIONS):
                self._fail(f"'{name}' is a built-in scope", node, "Give the zone another name.")
            elif gap := self._bodies.outliner.outline(node.body, named.file).open_gap:
                self._fail(f"'{gap}' has no end: it would run to every later token", gap, OPEN_GAP_REMEDY)
            elif not pattern.least:
                self._fail("this zone can match no tokens", node, "Make one of its elements required.")

    def _only[S: (nodes.Template, nodes.Select)](
        self, statements: list[Located], kind: type[S]
    ) -> tuple[S, File] | None:
        found = [(node, file) for node, file in statements if isinstance(node, kind)]
        for node, _ in found[1:]:
            first = found[0][0]
            if isinstance(node, nodes.Select) and isinstance(first, nodes.Select) and node.mode == first.mode:
                continue
            message = f"a program has at most one {kind.__name__.lower()}"
            self._lowering.diagnostics.append(
                Diagnostic(message, node.place, "Keep one of them.", first.place)
            )
        return found[0] if found else None

    def _check_heading(self, rule: nodes.Rule) -> None:
        if rule.name is None and rule.kind in ("record", "classify"):
            what = "record type" if rule.kind == "record" else "category"
            self._fail(f"this {rule.kind} rule names no {what}", rule, f"Write '{rule.kind} NAME: ...'.")
        if rule.kind == "weigh" and rule.weight is None:
            self._fail("this weigh rule has no weight", rule, "Give one before the colon: 'weigh +1.5: ...'.")
        if rule.kind == "reject" and rule.weight is not None:
            self._fail("a reject rule takes no weight", rule, "Remove it, or write 'weigh' to lower a score.")

    def _add_proposer(self, rule: CompiledRule, has_template: bool) -> None:
        program, name = self._program, rule.node.name or ""
        if rule.node.kind == "classify":
            program.categories.setdefault(name, []).append(rule.classification())
        elif rule.node.kind == "record":
            kind = program.records.setdefault(name, RecordType())
            kind.recordings.append(rule.recording())
            kind.fields += [field for field in rule.body.slots() if field not in kind.fields]
        else:
            for slot, node in rule.body.slots().items():
                if has_template and slot not in program.slots:
                    remedy = did_you_mean(slot, program.slots) or "Add it to the template."
                    self._fail(f"unknown slot '{slot}': the template does not declare it", node, remedy)
                    self._all_proposers_known = False
                else:
                    program.slots.setdefault(slot, None)
            program.extractions.append(rule.extraction())

    def _add_slot_adjustment(self, rule: CompiledRule, extracted: set[str]) -> None:
        kind = rule.node.kind
        if not rule.tested:
            remedy = f"Name a proposed span, as in <slot>, or a record type or category: '{kind} NAME: ...'."
            self._fail(f"this {kind} rule has nothing to act on", rule.node, remedy)
        elif self._all_proposed(rule, extracted, "no extract rule proposes"):
            self._program.adjusted.update(rule.tested)
            for adjustment in rule.adjustments():
                self._program.adjustments.setdefault(adjustment.slot, []).append(adjustment)

    def _add_named_adjustment(self, rule: CompiledRule, name: str) -> None:
        program, kind = self._program, rule.node.kind
        if name in program.records:
            if self._all_proposed(rule, program.records[name].fields, f"no record of type '{name}' has"):
                program.records[name].adjustments.append(rule.record_adjustment())
        elif name in program.categories and rule.tested:
            remedy = f"Leave out the name to act on the slot, or the capture to act on '{name}'."
            self._fail(
                f"a {kind} rule for a category takes no capture", next(iter(rule.tested.values())), remedy
            )
        elif name not in program.categories and self._all_proposers_known:
            remedy = (
                did_you_mean(name, [*program.records, *program.categories]) or "Add a rule that proposes it."
            )
            if name in program.slots:
                remedy = f"To act on the slot, leave out the name and write <{name}> in the pattern."
            message = f"this {kind} rule has nothing to act on: '{name}' is no record type or category"
            self._fail(message, rule.node, remedy)
        if name in program.categories and not rule.tested:
            program.categories[name].append(rule.classification())

    def _all_proposed(self, rule: CompiledRule, known: Iterable[str], nobody: str) -> bool:
        missing = {slot: node for slot, node in rule.tested.items() if slot not in known}
        for slot, node in missing.items() if self._all_proposers_known else ():
            remedy = did_you_mean(slot, known) or "Add a rule that proposes it."
            self._fail(f"this {rule.node.kind} rule has nothing to act on: {nobody} '{slot}'", node, remedy)
        return not missing

    def _order_categories(self, rules: list[CompiledRule]) -> None:
        categories = self._program.categories
        needs: dict[str, dict[str, nodes.Category]] = {name: {} for name in categories}
        for rule in rules:
            kind = rule.node.kind
            is_about_category = kind == "classify" or (kind in ADJUSTING and not rule.tested)
            for asked in rule.body.categories:
                if asked.name not in categories and self._all_proposers_known:
                    remedy = (
                        did_you_mean(asked.name, categories) or f"Add a rule 'classify {asked.name}: ...'."
                    )
                    self._fail(f"unknown category '{asked.name}'", asked, remedy)
                elif asked.name in categories and is_about_category and rule.node.name in categories:
                    needs[rule.node.name][asked.name] = asked
        try:
            self._program.categories = {
                name: categories[name] for name in TopologicalSorter(needs).static_order()
            }
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = f"these categories depend on each other in a cycle: {' -> '.join(cycle)}"
            self._fail(message, needs[cycle[0]][cycle[1]], "Remove one of the category(...) conditions.")

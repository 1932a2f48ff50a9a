"""The engine's primitives on tree nodes, for learners and tools that count matches without a program."""

from pathlib import Path

import numpy as np

from rapier_dsl.compiler.assembly import CompiledRule
from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.engine.adjustments import Proposed
from rapier_dsl.engine.bindings import Context, keeping
from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.patterns import Pattern
from rapier_dsl.engine.records import Lists, ProposedRecords
from rapier_dsl.engine.rules import Blame
from rapier_dsl.engine.spantests import SpanTest
from rapier_dsl.engine.tables import ABSENT, Table
from rapier_dsl.engine.view import Views
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import NO_SPANS, Ints, Mask, Positions, Spans
from rapier_dsl.text.tokens import Tokens


class Probe:
    """`definitions` holds the use, class, pattern and zone statements that patterns may name.

    Each rule is tried alone, so no document has a category unless the caller puts it in `views.categories`.
    """

    def __init__(
        self, tokens: Tokens, definitions: nodes.Module | Compilation | None = None, base: Path | None = None
    ) -> None:
        if not isinstance(definitions, Compilation):
            definitions = Compilation(definitions or nodes.Module(), "<rules>", base or Path())
            definitions.raise_errors()
        self.tokens, self._compilation = tokens, definitions
        self.views = Views(tokens)
        self._view = self.views[None]
        self._blamed = Blame(definitions.main.title)
        self._proposed: dict[str, Proposed] = {}

    def lowered(self, pattern: nodes.Pattern) -> Pattern:
        """Its captures and labels are ignored. Raises RuleError."""
        found = self._compilation.lowering.pattern(pattern, self._compilation.main)
        self._compilation.raise_errors()
        return keeping(found, frozenset())

    def advance(self, pattern: nodes.Pattern, at: Positions | None = None) -> Positions:
        """Where the pattern ends when it starts at these places, or anywhere."""
        lowered = self.lowered(pattern)
        return lowered.all_ends(self._view) if at is None else lowered.step(self._view, at, 1)

    def retreat(self, pattern: nodes.Pattern, at: Positions | None = None) -> Positions:
        """Where the pattern starts when it ends at these places, or anywhere."""
        lowered = self.lowered(pattern)
        return lowered.all_starts(self._view) if at is None else lowered.step(self._view, at, -1)

    def spans(
        self, pattern: nodes.Pattern, starts: Positions | None = None, ends: Positions | None = None
    ) -> Spans:
        """Its matches of one token or more, sorted by key."""
        lowered = self.lowered(pattern)
        if starts is None:
            starts = lowered.openings(self._view) if ends is None else lowered.step(self._view, ends, -1)
        with self._blamed:
            return Context(lowered, starts, ends).spans(self._view)

    def fits(self, pattern: nodes.Pattern, spans: Spans) -> Mask:
        """Which spans, in any order, the pattern matches exactly."""
        test, found = SpanTest(self.lowered(pattern)), np.zeros(spans.size, np.bool_)
        # Told which rows to try, the test looks up no edge, and so needs no order.
        with self._blamed:
            found[test.rows(self._view, SpanIndex(spans), np.arange(spans.size))] = True
        return found

    def extracts(self, rule: nodes.Rule) -> dict[str, Spans]:
        """What an `extract` proposes for each slot, sorted by key."""
        compiled = self._compiled(rule).extraction()
        with compiled.blamed:
            found = {slot: compiled.find(self.views, slot) for slot in compiled.queries}
            return {slot: compiled.spans(self.views, parts) for slot, parts in found.items()}

    def classifies(self, rule: nodes.Rule) -> Ints:
        """The documents in which the rule's conditions hold."""
        compiled = self._compiled(rule).classification()
        with compiled.blamed:
            return compiled.documents(self.views)

    def records(self, rule: nodes.Rule) -> dict[str, Spans]:
        """A row for each proposed record. An absent field is (0, 0); a repeated one gives its first span."""
        compiled, lists = self._compiled(rule).recording(), Lists()
        with compiled.blamed:
            table = compiled.records(self.views, lists)
        for column in table.values():
            several = np.flatnonzero(column < ABSENT)
            column[several] = [lists.keys(cell)[0] for cell in column[several].tolist()]
        return {field: Spans.from_keys(np.maximum(table[field], 0)) for field in compiled.fields}

    def weighs(self, rule: nodes.Rule, proposals: dict[str, Spans]) -> dict[str, Ints]:
        """The rows that a `weigh` or `reject` matches, among each slot's distinct spans sorted by key."""
        compiled = self._compiled(rule)
        for slot in compiled.tested:
            spans = proposals.get(slot, NO_SPANS)
            # Learners weigh the same spans again and again, so their indexes are kept.
            if slot not in self._proposed or self._proposed[slot].spans is not spans:
                self._proposed[slot] = Proposed(spans)
        found = {}
        for adjustment in compiled.adjustments():
            with adjustment.blamed:
                found[adjustment.slot] = np.sort(adjustment.rows(self.views, self._proposed))
        return found

    def weighs_records(self, rule: nodes.Rule, fields: dict[str, Spans]) -> Ints:
        """The rows that a `weigh` or `reject` matches, among records given as `records` gives them."""
        table: Table = {
            field: np.where(spans.ends > 0, spans.keys(), ABSENT) for field, spans in fields.items()
        }
        compiled = self._compiled(rule).record_adjustment()
        with compiled.blamed:
            return compiled.rows(self.views, ProposedRecords(table, Lists()))

    def _compiled(self, rule: nodes.Rule) -> CompiledRule:
        compiled = self._compilation.assembler.rule(rule, self._compilation.main, 0)
        self._compilation.raise_errors()
        assert compiled is not None
        for asked in compiled.body.categories:
            self.views.categories.setdefault(asked.name, np.zeros(len(self.tokens.documents), np.bool_))
        return compiled

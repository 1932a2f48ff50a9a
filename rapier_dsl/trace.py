"""What became of every proposal, and why: the material of explanations and of counts a rule."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Literal

import numpy as np
from attrs import frozen

from rapier_dsl.engine.interpreter import Outcome
from rapier_dsl.engine.program import Program
from rapier_dsl.engine.rules import WEIGHT_OF_ONE, Heading
from rapier_dsl.engine.selection import record_fields
from rapier_dsl.engine.tally import Tally
from rapier_dsl.results import Result, results
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.documents import Span

# "overlapped" lost to a rival in step 2, and "not best" to one in a `one` or `last` slot.
Fate = Literal["taken", "rejected", "too low", "overlapped", "not best"]


@frozen
class Proposal:
    """A slot's has one span, a record's one or more, a category's none. `rival` is what it lost to."""

    kind: Literal["slot", "record", "category"]
    name: str
    spans: tuple[Span, ...]
    score: float
    certain: bool
    rules: tuple[Heading, ...]
    fate: Fate
    rival: tuple[Span, ...] = ()


@frozen
class Trace:
    program: Program
    outcome: Outcome

    @property
    def results(self) -> list[Result]:
        return results(self.program, self.outcome)

    def proposals(self, document: int) -> list[Proposal]:
        """Every proposal for the document of that index. For a whole batch, read `outcome`'s arrays."""
        return [*self._categories(document), *self._slots(document), *self._records(document)]

    def _categories(self, document: int) -> Iterator[Proposal]:
        for name, tally in self.outcome.categories.items():
            if any(document in rows for _, rows in tally.hits):
                for _, score, certain, rules, fate in _verdicts(tally, np.array([document])):
                    yield Proposal("category", name, (), score, certain, rules, fate)

    def _slots(self, document: int) -> Iterator[Proposal]:
        outcome = self.outcome
        for slot, (spans, tally) in outcome.slots.items():
            taken = self._rows_in(slot, document, outcome.taken[slot])
            distinct = self._rows_in(slot, document, outcome.distinct[slot])
            rows = np.arange(*spans.starts.searchsorted(outcome.tokens.firsts[document : document + 2]))
            for row, score, certain, rules, fate in _verdicts(tally, rows):
                rival: tuple[Span, ...] = ()
                if fate == "taken" and row not in distinct:
                    fate, rival = "overlapped", self._overlapping(slot, row)
                elif fate == "taken" and row not in taken:
                    fate, rival = "not best", tuple(self._slot_span(slot, best) for best in taken)
                yield Proposal(
                    "slot", slot, (self._slot_span(slot, row),), score, certain, rules, fate, rival
                )

    def _rows_in(self, slot: str, document: int, rows: Ints) -> set[int]:
        documents = self.outcome.tokens.document[self.outcome.slots[slot].spans.starts[rows]]
        return set(rows[documents == document].tolist())

    def _overlapping(self, slot: str, row: int) -> tuple[Span, ...]:
        outcome, found = self.outcome, []
        own = outcome.slots[slot].spans
        for other in outcome.slots if self.program.select == "exclusive" else [slot]:
            # These spans are sorted and disjoint, so both their edges rise.
            rows, (starts, ends) = outcome.distinct[other], outcome.slots[other].spans
            first = bisect_right(rows, own.starts[row], key=ends.item)
            past = bisect_left(rows, own.ends[row], key=starts.item)
            found += [self._slot_span(other, rival) for rival in rows[first:past]]
        return tuple(found)

    def _records(self, document: int) -> Iterator[Proposal]:
        for name, (records, tally, rivals) in self.outcome.records.items():
            rows = np.flatnonzero(self.outcome.tokens.document[records.extents.starts] == document)
            for row, score, certain, rules, fate in _verdicts(tally, rows):
                rival: tuple[Span, ...] = ()
                if (winner := rivals.get(row)) is not None:
                    fate, rival = "overlapped", self._record_spans(name, winner)
                yield Proposal(
                    "record", name, self._record_spans(name, row), score, certain, rules, fate, rival
                )

    def _record_spans(self, name: str, row: int) -> tuple[Span, ...]:
        fields = record_fields(self.outcome.records[name].records, row, self.outcome.selecting)
        return tuple(self._span(field, *span) for field, spans in fields.items() for span in spans)

    def _slot_span(self, slot: str, row: int) -> Span:
        starts, ends = self.outcome.slots[slot].spans
        return self._span(slot, int(starts[row]), int(ends[row]))

    def _span(self, label: str, start: int, end: int) -> Span:
        tokens = self.outcome.tokens
        return Span(label, int(tokens.starts[start]), int(tokens.ends[end - 1]), tokens.text(start, end))


def _verdicts(tally: Tally, rows: Ints) -> Iterator[tuple[int, float, bool, tuple[Heading, ...], Fate]]:
    """Each row as step 1 leaves it."""
    for row, rules in zip(rows.tolist(), tally.rules(rows), strict=True):
        score, certain = int(tally.score[row]) / WEIGHT_OF_ONE, bool(tally.certain[row])
        fate: Fate = "rejected" if tally.rejected[row] else "taken" if certain or score > 0 else "too low"
        yield row, score, certain, rules, fate

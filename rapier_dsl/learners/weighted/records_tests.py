"""The tests that proposed records are put to: each field's own, and those of the gaps between fields."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from rapier_dsl.learners.weighted.cues import Cues
from rapier_dsl.learners.weighted.evidence import Evidence
from rapier_dsl.learners.weighted.phrasing import conditions
from rapier_dsl.learners.weighted.tables import ALONE, Conjunction, Floats, Term
from rapier_dsl.syntax.nodes import Condition, Not
from rapier_dsl.text.arrays import Ints, Mask, Spans


class Part(Protocol):
    """Some of the tests, numbered from 0, and how to write terms made of them."""

    costs: Floats
    families: Ints
    leanings: Floats
    # Whether some proposal lacks a field of these tests. A rule that names it then fails, even under `not`.
    is_optional: bool

    def table(self, rows: Ints) -> csr_array: ...
    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask: ...
    def conditions(self, terms: Sequence[Term]) -> list[Condition]: ...


class FieldTests:
    """A slot's tests, put to one field. A record without that field passes none."""

    def __init__(self, evidence: Evidence, field: str, cues: Cues, spans: Spans) -> None:
        self.field = field
        self._present = spans.ends > 0
        self.is_optional = not self._present.all()
        keys = np.unique(spans.keys()[self._present])
        self._span = keys.searchsorted(spans.keys())
        self._tests = evidence.tests(field, cues, Spans.from_keys(keys))
        self.costs, self.families, self.leanings = (
            self._tests.costs,
            self._tests.families,
            self._tests.leanings,
        )

    def table(self, rows: Ints) -> csr_array:
        spans, row = np.unique(self._span[rows], return_inverse=True)
        return (
            diags_array(self._present[rows].astype(np.float32), format="csr") @ self._tests.table(spans)[row]
        )

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        return self._tests.passes(tests, self._span[rows]) & self._present[rows]

    def conditions(self, terms: Sequence[Term]) -> list[Condition]:
        return list(conditions(self._tests, tuple(terms), self.field))


class RecordTests:
    """Implements `Tests`, with the parts' tests numbered one after another."""

    most_alternatives = 5

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._firsts = np.cumsum([0, *(len(part.costs) for part in parts)])
        self.costs = np.concatenate([part.costs for part in parts])
        self.leanings = np.concatenate([part.leanings for part in parts])
        self.families = np.concatenate(
            [
                np.where(part.families == ALONE, ALONE, part.families * len(parts) + number)
                for number, part in enumerate(parts)
            ]
        )

    def table(self, rows: Ints) -> csr_array:
        return hstack([part.table(rows) for part in self._parts], format="csr")

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        part, term = self._own(Term(tests))
        return part.passes(term.tests, rows)

    def conditions(self, conjunction: Conjunction) -> tuple[Condition, ...]:
        written = [
            condition
            for part, terms in self._by_part(conjunction).items()
            for condition in part.conditions(terms)
        ]
        return tuple(sorted(written, key=lambda condition: isinstance(condition, Not)))

    def can_write(self, conjunction: Conjunction) -> bool:
        """A negated term on an optional field needs a plain one beside it, to say that the field is there."""
        parts = self._by_part(conjunction).items()
        return not any(part.is_optional and all(term.negated for term in terms) for part, terms in parts)

    def _by_part(self, conjunction: Conjunction) -> dict[Part, list[Term]]:
        grouped: dict[Part, list[Term]] = {}
        for part, term in map(self._own, conjunction):
            grouped.setdefault(part, []).append(term)
        return grouped

    def _own(self, term: Term) -> tuple[Part, Term]:
        number = int(self._firsts.searchsorted(term.tests[0], side="right")) - 1
        first = int(self._firsts[number])
        return self._parts[number], term._replace(tests=tuple(test - first for test in term.tests))

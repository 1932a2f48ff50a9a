"""What the fitting code knows of a task: which yes-or-no tests each candidate passes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from rapier_dsl.text.arrays import NOWHERE, Ints, Mask

Floats = NDArray[np.float64]
# The family of a test that never stands as an alternative to another.
ALONE = -1


class Term(NamedTuple):
    """Holds when any of the tests does, or with `negated` when none does. The tests are sorted."""

    tests: tuple[int, ...]
    negated: bool = False


# Sorted terms that must all hold. The empty conjunction always holds.
Conjunction = tuple[Term, ...]


class Tests(Protocol):
    """Candidates by tests, given a part at a time because the whole may not fit in memory."""

    # The log-likelihood that each test must gain to be worth reading: about 1 for a plain test.
    costs: Floats
    # Tests of one family may be alternatives in a term, as the words at one place are.
    families: Ints
    most_alternatives: int
    # 1 for a test that may only count for a candidate, -1 for one that may only count against, else 0.
    leanings: Floats

    def table(self, rows: Ints) -> csr_array:
        """Ones where these candidates pass a test."""

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        """Which of these candidates pass any of these tests, which are of one family."""


class Matrix:
    """Tests whose whole table is at hand."""

    def __init__(self, table: csr_array, costs: Floats, families: Ints, most_alternatives: int = 8) -> None:
        self.most_alternatives = most_alternatives
        self.leanings = np.zeros(len(costs))
        self.costs = costs
        self.families = families
        self._by_row = csr_array(table, dtype=np.float32)
        self._by_test = self._by_row.tocsc()

    def table(self, rows: Ints) -> csr_array:
        return self._by_row[rows]

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        return union(self._by_test, tests)[rows]


def columns(rows: Sequence[Ints], size: int) -> csc_array:
    """A table with a column for each list of rows, and ones in those rows."""
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(bounds[-1], np.float32)
    return csc_array(
        (ones, np.concatenate([NOWHERE, *rows], dtype=np.int32), bounds), shape=(size, len(rows))
    )


def union(table: csc_array, numbers: Iterable[int]) -> Mask:
    """The rows that have an entry in any of these columns."""
    found = np.zeros(table.shape[0], np.bool_)
    for number in numbers:
        found[table.indices[table.indptr[number] : table.indptr[number + 1]]] = True
    return found


def leaning(tests: Tests, conjunction: Conjunction) -> int:
    """The sign that a rule's weight must have, or 0 for either."""
    signs = (int(tests.leanings[term.tests[0]]) * (-1 if term.negated else 1) for term in conjunction)
    return next(filter(None, signs), 0)


def matching(tests: Tests, conjunction: Conjunction, rows: Ints) -> Ints:
    """Those of the rows where the conjunction holds."""
    for term in sorted(conjunction, key=lambda term: term.negated):
        rows = rows[tests.passes(term.tests, rows) != term.negated]
    return rows

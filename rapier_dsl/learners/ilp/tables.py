"""A clause's matches as a table, which counts what every word or property would leave of them at once."""

from functools import cached_property

import numpy as np
from attrs import frozen

from rapier_dsl.learners.ilp.lexicon import Bits
from rapier_dsl.learners.ilp.statistics import Counts, Floats
from rapier_dsl.text.arrays import Ints, Mask, Spans, distinct


@frozen(eq=False, slots=False)
class Table:
    """One row a match. Rows are grouped by `example`, since an example counts once however it is matched.

    A row of `edges` holds the position before each step and after the last.
    `right` and `wrong` give what each example counts for.
    """

    edges: Ints
    example: Ints
    right: Floats
    wrong: Floats

    @cached_property
    def counts(self) -> Counts:
        present = self.example[self.firsts]
        return Counts(float(self.right[present].sum()), float(self.wrong[present].sum()))

    @cached_property
    def firsts(self) -> Ints:
        """The first row of each example."""
        return np.flatnonzero(np.diff(self.example, prepend=-1))

    def where(self, rows: Mask) -> Table:
        return self if rows.all() else self.with_rows(self.edges[rows], self.example[rows])

    def with_rows(self, edges: Ints, example: Ints) -> Table:
        return Table(edges, example, self.right, self.wrong)

    def step(self, number: int) -> Spans:
        return Spans(self.edges[:, number], self.edges[:, number + 1])

    def count_words(self, rows: Ints, words: Ints) -> tuple[Ints, Floats, Floats]:
        """The words seen at these rows, and for each the right and wrong examples that have it."""
        examples = self.example[rows]
        if len(self.firsts) < len(self.example) or (len(rows) > 1 and not (rows[1:] > rows[:-1]).all()):
            examples, words = Spans.from_keys(distinct(Spans(examples, words).keys()))
        right, wrong = np.bincount(words, self.right[examples]), np.bincount(words, self.wrong[examples])
        seen = np.flatnonzero((right[1:] + wrong[1:]) > 0) + 1
        return seen, right[seen].astype(np.float64), wrong[seen].astype(np.float64)

    def count_bits(self, bits: Bits) -> tuple[Floats, Floats]:
        """For each of the 64 bits, the right and wrong examples that have it at some row."""
        if not len(bits):
            return np.zeros(64), np.zeros(64)
        present = self.example[self.firsts]
        patterns, which = np.unique(np.bitwise_or.reduceat(bits, self.firsts), return_inverse=True)
        flags = (
            np.unpackbits(patterns.astype("<u8").view(np.uint8), bitorder="little")
            .reshape(-1, 64)
            .astype(np.float64)
        )
        return np.bincount(which, self.right[present]) @ flags, np.bincount(
            which, self.wrong[present]
        ) @ flags

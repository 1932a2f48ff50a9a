"""The words that are worth adding to a task's clauses: those that correlate with its documents."""

import numpy as np

from rapier_dsl.learners.ilp.clauses import Step
from rapier_dsl.learners.ilp.statistics import Counts, Floats, correlation
from rapier_dsl.learners.ilp.tables import Table
from rapier_dsl.learners.signs import Signs
from rapier_dsl.syntax.nodes import Test
from rapier_dsl.text.arrays import Mask
from rapier_dsl.text.forms import is_letters

LEAST_CORRELATION = 0.03
MOST_WORDS = 2500
# A number or mark in fewer documents than this goes with them by chance.
FEWEST_MARKS = 30


class Bag:
    """`right` and `wrong` mark the documents that have a goal, and the labelled ones that have none."""

    def __init__(self, signs: Signs, right: Mask, wrong: Mask) -> None:
        counts = signs.table.T @ np.column_stack([right, wrong]).astype(np.float64)
        related = np.abs(correlation(counts[:, 0], counts[:, 1], Counts(int(right.sum()), int(wrong.sum()))))
        strongest = np.sort(np.argsort(-related, kind="stable")[:MOST_WORDS])
        words = {
            number: str(signs.signs[number].value)
            for number in strongest[related[strongest] >= LEAST_CORRELATION].tolist()
        }
        kept = [
            number
            for number, word in words.items()
            if is_letters(word) or counts[number].sum() >= FEWEST_MARKS
        ]
        # Earlier words win ties, and a long word is the likelier to tell a subject.
        kept.sort(
            key=lambda number: (
                signs.signs[number].zone is not None,
                signs.signs[number].kind != "word",
                -len(words[number]),
            )
        )
        self._signs, table = signs.only(np.array(kept, np.intp))
        self._table = table.tocsr().astype(np.float64)

    def count(self, documents: Table) -> tuple[Floats, Floats]:
        """For each word, the right and wrong examples whose document has it."""
        weights = np.column_stack([documents.right[documents.example], documents.wrong[documents.example]])
        right, wrong = (self._table[documents.edges[:, 0]].T @ weights).T
        return right, wrong

    def step(self, number: int) -> Step:
        kind, zone, value = self._signs[number]
        word = Step((Test(kind, (str(value),)),))
        return word.testing(Test("in", (zone,))) if zone else word

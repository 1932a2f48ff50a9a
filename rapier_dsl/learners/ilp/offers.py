"""Families of stricter clauses, with the counts of each member, worked out from the parent's matches."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.ilp.clauses import Chain, Clause, Step, word_test
from rapier_dsl.learners.ilp.lexicon import Bits, Lexicon
from rapier_dsl.learners.ilp.statistics import Counts, Floats
from rapier_dsl.learners.ilp.tables import Table
from rapier_dsl.syntax.nodes import Test
from rapier_dsl.text.arrays import Ints, Mask, Spans, ranges

# The likelihood ratios that chance exceeds 5%, 1% and 0.1% of the time. The more choices, the stricter.
AMONG_FEW, AMONG_NEIGHBOURS, AMONG_ALL_WORDS = 3.84, 6.63, 10.83


class Offer(NamedTuple):
    """What each choice would leave of the matches, the clause that it makes, and the ratio that it needs."""

    right: Floats
    wrong: Floats
    build: Callable[[int], Clause]
    significance: float = AMONG_FEW


Offers = Iterator[Offer]
# Makes the clause that has a test at the place in question.
Placing = Callable[[Test], Clause]


class Site(NamedTuple):
    """One chain of a clause, with its matches."""

    clause: Clause
    chain: int
    table: Table
    lexicon: Lexicon

    @property
    def steps(self) -> Chain:
        return self.clause.chains[self.chain]

    def where(self, rows: Mask) -> Site:
        return self._replace(table=self.table.where(rows))

    def placing(self, start: int, end: int, *steps: Step, tested: int = 0) -> Placing:
        """These steps replace those from `start` to `end`, and the one numbered `tested` gets the test."""

        def build(test: Test) -> Clause:
            new = (step.testing(test) if number == tested else step for number, step in enumerate(steps))
            return self.clause.spliced(self.chain, start, end, *new)

        return build

    def tokens(self, at: Ints, placing: Placing) -> Offers:
        """The token at each row's position has a property, is a word, or is not that word."""
        yield self.properties(self.lexicon.bits_at[at], placing)
        counted = self.table.count_words(np.arange(len(at)), self.lexicon.word_at[at])
        yield self._words(counted, placing)
        yield self._words(counted, placing, others=self.table.where(self.lexicon.tokens.real[at]).counts)

    def words_within(self, runs: Spans, having: Placing, lacking: Placing | None = None) -> Offers:
        """Each row's run has a word, or lacks it."""
        lengths = runs.ends - runs.starts
        seen = self.lexicon.word_at[ranges(runs.starts, lengths)]
        counted = self.table.count_words(np.arange(runs.size).repeat(lengths), seen)
        yield self._words(counted, having)
        if lacking:
            yield self._words(counted, lacking, others=self.table.counts)

    def properties(self, bits: Bits, placing: Placing) -> Offer:
        tests = self.lexicon.properties
        return self.flags(bits, len(tests), lambda choice: placing(tests[choice]))

    def masks(self, masks: Sequence[Mask], build: Callable[[int], Clause]) -> Offer:
        """Each choice keeps the rows of its mask."""
        bits = np.zeros(len(self.table.example), np.uint64)
        for number, mask in enumerate(masks):
            bits |= mask.astype(np.uint64) << np.uint64(number)
        return self.flags(bits, len(masks), build)

    def flags(self, bits: Bits, choices: int, build: Callable[[int], Clause]) -> Offer:
        """Each choice keeps the rows that have its bit."""
        right, wrong = self.table.count_bits(bits)
        return Offer(right[:choices], wrong[:choices], build)

    def _words(
        self, counted: tuple[Ints, Floats, Floats], placing: Placing, others: Counts | None = None
    ) -> Offer:
        """With `others`, the words are negated, and each leaves those counts less its own."""
        words, right, wrong = counted
        if others:
            right, wrong = others.right - right, others.wrong - wrong

        def build(choice: int) -> Clause:
            return placing(word_test(self.lexicon.words[words[choice]], negated=others is not None))

        return Offer(right, wrong, build, AMONG_NEIGHBOURS)

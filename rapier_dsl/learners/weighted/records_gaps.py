"""Tests of what lies between two fields of a proposed record."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from rapier_dsl.learners.signs import Spelling
from rapier_dsl.learners.weighted.cues import item
from rapier_dsl.learners.weighted.tables import ALONE, Floats, Term
from rapier_dsl.learners.weighted.traits import ANY
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Capture, Condition, Item, Not, Pattern, Repeat, Test, sequence
from rapier_dsl.text.arrays import Ints, Mask, Spans, ranges
from rapier_dsl.text.forms import is_letters

DISTANCES = (0, 1, 2, 3, 5, 8, 12, 20, 35)
BREAKS = (
    *(Test("is", (kind,)) for kind in ("capitalized", "number", "punct")),
    *(Test("at", (place,)) for place in ("line_start", "sentence_start")),
    Test("word", (",",)),
)
SHAPE_COST = 0.4
WORD_COST = 0.8


class GapTests:
    """Each test holds only where `first` is followed by `second` within `widest` tokens.

    The gap is short, or has no token of some kind; or it has a word of some stem.
    """

    def __init__(
        self, probe: Probe, spelling: Spelling, first: str, second: str, widest: int, fields: dict[str, Spans]
    ) -> None:
        self.first, self.second, self.widest = first, second, widest
        self._gaps = Spans(fields[first].ends, fields[second].starts)
        self._lengths = self._gaps.ends - self._gaps.starts
        present = (self._gaps.starts > 0) & (self._gaps.ends > 0)
        self.is_optional = not present.all()
        self._applies = present & (self._lengths >= 0)
        self._distances = [*(distance for distance in DISTANCES if distance < widest), widest]
        size = probe.tokens.size
        self._breaks = [
            np.bincount(probe.retreat(Item((test,))) + 1, minlength=size + 1).cumsum() for test in BREAKS
        ]
        self._words = [spelling.text[word] for word in spelling.words]
        numbers = np.full(probe.tokens.words.max() + 1, -1)
        numbers[spelling.words] = np.arange(len(self._words))
        self._word_at = np.where(spelling.usable, numbers[spelling.stems], -1)
        self._shapes = len(self._distances) + len(BREAKS)
        self.costs = np.append(np.full(self._shapes, SHAPE_COST), np.full(len(self._words), WORD_COST))
        self.families = np.append(np.full(self._shapes, ALONE), np.zeros(len(self._words), np.intp))
        self.leanings: Floats = np.zeros(len(self.costs))

    def table(self, rows: Ints) -> csr_array:
        shapes = np.column_stack([self._has_shape(shape, rows) for shape in range(self._shapes)])
        starts, ends = self._searched(rows)
        row, words = np.arange(len(rows)).repeat(ends - starts), self._word_at[ranges(starts, ends - starts)]
        named = words >= 0
        entries = np.ones(named.sum(), np.float32), (row[named], words[named])
        found = csr_array(entries, shape=(len(rows), len(self._words)))
        found.data[:] = 1
        return hstack([csr_array(shapes, dtype=np.float32), found], format="csr")

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        if tests[0] < self._shapes:
            return self._has_shape(tests[0], rows)
        earlier = np.append(0, np.isin(self._word_at, np.array(tests) - self._shapes).cumsum())
        starts, ends = self._searched(rows)
        found: Mask = earlier[ends] > earlier[starts]
        return found

    def conditions(self, terms: Sequence[Term]) -> list[Condition]:
        patterns = (
            (sequence(Capture(self.first), *self._between(term.tests), Capture(self.second)), term)
            for term in terms
        )
        return [Not(pattern) if term.negated else pattern for pattern, term in patterns]

    def _between(self, tests: tuple[int, ...]) -> list[Pattern]:
        if tests[0] < len(self._distances):
            return _up_to(ANY, self._distances[tests[0]])
        if tests[0] < self._shapes:
            test = BREAKS[tests[0] - len(self._distances)]
            return _up_to(Item((Test(test.key, test.values, negated=True),)), self.widest)
        words = tuple(self._words[test - self._shapes] for test in tests)
        token = item([Test("stem" if any(map(is_letters, words)) else "word", words)])
        return [*_up_to(ANY, self.widest), token, *_up_to(ANY, self.widest)]

    def _has_shape(self, shape: int, rows: Ints) -> Mask:
        if shape < len(self._distances):
            return self._applies[rows] & (self._lengths[rows] <= self._distances[shape])
        earlier, (starts, ends) = self._breaks[shape - len(self._distances)], self._gaps.take(rows)
        found: Mask = (
            self._applies[rows] & (self._lengths[rows] <= self.widest) & (earlier[starts] == earlier[ends])
        )
        return found

    def _searched(self, rows: Ints) -> Spans:
        """The tokens of each gap that are within reach of both fields."""
        starts, ends = self._gaps.take(rows)
        lows, highs = np.maximum(starts, ends - self.widest - 1), np.minimum(ends, starts + self.widest + 1)
        return Spans(lows, np.where(self._applies[rows], np.maximum(lows, highs), lows))


def _up_to(token: Pattern, most: int) -> list[Pattern]:
    return [Repeat(token, 0, most)] if most else []

"""The tests that a slot's candidates are put to: every cue at every place, then the traits."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from rapier_dsl.learners.weighted.cues import HEADING, Cues
from rapier_dsl.learners.weighted.places import PLACES, Place
from rapier_dsl.learners.weighted.tables import ALONE, columns, union
from rapier_dsl.learners.weighted.traits import Trait
from rapier_dsl.text.arrays import Ints, Mask, Spans, ranges
from rapier_dsl.text.tokens import Tokens

# The more values a key has, the likelier that one fits the labels by chance.
COSTS = {
    "is": 0.8,
    "at": 0.8,
    "class": 0.7,
    "in": 0.7,
    "shape": 1.0,
    "length": 1.2,
    "tag": 1.2,
    "word": 1.2,
    HEADING: 1.19,
}
GROUP_DISCOUNT = 0.3
LISTABLE = ("word", HEADING, "tag", "shape")
WIDE = False


class SpanTests:
    """Implements `Tests`. The spans need be neither sorted nor distinct."""

    def __init__(
        self,
        tokens: Tokens,
        cues: Cues,
        spans: Spans,
        traits: Sequence[Trait] = (),
        places: Sequence[Place] = PLACES,
    ) -> None:
        self.tokens, self.cues, self.spans, self.traits, self.places = tokens, cues, spans, traits, places
        self._tried = [np.flatnonzero(np.isin(cues.keys, sorted(place.keys))) for place in places]
        self._by_token = {
            place.keys: cues.by_token[:, tried] for place, tried in zip(places, self._tried, strict=True)
        }
        self._place = np.arange(len(places)).repeat([len(tried) for tried in self._tried])
        self._cue = np.concatenate(self._tried)
        self._by_trait = columns([trait.rows for trait in traits], spans.size)
        self._traits_by_row = self._by_trait.tocsr()

        cue_costs = np.array([COSTS[cue.key] - GROUP_DISCOUNT * (len(cue.values) > 1) for cue in cues.cues])
        place_costs = np.array([place.cost for place in places])
        self.costs = np.append(
            cue_costs[self._cue] + place_costs[self._place], [trait.cost for trait in traits]
        )
        kind = np.array(
            [LISTABLE.index(cue.key) if cue.key in LISTABLE else ALONE for cue in cues.cues], np.intp
        )
        listable = (kind[self._cue] != ALONE) & np.array([(place.is_one_token or (place.side != "every" and WIDE)) for place in places])[
            self._place
        ]
        families = np.where(listable, self._place * len(LISTABLE) + kind[self._cue], ALONE)
        self.families = np.append(families, np.full(len(traits), ALONE))

    def trait(self, test: int) -> Trait | None:
        return self.traits[test - len(self._cue)] if test >= len(self._cue) else None

    def meaning(self, tests: tuple[int, ...]) -> tuple[Place, list[int]]:
        """The place and the numbers of the cues that tests of one family, other than traits, stand for."""
        return self.places[self._place[tests[0]]], self._cue[list(tests)].tolist()

    def table(self, rows: Ints) -> csr_array:
        spans = self.spans.take(rows)
        blocks = [self._block(place, spans) for place in self.places]
        return hstack([*blocks, self._traits_by_row[rows]], format="csr")

    def passes(self, tests: tuple[int, ...], rows: Ints) -> Mask:
        if self.trait(tests[0]):
            return union(self._by_trait, [tests[0] - len(self._cue)])[rows]
        place, numbers = self.meaning(tests)
        holds = self.cues.mask(numbers)
        starts, ends = place.runs(self.tokens, self.spans.take(rows))
        if place.is_one_token:
            return holds[starts * (ends - starts)]
        earlier = np.cumsum(holds, dtype=np.int32) - holds
        counts = earlier[ends] - earlier[starts]
        found: Mask = counts == ends - starts if place.side == "every" else counts > 0
        return found

    def _block(self, place: Place, spans: Spans) -> csr_array:
        starts, ends = place.runs(self.tokens, spans)
        lengths = ends - starts
        by_token = self._by_token[place.keys]
        if place.is_one_token:
            # Position 0 is a boundary, at which no cue holds.
            return by_token[starts * lengths]
        entries = np.ones(lengths.sum(), np.float32), ranges(starts, lengths), np.append(0, lengths.cumsum())
        counts = csr_array(entries, shape=(spans.size, self.tokens.size)) @ by_token
        if place.side == "every":
            counts.data *= counts.data == lengths.repeat(np.diff(counts.indptr))
            counts.eliminate_zeros()
        counts.data[:] = 1
        return counts

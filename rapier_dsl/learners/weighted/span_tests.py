"""The tests that a slot's candidates are put to: every cue at every place, then the traits."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from rapier_dsl.learners.weighted.cues import HEADING, LIST, Cues
from rapier_dsl.learners.weighted.places import PLACES, Place
from rapier_dsl.learners.weighted.tables import ALONE, Floats, columns, union
from rapier_dsl.learners.weighted.traits import Frame, Trait
from rapier_dsl.text.arrays import Ints, Mask, Spans, ranges
from rapier_dsl.text.tokens import Tokens

# The more values a key has, the likelier that one fits the labels by chance.
COSTS = {
    LIST: 0.7,
    "is": 0.8,
    "at": 0.8,
    "class": 0.7,
    "in": 0.7,
    "shape": 1.0,
    "length": 1.2,
    "tag": 1.3,
    "word": 1.2,
    HEADING: 1.19,
}
LISTABLE = ("word", HEADING, "shape")
# Where one value fits as well as a group of them, it reads better.
GROUP_COST = 0.01


class SpanTests:
    """Implements `Tests`. The spans need be neither sorted nor distinct."""

    most_alternatives = 5

    def __init__(
        self,
        tokens: Tokens,
        cues: Cues,
        spans: Spans,
        traits: Sequence[Trait] = (),
        places: Sequence[Place] = PLACES,
    ) -> None:
        self.tokens, self.cues, self.spans, self.traits, self.places = tokens, cues, spans, traits, places
        self._tried = [
            np.flatnonzero(np.isin(cues.keys, sorted(place.keys)) & ~np.isnan(cues.leanings[:, place.kind]))
            for place in places
        ]
        self._by_token = [cues.by_token[:, tried] for tried in self._tried]
        self._place = np.arange(len(places)).repeat([len(tried) for tried in self._tried])
        self._cue = np.concatenate(self._tried)
        self._by_trait = columns([trait.rows for trait in traits], spans.size)
        self._traits_by_row = self._by_trait.tocsr()
        self.costs = np.append(self._cue_costs(), [trait.cost for trait in traits])
        self.families = np.append(self._cue_families(), np.full(len(traits), ALONE))
        kinds = np.array([place.kind for place in places])[self._place]
        self.leanings = np.append(cues.leanings[self._cue, kinds], [trait.leaning for trait in traits])

    def _cue_costs(self) -> Floats:
        own = np.array([COSTS[cue.key] + GROUP_COST * (len(cue.values) > 1) for cue in self.cues.cues])
        costs: Floats = own[self._cue] + np.array([place.cost for place in self.places])[self._place]
        return costs

    def _cue_families(self) -> Ints:
        """Alternatives are grown at single tokens only: over a window, they fit chance more than sense."""
        kinds = [
            LISTABLE.index(cue.key) if cue.key in LISTABLE and len(cue.values) == 1 else ALONE
            for cue in self.cues.cues
        ]
        kind = np.array(kinds, np.intp)[self._cue]
        listable = (kind != ALONE) & np.array([place.is_one_token for place in self.places])[self._place]
        return np.where(listable, self._place * len(LISTABLE) + kind, ALONE)

    def fitting(self, frame: Frame) -> list[int]:
        """The tests of the traits with that frame."""
        return [len(self._cue) + number for number, trait in enumerate(self.traits) if trait.frame == frame]

    def trait(self, test: int) -> Trait | None:
        return self.traits[test - len(self._cue)] if test >= len(self._cue) else None

    def meaning(self, tests: tuple[int, ...]) -> tuple[Place, list[int]]:
        """The place and the numbers of the cues that tests of one family, other than traits, stand for."""
        return self.places[int(self._place[tests[0]])], self._cue[list(tests)].tolist()

    def table(self, rows: Ints) -> csr_array:
        spans = self.spans.take(rows)
        blocks = [self._block(spans, *each) for each in zip(self.places, self._by_token, strict=True)]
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

    def _block(self, spans: Spans, place: Place, by_token: csr_array) -> csr_array:
        starts, ends = place.runs(self.tokens, spans)
        lengths = ends - starts
        if place.is_one_token:
            # Position 0 is a boundary, at which no cue holds.
            return by_token[starts * lengths]
        inside = ranges(starts, lengths).astype(np.int32)
        entries = np.ones(len(inside), np.float32), inside, np.append(0, lengths).cumsum(dtype=np.int32)
        counts = csr_array(entries, shape=(spans.size, self.tokens.size)) @ by_token
        if place.side == "every":
            counts.data *= counts.data == lengths.repeat(np.diff(counts.indptr))
            counts.eliminate_zeros()
        counts.data[:] = 1
        return counts

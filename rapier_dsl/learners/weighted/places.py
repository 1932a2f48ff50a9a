"""The places, in and around a candidate, at which a cue may be looked for."""

from typing import Literal, NamedTuple

import numpy as np

from rapier_dsl.learners.weighted.cues import HEADING, LIST, Leanings
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.tokens import Tokens

Side = Literal["before", "first", "last", "some", "rest", "every", "after"]

NEAR = frozenset({"word", "tag", "shape", "is", "at", "class", "in", LIST})
EDGE = NEAR | {"length"}
FAR = frozenset({"word", HEADING, "class", LIST})


class Place(NamedTuple):
    """Before or after a candidate, a place is the tokens from `nearest` to `farthest` away.

    `keys` are the kinds of cue worth trying there, and `cost` is added to theirs.
    """

    side: Side
    keys: frozenset[str]
    cost: float = 0.0
    nearest: int = 1
    farthest: int = 1

    @property
    def is_one_token(self) -> bool:
        return self.side not in ("some", "rest", "every") and self.nearest == self.farthest

    @property
    def kind(self) -> int:
        """The index of its kind of place in `Leanings`."""
        beyond = {"before": "earlier", "after": "later"} if self.farthest > 1 else {"rest": "some"}
        return Leanings._fields.index(beyond.get(self.side, self.side))

    def runs(self, tokens: Tokens, spans: Spans) -> Spans:
        """The place's tokens for each span, cut short at the edges of its document."""
        starts, ends = spans
        match self.side:
            case "first":
                return Spans(starts, starts + 1)
            case "last":
                return Spans(ends - 1, ends)
            case "rest":
                return Spans(starts + 1, ends)
            case "before":
                edge = tokens.firsts[tokens.document[starts]]
                return Spans(
                    np.maximum(starts - self.farthest, edge), np.maximum(starts - self.nearest + 1, edge)
                )
            case "after":
                edge = tokens.firsts[tokens.document[starts] + 1] - 1
                return Spans(
                    np.minimum(ends + self.nearest - 1, edge), np.minimum(ends + self.farthest, edge)
                )
        return spans


FIRST = Place("first", EDGE)
LAST = Place("last", EDGE, 0.01)
SOME = Place("some", NEAR - {"at", "in"}, 0.02)
EVERY = Place("every", frozenset({"is", "class", "tag", LIST}), 0.005)
REST = Place("rest", frozenset({"at"}))
BEFORE = Place("before", NEAR)
AFTER = Place("after", NEAR)
PLACES = (
    FIRST,
    LAST,
    SOME,
    EVERY,
    BEFORE,
    AFTER,
    Place("before", NEAR | {HEADING}, 0.2, 2, 2),
    Place("after", NEAR, 0.2, 2, 2),
    Place("before", FAR, 0.3, 1, 4),
    Place("after", FAR, 0.4, 1, 4),
    Place("before", FAR, 0.6, 1, 12),
    Place("after", FAR, 0.7, 1, 12),
    Place("before", FAR, 0.8, 1, 30),
    Place("after", FAR, 0.8, 1, 30),
)

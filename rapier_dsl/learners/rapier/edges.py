"""Learns where a slot's fillers do not begin or end, as two `reject` rules.

Rules from a handful of examples often stop short, as at "5:00 p" or "Hall 5409". All of a slot's
fillers together show which neighbours belong inside one and hardly ever stand beside it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from rapier_dsl.evaluate.answers import value_key
from rapier_dsl.learners.examples import Fillers
from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.rapier.elements import LEFT, RIGHT
from rapier_dsl.probe import Probe
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.parser import parse_conditions
from rapier_dsl.text.arrays import Ints, Mask, Spans, among, ranges
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

FEWEST_FILLERS = 30
FEWEST_INSIDE = 5
# A neighbour may stand beside this share of the fillers, if it is this many times commoner inside them.
MOST_BESIDE = 0.02
INSIDE_FOR_EACH_BESIDE = 20

# The rest of a word that was cut into several tokens.
_GLUED = {
    LEFT: "[not is: punct] [is: joined, is: punct]? before([is: joined])",
    RIGHT: "[is: joined, is: punct]? [is: joined, not is: punct]",
}
_SAME_LINE = {
    LEFT: nodes.Test("at", ("line_end",), negated=True),
    RIGHT: nodes.Test("at", ("line_start",), negated=True),
}


def edge_rules(probe: Probe, slot: str, slots: Mapping[str, Fillers]) -> list[nodes.Rule]:
    fillers = slots[slot].spans
    if fillers.size < FEWEST_FILLERS:
        return []
    rivals = _lookalikes(probe.tokens, slot, slots)
    return [rule for side in (LEFT, RIGHT) if (rule := _Edge(probe, fillers, rivals, side).rule(slot))]


def _lookalikes(tokens: Tokens, slot: str, slots: Mapping[str, Fillers]) -> Spans:
    """Other slots' fillers that read like one of this slot's, as an end time does like a start time."""
    own = set(map(value_key, map(tokens.text, *slots[slot].spans, strict=True)))
    spans = Spans.from_keys(np.concatenate([fillers.spans.keys() for fillers in slots.values()]))
    spans = spans.take(~slots[slot].is_right(spans))
    return spans.take(
        np.array([value_key(text) in own for text in map(tokens.text, *spans, strict=True)], np.bool_)
    )


class _Edge:
    """One side of the fillers. The near misses are the rivals, and the fillers cut short on that side."""

    def __init__(self, probe: Probe, fillers: Spans, rivals: Spans, side: int) -> None:
        self._probe, self._fillers, self._side = probe, fillers, side
        inner = fillers.ends - fillers.starts - 1
        cuts = ranges(fillers.starts + 1, inner)
        if side == LEFT:
            self._edges, parts = fillers.starts, Spans(cuts, fillers.ends.repeat(inner))
        else:
            self._edges, parts = fillers.ends, Spans(fillers.starts.repeat(inner), cuts)
        self._misses = Spans.from_keys(np.concatenate((parts.keys(), rivals.keys())))
        self._cuts = self._misses.starts if side == LEFT else self._misses.ends

    def rule(self, slot: str) -> nodes.Rule | None:
        options = list(self._options())
        if not options:
            return None
        neighbour = nodes.choice(*options)
        capture = nodes.Capture(slot, nodes.Repeat(nodes.Wildcard(), 1, None))
        pattern = (
            nodes.sequence(neighbour, capture) if self._side == LEFT else nodes.sequence(capture, neighbour)
        )
        starts, ends = self._misses.take(self._beside(neighbour, self._cuts))
        example = in_context(
            self._probe.tokens, int(starts[0]), int(ends[0]), self._side == LEFT, self._side == RIGHT
        )
        counts = remark(int(self._beside(neighbour, self._edges).sum()), len(starts), example)
        return nodes.Rule("reject", (pattern,), remark=counts)

    def _options(self) -> Iterator[nodes.Pattern]:
        """Glued tokens, then tags, then words, each for the cuts that those before it leave."""
        tokens, cuts = self._probe.tokens, self._cuts
        [glued] = parse_conditions(_GLUED[self._side])
        assert isinstance(glued, nodes.Sequence)
        if self._is_telling(glued, cuts):
            yield glued
            cuts = cuts[~self._beside(glued, cuts)]
        readers: dict[str, Callable[[int], str]] = {
            "tag": lambda at: TAGS[tokens.tags[at]],
            "word": lambda at: tokens.vocabulary.words[tokens.words[at]],
        }
        for key, read in readers.items():
            seen = Counter(map(read, (cuts - (self._side == LEFT)).tolist()))
            common = sorted(value for value, count in seen.items() if count >= FEWEST_INSIDE and value)
            nameable = (value for value in common if key == "tag" or words(value) == (value,))
            if values := tuple(
                value for value in nameable if self._is_telling(self._item(key, (value,)), cuts)
            ):
                yield self._item(key, values)
                cuts = cuts[~self._beside(self._item(key, values), cuts)]

    def _item(self, key: str, values: tuple[str, ...]) -> nodes.Item:
        return nodes.Item((nodes.Test(key, values), _SAME_LINE[self._side]))

    def _is_telling(self, neighbour: nodes.Pattern, cuts: Ints) -> bool:
        inside, beside = (int(self._beside(neighbour, places).sum()) for places in (cuts, self._edges))
        is_rare = beside <= MOST_BESIDE * self._fillers.size
        return is_rare and inside >= max(FEWEST_INSIDE, INSIDE_FOR_EACH_BESIDE * beside)

    def _beside(self, neighbour: nodes.Pattern, places: Ints) -> Mask:
        return among(places, (self._probe.advance if self._side == LEFT else self._probe.retreat)(neighbour))

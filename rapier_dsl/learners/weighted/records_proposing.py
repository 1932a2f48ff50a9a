"""Fits a record type's `record` rules: one for each usual order of its fields, tight enough to run."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.arrangements import Layout
from rapier_dsl.learners.weighted.cues import Cues
from rapier_dsl.learners.weighted.proposing import Proposer, fit_proposer
from rapier_dsl.learners.weighted.traits import ANY
from rapier_dsl.syntax.nodes import Pattern, Repeat, sequence
from rapier_dsl.text.arrays import Ints, Mask, Spans, ranges
from rapier_dsl.text.tokens import Tokens

# Proposals multiply with each field. Each step gives up more records for fewer proposals: the share of
# fillers worth losing to a field's gates, the share of the gaps to allow for, and the proposals a token
# at which the step is good enough.
STEPS = (
    (0.004, 1, 1),
    (0.015, 0.99, 1),
    (0.05, 0.97, 6),
    (0.08, 0.95, 6),
    (0.12, 0.93, 6),
    (0.25, 0.8, 6),
    (0.5, 0.6, 6),
)
MOST_PROPOSALS = 1_500_000
LONGEST_GAP = 100
# A strict gate on a learned word list would shut out every value that the examples did not have.
GATE_KEYS = ("is", "at", "tag")


class Outline(NamedTuple):
    """Fields in one order, with the most tokens between each and the next, and its share of the records."""

    layout: Layout
    proposers: tuple[Proposer, ...]
    gaps: tuple[int, ...]
    share: float

    @property
    def pattern(self) -> Pattern:
        parts = [self.proposers[0].pattern(self.layout[0])]
        for field, proposer, gap in zip(self.layout[1:], self.proposers[1:], self.gaps, strict=True):
            parts += [*([Repeat(ANY, 0, gap)] if gap else []), proposer.pattern(field)]
        return sequence(*parts)

    def size(self, tokens: Tokens, usable: Mask) -> float:
        """How many records it would propose, found without listing them."""
        fields = [proposer.spans(usable) for proposer in self.proposers]
        ways = np.ones(fields[-1].size)
        for number in reversed(range(len(self.gaps))):
            lows, highs = _followers(tokens, fields[number].ends, fields[number + 1], self.gaps[number])
            totals = np.append(0, ways.cumsum())
            ways = totals[highs] - totals[lows]
        return float(ways.sum())

    def proposals(self, tokens: Tokens, usable: Mask) -> dict[str, Spans]:
        fields = [self.proposers[0].spans(usable)]
        for proposer, gap in zip(self.proposers[1:], self.gaps, strict=True):
            later = proposer.spans(usable)
            lows, highs = _followers(tokens, fields[-1].ends, later, gap)
            rows = np.arange(len(lows)).repeat(highs - lows)
            fields = [*(spans.take(rows) for spans in fields), later.take(ranges(lows, highs - lows))]
        return dict(zip(self.layout, fields, strict=True))


def fit_outlines(
    tokens: Tokens,
    places: Mapping[Layout, Ints],
    fillers: Mapping[str, Spans],
    cues: Mapping[str, Cues],
    usable: Mask,
    seed: int,
) -> list[Outline]:
    """`places` has a row of starts and ends for each record. None fits if the fields lie too far apart."""
    records = sum(map(len, places.values()))
    size = int(usable.sum())
    for worth, usual, rate in STEPS:
        proposers = {
            field: fit_proposer(
                tokens, cues[field].only(GATE_KEYS), spans, np.ones(spans.size), usable, seed, worth
            )
            for field, spans in fillers.items()
        }
        outlines = [
            Outline(
                layout, tuple(proposers[field] for field in layout), _gaps(rows, usual), len(rows) / records
            )
            for layout, rows in places.items()
        ]
        if sum(outline.size(tokens, usable) for outline in outlines) <= min(
            rate * size, max(MOST_PROPOSALS, size)
        ):
            return outlines
    return []


def _gaps(places: Ints, usual: float) -> tuple[int, ...]:
    """The fewer the records, the more room is left for wider gaps."""
    gaps = np.quantile(np.diff(places)[:, 1::2], usual, axis=0, method="higher").tolist()
    return tuple(min(LONGEST_GAP, gap + round(gap * min(0.5, 4 / len(places)))) for gap in gaps)


def _followers(tokens: Tokens, ends: Ints, later: Spans, gap: int) -> tuple[Ints, Ints]:
    """For each end, the range of the later spans that start within the gap, in the same document."""
    farthest = np.minimum(ends + gap, tokens.firsts[tokens.document[ends] + 1] - 1)
    return later.starts.searchsorted(ends), later.starts.searchsorted(farthest, side="right")

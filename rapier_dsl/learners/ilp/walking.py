"""Lists a chain's matches step by step with the engine's primitives, or a sample if they are too many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.ilp.clauses import Chain, Step, field_edges
from rapier_dsl.learners.ilp.statistics import Floats
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import sequence
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, among, distinct, equal_pairs

_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Rows(NamedTuple):
    """A row of `edges` holds the position before each step and after the last.

    A key is a hash of where the match's fields lie. Each row stands for `weight` of its kind.
    """

    edges: Ints
    keys: Ints
    weight: Floats

    def take(self, rows: Ints | Mask) -> Rows:
        return Rows(self.edges[rows], self.keys[rows], self.weight[rows])


def trail_of(places: Ints, seed: int) -> list[Ints]:
    """The keys that matches with their fields at these places have after each start and end of a field."""
    trail = [_first_keys(len(places), seed)]
    for column in places.T:
        trail.append(_mixed(trail[-1], column))
    return trail[1:]


def walk(probe: Probe, chain: Chain, spared: Sequence[Ints], seed: int, most_rows: int) -> Rows:
    """`spared` is the trail of the matches that no sample may leave out."""
    # Going backwards first finds the places from which the rest can match, so no row is begun in vain.
    viable = [probe.advance(sequence(*(step.pattern for step in chain)))]
    for step in reversed(chain):
        viable.insert(0, probe.retreat(step.pattern, viable[0]))
    rows = Rows(viable[0][:, None], _first_keys(len(viable[0]), seed), np.ones(len(viable[0])))
    marks = field_edges(chain)
    for edge in range(len(chain) + 1):
        for mark, keys in zip(marks, spared, strict=True):
            if mark == edge:
                rows = _sampled(rows._replace(keys=_mixed(rows.keys, rows.edges[:, -1])), keys, most_rows)
        if edge < len(chain):
            rows = _extended(probe, rows, chain[edge], viable[edge + 1])
    return rows


def _extended(probe: Probe, rows: Rows, step: Step, viable: Positions) -> Rows:
    at = rows.edges[:, -1]
    if step.least == step.most and not step.phrase:
        return rows._replace(edges=np.column_stack([rows.edges, at + step.least]))
    starts = distinct(at)
    runs = probe.spans(step.pattern, starts, viable)
    if step.least == 0:
        empty = starts[among(starts, viable)]
        runs = Spans.from_keys(distinct(np.concatenate([runs.keys(), Spans(empty, empty).keys()])))
    old, new = equal_pairs(at, runs.starts)
    rows = rows.take(old)
    return rows._replace(edges=np.column_stack([rows.edges, runs.ends[new]]))


def _first_keys(count: int, seed: int) -> Ints:
    return _mixed(np.zeros(count, np.intp), np.full(count, seed % 2**32))


def _mixed(keys: Ints, positions: Ints) -> Ints:
    mixed = (keys + positions).view(np.uint64) * _MIXER
    found: Ints = ((mixed ^ (mixed >> np.uint64(29))) * _MIXER).view(np.intp)
    return found


def _sampled(rows: Rows, spared: Ints, most: int) -> Rows:
    """The key decides, so that all the matches of an example stay or go together."""
    stride = len(rows.keys) // most + 1
    if stride == 1:
        return rows
    is_spared = among(rows.keys, np.sort(spared))
    drawn = (rows.keys >> 32) % stride == 0
    return rows._replace(weight=np.where(is_spared, rows.weight, stride * rows.weight)).take(
        is_spared | drawn
    )

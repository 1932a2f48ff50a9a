"""Proposed records as a table: what the user's rules do to them, and how selection makes them compete."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.arrangements import Arrangement
from rapier_dsl.learners.weighted.contests import WRONG, Contests
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Rule
from rapier_dsl.text.arrays import Ints, Mask, Spans


class Proposals(NamedTuple):
    """`keys` has a row a record and a span's key a field, 0 where it is absent. Rows are in text order.

    `learned` marks the proposals of learned rules. `offset` is infinite for a certain one.
    """

    names: Sequence[str]
    keys: Ints
    learned: Mask
    offset: Floats

    @staticmethod
    def of(names: Sequence[str], found: Iterable[tuple[Mapping[str, Spans], bool, float]]) -> Proposals:
        """From each rule's proposals, whether it is a learned rule, and its weight."""
        tables, learned, weights = zip(*found, strict=True)
        blocks = [_keys(names, table) for table in tables]
        keys, sizes = np.concatenate(blocks), list(map(len, blocks))
        order = np.lexsort((*keys.T, _anchors(keys)))
        keys = keys[order]
        fresh = np.diff(keys, axis=0, prepend=-1).any(axis=1)
        row = fresh.cumsum() - 1
        is_learned = np.bincount(row, np.repeat(learned, sizes)[order]) > 0
        offset = np.bincount(row, np.repeat(weights, sizes)[order]).astype(np.float64)
        return Proposals(names, keys[fresh], is_learned, offset)

    @property
    def fields(self) -> dict[str, Spans]:
        return {name: Spans.from_keys(column) for name, column in zip(self.names, self.keys.T, strict=True)}

    @property
    def anchors(self) -> Ints:
        """Where each record's last field starts."""
        return _anchors(self.keys)

    def take(self, rows: Ints | Mask) -> Proposals:
        return Proposals(self.names, self.keys[rows], self.learned[rows], self.offset[rows])

    def rows_of(self, fields: Mapping[str, Spans]) -> Ints:
        """Where those of a rule's proposals that are here stand."""
        wanted = _keys(self.names, fields)
        whole_row = f"V{wanted.itemsize * len(self.names)}"
        return np.flatnonzero(np.isin(self.keys.view(whole_row), wanted.view(whole_row)))

    def weighed(self, probe: Probe, rules: Iterable[Rule]) -> Proposals:
        """As these `weigh` and `reject` rules leave them."""
        offset, kept, fields = self.offset.copy(), np.ones(len(self.keys), np.bool_), self.fields
        for rule in rules:
            rows = probe.weighs_records(rule, fields)
            if rule.weight is None:
                kept[rows] = False
            else:
                offset[rows] += float(rule.weight)
        return self._replace(offset=offset).take(kept)


def contests(proposals: Proposals, records: Sequence[Sequence[Arrangement]], firsts: Ints) -> Contests:
    """A record must beat the proposals whose shared fields all overlap its own. Any other stands alone.

    Of a record's arrangements, any one will do. `firsts` are the documents' first positions.
    """
    size = len(proposals.keys)
    contest, answer = len(records) + np.arange(size), np.full(size, WRONG)
    bounds = proposals.anchors.searchsorted(firsts)
    for number, arrangements in enumerate(records):
        document = firsts.searchsorted(arrangements[0][1][0], side="right") - 1
        rows = np.arange(bounds[document], bounds[document + 1])
        starts, ends = Spans.from_keys(proposals.keys[rows])
        for layout, places in arrangements:
            wanted = np.zeros((len(proposals.names), 2), np.intp)
            wanted[[proposals.names.index(field) for field in layout]] = np.reshape(places, (-1, 2))
            lows, highs = wanted.T
            shared = (ends > 0) & (highs > 0)
            rivals = shared.any(axis=1) & (((starts < highs) & (lows < ends)) == shared).all(axis=1)
            contest[rows[rivals & (answer[rows] == WRONG)]] = number
            same = rows[((starts == lows) & (ends == highs)).all(axis=1)]
            contest[same] = answer[same] = number
    return Contests(contest, answer, np.ones(size), proposals.offset)


def _keys(names: Sequence[str], table: Mapping[str, Spans]) -> Ints:
    size = next(iter(table.values())).size
    return np.column_stack(
        [table[name].keys() if name in table else np.zeros(size, np.intp) for name in names]
    )


def _anchors(keys: Ints) -> Ints:
    found: Ints = keys.max(axis=1) >> 32
    return found

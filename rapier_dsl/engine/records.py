"""Rules that propose records, and rules that act on them."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from attrs import evolve

from rapier_dsl.engine.adjustments import Adjustment, Proposed
from rapier_dsl.engine.conditions import Condition, Match
from rapier_dsl.engine.patterns import Bind, Name
from rapier_dsl.engine.query import Query
from rapier_dsl.engine.rules import Heading, Rule
from rapier_dsl.engine.tables import ABSENT, ROW, UNIT, Pairing, Table, height, take, without_repeats
from rapier_dsl.engine.view import View, Views
from rapier_dsl.text.arrays import Ints, Spans, distinct


class Lists:
    """A record is a row with a cell a field. A cell of several spans holds a number below ABSENT."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, ...], int] = {}
        self._lists: list[tuple[int, ...]] = []

    def cell(self, keys: Iterable[int]) -> int:
        ordered = tuple(sorted(keys))
        if len(ordered) < 2:
            return ordered[0] if ordered else ABSENT
        if ordered not in self._cells:
            self._cells[ordered] = ABSENT - 1 - len(self._lists)
            self._lists.append(ordered)
        return self._cells[ordered]

    def keys(self, cell: int) -> tuple[int, ...]:
        if cell >= ABSENT:
            return () if cell == ABSENT else (cell,)
        return self._lists[ABSENT - 1 - cell]

    def spread(self, column: Ints) -> tuple[Ints, Ints]:
        """A row and a key for every span in the column."""
        single = np.flatnonzero(column > ABSENT)
        several = [(row, key) for row in np.flatnonzero(column < ABSENT) for key in self.keys(column[row])]
        rows, keys = np.array(several, np.intp).reshape(-1, 2).T
        return np.concatenate((single, rows)), np.concatenate((column[single], keys))


class Recording(Rule):
    """`repeated` are the fields that one match can capture more than once."""

    def __init__(
        self, heading: Heading, conditions: list[Condition], fields: tuple[str, ...], repeated: frozenset[str]
    ) -> None:
        super().__init__(heading, conditions)
        self.fields = fields
        self._single = [field for field in fields if field not in repeated]
        marked, self._extents = _with_extents(conditions, repeated)
        self._whole = Query(marked, [*self._single, *self._extents])
        self._parts = {field: Query(marked, [*self._single, *self._extents, field]) for field in repeated}

    def records(self, views: Views, lists: Lists) -> Table:
        view = views[self.scope]
        matches = self._whole.solve(view, views.categories)
        table: Table = {field: _in_batch(view, matches[field]) for field in self._single}
        shared: list[Name] = [*self._single, *self._extents]
        for field, query in self._parts.items():
            captures = query.solve(view, views.categories)
            keys: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
            for match, key in zip(
                _rows(captures, shared), _in_batch(view, captures[field]).tolist(), strict=True
            ):
                keys[match].add(key)
            cells = [lists.cell(keys[match] - {ABSENT}) for match in _rows(matches, shared)]
            table[field] = np.array(cells, np.intp)
        captured = np.logical_or.reduce([column != ABSENT for column in table.values()])
        return without_repeats(take(table, captured))


def _with_extents(conditions: list[Condition], names: frozenset[str]) -> tuple[list[Condition], list[Name]]:
    """The conditions, with the whole match of each pattern that binds one of the names bound to a number."""
    marked = list(conditions)
    extents: list[Name] = []
    for number, condition in enumerate(conditions):
        if isinstance(condition, Match) and not condition.negated and condition.names & names:
            marked[number] = evolve(condition, pattern=Bind(number, condition.pattern))
            extents.append(number)
    return marked, extents


def _rows(table: Table, names: list[Name]) -> Iterable[tuple[int, ...]]:
    return zip(*(table[name].tolist() for name in names), strict=True)


def _in_batch(view: View, keys: Ints) -> Ints:
    restored = view.restore(Spans.from_keys(np.maximum(keys, 0))).keys()
    return np.where(keys == ABSENT, ABSENT, restored)


class ProposedRecords:
    """The records proposed for a type, and each field's spans among them."""

    def __init__(self, table: Table, lists: Lists) -> None:
        self.table, self.lists, self.size = table, lists, height(table)
        self.proposed: dict[str, Proposed] = {}
        # For every span of a field: its record, and its row among the field's distinct spans.
        self.members: dict[str, tuple[Ints, Ints]] = {}
        starts, ends = np.full(self.size, np.iinfo(np.int32).max, np.intp), np.zeros(self.size, np.intp)
        for field, column in table.items():
            records, keys = lists.spread(column)
            unique = distinct(keys)
            self.proposed[str(field)] = Proposed(Spans.from_keys(unique))
            self.members[str(field)] = records, unique.searchsorted(keys)
            np.minimum.at(starts, records, Spans.from_keys(keys).starts)
            np.maximum.at(ends, records, Spans.from_keys(keys).ends)
        self.extents = Spans(starts, ends)
        self._seen: dict[tuple[View, frozenset[str]], Table] = {}

    def fields(self, row: int) -> dict[str, tuple[int, ...]]:
        """The keys of each field that the record has."""
        cells = {str(field): self.lists.keys(int(column[row])) for field, column in self.table.items()}
        return {field: keys for field, keys in cells.items() if keys}

    def seen_in(self, view: View, fields: frozenset[str]) -> Table:
        """A row for each record and unit that holds these of its fields or, with none named, all of it."""
        if (view, fields) not in self._seen:
            self._seen[view, fields] = self._project(view, fields)
        return self._seen[view, fields]

    def _project(self, view: View, fields: frozenset[str]) -> Table:
        if not fields:
            order = self.extents.keys().argsort(kind="stable")
            rows, spans = view.project(self.extents.take(order))
            return {ROW: order if rows is None else order[rows], UNIT: view.unit[spans.starts]}
        table, *others = (self._field_in(view, field) for field in sorted(fields))
        for other in others:
            table = Pairing.on_shared_names(table, other).joined(view, table, other)
        return table

    def _field_in(self, view: View, field: str) -> Table:
        records, span_rows = self.members[field]
        rows, index = self.proposed[field].seen_in(view)
        copies: Table = {field: index.spans.keys(), UNIT: view.unit[index.spans.starts]}
        pairing = Pairing.between(np.arange(index.spans.size) if rows is None else rows, span_rows, span_rows)
        return pairing.joined(view, {ROW: records}, copies)


class RecordAdjustment(Rule):
    """A `weigh` or `reject` that names a record type. Its captures are fields of one proposed record."""

    def __init__(self, heading: Heading, conditions: list[Condition], fields: frozenset[str]) -> None:
        super().__init__(heading, conditions)
        self._fields = fields
        self._search: Adjustment | Query
        if len(fields) == 1:
            self._search = Adjustment(heading, conditions, min(fields), fields, bare=False)
        else:
            self._search = Query(conditions, [ROW], fields, seeded=fields)

    def rows(self, views: Views, records: ProposedRecords) -> Ints:
        if isinstance(self._search, Adjustment):
            owners, span_rows = records.members[self._search.slot]
            matched = np.zeros(records.proposed[self._search.slot].spans.size, np.bool_)
            matched[self._search.rows(views, records.proposed)] = True
            return distinct(owners[matched[span_rows]])
        view = views[self.scope]
        view.given = {field: records.proposed[field].seen_in(view)[1] for field in self._fields}
        seed = records.seen_in(view, self._fields)
        return distinct(self._search.solve(view, views.categories, seed)[ROW])

"""`weigh` and `reject` on slots: which of the proposed spans a rule matches."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.conditions import Condition, Match
from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.patterns import Bind, parts_of, sequence
from rapier_dsl.engine.query import Query
from rapier_dsl.engine.rules import Heading, Rule
from rapier_dsl.engine.spantests import Given, SpanTest
from rapier_dsl.engine.tables import UNIT
from rapier_dsl.engine.view import View, Views
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Spans, among, distinct


class Proposed:
    """The sorted spans proposed for a slot or a record's field, as each view sees them."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self._seen: dict[View, tuple[Ints | None, SpanIndex]] = {}

    def seen_in(self, view: View) -> tuple[Ints | None, SpanIndex]:
        if view not in self._seen:
            rows, spans = view.project(self.spans)
            self._seen[view] = rows, SpanIndex(spans)
        return self._seen[view]


class _Filter(NamedTuple):
    test: SpanTest
    negated: bool


class Adjustment(Rule):
    """A `weigh` or `reject`, as it bears on one slot. `supplied` are all the slots that it names.

    A `bare` one also acts on the proposals that lie inside those that it matches.
    """

    def __init__(
        self, heading: Heading, conditions: list[Condition], slot: str, supplied: frozenset[str], bare: bool
    ) -> None:
        super().__init__(heading, conditions)
        self.slot, self.supplied, self.bare = slot, supplied, bare
        # A condition on this slot alone is a filter of proposals. Only the others need a join.
        self._filters: list[_Filter] = []
        others: list[Condition] = []
        for condition in conditions:
            if isinstance(condition, Match) and (test := _span_test(condition, slot)):
                self._filters.append(_Filter(test, condition.negated))
            else:
                others.append(condition)
        self._filters.sort(key=lambda each: each.negated)
        self._joins = any(slot in condition.names for condition in others)
        if self._joins:
            others = _with_proposals(others, [slot])
        outputs = [slot] if self._joins else []
        self._query = Query(_with_proposals(others, supplied - {slot}), outputs, supplied) if others else None
        # Whether it judges each proposal without regard to any other.
        self.is_filter = not any(condition.names & supplied for condition in others)
        self.gain = max(heading.weight or 0, 0)
        self.cost = self._filters[0].test.cost if self._filters else 0

    def rows(self, views: Views, proposed: dict[str, Proposed]) -> Ints:
        """Which of the slot's proposals it matches."""
        view = views[self.scope]
        own_rows, index = proposed[self.slot].seen_in(view)
        rows = None
        for test, negated in self._filters:
            passed = test.rows(view, index, rows)
            rows = _without(index.spans.size, rows, passed) if negated else passed
            if not len(rows):
                return NOWHERE
        if rows is None:
            rows = np.arange(index.spans.size)
        if self._query is not None:
            rows = rows[self._joined(views, proposed, index.spans.take(rows), self._query)]
        return rows if own_rows is None else distinct(own_rows[rows])

    def _joined(self, views: Views, proposed: dict[str, Proposed], spans: Spans, query: Query) -> Mask:
        view = views[self.scope]
        view.given = {slot: proposed[slot].seen_in(view)[1] for slot in self.supplied}
        table = query.solve(view, views.categories)
        if self._joins:
            return among(spans.keys(), distinct(table[self.slot]))
        return among(view.unit[spans.starts], distinct(table[UNIT]))


def _without(size: int, rows: Ints | None, unwanted: Ints) -> Ints:
    wanted = np.ones(size, np.bool_)
    wanted[unwanted] = False
    return wanted.nonzero()[0] if rows is None else rows[wanted[rows]]


def _span_test(match: Match, slot: str) -> SpanTest | None:
    parts = parts_of(match.pattern)
    named = [index for index, part in enumerate(parts) if part.names]
    if match.names != {slot} or len(named) != 1:
        return None
    capture = parts[named[0]]
    if not (isinstance(capture, Bind) and isinstance(capture.body, Given)):
        return None
    return SpanTest(capture.body.inside, sequence(*parts[: named[0]]), sequence(*parts[named[0] + 1 :]))


def _with_proposals(conditions: list[Condition], slots: Iterable[str]) -> list[Condition]:
    """The conditions, and `<slot>` for each of the slots that no pattern among them captures."""
    captured = {
        slot for c in conditions if isinstance(c, Match) and not c.negated for slot in c.pattern.givens
    }
    return [*conditions, *(Match(Bind(slot, Given(slot))) for slot in sorted(slots) if slot not in captured)]

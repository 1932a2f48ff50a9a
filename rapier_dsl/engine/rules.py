"""Compiled rules: each kind's way of finding what it proposes, or what it acts on."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from attrs import evolve, frozen

from rapier_dsl.engine.bindings import Context, contexts
from rapier_dsl.engine.conditions import Condition, Match
from rapier_dsl.engine.patterns import Bind, Name, merged, parts_of, sequence
from rapier_dsl.engine.query import Query
from rapier_dsl.engine.spantests import Given, SpanTest
from rapier_dsl.engine.tables import ABSENT, UNIT
from rapier_dsl.engine.view import Scope, SpanIndex, TooManyMatches, View, Views
from rapier_dsl.errors import LimitError
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Spans, among, distinct

R = TypeVar("R", bound="Rule")


@frozen
class Heading:
    """What stands before a rule's colon, and where. A weight is in thousandths, so that sums are exact."""

    kind: str
    weight: int | None
    scope: Scope | None
    number: int
    origin: str


class Blame:
    """A context that puts a rule's place on any limit that is reached inside it."""

    def __init__(self, origin: str) -> None:
        self._origin = origin

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, TooManyMatches):
            remedy = "Bound its repeats and gaps, or give it a smaller scope such as 'in sentence'."
            raise LimitError(f"the rule at {self._origin} {error}. {remedy}") from None
        if isinstance(error, LimitError):
            raise LimitError(f"the rule at {self._origin}: {error}") from None


class Rule:
    def __init__(self, heading: Heading, conditions: list[Condition]) -> None:
        self.heading, self.scope, self.blamed = heading, heading.scope, Blame(heading.origin)
        patterns = [c.pattern for c in conditions if isinstance(c, Match) and not c.negated]
        needed = {words for pattern in patterns for words in pattern.words}
        # What a batch must hold for the rule to match.
        self.all_of = frozenset().union(*(words for words in needed if len(words) == 1))
        self.one_of_each = [words for words in needed if len(words) > 1]
        self.phrase = max((pattern.phrase for pattern in patterns), key=len, default="")


def possible(rules: list[R], views: Views) -> list[R]:
    """The rules whose words are all in the batch. In one short document, few are."""
    present = views.tokens.present
    return [
        rule
        for rule in rules
        if rule.all_of <= present
        and not (rule.one_of_each and any(map(present.isdisjoint, rule.one_of_each)))
        and (not rule.phrase or views.may_hold(rule.phrase))
    ]


class Extraction(Rule):
    def __init__(self, heading: Heading, conditions: list[Condition], slots: Iterable[str]) -> None:
        super().__init__(heading, conditions)
        self.queries = {slot: Query(conditions, [slot]) for slot in slots}

    def find(self, views: Views, slot: str) -> list[Context | Spans]:
        """The slot's spans in the rule's view; where one pattern decides them, not yet spelled out."""
        query, view = self.queries[slot], views[self.scope]
        if len(query.matches) != 1 or query.links:
            keys = query.solve(view, views.categories)[slot]
            return [Spans.from_keys(distinct(keys[keys != ABSENT]))]
        pattern = query.matches[0].pattern
        starts = pattern.openings(view)
        if len(starts) and (allowed := query.units(view, views.categories)) is not None:
            starts = starts[allowed[view.unit[starts]]]
        return list(contexts(pattern, view, starts, None)) if len(starts) else []

    def keys(self, views: Views, found: list[Context | Spans]) -> Ints:
        """The sorted keys, in the batch, of what was found."""
        view = views[self.scope]
        spans = [each.spans(view) if isinstance(each, Context) else each for each in found]
        keys = merged([view.restore(each).keys() for each in spans])
        return keys if self.scope is None else distinct(keys)


class Classification(Rule):
    """Any rule about a category: `classify`, or a `weigh` or `reject` that names one."""

    def __init__(self, heading: Heading, conditions: list[Condition]) -> None:
        super().__init__(heading, conditions)
        self._query = Query(conditions, [])

    def documents(self, views: Views) -> Ints:
        view = views[self.scope]
        return distinct(view.unit_documents[self._query.solve(view, views.categories)[UNIT]])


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
    """A `weigh` or `reject`, as it bears on one slot. `supplied` are all the slots that it names."""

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
            others = with_proposals(others, [slot])
        outputs = [slot] if self._joins else []
        self._query = Query(with_proposals(others, supplied - {slot}), outputs, supplied) if others else None
        # Whether it judges each proposal without regard to any other.
        self.is_filter = not any(condition.names & supplied for condition in others)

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


def with_proposals(conditions: list[Condition], slots: Iterable[str]) -> list[Condition]:
    """The conditions, and `<slot>` for each of the slots that no pattern among them captures."""
    captured = {
        slot for c in conditions if isinstance(c, Match) and not c.negated for slot in c.pattern.givens
    }
    return [*conditions, *(Match(Bind(slot, Given(slot))) for slot in sorted(slots) if slot not in captured)]


def with_extents(conditions: list[Condition], names: frozenset[str]) -> tuple[list[Condition], list[Name]]:
    """The conditions, with the whole match of each pattern that binds one of the names bound to a number."""
    marked = list(conditions)
    extents: list[Name] = []
    for number, condition in enumerate(conditions):
        if isinstance(condition, Match) and not condition.negated and condition.names & names:
            marked[number] = evolve(condition, pattern=Bind(number, condition.pattern))
            extents.append(number)
    return marked, extents

"""Solve a rule's conditions together, whatever their order.

Each pattern gives a table. A table that only confirms another is folded into it without a join, so
chains and trees of `next` take linear time; the rest are joined, the smallest result first.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

import numpy as np
from attrs import evolve

from rapier_dsl.engine.bindings import bindings, keeping
from rapier_dsl.engine.conditions import Condition, Extent, InCategory, Link, Match
from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.patterns import Name
from rapier_dsl.engine.tables import ABSENT, UNIT, Pairing, Table, empty_table, height, narrowed, take
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Mask, Spans, distinct


class Query:
    """The caller puts the spans of the `supplied` slots in the view, and the `seeded` names in a seed."""

    def __init__(
        self,
        conditions: Iterable[Condition],
        outputs: Iterable[Name],
        supplied: Iterable[str] = (),
        seeded: Iterable[Name] = (),
    ) -> None:
        conditions = list(conditions)
        self.outputs, self.supplied = frozenset(outputs), frozenset(supplied)
        mentions = Counter(name for condition in conditions for name in condition.names)
        needed = self.outputs.union(seeded, (name for name, count in mentions.items() if count > 1))
        matches = [evolve(c, pattern=keeping(c.pattern, needed)) for c in conditions if isinstance(c, Match)]
        matches.sort(key=lambda match: (match.negated, match.pattern.share))
        self.matches = [match for match in matches if match.names]
        self.links = [condition for condition in conditions if isinstance(condition, Link)]
        # Conditions that name no place of interest: they only rule units in or out.
        self.guards: list[InCategory | Match] = [c for c in conditions if isinstance(c, InCategory)]
        self.guards += [match for match in matches if not match.names]
        positive = Counter(name for c in conditions if not c.negated for name in c.names)
        self.never_absent = frozenset(name for name, count in positive.items() if count > 1)

    def units(self, view: View, categories: dict[str, Mask]) -> Mask | None:
        """The units that pass the guards, or None for all."""
        allowed = None
        for guard in self.guards:
            if isinstance(guard, InCategory):
                held = categories[guard.category][view.unit_documents]
            else:
                held = np.zeros(view.unit_count, np.bool_)
                held[view.unit[guard.pattern.all_ends(view)]] = True
            held = ~held if guard.negated else held
            allowed = held if allowed is None else allowed & held
            if not allowed.any():
                break
        return allowed

    def solve(self, view: View, categories: dict[str, Mask], seed: Table | None = None) -> Table:
        """The outputs, and the unit, of every way to meet the conditions and a row of the seed."""
        allowed = self.units(view, categories)
        if seed is not None and allowed is not None:
            seed = take(seed, allowed[seed[UNIT]])
        if seed is None and not self.matches:
            return {UNIT: np.arange(view.unit_count) if allowed is None else allowed.nonzero()[0]}
        table = _Solver(self, view, allowed, [] if seed is None else [seed]).solve()
        return empty_table([*self.outputs, UNIT]) if table is None else table


class _Solver:
    def __init__(self, query: Query, view: View, allowed: Mask | None, tables: list[Table]) -> None:
        self.query, self.view, self.allowed, self.tables = query, view, allowed, tables
        self.waiting: list[Match | Link] = [*query.matches, *query.links]

    def solve(self) -> Table | None:
        while all(map(height, self.tables)):
            self.tables = [narrowed(table, self._needed(table)) for table in self.tables]
            if len(self.tables) == 1 and not self.waiting:
                return self.tables[0]
            if not (self._meet_a_condition() or self._fold_a_table()):
                self._join_two_tables()
        return None

    def _needed(self, table: Table, apart_from: Link | None = None) -> set[Name]:
        """The names that anything but this table still needs."""
        needed = {UNIT, *self.query.outputs}
        needed.update(*(condition.names for condition in self.waiting if condition is not apart_from))
        needed.update(*(other for other in self.tables if other is not table))
        return needed

    def _holding(self, names: Iterable[Name]) -> Table | None:
        return next((table for table in self.tables if all(name in table for name in names)), None)

    def _replace(self, old: list[Table], new: Table) -> None:
        self.tables = [table for table in self.tables if not any(table is gone for gone in old)] + [new]

    def _done(self, condition: Match | Link) -> None:
        del self.waiting[next(index for index, other in enumerate(self.waiting) if other is condition)]

    def _meet_a_condition(self) -> bool:
        for condition in self.waiting:
            if isinstance(condition, Match) and not condition.negated:
                if not all(self._holding([slot]) for slot in condition.pattern.givens - self.query.supplied):
                    continue
                self.tables.append(self._matches(condition, self.query.never_absent))
            elif table := self._holding(condition.inputs if isinstance(condition, Link) else condition.names):
                self._replace([table], self._filtered(table, condition))
            else:
                continue
            self._done(condition)
            return True
        return False

    def _filtered(self, table: Table, condition: Match | Link) -> Table:
        if isinstance(condition, Link):
            return condition.apply(self.view, table)
        forbidden = self._matches(condition, condition.names)
        return take(table, Pairing.on_shared_names(table, forbidden).counts == 0)

    def _matches(self, match: Match, present: frozenset[Name]) -> Table:
        view, pattern = self.view, match.pattern
        for slot in pattern.givens - self.query.supplied:
            source = self._holding([slot])
            assert source is not None
            keys = source[slot]
            view.given[slot] = SpanIndex(Spans.from_keys(distinct(keys[keys != ABSENT])))
        starts = pattern.openings(view)
        if self.allowed is not None:
            starts = starts[self.allowed[view.unit[starts]]]
        table = bindings(pattern, view, starts, None)
        for name in pattern.names & present:
            table = take(table, table[name] != ABSENT)
        return table

    def _links_between(self, left: Table, right: Table) -> Iterator[Link]:
        for link in self.waiting:
            if not isinstance(link, Link) or link.negated:
                continue
            if (link.first in left and link.second in right) or (link.second in left and link.first in right):
                yield link

    def _fold_a_table(self) -> bool:
        for left, right in permutations(self.tables, 2):
            if right.keys() <= left.keys():
                self._replace([left, right], take(left, Pairing.on_shared_names(left, right).counts > 0))
                return True
            for link in self._links_between(left, right):
                if isinstance(link, Extent) or right.keys() & self._needed(right, link) != {UNIT}:
                    continue
                if (linked := link.partnered(self.view, left, right)) is not None:
                    self._replace([left, right], take(left, linked))
                    self._done(link)
                    return True
        return False

    def _join_two_tables(self) -> None:
        options: list[tuple[Pairing, Table, Table]] = []
        for left, right in combinations(self.tables, 2):
            if len(left.keys() & right.keys()) > 1:
                options.append((Pairing.on_shared_names(left, right), left, right))
            else:
                links = self._links_between(left, right)
                options += [(link.pairing(self.view, left, right), left, right) for link in links]
        if not options:
            left, right = sorted(self.tables, key=height)[:2]
            options.append((Pairing.on_shared_names(left, right), left, right))
        pairing, left, right = min(options, key=lambda option: int(option[0].counts.sum()))
        self._replace([left, right], pairing.joined(self.view, left, right))

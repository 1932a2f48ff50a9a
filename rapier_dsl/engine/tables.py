"""Tables of matches: a column a name, each cell a span's key. Every join is a range lookup."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.patterns import Name
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, distinct

Table = dict[Name, Ints]

# The engine's own columns: a match's edges, its unit of the scope, and the proposal that it is about.
START, END, UNIT, ROW = -1, -2, -3, -4
# The cell of a name that a match does not bind.
ABSENT = -1


def height(table: Table) -> int:
    return len(next(iter(table.values())))


def take(table: Table, rows: Ints | Mask) -> Table:
    return {name: column[rows] for name, column in table.items()}


def empty_table(names: Iterable[Name]) -> Table:
    return dict.fromkeys(names, NOWHERE)


def stacked(tables: list[Table], names: Iterable[Name]) -> Table:
    return {name: np.concatenate([NOWHERE, *(_column(table, name) for table in tables)]) for name in names}


def _column(table: Table, name: Name) -> Ints:
    return table[name] if name in table else np.full(height(table), ABSENT)


def numbered(columns: list[Ints]) -> tuple[Ints, Ints]:
    """The first row of each set of equal rows, in sorted order, and for every row which set it is in."""
    order = np.lexsort(columns[::-1])
    fresh = np.zeros(len(order), np.bool_)
    fresh[:1] = True
    for column in columns:
        values = column[order]
        fresh[1:] |= values[1:] != values[:-1]
    numbers = np.empty(len(order), np.intp)
    numbers[order] = fresh.cumsum() - 1
    return order[fresh], numbers


def narrowed(table: Table, names: Iterable[Name]) -> Table:
    """Only these columns, without the repeated rows that dropping the others leaves."""
    wanted = set(names)
    kept = {name: column for name, column in table.items() if name in wanted}
    return table if len(kept) == len(table) else without_repeats(kept)


def without_repeats(table: Table) -> Table:
    if len(table) == 1:
        return {name: distinct(column) for name, column in table.items()}
    return take(table, numbered(list(table.values()))[0])


class Pairing(NamedTuple):
    """For each left row, a range of the right rows as `order` lists them."""

    order: Ints
    lows: Ints
    counts: Ints

    @staticmethod
    def between(keys: Ints, least: Ints, most: Ints) -> Pairing:
        """Pair each left row with the right rows whose key lies within its bounds."""
        order = keys.argsort(kind="stable")
        keys = keys[order]
        lows = keys.searchsorted(least)
        return Pairing(order, lows, np.maximum(keys.searchsorted(most, "right") - lows, 0))

    @staticmethod
    def on_shared_names(left: Table, right: Table) -> Pairing:
        # A span lies in one unit, so beside any other shared name the unit adds nothing.
        names = [name for name in left if name in right and name != UNIT] or [UNIT]
        if ROW in names and UNIT in left and UNIT in right:
            names.append(UNIT)
        if len(names) == 1:
            return Pairing.between(right[names[0]], left[names[0]], left[names[0]])
        numbers = numbered([np.concatenate((left[name], right[name])) for name in names])[1]
        own = numbers[: height(left)]
        return Pairing.between(numbers[height(left) :], own, own)

    def joined(self, view: View, left: Table, right: Table) -> Table:
        partners = self.order[view.expand(self.lows, self.counts)]
        return take(right, partners) | {name: column.repeat(self.counts) for name, column in left.items()}

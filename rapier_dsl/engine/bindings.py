"""From a pattern's matches to the spans that its captures and labels take."""

from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.loops import Loop, repeat
from rapier_dsl.engine.patterns import EMPTY, Bind, Choice, Name, Pattern, Sequence, choice, sequence
from rapier_dsl.engine.spantests import Given, capped
from rapier_dsl.engine.tables import (
    ABSENT,
    END,
    START,
    UNIT,
    Pairing,
    Table,
    empty_table,
    narrowed,
    stacked,
    take,
    without_repeats,
)
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Positions, Spans, among


def keeping(pattern: Pattern, names: frozenset[Name]) -> Pattern:
    """The same matches, binding only these names, and each at most once.

    Where a match could bind a name at several places, there is one match for each of them.
    """
    if not pattern.names:
        return pattern
    if isinstance(pattern, Bind):
        body = keeping(pattern.body, names)
        return Bind(pattern.name, body) if pattern.name in names else body
    if isinstance(pattern, Given):
        return Given(pattern.slot, keeping(pattern.inside, names))
    if isinstance(pattern, Choice):
        return choice(*(keeping(option, names) for option in pattern.options))
    if isinstance(pattern, Loop):
        return _binding_in_one_round(pattern, names)
    assert isinstance(pattern, Sequence)
    return _binding_in_one_part(pattern, names)


def _binding_in_one_part(pattern: Sequence, names: frozenset[Name]) -> Pattern:
    bound = sorted(pattern.names & names, key=str)
    binders = [[index for index, part in enumerate(pattern.parts) if name in part.names] for name in bound]
    variants = []
    for owners in product(*binders):
        owned = [
            frozenset(name for name, owner in zip(bound, owners, strict=True) if owner == index)
            for index in range(len(pattern.parts))
        ]
        variants.append(sequence(*map(keeping, pattern.parts, owned, strict=True)))
    return choice(*variants)


def _binding_in_one_round(loop: Loop, names: frozenset[Name]) -> Pattern:
    plain, least, most = keeping(loop.body, frozenset()), loop.least_rounds, loop.most_rounds
    if not loop.names & names:
        return repeat(plain, least, most)
    binding = keeping(loop.body, names)
    variants: list[Pattern] = [] if least else [EMPTY]
    for before in range(max(least - 1, 0) if most is None else most):
        after = repeat(plain, max(least - before - 1, 0), None if most is None else most - before - 1)
        variants.append(sequence(repeat(plain, before, before), binding, after))
    if most is None:
        variants.append(sequence(repeat(plain, max(least - 1, 0), None), binding, repeat(plain, 0, None)))
    return choice(*variants)


class Context(NamedTuple):
    """Where a capture may start and end (None: anywhere), given the rest of its pattern."""

    filler: Pattern
    starts: Positions
    ends: Positions | None

    def spans(self, view: View) -> Spans:
        found = self.filler.spans(view, self.starts, self.ends)
        return found if self.filler.least else found.take(found.ends > found.starts)


def contexts(pattern: Pattern, view: View, starts: Positions, ends: Positions | None) -> Iterator[Context]:
    """The context of each capture, in a pattern that keeps one name."""
    if isinstance(pattern, Bind):
        yield Context(pattern.body, starts, ends)
    elif isinstance(pattern, Choice):
        for option in pattern.options:
            yield from contexts(option, view, starts, ends)
    elif isinstance(pattern, Sequence) and pattern.names:
        index = next(index for index, part in enumerate(pattern.parts) if part.names)
        if index == len(pattern.parts) - 1:
            for part in pattern.parts[:-1]:
                starts = part.step(view, starts, 1)
                if not len(starts):
                    return
            yield from contexts(pattern.parts[index], view, starts, ends)
        elif fronts := pattern.fronts(view, starts, ends):
            yield from contexts(pattern.parts[index], view, fronts[index], fronts[index + 1])


def bindings(
    pattern: Pattern,
    view: View,
    starts: Positions,
    ends: Positions | None,
    edges: frozenset[int] = frozenset(),
) -> Table:
    """A row for each way to bind a kept pattern's names, with its unit and the `edges` asked for."""
    columns = pattern.names | edges | {UNIT}
    if not pattern.names:
        return narrowed(_unnamed(pattern, view, starts, ends, edges), columns)
    if isinstance(pattern, Choice):
        options = [bindings(option, view, starts, ends, edges) for option in pattern.options]
        return stacked(options, columns)
    if isinstance(pattern, Sequence):
        return _chained(pattern, view, starts, ends, edges)
    both = frozenset((START, END))
    if isinstance(pattern, Given):
        given = pattern.spans(view, starts, ends)
        table = bindings(capped(pattern.inside, given), view, starts, ends, both)
        return narrowed(take(table, among(Spans(table[START], table[END]).keys(), given.keys())), columns)
    assert isinstance(pattern, Bind)
    table = bindings(pattern.body, view, starts, ends, both)
    table[pattern.name] = np.where(table[END] > table[START], Spans(table[START], table[END]).keys(), ABSENT)
    return {name: table[name] for name in columns}


def _unnamed(
    pattern: Pattern, view: View, starts: Positions, ends: Positions | None, edges: frozenset[int]
) -> Table:
    if len(edges) == 2:
        found = pattern.spans(view, starts, ends)
        return {START: found.starts, END: found.ends, UNIT: view.unit[found.starts]}
    fronts = Sequence((pattern,)).fronts(view, starts, ends)
    if fronts is None:
        return empty_table([*edges, UNIT])
    edge, at = (START, fronts[0]) if START in edges else (END, fronts[1])
    return {edge: at, UNIT: view.unit[at]}


def _chained(
    pattern: Sequence, view: View, starts: Positions, ends: Positions | None, edges: frozenset[int]
) -> Table:
    fronts = pattern.fronts(view, starts, ends)
    if fronts is None:
        return empty_table([*pattern.names, *edges, UNIT])
    # A named part stands alone and unnamed neighbours go together. At an edge that nobody asks
    # about, unnamed parts have done their work by narrowing the fronts.
    indexes = range(len(pattern.parts))
    groups = [list(group) for _, group in groupby(indexes, lambda i: i if pattern.parts[i].names else -1)]
    if START not in edges and not pattern.parts[0].names:
        groups.pop(0)
    if END not in edges and not pattern.parts[-1].names:
        groups.pop()
    table: Table = {}
    for group in groups:
        # An edge between two groups is needed to join them.
        inner = {START: group is not groups[0], END: group is not groups[-1]}
        needed = edges.union(edge for edge, is_inner in inner.items() if is_inner)
        part = sequence(*pattern.parts[group[0] : group[-1] + 1])
        onward = bindings(part, view, fronts[group[0]], fronts[group[-1] + 1], needed)
        if table:
            junction = table.pop(END)
            table = Pairing.between(onward.pop(START), junction, junction).joined(view, table, onward)
            table = without_repeats(table)
        else:
            table = onward
    return table

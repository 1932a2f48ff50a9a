"""The ways in which a labelled record's values can be picked out of its text, one occurrence of each."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from rapier_dsl.learners.examples import LocatedRecord
from rapier_dsl.text.arrays import Ints

# A record's fields in text order. A field with several values stands once for each.
Layout = tuple[str, ...]
# A layout, with the start and end of each value in turn.
Arrangement = tuple[Layout, tuple[int, ...]]
MOST_ARRANGEMENTS = 200
MOST_LAYOUTS = 8

# A start, an end and a field.
Pick = tuple[int, int, str]


def arrangements(record: LocatedRecord) -> list[Arrangement]:
    """The tightest come first. There is none if two values can only be had from the same tokens."""
    values = [(field, spans) for field, found in record.fields.items() for spans in found]
    partial: list[tuple[Pick, ...]] = [()]
    # The rarest values go first, since they best tell which occurrences of the others belong to them.
    for field, spans in sorted(values, key=lambda value: value[1].size):
        grown = {
            tuple(sorted((*picks, (start, end, field))))
            for picks in partial
            for start, end in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)
            if all(end <= other[0] or other[1] <= start for other in picks)
        }
        partial = sorted(grown, key=lambda picks: (picks[-1][1] - picks[0][0], picks))[:MOST_ARRANGEMENTS]
    return list(map(arrangement, partial))


def usual_layouts(records: Iterable[list[Arrangement]]) -> dict[Layout, Ints]:
    """The commonest layouts of the records' tightest arrangements, with a row of places for each record."""
    found: dict[Layout, list[tuple[int, ...]]] = {}
    for layout, places in (each[0] for each in records if each):
        found.setdefault(layout, []).append(places)
    commonest = sorted(found, key=lambda layout: (-len(found[layout]), layout))[:MOST_LAYOUTS]
    return {layout: np.array(found[layout], np.intp) for layout in commonest}


def arrangement(picks: Iterable[Pick]) -> Arrangement:
    ordered = sorted(picks)
    return tuple(pick[2] for pick in ordered), tuple(chain.from_iterable(pick[:2] for pick in ordered))

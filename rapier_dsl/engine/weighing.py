"""Score a slot's proposals, and give up on those that the remaining rules cannot lift above 0.

Few proposals stand, so the cheap rules go first and the costly ones see only the hopeful.
"""

import numpy as np

from rapier_dsl.engine.adjustments import Adjustment, Proposed
from rapier_dsl.engine.tally import Tally
from rapier_dsl.engine.view import Views
from rapier_dsl.text.arrays import Ints, Spans

# The hopeful are set apart when they are at most this share of a sample of about this size.
WORTH_NARROWING = 0.4
_SAMPLE = 200
# A bonus takes hope from the many proposals that miss it, a penalty from the few that get it.
_SHARE_PENALIZED = 0.25


def weigh(
    views: Views, tally: Tally, rules: list[Adjustment], proposed: dict[str, Proposed], thorough: bool
) -> None:
    """`thorough` scores every proposal in full."""
    filters = []
    for rule in rules:
        if rule.is_filter and not rule.bare and not thorough:
            filters.append(rule)
            continue
        with rule.blamed:
            rows = rule.rows(views, proposed)
        tally.add(
            rule.heading, _inside_any(proposed[rule.slot].spans, rows) if rule.bare and len(rows) else rows
        )
    if filters:
        _weigh_the_hopeful(views, tally, filters, proposed[filters[0].slot])


def _weigh_the_hopeful(views: Views, tally: Tally, filters: list[Adjustment], hopeful: Proposed) -> None:
    rows = np.arange(tally.size)
    to_gain = sum(rule.gain for rule in filters)
    for rule in sorted(filters, key=_turn):
        sample = rows[:: len(rows) // _SAMPLE + 1]
        if np.count_nonzero(tally.can_stand(sample, to_gain)) <= WORTH_NARROWING * len(sample):
            kept = tally.can_stand(rows, to_gain).nonzero()[0]
            if not len(kept):
                return
            rows, hopeful = rows[kept], Proposed(hopeful.spans.take(kept))
        with rule.blamed:
            matched = rule.rows(views, {rule.slot: hopeful})
        tally.add(rule.heading, matched if len(rows) == tally.size else rows[matched])
        to_gain -= rule.gain


def _turn(rule: Adjustment) -> float:
    """The earlier, the more hope it takes away for its cost. A rejection comes last, as it has no weight."""
    return rule.cost / (rule.gain or max(-(rule.heading.weight or 0) * _SHARE_PENALIZED, 1))


def _inside_any(spans: Spans, rows: Ints) -> Ints:
    """The rows of the sorted spans that lie inside one of these rows, themselves included."""
    outer = spans.take(np.sort(rows))
    furthest = np.concatenate(([0], np.maximum.accumulate(outer.ends)))
    return np.flatnonzero(furthest[outer.starts.searchsorted(spans.starts, "right")] >= spans.ends)

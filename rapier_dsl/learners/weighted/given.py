"""What the user's own rules already do to a slot, and `reject` rules for their certain mistakes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.names import targets
from rapier_dsl.learners.weighted.search import Search
from rapier_dsl.learners.weighted.tables import Conjunction, Floats, Tests
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Module, Rule
from rapier_dsl.text.arrays import Ints, Mask, Spans, among, distinct

# A `reject` is final, so it must mend mistakes in this many parts of the text, and this share of all parts.
FEWEST_PARTS = 3
LEAST_SHARE = 0.05
# While a `reject` is searched for, losing one right span is as bad as keeping this many wrong ones.
CAUTION = 5


class Candidates(NamedTuple):
    """Every span that is proposed and not rejected. `learned` marks those of the learned `extract`."""

    spans: Spans
    learned: Mask
    certain: Mask
    offset: Floats

    def take(self, rows: Ints | Mask) -> Candidates:
        return Candidates(self.spans.take(rows), self.learned[rows], self.certain[rows], self.offset[rows])

    @staticmethod
    def plain(spans: Spans) -> Candidates:
        return Candidates(
            spans, np.ones(spans.size, np.bool_), np.zeros(spans.size, np.bool_), np.zeros(spans.size)
        )


def rules_on(start: Module, slot: str) -> list[Rule]:
    rules = (each for each in start.statements if isinstance(each, Rule))
    return [rule for rule in rules if (rule.kind == "extract" or not rule.name) and slot in targets(rule)]


def beside_given(probe: Probe, rules: list[Rule], slot: str, learned: Spans) -> Candidates:
    """The learned proposals and those of the user's rules, as the user's rules leave them."""
    proposed = {rule: probe.extracts(rule)[slot].keys() for rule in rules if rule.kind == "extract"}
    keys = distinct(np.concatenate([learned.keys(), *proposed.values()]))
    spans = Spans.from_keys(keys)
    found = Candidates.plain(spans)._replace(learned=among(keys, learned.keys()))
    kept = np.ones(spans.size, np.bool_)
    for rule in rules:
        is_extract = rule in proposed
        rows = keys.searchsorted(proposed[rule]) if is_extract else probe.weighs(rule, {slot: spans})[slot]
        if rule.kind == "reject":
            kept[rows] = False
        elif rule.weight is None:
            found.certain[rows] = True
        else:
            found.offset[rows] += float(rule.weight)
    return found.take(kept)


def corrections(
    tests: Tests, mistaken: Mask, right: Mask, parts: Ints, forbidden: Callable[[Conjunction], bool]
) -> Iterator[Conjunction]:
    """Conjunctions that each cover many mistakes and no right span. No weight can undo a certain rule.

    `parts` gives each candidate's document, or stretch of a long one.
    """
    rows = np.flatnonzero(mistaken | right)
    search, left, right, parts = Search(tests, rows), mistaken[rows], right[rows], parts[rows]
    fewest = max(FEWEST_PARTS, LEAST_SHARE * len(distinct(parts)))

    def is_sound(lead: Conjunction) -> bool:
        column = search.column(lead)
        return not column[right].any() and len(distinct(parts[column & left])) >= fewest

    while left.any():
        pulls = left - CAUTION * right.astype(np.float64)
        leads = search.leads(pulls, np.abs(pulls) / 4, seeds=(), direction=1)
        best = next((lead for lead in leads if is_sound(lead) and not forbidden(lead)), None)
        if best is None:
            return
        yield best
        left &= ~search.column(best)

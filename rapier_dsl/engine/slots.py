"""Propose spans for every slot of a program, and score them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rapier_dsl.engine.adjustments import Proposed
from rapier_dsl.engine.bindings import Context
from rapier_dsl.engine.longest import Source, listed_if_few, thinned
from rapier_dsl.engine.patterns import union
from rapier_dsl.engine.program import Program
from rapier_dsl.engine.rules import Extraction, possible
from rapier_dsl.engine.tally import Tally
from rapier_dsl.engine.view import Views
from rapier_dsl.engine.weighing import weigh
from rapier_dsl.text.arrays import NO_SPANS, NOWHERE, Spans


class SlotProposals(NamedTuple):
    spans: Spans
    tally: Tally


class _Found(NamedTuple):
    rule: Extraction
    slot: str
    parts: list[Context | Spans]


def propose_spans(
    program: Program, views: Views, selecting: bool, thorough: bool
) -> dict[str, SlotProposals]:
    """`thorough` also scores in full the proposals that are already known not to stand."""
    found: defaultdict[str, list[_Found]] = defaultdict(list)
    extractions = possible(program.extractions, views)
    views.tokens.expect_searches(len(extractions))
    for rule in extractions:
        with rule.blamed:
            for slot in rule.queries:
                if parts := rule.find(views, slot):
                    found[slot].append(_Found(rule, slot, parts))
    if selecting and found:
        for rivals in program.rivalries(found):
            _thin(program, views, [each for slot in rivals for each in found[slot]])
    slots = {slot: _pooled(views, each) for slot, each in found.items()}
    proposed = {slot: Proposed(slots[slot].spans if slot in slots else NO_SPANS) for slot in program.adjusted}
    for slot, proposals in slots.items():
        if rules := program.adjustments.get(slot):
            weigh(views, proposals.tally, possible(rules, views), proposed, thorough)
    return slots


def _thin(program: Program, views: Views, rivals: list[_Found]) -> None:
    """Among rivals that only length tells apart, avoid listing a flood of overlapping spans."""
    rules = {rule for rule, _, _ in rivals}
    scores_differ = len(rules) > 1 and any(rule.heading.weight is not None for rule in rules)
    if scores_differ or any(slot in program.adjusted for _, slot, _ in rivals):
        return
    flooded = False
    for rule, _, parts in rivals:
        with rule.blamed:
            for index, part in enumerate(parts):
                if isinstance(part, Context):
                    parts[index] = listed_if_few(views[rule.scope], part)
                    flooded |= parts[index] is part
    if flooded:
        rivals = sorted(rivals, key=lambda each: (each.rule.heading.number, each.slot))
        ranked = enumerate(rivals)
        sources = [
            Source(views[rule.scope], part, rank) for rank, (rule, _, parts) in ranked for part in parts
        ]
        remaining = iter(thinned(sources, views.tokens.size))
        for _, _, parts in rivals:
            parts[:] = [next(remaining) for _ in parts]


def _pooled(views: Views, found: list[_Found]) -> SlotProposals:
    own_spans = []
    for rule, _, parts in found:
        with rule.blamed:
            own_spans.append(rule.spans(views, parts))
    spans = union(own_spans)
    tally = Tally(spans.size)
    keys = spans.keys() if len(found) > 1 else NOWHERE
    for (rule, _, _), own in zip(found, own_spans, strict=True):
        tally.add(
            rule.heading, np.arange(own.size) if own.size == spans.size else keys.searchsorted(own.keys())
        )
    return SlotProposals(spans, tally)

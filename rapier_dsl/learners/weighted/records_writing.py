"""Remarks on a record type's rules: how many right and wrong proposals each matches, and an example."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from rapier_dsl.learners.notes import remark
from rapier_dsl.learners.weighted.records_rivalry import Proposals
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Rule
from rapier_dsl.text.arrays import Mask, Spans


def with_counts(
    probe: Probe, proposals: Proposals, right: Mask, rules: list[Rule], proposed: Sequence[dict[str, Spans]]
) -> list[Rule]:
    """The first rules are the `record` rules, and `proposed` has what each of them proposes.

    As for slots, a `weigh` counts only the proposals that are right or that the rules in favour lift above 0.
    """
    fields = proposals.fields
    weighs = rules[len(proposed) :]
    matched = [probe.weighs_records(rule, fields) for rule in weighs]
    scores, lifted = proposals.offset.copy(), proposals.offset.copy()
    for rule, rows in zip(weighs, matched, strict=True):
        scores[rows] += float(rule.weight or 0)
        lifted[rows] += max(float(rule.weight or 0), 0)
    running = right | (lifted > 0)
    counted = [*map(proposals.rows_of, proposed), *(rows[running[rows]] for rows in matched)]
    remarked = []
    for rule, rows in zip(rules, counted, strict=True):
        shown = rows[right[rows] == (rule.kind == "record" or (rule.weight or 0) > 0)]
        # The record nearest to the line is the one on which this rule has most say.
        keys = sorted(proposals.keys[shown[np.argmin(np.abs(scores[shown]))]].tolist()) if len(shown) else []
        example = " | ".join(probe.tokens.text(*divmod(key, 1 << 32)) for key in keys if key)
        remarked.append(
            evolve(rule, remark=remark(int(right[rows].sum()), int((~right[rows]).sum()), example))
        )
    return remarked

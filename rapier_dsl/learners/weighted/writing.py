"""The parts of a learned file that are for the reader: weights, word lists, and each rule's counts."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from attrs import evolve

from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.nodes import Capture, ClassDef, Member, Rule, walk
from rapier_dsl.text.arrays import Ints, Mask, Spans
from rapier_dsl.text.tokens import Tokens

# Tokens shown beside an example, on each side that its rule looks at.
CONTEXT = 2


def decimal(weight: float) -> Decimal:
    return Decimal(f"{round(weight, 1) + 0:.1f}")


def word_class(name: str, members: Sequence[str], summary: str | None = None) -> ClassDef:
    return ClassDef(name, tuple(map(Member, members)), comments=(summary,) if summary else ())


def with_counts(
    tokens: Tokens, proposals: Spans, right: Mask, matched: list[tuple[Rule, Ints]], offset: Floats
) -> list[Rule]:
    """The rules, each remarked with how many right and wrong proposals it matches, and an example.

    A `weigh` counts only the proposals in the running: those that the rules in favour lift above 0.
    A rule that matches none is left out. `offset` is what other rules give each proposal.
    """
    scores, lifted = offset.copy(), offset.copy()
    for rule, rows in matched:
        weight = float(rule.weight or 0)
        scores[rows] += weight
        lifted[rows] += weight if rule.kind == "extract" else max(weight, 0)
    running = right | (lifted > 0)
    counted = ((rule, rows[running[rows]] if rule.kind == "weigh" else rows) for rule, rows in matched)
    return [_remarked(rule, rows, tokens, proposals, right, scores) for rule, rows in counted if len(rows)]


def _remarked(rule: Rule, rows: Ints, tokens: Tokens, proposals: Spans, right: Mask, scores: Floats) -> Rule:
    """The example is a right span for a rule in favour, and a wrong one for a rule against."""
    hits = right[rows]
    shown = rows[hits == (rule.kind == "extract" or (rule.weight or 0) > 0)]
    example = None
    if len(shown):
        # A typical right span, but the wrong span that came closest to being taken.
        ranked = shown[np.argsort(scores[shown], kind="stable")]
        row = ranked[len(ranked) // 2 if right[ranked[0]] else -1]
        example = in_context(tokens, int(proposals.starts[row]), int(proposals.ends[row]), *_context(rule))
    return evolve(rule, remark=remark(int(hits.sum()), int((~hits).sum()), example))


def _context(rule: Rule) -> tuple[int, int]:
    found = (node for condition in rule.conditions for node in walk(condition))
    sequences = [node.parts for node in found if isinstance(node, nodes.Sequence)]
    framed = [parts for parts in sequences if any(isinstance(part, Capture) for part in parts)]
    before, after = (any(not isinstance(parts[edge], Capture) for parts in framed) for edge in (0, -1))
    return CONTEXT * before, CONTEXT * after

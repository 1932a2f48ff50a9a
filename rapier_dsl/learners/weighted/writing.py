"""Turns a slot's fitted model into statements: rules with their counts, and the word lists they name."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from attrs import evolve

from rapier_dsl.learners.names import fresh_name
from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.weighted.places import Place
from rapier_dsl.syntax.nodes import Capture, ClassDef, Member, Rule, walk
from rapier_dsl.syntax.nodes import Sequence as Row
from rapier_dsl.text.arrays import Ints, Mask, Spans
from rapier_dsl.text.tokens import Tokens

ROLES = {
    "before": "before_{}",
    "after": "after_{}",
    "first": "start_of_{}",
    "last": "end_of_{}",
    "some": "within_{}",
}


def decimal(weight: float) -> Decimal:
    return Decimal(f"{weight + 0:.1f}")


def word_class(name: str, members: Sequence[str], summary: str | None = None) -> ClassDef:
    return ClassDef(name, tuple(map(Member, members)), comments=(f" {summary}",) if summary else ())


class Namer:
    """Declares a class for each long run of alternatives, named for where it stands and what it does."""

    def __init__(self, stem: str, taken: set[str]) -> None:
        self._stem, self._taken = stem, set(taken)
        self.classes: dict[tuple[str, ...], ClassDef] = {}

    def name(self, weight: float, place: Place, words: Sequence[str]) -> str:
        if tuple(words) not in self.classes:
            role = ROLES[place.side].format(self._stem)
            name = fresh_name(f"{'good' if weight > 0 else 'bad'}_{role}", self._taken)
            self._taken.add(name)
            self.classes[tuple(words)] = word_class(name, words)
        return self.classes[tuple(words)].name


def with_counts(rule: Rule, tokens: Tokens, proposals: Spans, matched: Ints, right: Mask, scores) -> Rule:
    """The rule, remarked with its counts and the best-scored example of what it is there for."""
    hits = right[matched]
    favours = rule.kind == "extract" or (rule.weight or 0) > 0
    shown = matched[hits == favours]
    example = None
    if len(shown):
        row = shown[np.argmax(scores[shown])]
        example = in_context(tokens, int(proposals.starts[row]), int(proposals.ends[row]), *_context(rule))
    return evolve(rule, remark=remark(int(hits.sum()), int((~hits).sum()), example))


def _context(rule: Rule) -> tuple[int, int]:
    """How many tokens to show before and after an example: a few, on the sides that the rule looks at."""
    rows = [node.parts for condition in rule.conditions for node in walk(condition) if isinstance(node, Row)]
    framed = [parts for parts in rows if any(isinstance(part, Capture) for part in parts)]
    before, after = (any(not isinstance(parts[edge], Capture) for parts in framed) for edge in (0, -1))
    return 2 * before, 2 * after

"""Writes a category's fitted conjunctions as `classify` rules."""

from collections.abc import Sequence

from rapier_dsl.learners.weighted.categories_signs import Sign, repeated
from rapier_dsl.learners.weighted.fitting import Fit
from rapier_dsl.learners.weighted.traits import ANY
from rapier_dsl.learners.weighted.writing import decimal
from rapier_dsl.syntax.nodes import *


class Writer:
    def __init__(self, name, stem, signs):
        self.name, self.stem, self.signs = name, stem, signs
        self.patterns = {}

    def rules(self, model: Fit) -> list[Rule]:
        rules = [Rule("classify", (ANY,), self.name, decimal(model.base))]
        for conjunction, weight in model.rules:
            conditions = []
            for term in sorted(conjunction, key=lambda term: term.negated):
                pattern = _pattern([self.signs[test] for test in term.tests])
                conditions.append(Not(pattern) if term.negated else pattern)
            rules.append(Rule("classify", tuple(conditions), self.name, decimal(weight)))
        return rules


def _pattern(signs: Sequence[Sign]) -> Pattern:
    kind, zone, value = signs[0]
    values = tuple(sign.value for sign in signs)
    if kind == "pattern":
        return value
    if kind == "twice":
        return repeated(Item((Test("stem", values),)), 2)
    if kind == "phrase":
        return choice(*map(Literal, values))
    return Item((Test(kind, values), *([Test("in", (zone,))] if zone else [])))

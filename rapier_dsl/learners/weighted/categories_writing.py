"""Writes conjunctions of signs as `classify` rules, and remarks on them."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.signs import Sign
from rapier_dsl.learners.weighted.categories_signs import repeated
from rapier_dsl.learners.weighted.tables import Conjunction
from rapier_dsl.learners.weighted.traits import ANY
from rapier_dsl.learners.weighted.writing import decimal
from rapier_dsl.probe import Probe
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.nodes import Condition, Item, Literal, Not, Pattern, Ref, Rule, Test
from rapier_dsl.text.arrays import Mask
from rapier_dsl.text.forms import is_letters


def base_rule(category: str, weight: float = 0) -> Rule:
    """What every document starts from."""
    return Rule("classify", (ANY,), category, decimal(weight))


def rule_of(category: str, signs: Sequence[Sign], conjunction: Conjunction, weight: float = 0) -> Rule:
    """The zone of a lone term becomes the rule's scope."""
    terms = [([signs[test] for test in term.tests], term.negated) for term in conjunction]
    terms.sort(key=lambda term: term[1])
    (first, *_), is_negated = terms[0]
    scope = first.zone if len(terms) == 1 and not is_negated else None
    conditions: list[Condition] = []
    for alternatives, negated in terms:
        pattern = _pattern([sign._replace(zone=None) if scope else sign for sign in alternatives])
        conditions.append(Not(pattern) if negated else pattern)
    return Rule("classify", tuple(conditions), category, decimal(weight), scope)


def remarked(rule: Rule, probe: Probe, right: Mask, labelled: Mask) -> Rule:
    """The example is from a right document for a rule in favour, and a wrong one for a rule against."""
    tokens = probe.tokens
    documents = probe.classifies(rule)
    documents = documents[labelled[documents]]
    hits = right[documents]
    shown = documents[hits == ((rule.weight or 0) > 0)]
    example, first = None, rule.conditions[0]
    if len(shown) and isinstance(first, Pattern) and first != ANY:
        at = np.arange(tokens.firsts[shown[0]], tokens.firsts[shown[0] + 1] - 1)
        if rule.scope:
            at = probe.advance(Item((Test("in", (rule.scope,)),)), at) - 1
        starts, ends = probe.spans(first, at)
        example = in_context(tokens, int(starts[0]), int(min(ends[0], starts[0] + 2)), 2, 2)
    return evolve(rule, remark=remark(int(hits.sum()), int((~hits).sum()), example))


def _pattern(signs: Sequence[Sign]) -> Pattern:
    """Any one of these signs, which are of one kind and zone."""
    kind, zone, value = signs[0]
    if not isinstance(value, str):
        return value
    values = tuple(str(sign.value) for sign in signs)
    if kind == "twice":
        return repeated(_pattern([signs[0]._replace(kind="stem")]), 2)
    if kind == "stem" and not any(map(is_letters, values)):
        kind = "word"
    if zone:
        return Item((Test(kind, values), Test("in", (zone,))))
    if kind == "stem":
        return Item((Test(kind, values),))
    return Ref(value) if kind == "class" else nodes.choice(*map(Literal, values))

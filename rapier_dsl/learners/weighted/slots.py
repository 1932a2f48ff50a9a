"""Learns one slot: an `extract` rule that proposes, and `weigh` rules that choose."""

from functools import partial
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.examples import Fillers
from rapier_dsl.learners.names import mentioned
from rapier_dsl.learners.weighted import rivalry
from rapier_dsl.learners.weighted.evidence import Evidence
from rapier_dsl.learners.weighted.fitting import fit
from rapier_dsl.learners.weighted.phrasing import conditions
from rapier_dsl.learners.weighted.proposing import fit_proposer
from rapier_dsl.learners.weighted.writing import Namer, decimal, with_counts, word_class
from rapier_dsl.syntax.nodes import ClassDef, Rule
from rapier_dsl.text.arrays import Mask


class Task(NamedTuple):
    slot: str
    fillers: Fillers
    usable: Mask
    keeps_one: bool


class Learned(NamedTuple):
    classes: list[ClassDef]
    rules: list[Rule]


def learn_slot(evidence: Evidence, most_rules: int, seed: int, task: Task) -> Learned:
    slot, fillers, usable, keeps_one = task
    tokens, cues = evidence.tokens, evidence.cues(slot)
    shares = 1 / np.bincount(fillers.filler)[fillers.filler]
    proposer = fit_proposer(tokens, cues, fillers.spans, shares, usable, seed)
    spans = proposer.spans(usable)
    spans = spans.take(~rivalry.is_echo(fillers, spans))
    tests = evidence.tests(slot, cues, spans)
    contests = (
        rivalry.by_document(tokens, fillers, spans) if keeps_one else rivalry.by_overlap(fillers, spans)
    )
    model = fit(tests, contests, most_rules - 1, seed)
    namer = Namer(evidence.stems[slot], set())
    rules = [Rule("extract", (proposer.pattern(slot),), weight=decimal(model.base))]
    rules += [
        Rule(
            "weigh", conditions(tests, conjunction, slot, partial(namer.name, weight)), weight=decimal(weight)
        )
        for conjunction, weight in model.rules
    ]
    used = mentioned(rules)
    classes = [
        word_class(each.name, each.members, each.summary)
        for each in evidence.lists(slot)
        if each.name in used
    ]
    classes += namer.classes.values()
    probe = evidence.probe(*classes)
    proposals = probe.extracts(rules[0])[slot]
    proposals = proposals.take(usable[proposals.starts])
    matched = [
        np.arange(proposals.size),
        *(probe.weighs(rule, {slot: proposals})[slot] for rule in rules[1:]),
    ]
    scores = np.zeros(proposals.size)
    for rule, rows in zip(rules, matched, strict=True):
        scores[rows] += float(rule.weight or 0)
    right = fillers.is_right(proposals)
    return Learned(
        classes,
        [
            with_counts(rule, tokens, proposals, rows, right, scores)
            for rule, rows in zip(rules, matched, strict=True)
        ],
    )

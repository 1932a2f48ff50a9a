"""RAPIER (Califf and Mooney): certain `extract` rules, generalized bottom-up from the labelled fillers."""

from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
from attrs import evolve

from rapier_dsl.files import printable
from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.names import targets
from rapier_dsl.learners.notes import has_counts
from rapier_dsl.learners.options import FEATURES, Options, no_notice, no_progress
from rapier_dsl.learners.rapier.classes import Classes
from rapier_dsl.learners.rapier.compression import Entry, compress
from rapier_dsl.learners.rapier.coverage import Coverage
from rapier_dsl.learners.rapier.edges import edge_rules
from rapier_dsl.learners.rapier.elements import no_class
from rapier_dsl.learners.rapier.labels import Labels
from rapier_dsl.learners.rapier.presets import PRESETS
from rapier_dsl.learners.rapier.search import Search
from rapier_dsl.learners.rapier.seeds import Seeds
from rapier_dsl.learners.rapier.selection import best_of, tightened
from rapier_dsl.learners.rapier.writing import Writer, counts_remark
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import ClassDef, Comment, Module, Rule, Select, Statement
from rapier_dsl.text.arrays import NOWHERE, distinct
from rapier_dsl.text.tokens import Tokens

MOST_ERRORS = 0.5


class Learned(NamedTuple):
    """`leftover` counts the seeds that no rule subsumes. Each matches only its own document."""

    rules: list[Rule]
    classes: list[ClassDef]
    seeds: int
    leftover: int


def learn(examples: Examples, options: Options) -> Module:
    # In the paper every match is an answer.
    statements: list[Statement] = [Select("all")]
    classes: list[Statement] = []
    portable = evolve(options, progress=no_progress, notice=no_notice, map=map)
    learned = options.map(partial(learn_slot, examples, portable), examples.slots)
    leftovers = []
    for done, (slot, each) in enumerate(zip(examples.slots, learned, strict=True), 1):
        heading = f"{slot}: these rules cover {each.seeds - each.leftover:,} of {each.seeds:,} examples"
        statements += [Comment(comments=(heading,), blank_before=True), *each.rules] if each.seeds else []
        classes += each.classes
        leftovers += [f"{slot} {each.leftover:,}"] if each.leftover else []
        options.progress(slot, done, len(examples.slots))
    if leftovers:
        options.notice(printable(f"Seeds left out, since no rule covers them: {', '.join(leftovers)}."))
    return Module((*statements, *(evolve(each, blank_before=True) for each in classes)))


def learn_slot(examples: Examples, options: Options, slot: str) -> Learned:
    tokens, fillers = examples.tokens, examples.slots[slot]
    probe = Probe(tokens, options.definitions, options.base)
    usable = tokens.real & examples.labelled["slot"][tokens.document]
    given = _certain_rules(options.start, slot)
    found = distinct(np.concatenate([NOWHERE, *(probe.extracts(rule)[slot].keys() for rule in given)]))
    labels = Labels(tokens, fillers, found)
    chosen = _strongest(_induce(tokens, Coverage(probe, usable), labels, options, slot), options.max_rules)
    writer = Writer(slot)
    rules = [
        evolve(writer.rule(draft), remark=counts_remark(slot, draft, probe, fillers, usable))
        for draft, _, _ in chosen
    ]
    # A `reject` would also overrule what a person wrote.
    if rules and PRESETS[options.preset].finishes and _has(options, "layout") and all(map(has_counts, given)):
        rules = (rules + edge_rules(probe, slot, examples.slots))[: options.max_rules]
    covered = {positive for entry in chosen for positive in entry.covered}
    return Learned(rules, writer.classes, len(labels.positives), len(labels.positives) - len(covered))


def _induce(tokens: Tokens, coverage: Coverage, labels: Labels, options: Options, slot: str) -> list[Entry]:
    declared = [each.name for each in options.start.statements if isinstance(each, ClassDef)]
    classes = Classes(tokens, coverage, declared, _has(options, "wordnet"))
    preset = PRESETS[options.preset]
    preset = evolve(preset, error_rate=min(preset.error_rate * options.beta**2, MOST_ERRORS))
    search = Search(coverage, labels, preset, classes if declared or _has(options, "wordnet") else no_class)
    seeds = Seeds(tokens, _has(options, "tags"), with_lines=_has(options, "layout"), with_spaces=True)
    random = Random(f"{options.seed} {slot}".encode(errors="replace"))
    entries = [entry for _ in range(preset.runs) for entry in compress(search, seeds.seed, random)]
    if preset.runs > 1:
        entries = best_of(search, entries)
    if preset.finishes and _has(options, "tags"):
        entries = [tightened(search, entry, tokens.tags) for entry in entries]
    return list({entry.draft: entry for entry in entries}.values())


def _has(options: Options, feature: str) -> bool:
    return FEATURES.index(feature) <= FEATURES.index(options.features)


def _certain_rules(start: Module, slot: str) -> list[Rule]:
    rules = (each for each in start.statements if isinstance(each, Rule) and slot in targets(each))
    return [rule for rule in rules if rule.kind == "extract" and rule.weight is None]


def _strongest(entries: list[Entry], most: int | None) -> list[Entry]:
    """Those that cover most come first. A limit keeps those that each add most to the ones before."""
    if most is not None and len(entries) > most:
        chosen: list[Entry] = []
        covered: set[int] = set()
        for _ in range(most):
            chosen.append(max(entries, key=lambda entry: len(entry.covered - covered)))
            entries = [entry for entry in entries if entry is not chosen[-1]]
            covered |= chosen[-1].covered
        entries = chosen
    return sorted(entries, key=lambda entry: -len(entry.covered))

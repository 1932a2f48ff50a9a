"""Learns categories: for each, weighted `classify` rules whose sum decides."""

import numpy as np
from attrs import evolve

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.names import needed
from rapier_dsl.learners.options import Options
from rapier_dsl.learners.weighted import categories_signs as signing
from rapier_dsl.learners.weighted.categories_signs import Signs
from rapier_dsl.learners.weighted.categories_writing import Writer
from rapier_dsl.learners.weighted.contests import Contests
from rapier_dsl.learners.weighted.evidence import _identifier
from rapier_dsl.learners.weighted.fitting import fit
from rapier_dsl.learners.weighted.tables import ALONE, Matrix
from rapier_dsl.learners.weighted.writing import word_class
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Module, Statement
from rapier_dsl.text.arrays import Spans, distinct

COSTS = {"class": 0.5, "pattern": 0.6, "stem": 1.0, "word": 1.1, "twice": 1.1, "phrase": 1.3}
LISTABLE = ("stem", "word", "phrase")
MOST_SIGNS = 2500
WEIGHT = 1.0
POS = 1.5
LISTS = (("{}_word", 0.6, 1.0), ("maybe_{}_word", 0.25, 1.0))
MOST_RULES = 50


def learn_categories(examples: Examples, options: Options) -> list[Statement]:
    tokens = examples.tokens
    probe = Probe(tokens, Module(signing.ZONES))
    zones = signing.zone_masks(tokens, probe, [zone.name for zone in signing.ZONES])
    plain = signing.plain_signs(tokens, probe, zones, [])
    documents, words = Spans.from_keys(distinct(Spans(tokens.document, tokens.words.astype(np.intp)).keys()))
    seen = np.bincount(words)
    spelled = tokens.vocabulary.words
    alpha = np.array([spelled[w].isalpha() for w in range(len(seen))])
    statements, classes, parts = [], [], []
    rights = {}
    for name, members in examples.categories.items():
        right = np.zeros(len(tokens.documents), np.bool_)
        right[members] = True
        rights[name] = right
        hits = np.bincount(words, right[documents], len(seen))
        for title, share, extra in LISTS:
            share = right.mean() + share * (1 - right.mean())
            full = alpha & (hits > share * (seen + extra))
            inside = alpha & (hits - 1 > share * (seen - 1 + extra))
            outside = alpha & (hits > share * (seen - 1 + extra))
            at = np.flatnonzero(np.where(right[tokens.document], inside[tokens.words], outside[tokens.words]))
            listed = title.format(_identifier(name))
            if full.any() and len(at):
                classes.append(word_class(listed, sorted(spelled[w] for w in np.flatnonzero(full))))
                parts.append(Signs.of(dict(signing.list_signs(tokens, zones, listed, at)), len(right)))
    signs = Signs.joined([plain, *parts])
    counts = np.diff(signs.table.indptr)
    for name, right in rights.items():
        expected = counts * right.mean()
        relevance = (signs.table.T @ right.astype(np.float32) - expected) ** 2 / (expected + 1)
        own = signs.only(np.sort(np.argsort(-relevance, kind="stable")[:MOST_SIGNS]))
        kinds = list(dict.fromkeys(sign[:2] for sign in own.signs))
        families = np.array([kinds.index(sign[:2]) if sign.kind in LISTABLE else ALONE for sign in own.signs])
        tests = Matrix(own.table, np.array([COSTS[sign.kind] for sign in own.signs]), families)
        contests = evolve(Contests.independent(right), weight=WEIGHT * np.where(right, POS, 1))
        model = fit(tests, contests, (options.max_rules or MOST_RULES) - 1, options.seed)
        writer = Writer(name, _identifier(name), own.signs)
        statements += writer.rules(model)
        classes += writer.patterns.values()
    return [*needed([*signing.ZONES, *classes], statements), *statements]

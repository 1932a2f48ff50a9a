"""Learns categories: for each, weighted `classify` rules whose sum decides."""

from functools import cached_property, partial
from itertools import product

import numpy as np
from attrs import define, evolve

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.library import Library
from rapier_dsl.learners.names import defined, fresh_name, needed
from rapier_dsl.learners.options import Options, no_notice, no_progress
from rapier_dsl.learners.signs import Signs, Spelling, word_signs, zone_masks, zones_beside
from rapier_dsl.learners.weighted.categories_fitting import FEW_DOCUMENTS, fit_category
from rapier_dsl.learners.weighted.categories_signs import (
    WordCounts,
    WordList,
    list_signs,
    pattern_signs,
    phrase_signs,
    repeat_signs,
)
from rapier_dsl.learners.weighted.categories_writing import base_rule, remarked, rule_of
from rapier_dsl.learners.weighted.fitting import MOST_RULES, fit, lenience
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.learners.weighted.writing import word_class
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Module, Rule, Statement
from rapier_dsl.text.arrays import Ints, Mask
from rapier_dsl.text.tokens import Tokens

MOST_SIGNS = 2500
# A word must change the log-odds of the category by this much to be worth a reader's eye.
LEAST_LIFT = 0.7
# A zone that holds less of the text than this, as headlines do, has words and lists of its own.
NARROW_ZONE = 0.15


def learn_categories(examples: Examples, options: Options, taken: set[str]) -> list[Statement]:
    """`taken` are the names that other learned definitions have."""
    if not examples.categories:
        return []
    portable = evolve(options, progress=no_progress, notice=no_notice, map=map)
    learner = _Learner(examples.tokens, examples.categories, examples.labelled["category"], portable, taken)
    rules: list[Statement] = []
    for done, (category, learned) in enumerate(
        zip(examples.categories, options.map(learner, examples.categories), strict=True), 1
    ):
        options.progress(category, done, len(examples.categories))
        rules += [evolve(rule, blank_before=not number) for number, rule in enumerate(learned)]
    return [*needed(learner.zones, rules), *rules, *needed(learner.classes, rules)]


@define(slots=False)
class _Learner:
    """Learns one category. Each process works out what the categories share once."""

    tokens: Tokens
    categories: dict[str, Ints]
    labelled: Mask
    options: Options
    taken: set[str]

    def __call__(self, category: str) -> list[Rule]:
        options, right = self.options, self._right(category)
        given = [
            rule for rule in options.start.statements if isinstance(rule, Rule) and rule.name == category
        ]
        rows, offset = self._undecided(given)
        if not right[rows].any():
            return []
        signs, leanings = self._relevant(rows, right[rows])
        has_base = any(rule.conditions == base_rule(category).conditions for rule in given)
        rule = partial(rule_of, category, signs.signs)
        model = fit_category(
            signs._replace(table=signs.table[rows]),
            leanings,
            right[rows],
            offset[rows],
            (options.max_rules or MOST_RULES) - 1,
            partial(
                fit,
                seed=options.seed,
                based=np.full(len(rows), not has_base),
                forbidden=lambda terms: all(term.negated for term in terms) or options.forbids(rule(terms)),
            ),
        )
        if not model.rules and right[rows].mean() <= 0.5:
            return []
        base = [] if has_base else [base_rule(category, model.base + lenience(options.beta))]
        rules = [*base, *(rule(*each) for each in model.rules)]
        return [remarked(each, self._probe, right, self.labelled) for each in rules]

    @cached_property
    def zones(self) -> list[Statement]:
        return list(zones_beside(self.taken | defined(self.options.start.statements)))

    @cached_property
    def classes(self) -> list[Statement]:
        classes = (word_class(each.name, each.members, each.summary) for each in self._lists)
        return [evolve(each, blank_before=True) for each in classes]

    def _right(self, category: str) -> Mask:
        return np.bincount(self.categories[category], minlength=len(self.labelled)) > 0

    def _undecided(self, given: list[Rule]) -> tuple[Ints, Floats]:
        """The documents whose fate the user's rules leave to weights, and what those rules give each."""
        is_open = self.labelled & (np.diff(self.tokens.firsts) > 1)
        offset = np.zeros(len(is_open))
        for rule in given:
            documents = self._probe.classifies(evolve(rule, kind="classify"))
            if rule.weight is None:
                is_open[documents] = False
            else:
                offset[documents] += float(rule.weight)
        return np.flatnonzero(is_open), offset

    def _relevant(self, rows: Ints, right: Mask) -> tuple[Signs, Floats]:
        """The signs whose count in the right documents is furthest from chance, and how each leans."""
        marks = np.zeros((len(self.labelled), 2), np.float32)
        marks[rows] = np.column_stack([right, ~right])
        hits, misses = (self._signs.table.T @ marks).T.astype(np.float64)
        share = (right.sum() + 0.5) / (len(right) + 1)
        lift = np.log((hits / share + 1) / (misses / (1 - share) + 1))
        expected = (hits + misses) * share
        surprise = (hits - expected) ** 2 / (expected + 1)
        surprise[self._is_word & (np.abs(lift) < LEAST_LIFT * min(1, len(rows) / FEW_DOCUMENTS))] = 0
        kept = np.sort(np.argsort(-surprise, kind="stable")[:MOST_SIGNS])
        kept = kept[surprise[kept] > 0]
        return self._signs.only(kept), np.sign(lift[kept])

    @cached_property
    def _is_word(self) -> Mask:
        return np.array([sign.kind not in ("class", "pattern") for sign in self._signs.signs], np.bool_)

    @cached_property
    def _library(self) -> Library:
        return Library.beside(self.options.definitions, self.options.base)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.tokens)

    @cached_property
    def _probe(self) -> Probe:
        statements = (*self.options.definitions.statements, *self.zones, *self.classes)
        return Probe(self.tokens, Module(statements), self.options.base)

    @cached_property
    def _zones(self) -> dict[str | None, Mask]:
        probe = Probe(
            self.tokens, Module((*self.options.definitions.statements, *self.zones)), self.options.base
        )
        return zone_masks(probe, [*self._library.zones, *sorted(defined(self.zones))])

    @cached_property
    def _lists(self) -> list[WordList]:
        library = self._library
        counts = [
            WordCounts(self._spelling, self.labelled, zone, inside)
            for zone, inside in self._zones.items()
            if zone is None or inside.mean() < NARROW_ZONE
        ]
        taken = {*self.taken, *library.classes, *library.patterns, *library.zones}
        lists = []
        for category, counted in product(self.categories, counts):
            for each in counted.lists(category, self._right(category)):
                # The user has edited that list, and a fresh one would bring back the words that they removed.
                if each.name not in library.classes:
                    lists.append(each._replace(name=fresh_name(each.name, taken)))
                    taken.add(lists[-1].name)
        return lists

    @cached_property
    def _signs(self) -> Signs:
        spelling, library, zones = self._spelling, self._library, self._zones
        own = defined(self.options.start.statements)
        return Signs.joined(
            [
                word_signs(spelling, zones),
                phrase_signs(spelling),
                repeat_signs(spelling),
                pattern_signs(
                    self._probe, [name for name in library.classes + library.patterns if name in own]
                ),
                *(list_signs(self.tokens, zones, each) for each in self._lists),
            ]
        )

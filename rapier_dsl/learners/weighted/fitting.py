"""Grows a short list of weighted conjunctions: search, add the best, refit, drop the weakest, again.

Nearly all wrong candidates are soon plainly wrong, so the work is done on a sample that favours the rest.
"""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from rapier_dsl.learners.weighted import search, weights
from rapier_dsl.learners.weighted.contests import Columns, Contests
from rapier_dsl.learners.weighted.tables import Conjunction, Floats, Tests, matching
from rapier_dsl.text.arrays import Ints, Mask

# Searches on each successive sample. The early samples go stale soonest.
ROUNDS = (1, 2, 3, 4, 5, 5)
SEEDS = 4
LEADS = 50
ADDED = 6
# Rules beyond the budget that are carried along, so that late finds can displace early ones.
SLACK = 1.3
KEEP = 0.7
LEAST_SAMPLE = 2000
WRONG_PER_RIGHT = 3
BASE_RIDGE = 0.02
POWER = 0.7


class Fit(NamedTuple):
    """`rules` run strongest first. `scores` are the candidates' sums of the rounded weights and the base."""

    base: float
    rules: list[tuple[Conjunction, float]]
    scores: Floats


def fit(tests: Tests, contests: Contests, most_rules: int, seed: int = 0, based: Mask | None = None) -> Fit:
    """At most `most_rules` rules, and a base weight for the `based` candidates (by default all)."""
    # These matrices are too small for threads to pay, and threads would change the sums' last digits.
    with threadpool_limits(1):
        model = _Model(tests, contests, np.ones(contests.size, np.bool_) if based is None else based, seed)
        for rounds in ROUNDS:
            model.resample()
            for _ in range(rounds):
                if not model.grow():
                    break
                model.prune(round(SLACK * most_rules))
        model.resample(3)
        while len(model.rules) > most_rules:
            model.prune(max(most_rules, len(model.rules) - 5))
        model.prune(most_rules)
        return model.finish()


class _Model:
    """Column 0 of the weights and of the sample's columns is the base; the rules follow."""

    def __init__(self, tests: Tests, contests: Contests, based: Mask, seed: int) -> None:
        self.tests, self.contests, self.based = tests, contests, based
        self.random = np.random.default_rng(seed)
        self.rules: list[Conjunction] = []
        self.weights = np.array([np.log((len(contests.right_rows) + 1) / (contests.size + 1))])
        self.matched: dict[Conjunction, Ints] = {}

    def scores(self) -> Floats:
        """Of all candidates."""
        rows = np.arange(self.contests.size)
        self.matched = {
            rule: self.matched[rule] if rule in self.matched else matching(self.tests, rule, rows)
            for rule in self.rules
        }
        found: Floats = self.weights[0] * self.based
        for rule, weight in zip(self.rules, self.weights[1:], strict=True):
            found[self.matched[rule]] += weight
        return found

    def resample(self, times: int = 1) -> None:
        right = self.contests.right_rows
        danger = np.abs(self.contests.standing(self.scores()).pulls) ** POWER
        danger[right] = 0
        odds = _odds(danger, times * max(LEAST_SAMPLE, WRONG_PER_RIGHT * len(right)))
        odds[right] = 1
        self.rows = np.flatnonzero(self.random.random(len(odds)) < odds)
        self.sample = self.contests.sample(self.rows, odds[self.rows])
        self.search = search.Search(self.tests, self.rows)
        self.columns = np.hstack([self.based[self.rows, None], self._columns(self.rules)])
        self._refit(4)

    def grow(self) -> bool:
        """Adds rules, unless none is worth its cost."""
        leads = [lead for lead in self.search.leads(self.standing, self._seeds()) if lead not in self.rules]
        rules = self.rules + self._distinct(leads)
        held = len(self.weights)
        columns = np.hstack([self.columns, self._columns(rules[held - 1 :])])
        start = np.append(self.weights, np.zeros(len(rules) - len(self.rules)))
        ridges = self._ridges(rules)
        hessian = self.sample.hessian(columns, self.standing) + np.diag(ridges)
        downhill = weights.slope(columns, self.standing, start, ridges)
        added = weights.additions(hessian, downhill, held, self._costs(rules), ADDED)
        kept = [*range(held), *added]
        self._keep(rules, columns, kept, start[kept])
        return bool(added)

    def prune(self, most_rules: int) -> None:
        hessian = self.sample.hessian(self.columns, self.standing) + np.diag(self._ridges(self.rules))
        kept, left = weights.survivors(hessian, self.weights, KEEP * self._costs(self.rules), most_rules + 1)
        if len(kept) < len(self.weights):
            self._keep(self.rules, self.columns, kept, left)

    def finish(self) -> Fit:
        self._refit(8)
        self.weights = self.weights.round(1)
        rules = [rule for rule in zip(self.rules, self.weights[1:].tolist(), strict=True) if rule[1]]
        return Fit(float(self.weights[0]), sorted(rules, key=lambda rule: -abs(rule[1])), self.scores())

    def _seeds(self) -> list[Conjunction]:
        """Some of the rules and their parts. Fitted rules have no pull, so no search would reach them."""
        parts = {rule[:skip] + rule[skip + 1 :] for rule in self.rules for skip in range(len(rule) + 1)}
        seeds = sorted(part for part in parts if 0 < len(part) < search.MOST_TERMS)
        return [seeds[index] for index in self.random.permutation(len(seeds))[:SEEDS]]

    def _distinct(self, leads: list[Conjunction]) -> list[Conjunction]:
        """The first leads that match differently from each other and from the rules."""
        seen = {self.search.column(rule).tobytes(): rule for rule in self.rules}
        held = len(seen)
        for lead in leads:
            seen.setdefault(self.search.column(lead).tobytes(), lead)
            if len(seen) == held + LEADS:
                break
        return list(seen.values())[held:]

    def _keep(self, rules: list[Conjunction], columns: Columns, kept: list[int], start: Floats) -> None:
        self.rules = [rules[column - 1] for column in kept[1:]]
        self.columns, self.weights = columns.take(kept, axis=1), start
        self._refit(3)

    def _refit(self, steps: int) -> None:
        ridges = self._ridges(self.rules)
        self.weights, self.standing = weights.refit(self.sample, self.columns, self.weights, ridges, steps)

    def _columns(self, rules: list[Conjunction]) -> Columns:
        masks = np.array([self.search.column(rule) for rule in rules]).reshape(len(rules), len(self.rows))
        return masks.T.astype(np.float32, order="C")

    def _ridges(self, rules: list[Conjunction]) -> Floats:
        return np.array([BASE_RIDGE, *(search.RIDGE * search.cost(rule, self.tests.costs) for rule in rules)])

    def _costs(self, rules: list[Conjunction]) -> Floats:
        return np.array([-np.inf, *(search.FEE * search.cost(rule, self.tests.costs) for rule in rules)])


def _odds(danger: Floats, size: int) -> Floats:
    """Chances of being sampled that follow the danger, stop at 1 and add up to about the size."""
    if len(danger) <= size:
        return np.ones(len(danger))
    odds = danger + danger.mean() / 20 + 1e-30
    for _ in range(4):
        odds = np.minimum(1, odds * (size / odds.sum()))
    return odds

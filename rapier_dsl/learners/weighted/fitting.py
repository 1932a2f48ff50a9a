"""Grows a short list of weighted conjunctions: search, add the best, refit, drop the weakest, again.

Nearly all wrong candidates are soon plainly wrong, so the work is done on a sample that favours the rest.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from attrs import evolve
from threadpoolctl import ThreadpoolController

from rapier_dsl.learners.weighted import search, weights
from rapier_dsl.learners.weighted.contests import Columns, Contests
from rapier_dsl.learners.weighted.tables import Conjunction, Floats, Tests, leaning, matching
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
FINAL_SAMPLE = 2
MOST_RULES = 50
FEWEST_LIFTED = 4


class Fit(NamedTuple):
    """`rules` run strongest first. `scores` are the candidates' sums of the rounded weights and the base."""

    base: float
    rules: list[tuple[Conjunction, float]]
    scores: Floats


def lenience(beta: float) -> float:
    """What to add to the base weight to aim at that F-measure in place of F1."""
    return 2 * math.log(beta)


def fit(
    tests: Tests,
    contests: Contests,
    most_rules: int,
    seed: int = 0,
    *,
    based: Mask | None = None,
    hunches: Mapping[Conjunction, float] = MappingProxyType({}),
    forbidden: Callable[[Conjunction], bool] = lambda _: False,
    fee: float = 1.0,
) -> Fit:
    """At most `most_rules` rules, and a base weight for the `based` candidates (by default all).

    `hunches` are rules with the weights that they keep unless the data say otherwise. A rule must gain
    `fee` times its cost.
    """
    hunches = dict([hunch for hunch in hunches.items() if not forbidden(hunch[0])][:most_rules])
    assumed = np.zeros(contests.size)
    for rule, weight in hunches.items():
        assumed[matching(tests, rule, np.arange(contests.size))] += weight
    based = np.ones(contests.size, np.bool_) if based is None else based
    model = _Model(tests, evolve(contests, offset=contests.offset + assumed), based, seed, forbidden, fee)
    # These matrices are too small for threads to pay, and threads would change the sums' last digits.
    with _threads().limit(limits=1):
        model.train(most_rules - len(hunches))
    found = Counter(dict(zip(model.rules, model.weights[1:].tolist(), strict=True)))
    found.update(hunches)
    rules = sorted(
        ((rule, weight) for rule, weight in found.items() if weight), key=lambda rule: -abs(rule[1])
    )
    return Fit(float(model.weights[0]), rules, model.scores() + assumed)


_threads = cache(ThreadpoolController)


class _Model:
    """Column 0 of the weights and of the sample's columns is the base; the rules follow."""

    def __init__(
        self,
        tests: Tests,
        contests: Contests,
        based: Mask,
        seed: int,
        forbidden: Callable[[Conjunction], bool],
        fee: float,
    ) -> None:
        self.tests, self.contests, self.based, self.fee = tests, contests, based, fee
        self.forbidden = cache(forbidden)
        self.random = np.random.default_rng(seed)
        self.rules: list[Conjunction] = []
        self.weights = np.array([np.log((len(contests.right_rows) + 1) / (contests.size + 1))])
        self.matched: dict[Conjunction, Ints] = {}

    def train(self, most_rules: int) -> None:
        for rounds in ROUNDS:
            self.resample()
            for _ in range(rounds):
                if not self.grow():
                    break
                self.prune(round(SLACK * most_rules))
        self.resample(FINAL_SAMPLE)
        self.offer_parts()
        # The quadratic model holds for a few removals at a time.
        while len(self.rules) > most_rules:
            self.prune(max(most_rules, round(0.85 * len(self.rules)) - 1))
        self.prune(most_rules)
        self._refit(8)
        self.weights = self.weights.round(1)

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
        self.search = search.Search(self.tests, self.rows, self.fee)
        self.columns = np.hstack([self.based[self.rows, None], self._columns(self.rules)])
        self._refit(4)

    def grow(self) -> bool:
        """Adds rules, unless none is worth its cost."""
        leads = self.search.leads(self.standing.pulls, self.standing.curvatures, self._seeds())
        rules = self.rules + self._distinct(filter(self._is_supported, leads), LEADS)
        held = len(self.weights)
        columns = np.hstack([self.columns, self._columns(rules[held - 1 :])])
        start = np.append(self.weights, np.zeros(len(rules) - len(self.rules)))
        ridges = self._ridges(rules)
        hessian = self.sample.hessian(columns, self.standing) + np.diag(ridges)
        downhill = weights.slope(columns, self.standing, start, ridges)
        added = weights.additions(hessian, downhill, held, self._costs(rules), ADDED)
        added = [column for column in added if not self.forbidden(rules[column - 1])]
        kept = [*range(held), *added]
        self._keep(rules, columns, kept, start[kept])
        return bool(added)

    def offer_parts(self) -> None:
        """Puts each rule's shorter forms beside it, so that pruning keeps whichever pays better."""
        parts = self._distinct([part for part in self._parts() if part and not self.forbidden(part)], None)
        rules = self.rules + parts
        start = np.append(self.weights, np.zeros(len(parts)))
        self._keep(rules, np.hstack([self.columns, self._columns(parts)]), list(range(len(start))), start)

    def prune(self, most_rules: int) -> None:
        hessian = self.sample.hessian(self.columns, self.standing) + np.diag(self._ridges(self.rules))
        costs = KEEP * self._costs(self.rules)
        leanings = np.array([0, *(leaning(self.tests, rule) for rule in self.rules)])
        costs[leanings * self.weights < 0] = np.inf
        kept, left = weights.survivors(hessian, self.weights, costs, most_rules + 1)
        if len(kept) < len(self.weights):
            self._keep(self.rules, self.columns, kept, left)

    def _is_supported(self, rule: Conjunction) -> bool:
        """Among many answers, a rule that would lift only one or two is an accident."""
        column, right = self.search.column(rule), self.sample.right_rows
        lifted = np.count_nonzero(column[right])
        return lifted >= min(FEWEST_LIFTED, len(right) // 20) or self.standing.pulls @ column < 0

    def _parts(self) -> list[Conjunction]:
        """The rules, whole and with each one term left out."""
        return sorted(
            {rule[:skip] + rule[skip + 1 :] for rule in self.rules for skip in range(len(rule) + 1)}
        )

    def _seeds(self) -> list[Conjunction]:
        """Some of the rules and their parts. Fitted rules have no pull, so no search would reach them."""
        seeds = [part for part in self._parts() if 0 < len(part) < search.MOST_TERMS]
        return [seeds[index] for index in self.random.permutation(len(seeds))[:SEEDS]]

    def _distinct(self, leads: Iterable[Conjunction], most: int | None) -> list[Conjunction]:
        """The first leads that match differently from each other and from the rules."""
        seen = {self.search.column(rule).tobytes(): rule for rule in self.rules}
        held = len(seen)
        for lead in leads:
            seen.setdefault(self.search.column(lead).tobytes(), lead)
            if len(seen) - held == most:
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
        return np.array([-np.inf, *(self.fee * search.cost(rule, self.tests.costs) for rule in rules)])


def _odds(danger: Floats, size: int) -> Floats:
    """Chances of being sampled that follow the danger, stop at 1 and add up to about the size."""
    if len(danger) <= size:
        return np.ones(len(danger))
    odds = danger + danger.mean() / 20 + 1e-30
    for _ in range(4):
        odds = np.minimum(1, odds * (size / odds.sum()))
    return odds

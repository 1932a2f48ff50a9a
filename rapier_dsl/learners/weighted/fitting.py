"""Grows a short list of weighted conjunctions: search, add the best, refit, drop the weakest, again."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from attrs import evolve
from threadpoolctl import ThreadpoolController

from rapier_dsl.learners.weighted import sampling, weights
from rapier_dsl.learners.weighted.contests import Columns, Contests
from rapier_dsl.learners.weighted.search import MOST_TERMS, RIDGE, Search, cost
from rapier_dsl.learners.weighted.tables import Conjunction, Floats, Tests, leaning, matching
from rapier_dsl.text.arrays import Ints, Mask

MOST_RULES = 50
# Searches on each successive sample. The early samples go stale soonest.
ROUNDS = (1, 2, 3, 4, 5, 5)
# In one round: the rules that are extended, the leads that are weighed exactly, and the most that are added.
SEEDS = 4
LEADS = 50
ADDED = 6
# Rules beyond the budget are carried along, so that late finds can displace early ones.
SLACK = 1.3
# A rule stays while it earns this share of its fee, so that it does not come and go.
KEEP = 0.7
FEWEST_LIFTED = 4
BASE_RIDGE = 0.02

Forbidden = Callable[[Conjunction], bool]
_threads = cache(ThreadpoolController)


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
    hunches: Mapping[Conjunction, float] | None = None,
    forbidden: Forbidden = lambda _: False,
    fee: float = 1.0,
) -> Fit:
    """At most `most_rules` rules, and a base weight for the `based` candidates (by default all).

    `hunches` are rules with the weights that they keep unless the data say otherwise. A rule must gain
    `fee` times its cost.
    """
    found = dict([hunch for hunch in (hunches or {}).items() if not forbidden(hunch[0])][:most_rules])
    assumed = np.zeros(contests.size)
    for rule, weight in found.items():
        assumed[matching(tests, rule, np.arange(contests.size))] += weight
    based = np.ones(contests.size, np.bool_) if based is None else based
    model = _Model(tests, evolve(contests, offset=contests.offset + assumed), based, cache(forbidden), fee)
    # These matrices are too small for threads to pay, and threads would change the sums' last digits.
    with _threads().limit(limits=1):
        random = np.random.default_rng(seed)
        model.grow(round(SLACK * (most_rules - len(found))), random)
        model.settle(most_rules - len(found), random)
    for rule, weight in zip(model.rules, model.weights[1:].tolist(), strict=True):
        found[rule] = round(found.get(rule, 0) + weight, 1)
    rules = sorted((each for each in found.items() if each[1]), key=lambda each: -abs(each[1]))
    return Fit(float(model.weights[0]), rules, model.scores() + assumed)


class _Model:
    """Rules and weights, fitted on a sample. Column 0 of the weights and the columns is the base."""

    def __init__(
        self, tests: Tests, contests: Contests, based: Mask, forbidden: Forbidden, fee: float
    ) -> None:
        self.tests, self.contests, self.based = tests, contests, based
        self.forbidden, self.fee = forbidden, fee
        self.rules: list[Conjunction] = []
        self.weights = np.array([np.log((len(contests.right_rows) + 1) / (contests.size + 1))])
        self._matched: dict[Conjunction, Ints] = {}

    def grow(self, most_rules: int, random: np.random.Generator) -> None:
        for rounds in ROUNDS:
            rows, sample = sampling.for_search(self.contests, self.scores(), random)
            search = Search(self.tests, rows, self.fee)
            self._move_to(rows, sample, search.column)
            for _ in range(rounds):
                if not self._add(
                    search.leads(self.standing.pulls, self.standing.curvatures, self._seeds(random))
                ):
                    break
                self._prune(most_rules)

    def settle(self, most_rules: int, random: np.random.Generator) -> None:
        """Cuts the rules down to the budget, and gives them their final, rounded weights."""
        rows, sample = sampling.for_weights(self.contests, self.scores(), random)
        self._move_to(rows, sample, cache(partial(_column, self.tests, rows)))
        # Each rule's shorter forms stand beside it, so that pruning keeps whichever pays better.
        shorter = (_affirmed(part) for part in self._parts() if part)
        parts = self._distinct(part for part in shorter if not self.forbidden(part))
        rules, columns, start = self._widened(parts)
        self._keep(rules, columns, list(range(len(start))), start)
        # The quadratic model holds for a few removals at a time.
        while len(self.rules) > most_rules:
            self._prune(max(most_rules, round(0.85 * len(self.rules)) - 1))
        self._prune(most_rules)
        self._refit(8)
        self.weights = self.weights.round(1)

    def scores(self) -> Floats:
        """Of all candidates."""
        rows, known = np.arange(self.contests.size), self._matched
        self._matched = {
            rule: known[rule] if rule in known else matching(self.tests, rule, rows).astype(np.int32)
            for rule in self.rules
        }
        found: Floats = self.weights[0] * self.based
        for rule, weight in zip(self.rules, self.weights[1:], strict=True):
            found[self._matched[rule]] += weight
        return found

    def _move_to(self, rows: Ints, sample: Contests, column: Callable[[Conjunction], Mask]) -> None:
        """`column` gives where in the sample a rule holds."""
        self.sample, self.column = sample, column
        self.columns = np.hstack([self.based[rows, None], self._columns(self.rules)])
        self._refit(4)

    def _add(self, leads: list[Conjunction]) -> bool:
        """Adds the best of the leads, unless none is worth its fee."""
        held = len(self.weights)
        rules, columns, start = self._widened(self._distinct(filter(self._is_sound, leads), LEADS))
        ridges = self._ridges(rules)
        hessian = self.sample.hessian(columns, self.standing) + np.diag(ridges)
        downhill = weights.slope(columns, self.standing, start, ridges)
        kept = [*range(held), *weights.additions(hessian, downhill, held, self._fees(rules), ADDED)]
        self._keep(rules, columns, kept, start[kept])
        return len(kept) > held

    def _prune(self, most_rules: int) -> None:
        hessian = self.sample.hessian(self.columns, self.standing) + np.diag(self._ridges(self.rules))
        fees = KEEP * self._fees(self.rules)
        leanings = np.array([0, *(leaning(self.tests, rule) for rule in self.rules)])
        fees[leanings * self.weights < 0] = np.inf
        kept, left = weights.survivors(hessian, self.weights, fees, most_rules + 1)
        if len(kept) < len(self.weights):
            self._keep(self.rules, self.columns, kept, left)

    def _is_sound(self, rule: Conjunction) -> bool:
        """Among many answers, a rule that would lift only one or two is an accident."""
        column, right = self.column(rule), self.sample.right_rows
        is_broad = np.count_nonzero(column[right]) >= min(FEWEST_LIFTED, len(right) // 20)
        return bool(is_broad or self.standing.pulls @ column < 0) and not self.forbidden(rule)

    def _parts(self) -> list[Conjunction]:
        """The rules, whole and with each one term left out."""
        return sorted(
            {rule[:skip] + rule[skip + 1 :] for rule in self.rules for skip in range(len(rule) + 1)}
        )

    def _seeds(self, random: np.random.Generator) -> list[Conjunction]:
        """Some of the rules and their parts. Fitted rules have no pull, so no search would reach them."""
        seeds = [part for part in self._parts() if 0 < len(part) < MOST_TERMS]
        return [seeds[index] for index in random.permutation(len(seeds))[:SEEDS]]

    def _distinct(self, leads: Iterable[Conjunction], most: int | None = None) -> list[Conjunction]:
        """The first leads that match differently from each other and from the rules."""
        seen = {self.column(rule).tobytes(): rule for rule in self.rules}
        held = len(seen)
        for lead in leads:
            seen.setdefault(self.column(lead).tobytes(), lead)
            if len(seen) - held == most:
                break
        return list(seen.values())[held:]

    def _widened(self, more: list[Conjunction]) -> tuple[list[Conjunction], Columns, Floats]:
        """The rules, columns and weights with more rules, at no weight, after them."""
        columns = np.hstack([self.columns, self._columns(more)])
        return self.rules + more, columns, np.append(self.weights, np.zeros(len(more)))

    def _keep(self, rules: list[Conjunction], columns: Columns, kept: list[int], start: Floats) -> None:
        self.rules = [rules[column - 1] for column in kept[1:]]
        self.columns, self.weights = columns.take(kept, axis=1), start
        self._refit(3)

    def _refit(self, steps: int) -> None:
        ridges = self._ridges(self.rules)
        self.weights, self.standing = weights.refit(self.sample, self.columns, self.weights, ridges, steps)

    def _columns(self, rules: list[Conjunction]) -> Columns:
        masks = np.array([self.column(rule) for rule in rules]).reshape(len(rules), self.sample.size)
        return masks.T.astype(np.float32, order="C")

    def _ridges(self, rules: list[Conjunction]) -> Floats:
        return np.array([BASE_RIDGE, *(RIDGE * cost(rule, self.tests.costs) for rule in rules)])

    def _fees(self, rules: list[Conjunction]) -> Floats:
        return np.array([-np.inf, *(self.fee * cost(rule, self.tests.costs) for rule in rules)])


def _affirmed(rule: Conjunction) -> Conjunction:
    """A lone `not` says no more than its test does with the opposite weight, and would stand beside it."""
    return (rule[0]._replace(negated=False),) if len(rule) == 1 else rule


def _column(tests: Tests, rows: Ints, rule: Conjunction) -> Mask:
    found = np.zeros(len(rows), np.bool_)
    found[rows.searchsorted(matching(tests, rule, rows))] = True
    return found

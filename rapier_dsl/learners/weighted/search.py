"""Beam search for conjunctions of tests that would lower the loss if they had a weight."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.weighted.contests import Columns
from rapier_dsl.learners.weighted.tables import ALONE, Conjunction, Floats, Term, Tests, leaning, union
from rapier_dsl.text.arrays import Ints, Mask

MOST_TERMS = 3
BEAM = 4
# How many single tests, and how many sets of alternatives, each conjunction is extended with.
BRANCHES = 5
LISTS = 2
LEAST_SUPPORT = 2

# Added to the tests' own costs for each further term, each `not`, and each further alternative.
TERM_COST = 0.5
NEGATION_COST = 0.3
ALTERNATIVE_COST = 1.3
# The more choices went into a rule, the more it owes to luck: the ridge on its weight follows its cost.
RIDGE = 0.8


def cost(conjunction: Conjunction, costs: Floats) -> float:
    """The log-likelihood that a rule must gain to be worth its place."""
    return TERM_COST * max(len(conjunction) - 1, 0) + sum(
        max(costs[test] for test in term.tests)
        + NEGATION_COST * term.negated
        + ALTERNATIVE_COST * (len(term.tests) - 1)
        for term in conjunction
    )


class Lead(NamedTuple):
    gain: float
    conjunction: Conjunction


class Search:
    """Searches a sample of the candidates."""

    def __init__(self, tests: Tests, rows: Ints, fee: float = 1.0) -> None:
        self._fee = fee
        self._rows = rows
        self._tests = tests
        table = tests.table(rows)
        # Most tests are words too rare to matter, and every step is linear in the number of tests.
        self._kept = np.flatnonzero(np.bincount(table.indices, minlength=table.shape[1]) >= LEAST_SUPPORT)
        self._table = table[:, self._kept]
        self._costs, self._families = tests.costs[self._kept], tests.families[self._kept]
        self._leanings = tests.leanings[self._kept]
        self._by_test = table.tocsc()
        self._columns: dict[Term, Mask] = {}

    def column(self, conjunction: Conjunction) -> Mask:
        """Where in the sample the conjunction holds."""
        found = np.ones(len(self._rows), np.bool_)
        for term in conjunction:
            if term not in self._columns:
                self._columns[term] = union(self._by_test, term.tests) != term.negated
            found &= self._columns[term]
        return found

    def leads(
        self, pulls: Floats, curvatures: Floats, seeds: Iterable[Conjunction], direction: int = 0
    ) -> list[Conjunction]:
        """Promising conjunctions, best first: grown from nothing, and one step from each seed.

        With a direction, only those whose weights would have that sign.
        """
        slopes = np.stack([pulls, curvatures], axis=1).astype(np.float32)
        found = [lead for seed in seeds for lead in self._extend(seed, slopes, direction)]
        beam: list[Conjunction] = [()]
        for _ in range(MOST_TERMS):
            grown = [lead for parent in beam for lead in self._extend(parent, slopes, direction)]
            beam = _ranked(grown)[:BEAM]
            found += grown
        return _ranked(found)

    def _extend(self, parent: Conjunction, slopes: Columns, direction: int) -> Iterator[Lead]:
        rows = np.flatnonzero(self.column(parent))
        inside = slopes[rows]
        pulls, curvatures = np.ascontiguousarray((self._table[rows].T @ inside).T)
        total_pull, total_curvature = inside.sum(axis=0)
        costs = cost(parent, self._tests.costs) + TERM_COST * bool(parent) + self._costs
        direction = direction or leaning(self._tests, parent)
        # A test that changes next to nothing would only repeat its parent.
        splits = (curvatures > 0) & (curvatures < 0.98 * total_curvature)
        fits = splits & (pulls * direction >= 0) & (pulls * self._leanings >= 0)
        gains = np.where(fits, self._gain(pulls, curvatures, costs), -np.inf)
        terms = [*self._singles(gains, negated=False), *self._lists(fits, pulls, curvatures, costs)]
        if parent:
            pulls = total_pull - pulls
            fits = splits & (pulls * direction >= 0) & (pulls * self._leanings <= 0)
            gains = self._gain(pulls, total_curvature - curvatures, costs + NEGATION_COST)
            terms += self._singles(np.where(fits, gains, -np.inf), negated=True)
        for gain, term in terms:
            yield Lead(gain, tuple(sorted((*parent, term))))

    def _singles(self, gains: Floats, negated: bool) -> Iterator[tuple[float, Term]]:
        useful = np.flatnonzero(gains > max(-0.5, gains.max(initial=0) / 3 - 1))
        for test in useful[np.argsort(-gains[useful], kind="stable")[: 2 if negated else BRANCHES]]:
            yield float(gains[test]), Term((int(self._kept[test]),), negated)

    def _lists(
        self, fits: Mask, pulls: Floats, curvatures: Floats, costs: Floats
    ) -> Iterator[tuple[float, Term]]:
        """Sets of alternatives: within a family and a direction, the best run of the strongest tests."""
        pays = self._gain(pulls, curvatures, ALTERNATIVE_COST) > 0
        tests = np.flatnonzero(fits & pays & (self._families != ALONE))
        if not len(tests):
            return
        sides = 2 * self._families[tests] + (pulls[tests] > 0)
        order = np.lexsort((-np.abs(pulls[tests]) / (curvatures[tests] + RIDGE), sides))
        tests, sides = tests[order], sides[order]
        firsts = sides.searchsorted(sides)
        extra = np.arange(len(tests)) - firsts
        pull, curvature = _running(pulls[tests], firsts), _running(curvatures[tests], firsts)
        gains = self._gain(pull, curvature, costs[tests] + ALTERNATIVE_COST * extra)
        gains[(extra == 0) | (extra >= self._tests.most_alternatives)] = 0
        for _ in range(LISTS):
            last = int(gains.argmax())
            if gains[last] <= 0:
                return
            yield float(gains[last]), Term(tuple(sorted(self._kept[tests[firsts[last] : last + 1]].tolist())))
            gains[sides == sides[last]] = 0

    def _gain(self, pulls: Floats, curvatures: Floats, costs: Floats | float) -> Floats:
        """What one Newton step on a new rule's weight would gain, less the fee for the rule."""
        gains: Floats = pulls**2 / (2 * (np.maximum(curvatures, 0) + RIDGE * costs)) - self._fee * costs
        return gains


def _running(values: Floats, firsts: Ints) -> Floats:
    """Running totals that start again at each run's first index."""
    totals = values.cumsum(dtype=np.float64)
    restarted: Floats = totals - (totals - values)[firsts]
    return restarted


def _ranked(leads: list[Lead]) -> list[Conjunction]:
    return list(dict.fromkeys(lead.conjunction for lead in sorted(leads, reverse=True)))

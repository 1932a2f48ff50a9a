"""Separate and conquer: a beam search finds one clause, its goals are set aside, and so on."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.ilp.bags import Bag
from rapier_dsl.learners.ilp.clauses import Clause
from rapier_dsl.learners.ilp.generalizing import free_field, generalizations
from rapier_dsl.learners.ilp.matching import Matcher, Matches
from rapier_dsl.learners.ilp.offers import Offer
from rapier_dsl.learners.ilp.specializing import specializations
from rapier_dsl.learners.ilp.statistics import Counts, laplace, likelihood_ratio


class Strategy(NamedTuple):
    """The beam has `lanes`, each a power of a hypothesis's coverage by which its accuracy is multiplied.
    Any one measure would fill the beam with near copies of one hypothesis.

    A clause's estimated accuracy must pass the `floor`, and each of its conditions must be `worth` so many
    goals, so that a clause for two examples has to be short.
    """

    lanes: tuple[float, ...]
    floor: float
    worth: float


# A record is right only if all its fields are, so less is to be had, and a less accurate clause still helps.
STRATEGIES = {
    "classify": Strategy(lanes=(2, 0.8), floor=0.55, worth=0.3),
    "extract": Strategy(lanes=(2.5, 1.2, 0.5), floor=0.45, worth=0.12),
    "record": Strategy(lanes=(2.5, 1.2, 0.5), floor=0.2, worth=0.12),
}
LANE_WIDTH = 2
DEPTH = 12
PATIENCE = 3
# What each condition takes from the estimate, for the luck that it may owe to.
CONDITION_COST = 0.003
# The odds of a clause that was searched for look about this many times better than they are.
OPTIMISM = 1.15
# With fewer goals than this, a clause can show neither much worth nor much significance, so less is asked.
FEW_GOALS = 12


class Leads:
    """The specializations of a beam that pass the likelihood-ratio test against their parents."""

    def __init__(self, offers: list[tuple[Offer, Counts]], fewest: int, rigour: float) -> None:
        self._offers = [offer for offer, _ in offers]
        sizes = [len(offer.right) for offer in self._offers]
        self._bounds = np.cumsum([0, *sizes])
        right = np.concatenate([offer.right for offer in self._offers])
        wrong = np.concatenate([offer.wrong for offer in self._offers])
        kept = np.flatnonzero(right >= fewest)
        right, wrong = right[kept], wrong[kept]
        before = np.array([(*counts, offer.significance) for offer, counts in offers])
        was_right, was_wrong, needed = before[self._bounds.searchsorted(kept, "right") - 1].T
        passes = right * was_wrong > wrong * was_right
        passes &= likelihood_ratio(right, wrong, was_right, was_wrong) >= rigour * needed
        self._kept, self._right, self._wrong = kept[passes], right[passes], wrong[passes]

    def ranked(self, lane: float) -> Iterator[tuple[Counts, Clause]]:
        promise = self._right**lane * laplace(self._right, self._wrong)
        for lead in np.argsort(-promise, kind="stable"):
            number = int(self._bounds.searchsorted(self._kept[lead], "right")) - 1
            clause = self._offers[number].build(int(self._kept[lead] - self._bounds[number]))
            yield Counts(self._right[lead], self._wrong[lead]), clause


class Search:
    """`beta` above 1 admits less accurate clauses, and below 1 only more accurate ones."""

    def __init__(self, matcher: Matcher, beta: float = 1.0) -> None:
        self.matcher, self.beta = matcher, beta
        task = matcher.task
        self.lanes, floor, worth = STRATEGIES[task.kind]
        self.rigour = min(1, task.goals / FEW_GOALS)
        self.worth = worth * self.rigour**2
        self.floor = floor / (floor + (1 - floor) * beta**2)
        self.fewest = 2 if task.goals > 2 else 1
        wanted = np.bincount(task.document, minlength=len(task.labelled)) > 0
        self.bag = Bag(matcher.lexicon.signs, wanted, task.labelled & ~wanted)

    def cover(self) -> Iterator[Clause]:
        open_goals, wrong = self.matcher.open, 0.0
        while open_goals.any() and (best := self._best()):
            yield best.clause
            self.matcher.settle(best)
            wrong += best.kept.wrong
            self._raise_floor(int(np.count_nonzero(~open_goals)), wrong)

    def _raise_floor(self, right: int, wrong: float) -> None:
        """The better the rules so far, the more accurate a clause must be to raise their F-measure."""
        break_even = right / (right + wrong + self.beta**2 * self.matcher.task.goals)
        # Once nearly all is right, what is left is mostly wrong labels, which only luck can fit.
        doubt = OPTIMISM + ((1 + self.beta**2) * break_even) ** 6
        self.floor = max(self.floor, break_even / (break_even + (1 - break_even) / doubt))

    def value(self, matches: Matches) -> float:
        """The goals that the clause covers, each counted by how far its Laplace estimate clears the floor."""
        right, wrong = matches.kept
        if right < self.fewest or not matches.clause.chains:
            return 0
        size = matches.clause.size
        return right * float(laplace(right, wrong) - self.floor - CONDITION_COST * size) - self.worth * size

    def _best(self) -> Matches | None:
        """An early choice may not suit the later ones, so each field of the best clause is learned again."""
        initial = self.matcher.task.initial
        seen = set(initial)
        best = self._climbed(initial, seen)
        while best:
            rivals = [self._climbed([clause], seen) for clause in free_field(best.clause, initial)]
            rival = max(filter(None, rivals), key=self.value, default=best)
            if self.value(rival) <= self.value(best):
                break
            best = rival
        return best

    def _climbed(self, clauses: Iterable[Clause], seen: set[Clause]) -> Matches | None:
        beam = [self.matcher.matches(clause) for clause in clauses]
        best, stalled = None, 0
        for _ in range(DEPTH):
            top = max(beam, key=self.value, default=None)
            if top and self.value(top) > (self.value(best) if best else 0):
                best, stalled = top, 0
            elif best:
                stalled += 1
            if not beam or stalled == PATIENCE:
                break
            beam = self._specialized(beam, seen)
        return best and self._generalized(best)

    def _specialized(self, beam: list[Matches], seen: set[Clause]) -> list[Matches]:
        offers = [
            (offer, parent.counts)
            for parent in beam
            if parent.counts.right and parent.counts.wrong
            for offer in specializations(parent, self.matcher.lexicon, self.bag)
        ]
        if not offers:
            return []
        leads = Leads(offers, self.fewest, self.rigour)
        # Clauses with the same counts nearly always have the same matches.
        found: dict[Counts, Matches] = {}
        for lane in self.lanes:
            fresh = (lead for lead in leads.ranked(lane) if lead[0] not in found and lead[1] not in seen)
            for counts, clause in islice(fresh, LANE_WIDTH):
                seen.add(clause)
                found[counts] = self.matcher.matches(clause)
        return list(found.values())

    def _generalized(self, best: Matches) -> Matches:
        while True:
            rival = max(map(self.matcher.matches, generalizations(best.clause)), key=self.value, default=best)
            if self.value(rival) <= self.value(best):
                return best
            best = rival

"""Separate and conquer: a beam search finds one clause, its goals are set aside, and so on."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from rapier_dsl.learners.ilp.bags import Bag
from rapier_dsl.learners.ilp.clauses import Clause
from rapier_dsl.learners.ilp.generalizing import generalizations
from rapier_dsl.learners.ilp.matching import Matcher, Matches
from rapier_dsl.learners.ilp.offers import Offer
from rapier_dsl.learners.ilp.specializing import specializations
from rapier_dsl.learners.ilp.statistics import Counts, laplace, likelihood_ratio

# The beam has a lane for each of these: how much a hypothesis's coverage counts against its accuracy.
# Any one measure fills the beam with near copies of one hypothesis.
LANES = (2.5, 1.2, 0.5)
LANE_WIDTH = 2
DEPTH = 12
PATIENCE = 3
# The estimated accuracy above which a clause adds to the F-measure. A record is right only if all its
# fields are, so less is to be had there, and a less accurate clause still helps.
FLOORS = {"classify": 0.6, "extract": 0.45, "record": 0.3}
# What each condition takes from the estimate, for the luck that it may owe to.
CONDITION_COST = 0.01
RULE_COST = 0.05


class Leads:
    """The specializations of a beam that pass the likelihood-ratio test against their parents."""

    def __init__(self, offers: list[tuple[Offer, Counts]], fewest: int) -> None:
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
        passes &= likelihood_ratio(right, wrong, was_right, was_wrong) >= needed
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
        self.matcher = matcher
        task = matcher.task
        floor = FLOORS[task.kind]
        self.floor = floor / (floor + (1 - floor) * beta**2)
        self.fewest = 2 if task.goals > 2 else 1
        wanted = np.bincount(task.document, minlength=len(task.labelled)) > 0
        self.bag = Bag(matcher.lexicon.signs, wanted, task.labelled & ~wanted)

    def cover(self) -> Iterator[Clause]:
        while self.matcher.open.any() and (best := self._best()):
            yield best.clause
            self.matcher.open[best.goals] = False

    def value(self, matches: Matches) -> float:
        """The goals that the clause covers, each counted by how far its Laplace estimate clears the floor."""
        right, wrong = matches.counts
        if right < self.fewest or not matches.clause.chains:
            return 0
        size = matches.clause.size
        return right * float(laplace(right, wrong) - self.floor - CONDITION_COST * size) - RULE_COST * size

    def _best(self) -> Matches | None:
        beam = [self.matcher.matches(clause) for clause in self.matcher.task.initial]
        seen = {found.clause for found in beam}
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
        leads = Leads(offers, self.fewest)
        # Clauses with the same counts nearly always have the same matches.
        found: dict[Counts, Matches] = {}
        for lane in LANES:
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

"""The loss that weights are fitted to: candidates compete, with each other and with giving no answer.

No answer has the score 0, as in the language. A contest of one candidate is logistic regression.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import define
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.text.arrays import Ints, Mask

WRONG = -1
# Scores are cut off here, so that their exponentials stay finite.
EXTREME = 60.0

# Candidates by rules: 1 where the rule matches.
Columns = NDArray[np.float32]


class Standing(NamedTuple):
    """The loss at some scores, and for each candidate its probability and the loss's derivatives."""

    loss: float
    chances: Floats
    # How fast the loss falls as the score rises.
    pulls: Floats
    curvatures: Floats


@define(slots=False)
class Contests:
    """Each field has an entry a candidate. Contests and answers are numbered from 0, gaps allowed."""

    contest: Ints
    # The answer that a candidate gives, or WRONG. Any one of an answer's candidates will do.
    answer: Ints
    # How much the candidate's answer counts, or its contest when that has no right answer.
    weight: Floats
    # Added to the score: what rules that are not being fitted give the candidate.
    offset: Floats

    @staticmethod
    def independent(right: Mask) -> Contests:
        """Every candidate is taken or left on its own."""
        rows = np.arange(len(right))
        return Contests(rows, np.where(right, rows, WRONG), np.ones(len(right)), np.zeros(len(right)))

    @property
    def size(self) -> int:
        return len(self.contest)

    @cached_property
    def right_rows(self) -> Ints:
        return np.flatnonzero(self.answer != WRONG)

    def sample(self, rows: Ints, odds: Floats) -> Contests:
        """These rows, each standing for 1/odds like it, so that the loss estimates the whole one."""
        contest = np.unique(self.contest[rows], return_inverse=True)[1]
        alone = ~self._has_rivals[rows]
        weight = self.weight[rows] / np.where(alone, odds, 1)
        offset = self.offset[rows] - np.log(np.where(alone, 1, odds))
        return Contests(contest, self.answer[rows], weight, offset)

    def standing(self, scores: Floats) -> Standing:
        strengths = np.exp(np.clip(scores + self.offset, -EXTREME, EXTREME))
        totals = 1 + np.bincount(self.contest, strengths)
        chances = strengths / totals[self.contest]
        answer, answer_weights = self._answers
        right = strengths[self.right_rows]
        right_totals = np.bincount(answer, right)
        loss = self._stakes @ np.log(totals) - answer_weights @ np.log(right_totals)
        expected = self._row_stakes * chances
        pulls = -expected
        pulls[self.right_rows] += right * (answer_weights / right_totals)[answer]
        return Standing(float(loss), chances, pulls, expected * (1 - chances))

    def hessian(self, columns: Columns, standing: Standing) -> Floats:
        """The loss's second derivatives in the columns' weights, bounded above where answers have choices."""
        chances = standing.chances
        spread = np.where(self._has_rivals, self._row_stakes * chances, standing.curvatures)
        scaled = columns * np.sqrt(spread).astype(np.float32)[:, None]
        rows, bounds = self._rivals
        shares = (np.sqrt(self._row_stakes[rows]) * chances[rows]).astype(np.float32)
        means = csr_array((shares, rows, bounds), shape=(len(bounds) - 1, self.size)) @ columns
        found: Floats = (scaled.T @ scaled).astype(np.float64) - means.T @ means
        return found

    @cached_property
    def _answers(self) -> tuple[Ints, Floats]:
        """The right rows' answers, numbered without gaps, and each answer's weight."""
        _, firsts, answer = np.unique(self.answer[self.right_rows], return_index=True, return_inverse=True)
        return answer, self.weight[self.right_rows[firsts]]

    @cached_property
    def _stakes(self) -> Floats:
        """How much each contest counts."""
        stakes = np.zeros(self.contest.max(initial=-1) + 1)
        stakes[self.contest] = self.weight
        answer, weights = self._answers
        contest = np.zeros(len(weights), np.intp)
        contest[answer] = self.contest[self.right_rows]
        stakes[contest] = np.bincount(contest, weights)[contest]
        return stakes

    @cached_property
    def _row_stakes(self) -> Floats:
        return self._stakes[self.contest]

    @cached_property
    def _has_rivals(self) -> Mask:
        return np.bincount(self.contest)[self.contest] > 1

    @cached_property
    def _rivals(self) -> tuple[Ints, Ints]:
        """The rows that have rivals, contest by contest, and where each contest's rows begin."""
        rows = np.flatnonzero(self._has_rivals)
        rows = rows[np.argsort(self.contest[rows], kind="stable")]
        return rows, np.append(np.flatnonzero(np.diff(self.contest[rows], prepend=-1)), len(rows))

"""Samples of the candidates. Nearly all wrong ones are soon plainly wrong, so a sample favours the rest."""

import numpy as np

from rapier_dsl.learners.weighted.contests import Contests
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.text.arrays import Ints

FEWEST_WRONG = 2000
WRONG_PER_RIGHT = 3
# A search learns little more from further right candidates than these, and its table grows with them.
MOST_SEARCHED = 8000
# Below 1, so that the sample still serves when the scores have moved.
FAVOUR = 0.7


def for_search(contests: Contests, scores: Floats, random: np.random.Generator) -> tuple[Ints, Contests]:
    """Rows and their contests. Where there are very many right candidates, whole contests are left out."""
    odds = _odds(contests, scores, times=1)
    share = MOST_SEARCHED / max(len(contests.right_rows), 1)
    if share < 1:
        odds *= (random.random(contests.contest.max() + 1) < share)[contests.contest]
    return _drawn(contests, odds, random)


def for_weights(contests: Contests, scores: Floats, random: np.random.Generator) -> tuple[Ints, Contests]:
    """A larger sample, with every right candidate."""
    return _drawn(contests, _odds(contests, scores, times=2), random)


def _drawn(contests: Contests, odds: Floats, random: np.random.Generator) -> tuple[Ints, Contests]:
    rows = np.flatnonzero(random.random(len(odds)) < odds)
    return rows, contests.sample(rows, odds[rows])


def _odds(contests: Contests, scores: Floats, times: int) -> Floats:
    """Each row's chance of being drawn: 1 if it is right, and otherwise more the harder it pulls."""
    right = contests.right_rows
    size = times * max(FEWEST_WRONG, WRONG_PER_RIGHT * len(right))
    if contests.size <= size:
        return np.ones(contests.size)
    danger = np.abs(contests.standing(scores).pulls) ** FAVOUR
    danger[right] = 0
    odds: Floats = danger + danger.mean() / 20 + 1e-30
    # Odds stop at 1, so scaling them to the size takes a few turns.
    for _ in range(4):
        odds = np.minimum(1, odds * (size / odds.sum()))
    odds[right] = 1
    return odds

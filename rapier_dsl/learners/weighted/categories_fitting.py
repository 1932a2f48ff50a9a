"""Fits one category: a handful of rules where they will do, and otherwise many with small weights."""

from collections.abc import Callable

import numpy as np
from attrs import evolve

from rapier_dsl.learners.signs import Signs
from rapier_dsl.learners.weighted.contests import Contests
from rapier_dsl.learners.weighted.fitting import Fit
from rapier_dsl.learners.weighted.tables import ALONE, Floats, Matrix
from rapier_dsl.text.arrays import Mask

# The more signs of a kind there are, the likelier that one fits the labels by chance.
COSTS = {"class": 0.5, "pattern": 0.6, "stem": 1.0, "word": 1.1, "twice": 1.1, "phrase": 1.3}
# Many small weights tell a subject better than a few large ones. A rule's weight is shrunk by its cost,
# so costs are set high, and only a small part of them is charged for letting the rule in.
SHRINKAGE = 12.0
FEE = 0.07
# With fewer documents in the category than this, such shrinkage would leave no weight at all.
FEW_DOCUMENTS = 100
LISTABLE = ("stem", "word", "phrase")
MOST_ALTERNATIVES = 10
# The rarer the category, the more each of its documents counts, up to this.
EMPHASIS = 3.5
HANDFUL = 5
# The F1 on the examples that a handful of rules may fall short by and still be preferred.
TOLERANCE = 0.01


def fit_category(
    signs: Signs, leanings: Floats, right: Mask, offset: Floats, most_rules: int, fit: Callable[..., Fit]
) -> Fit:
    """`signs` has a row for each document to learn from. `fit` lacks only its tests, contests and budget."""
    emphasis = 1 + (EMPHASIS - 1) * max(0.0, 1 - 2 * float(right.mean()))
    contests = evolve(Contests.independent(right), offset=offset, weight=np.where(right, emphasis, 1))
    tests = _tests(signs, leanings)
    few = fit(tests, contests, min(HANDFUL, most_rules))
    tests.costs = tests.costs * max(1, SHRINKAGE * min(1, right.sum() / FEW_DOCUMENTS))
    many = fit(tests, contests, most_rules, fee=FEE)
    is_enough = _f1(few.scores + offset > 0, right) >= _f1(many.scores + offset > 0, right) - TOLERANCE
    return few if is_enough else many


def _tests(signs: Signs, leanings: Floats) -> Matrix:
    """Words of one kind and zone may be alternatives. A sign counts only the way that it leans on its own."""
    numbers: dict[tuple[str, str | None], int] = {}
    families = [
        numbers.setdefault((kind, zone), len(numbers)) if kind in LISTABLE else ALONE
        for kind, zone, _ in signs.signs
    ]
    costs = np.array([COSTS[sign.kind] for sign in signs.signs])
    tests = Matrix(signs.table.tocsr(), costs, np.array(families, np.intp), MOST_ALTERNATIVES)
    tests.leanings = leanings
    return tests


def _f1(given: Mask, right: Mask) -> float:
    return float(2 * (given & right).sum() / (given.sum() + right.sum()))

"""The measures that steer the search. Each takes counts of right and wrong matches, singly or in arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Numbers = float | Floats
_TINY = 1e-12


class Counts(NamedTuple):
    """`wrong` is an estimate where the wrong matches were too many to list."""

    right: float
    wrong: float


def laplace(right: Numbers, wrong: Numbers) -> Floats:
    """The accuracy to expect on new text."""
    return np.divide(right + 1, right + wrong + 2)


def likelihood_ratio(right: Numbers, wrong: Numbers, was_right: Numbers, was_wrong: Numbers) -> Floats:
    """CN2's statistic: how unlike the earlier matches these are. It follows χ² with one degree of freedom."""
    share = (right + wrong) / (was_right + was_wrong + _TINY)
    return np.add(_surprise(right, share * was_right), _surprise(wrong, share * was_wrong))


def correlation(right: Numbers, wrong: Numbers, prior: Counts) -> Floats:
    """The phi coefficient of being matched and being right, among the prior's examples."""
    matched = right + wrong
    spread = matched * (prior.right + prior.wrong - matched) * prior.right * prior.wrong
    phi: Floats = np.divide(right * prior.wrong - wrong * prior.right, np.sqrt(np.maximum(spread, _TINY)))
    return phi


def _surprise(seen: Numbers, expected: Numbers) -> Floats:
    found: Floats = np.multiply(2 * seen, np.log((np.maximum(seen, 0) + _TINY) / (expected + _TINY)))
    return found

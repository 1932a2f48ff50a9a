"""Weights for given rules by Newton's method, and which rules to add or drop by its quadratic model."""

import numpy as np

from rapier_dsl.learners.weighted.contests import Columns, Contests, Standing
from rapier_dsl.learners.weighted.tables import Floats

# Newton's method stops when a step promises less log-likelihood than this.
CLOSE_ENOUGH = 0.02
LONGEST_STEP = 4.0
HALVINGS = 8


def scores(columns: Columns, weights: Floats) -> Floats:
    return np.asarray(columns @ weights.astype(np.float32), np.float64)


def slope(columns: Columns, standing: Standing, weights: Floats, ridges: Floats) -> Floats:
    """How fast the penalized loss falls as each weight rises."""
    found: Floats = standing.pulls.astype(np.float32) @ columns - ridges * weights
    return found


def refit(
    contests: Contests, columns: Columns, weights: Floats, ridges: Floats, steps: int
) -> tuple[Floats, Standing]:
    """Better weights for the columns, and the standing that they give."""
    standing = contests.standing(scores(columns, weights))
    for _ in range(steps):
        downhill = slope(columns, standing, weights, ridges)
        step = np.linalg.solve(contests.hessian(columns, standing) + np.diag(ridges), downhill)
        if step @ downhill < 2 * CLOSE_ENOUGH:
            break
        step *= min(1, LONGEST_STEP / np.abs(step).max())
        loss = standing.loss + ridges @ weights**2 / 2
        for _ in range(HALVINGS):
            tried = contests.standing(scores(columns, weights + step))
            if tried.loss + ridges @ (weights + step) ** 2 / 2 < loss:
                weights, standing = weights + step, tried
                break
            step /= 2
    return weights, standing


def additions(hessian: Floats, downhill: Floats, held: int, costs: Floats, most: int) -> list[int]:
    """The columns after the first `held` that gain most, each given the others: forward selection."""
    across = np.linalg.solve(hessian[:held, :held], hessian[:held, held:])
    hessian = hessian[held:, held:] - hessian[held:, :held] @ across
    downhill = downhill[held:] - downhill[:held] @ across
    taken: list[int] = []
    least = 0.0
    while len(taken) < min(most, len(downhill)):
        gains = downhill**2 / (2 * np.maximum(hessian.diagonal(), 1e-3)) - costs[held:]
        best = int(gains.argmax())
        if gains[best] <= least:
            break
        # Far weaker leads wait for a later search, which may find better ones.
        least = max(least, 0.15 * gains[best])
        taken.append(held + best)
        shares = hessian[best] / hessian[best, best]
        downhill = downhill - shares * downhill[best]
        hessian = hessian - np.outer(shares, hessian[best])
    return taken


def survivors(hessian: Floats, weights: Floats, costs: Floats, most: int) -> tuple[list[int], Floats]:
    """The columns worth their cost, at most `most`, and their weights once the rest are gone."""
    inverse = np.linalg.inv(hessian)
    kept = np.ones(len(weights), np.bool_)
    while kept.any():
        left = np.flatnonzero(kept)
        worth = weights[left] ** 2 / (2 * inverse.diagonal()[left]) - costs[left]
        if worth.min() > 0 and len(left) <= most:
            break
        worst = left[worth.argmin()]
        shares = inverse[worst] / inverse[worst, worst]
        weights = weights - shares * weights[worst]
        inverse = inverse - np.outer(shares, inverse[worst])
        kept[worst] = False
    return np.flatnonzero(kept).tolist(), weights[kept]

"""Where to draw the line: how far to move a slot's base weight from the one that fitting gave."""

import numpy as np

from rapier_dsl.learners.weighted.contests import WRONG, Contests
from rapier_dsl.learners.weighted.tables import Floats

# F1 is best served by answering at odds well under even.
USUAL = 0.8
# Where mentions were fitted singly but only the best is kept, a lower line lets in one wrong value at most.
FOR_THE_BEST = 1.5
# The line stays within this of the weakest fillers' scores, and a little more the fewer they are.
MARGIN = 2.5
DOUBT = 8.0
WEAKEST = 0.05


def lift(contests: Contests, scores: Floats, usual: float) -> float:
    """What to add to every score.

    The usual amount is too little when few examples leave all weights small. It is too much when every
    document has a filler: then nothing has shown where to stop, and any text would get an answer.
    """
    scores = scores + contests.offset
    order = np.lexsort((-scores, contests.contest))
    winners = order[np.diff(contests.contest[order], prepend=-1) > 0]
    winners = winners[np.argsort(-scores[winners], kind="stable")]
    right = contests.answer[winners] != WRONG
    if not right.any():
        return usual
    weights = contests.weight[winners]
    wanted = (
        len(np.unique(contests.answer[contests.right_rows])) * contests.weight[contests.right_rows].mean()
    )
    cut = int(np.argmax(np.cumsum(weights * right) / (np.cumsum(weights) + wanted)))
    best = -scores[winners[cut : cut + 2]].mean()
    most = MARGIN + DOUBT / right.sum() ** 0.5 - np.quantile(scores[winners[right]], WEAKEST)
    return float(min(max(usual, best), most))

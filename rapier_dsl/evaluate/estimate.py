"""A quick estimate of a learner's accuracy on documents that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.folds import SERIAL, Learner, Progress, Split, held_out_results, pooled, splits
from rapier_dsl.evaluate.scoring import Scores
from rapier_dsl.parallel import Parallel
from rapier_dsl.text.documents import Document

# With this little, cross-validation is quick, and one held-out half would be too few to judge by.
SMALL_DOCUMENTS = 40
SMALL_CHARACTERS = 40_000
SMALL_FOLDS = 4
# More documents than these would change the estimate less than they would cost.
MOST_DOCUMENTS = 2_000


class Estimate(NamedTuple):
    """The scores of rules that were learned from about `trained` documents."""

    scores: Scores
    trained: int
    rounds: int


def estimate(
    documents: Sequence[Document],
    learner: Learner,
    seed: int = 0,
    parallel: Parallel = SERIAL,
    progress: Progress | None = None,
) -> Estimate | None:
    """It errs low, since the trial learns from only a part. With too few documents there is none."""
    lengths = [len(each.text) for each in documents if each.is_labelled]
    is_small = len(lengths) <= SMALL_DOCUMENTS and sum(lengths) <= SMALL_CHARACTERS
    try:
        rounds = splits(documents, SMALL_FOLDS, seed) if is_small else splits(documents, 2, seed)[:1]
    except InputError:
        return None
    rounds = [Split(train[:MOST_DOCUMENTS], test[:MOST_DOCUMENTS]) for train, test in rounds]
    results = held_out_results(documents, learner, rounds, parallel, progress)
    return Estimate(pooled(documents, results, "fillers"), len(rounds[0].train), len(rounds))

"""Cross-validation and learning curves: every document is answered by rules that never saw it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.scoring import Scores, score
from rapier_dsl.parallel import Parallel
from rapier_dsl.text.documents import Document
lazy from rapier_dsl.results import Result
lazy from rapier_dsl.rules import Rules

# It must pickle, as `functools.partial(rapier_dsl.learn, method="rapier")` does.
type Learner = Callable[[list[Document]], Rules]
# Told how many rounds of learning are done, and how many there are.
Progress = Callable[[int, int], object]

SERIAL = Parallel()
# A curve's points, as shares of the largest training set. The early ones are close, where it is steep.
CURVE_SHARES = (0.05, 0.1, 0.2, 0.4, 0.7, 1.0)


class Split(NamedTuple):
    """Indexes of documents. `train` is in random order, so that any start of it is a fair sample."""

    train: list[int]
    test: list[int]


class Point(NamedTuple):
    """The scores of rules learned from that many documents."""

    documents: int
    scores: Scores


def splits(documents: Sequence[Document], folds: int, seed: int = 0) -> list[Split]:
    """The labelled documents dealt into folds. Copies of a text share a fold, or they would leak."""
    copies: dict[str, list[int]] = {}
    for index, document in enumerate(documents):
        if document.is_labelled:
            copies.setdefault(" ".join(document.text.split()), []).append(index)
    groups = list(copies.values())
    if not 2 <= folds <= len(groups):
        raise InputError(
            f"Cannot make {folds} folds of {len(groups)} different labelled documents. "
            "There must be at least 2 folds, and a document for each."
        )
    Random(seed).shuffle(groups)
    return [
        Split(
            train=[index for turn, group in enumerate(groups) if turn % folds != fold for index in group],
            test=[index for group in groups[fold::folds] for index in group],
        )
        for fold in range(folds)
    ]


def held_out_results(
    documents: Sequence[Document],
    learner: Learner,
    rounds: Sequence[Split],
    parallel: Parallel = SERIAL,
    progress: Progress | None = None,
) -> list[dict[int, Result]]:
    """For each round, its test documents' results, by index."""
    found = []
    for results in parallel.map(partial(_learn_and_apply, documents, learner), rounds):
        found.append(results)
        if progress:
            progress(len(found), len(rounds))
    return found


def cross_validate(
    documents: Sequence[Document],
    learner: Learner,
    folds: int = 5,
    *,
    seed: int = 0,
    protocol: str = "fillers",
    parallel: Parallel = SERIAL,
    progress: Progress | None = None,
) -> Scores:
    """The answers of all folds, scored together."""
    results = held_out_results(documents, learner, splits(documents, folds, seed), parallel, progress)
    return pooled(documents, results, protocol)


def learning_curve(
    documents: Sequence[Document],
    learner: Learner,
    folds: int = 5,
    *,
    sizes: Iterable[int] | None = None,
    seed: int = 0,
    protocol: str = "fillers",
    parallel: Parallel = SERIAL,
    progress: Progress | None = None,
) -> list[Point]:
    """Cross-validation with training sets of each size. As in the paper, the test folds stay the same."""
    whole = splits(documents, folds, seed)
    most = min(len(split.train) for split in whole)
    wanted = sorted(set(sizes or (max(1, round(share * most)) for share in CURVE_SHARES)))
    if wanted[0] < 1 or wanted[-1] > most:
        raise InputError(f"With {folds} folds, a curve's sizes must lie between 1 and {most} documents.")
    rounds = [Split(split.train[:size], split.test) for size in wanted for split in whole]
    results = held_out_results(documents, learner, rounds, parallel, progress)
    return [
        Point(size, pooled(documents, results[step * folds : (step + 1) * folds], protocol))
        for step, size in enumerate(wanted)
    ]


def pooled(documents: Sequence[Document], results: list[dict[int, Result]], protocol: str) -> Scores:
    """The scores of the documents that have a result. Judgements keep their indexes among all documents."""
    answered = {index: result for part in results for index, result in part.items()}
    blank = Document("")
    pairs = [
        (each, answered[index]) if index in answered else (blank, blank)
        for index, each in enumerate(documents)
    ]
    return score([document for document, _ in pairs], [result for _, result in pairs], protocol)


def _learn_and_apply(documents: Sequence[Document], learner: Learner, split: Split) -> dict[int, Result]:
    rules = learner([documents[index] for index in sorted(split.train)])
    return dict(zip(split.test, rules.pipe(documents[index] for index in split.test), strict=True))

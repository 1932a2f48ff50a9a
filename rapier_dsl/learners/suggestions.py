"""Picks the documents most worth labelling next: unlike one another, and where the rules are least sure."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.engine.tally import Tally
from rapier_dsl.results import Result
from rapier_dsl.rules import Rules, batches
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokenizer import words
from rapier_dsl.trace import Trace

Floats = NDArray[np.float64]

# Variety is sought among this many times the wanted number, so that memory does not grow with the input.
SHORTLIST = 10
# The log-odds that stand for a certain rule, and the most that a score is taken to mean.
SURE = 12.0
# A certain rule that finds nothing says little: such rules mostly err by missing.
DOUBT_OF_SILENCE = 0.5


class Suggestion(NamedTuple):
    """`doubt` is roughly the number of answers that the rules can be expected to get wrong."""

    result: Result
    doubt: float


def suggest(
    rules: Rules, documents: Iterable[Document], count: int, known: Iterable[Document] = ()
) -> list[Suggestion]:
    """The most useful first. Copies of one another, and of the `known` documents, are passed over."""
    doubts = _doubts(rules, _new(documents, known))
    shortlist = heapq.nlargest(SHORTLIST * count, doubts, key=lambda pair: pair[1])
    chosen = [shortlist[index] for index in _varied(shortlist, count)]
    results = rules.pipe([document for document, _ in chosen])
    return [Suggestion(result, doubt) for result, (_, doubt) in zip(results, chosen, strict=True)]


def _new(documents: Iterable[Document], known: Iterable[Document]) -> Iterator[Document]:
    seen = {hash(tuple(document.text.split())) for document in known} | {hash(())}
    for document in documents:
        if (digest := hash(tuple(document.text.split()))) not in seen:
            seen.add(digest)
            yield document


def _doubts(rules: Rules, documents: Iterator[Document]) -> Iterator[tuple[Document, float]]:
    for batch in batches(documents):
        yield from zip(batch, expected_errors(rules.trace(rules.tokenize(batch))).tolist(), strict=True)


def expected_errors(trace: Trace) -> Floats:
    """For each document of the batch. A score is read as log-odds, which is how weights are learned."""
    outcome = trace.outcome
    document, size = outcome.tokens.document, len(outcome.tokens.documents)
    errors = np.zeros(size)
    for slot, (spans, tally) in outcome.slots.items():
        errors += _errors(tally, document[spans.starts], size, trace.program.slots[slot] is not None)
    for records, tally, _ in outcome.records.values():
        errors += _errors(tally, document[records.extents.starts], size, takes_one=False)
    for tally in outcome.categories.values():
        errors += _errors(tally, np.arange(size), size, takes_one=False)
    return errors


def _errors(tally: Tally, documents: Ints, size: int, takes_one: bool) -> Floats:
    """`documents` gives each proposal's."""
    is_weighted = bool(tally.score.any())
    live = ~tally.rejected & (tally.certain | is_weighted)
    odds = np.exp(np.where(tally.certain, SURE, np.clip(tally.score / 1000, -SURE, SURE)))[live]
    documents = documents[live]
    errors: Floats
    if takes_one:
        # Its proposals compete with one another, and with having no answer at all.
        best = np.ones(size)
        np.maximum.at(best, documents, odds)
        errors = 1 - best / (1 + np.bincount(documents, odds, size))
    else:
        errors = np.bincount(documents, np.minimum(odds, 1) / (1 + odds), size).astype(np.float64)
    if not is_weighted:
        errors += DOUBT_OF_SILENCE * (np.bincount(documents, minlength=size) == 0)
    return errors


def _varied(shortlist: list[tuple[Document, float]], count: int) -> list[int]:
    """Greedily, each document's doubt discounted by the words that it shares with one already chosen."""
    vocabularies = [frozenset(words(document.text)) for document, _ in shortlist]
    # Worth only falls as more are chosen, so an entry need be brought up to date only when it comes first.
    queue = [(-doubt, index, 0) for index, (_, doubt) in enumerate(shortlist)]
    chosen: list[int] = []
    while queue and len(chosen) < count:
        cost, index, compared = heapq.heappop(queue)
        if compared == len(chosen):
            chosen.append(index)
            continue
        overlap = max(_overlap(vocabularies[index], vocabularies[other]) for other in chosen[compared:])
        heapq.heappush(queue, (max(cost, -shortlist[index][1] * (1 - overlap)), index, len(chosen)))
    return chosen


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> float:
    shared = len(ours & theirs)
    return shared / max(len(ours) + len(theirs) - shared, 1)

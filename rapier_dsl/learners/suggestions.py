"""Picks the documents most worth labelling next: doubtful ones that bring common words not yet seen."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from math import sqrt
from operator import itemgetter
from random import Random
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

# The choice is made among so many, drawn by their doubt, so that memory does not grow with the input.
SHORTLIST = 2000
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
    known, random = list(known), Random(0)
    doubts = _doubts(rules, _new(documents, known))
    lots = ((doubt / random.expovariate(1), at, each, doubt) for at, (each, doubt) in enumerate(doubts))
    drawn = sorted(heapq.nlargest(SHORTLIST + count, lots), key=itemgetter(1))
    shortlist = [(document, doubt) for _, _, document, doubt in drawn]
    seen = {word for document in known for word in words(document.text)}
    chosen = [shortlist[index] for index in _most_telling(shortlist, count, seen)]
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


def _most_telling(shortlist: list[tuple[Document, float]], count: int, seen: set[str]) -> list[int]:
    """Greedily, by doubt and by how many other documents share its words that no label has yet shown."""
    vocabularies = [frozenset(words(document.text)) for document, _ in shortlist]
    holders = Counter(word for vocabulary in vocabularies for word in vocabulary)

    def worth(index: int) -> float:
        vocabulary, doubt = vocabularies[index], shortlist[index][1]
        reach = 1 + sum(holders[word] - 1 for word in vocabulary - seen)
        return reach * sqrt(doubt / max(len(vocabulary), 1))

    # Worth only falls as more are chosen, so an entry need be brought up to date only when it comes first.
    queue = sorted((-worth(index), index, 0) for index in range(len(shortlist)))
    chosen: list[int] = []
    while queue and len(chosen) < count:
        _, index, chosen_then = heapq.heappop(queue)
        if chosen_then == len(chosen):
            chosen.append(index)
            seen |= vocabularies[index]
        else:
            heapq.heappush(queue, (-worth(index), index, len(chosen)))
    return chosen

"""RAPIER's outer loop: one most specific rule for each filler, compressed until that keeps failing."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from rapier_dsl.learners.rapier.beam import Pair
from rapier_dsl.learners.rapier.elements import ANY, Draft, Pattern
from rapier_dsl.learners.rapier.pruning import pruned
from rapier_dsl.learners.rapier.search import Search

# A rule is paired with the most alike of this many others.
SUITORS = 8


class Entry(NamedTuple):
    """A rule of the rule base, with the positives that it covers. A seed has no draft until it is drawn."""

    covered: frozenset[int]
    draft: Draft | None = None


def compress(search: Search, seed: Callable[[int], Draft], random: Random) -> list[Entry]:
    """The final rule base, leftover seeds included."""
    base = [Entry(frozenset([positive])) for positive in search.labels.positives.tolist()]
    failures = 0
    while len(base) > 1 and failures < min(search.preset.failures, len(base) + 1):
        found = search.find_rule([_draw(base, seed, random) for _ in range(search.preset.pairs)])
        failures += 1
        if found is None:
            continue
        draft = pruned(search, found).draft
        covered = frozenset(search.judged(draft).right.tolist())
        unsubsumed = [entry for entry in base if not entry.covered <= covered]
        # Only a smaller rule base is a success, or the loop need not end.
        if len(unsubsumed) + 1 < len(base):
            base = [*unsubsumed, Entry(covered, draft)]
            failures = 0
    return base


def _draw(base: list[Entry], seed: Callable[[int], Draft], random: Random) -> Pair:
    drawn = random.sample(base, min(1 + SUITORS, len(base)))
    first, *others = (entry.draft or seed(min(entry.covered)) for entry in drawn)
    return first, max(others, key=lambda other: _likeness(first.filler, other.filler))


def _likeness(ours: Pattern, theirs: Pattern) -> float:
    """The share of words in common, and half as much again for the same length."""
    our_words, their_words = (ANY.union(*(element.words for element in filler)) for filler in (ours, theirs))
    return (
        len(our_words & their_words) / max(len(our_words | their_words), 1) + (len(ours) == len(theirs)) / 2
    )

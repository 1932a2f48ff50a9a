"""RAPIER's outer loop: one most specific rule for each filler, compressed until that keeps failing."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from rapier_dsl.learners.rapier.beam import Pair
from rapier_dsl.learners.rapier.elements import ANY, Draft, Pattern
from rapier_dsl.learners.rapier.pruning import pruned
from rapier_dsl.learners.rapier.search import Search


class Entry(NamedTuple):
    """A rule of the rule base, with the positives that it covers."""

    draft: Draft
    covered: frozenset[int]
    value: float


# Makes the most specific rule for a positive.
Seed = Callable[[int], Draft]


def compress(search: Search, seed: Seed, random: Random) -> list[Entry]:
    """The final rule base, without its leftover seeds. Until it is drawn, a seed is only its positive."""
    preset = search.preset
    seeds: list[int] = search.labels.positives.tolist()
    rules: list[Entry] = []

    def draw() -> Pair:
        drawn = random.sample(range(size), min(1 + preset.suitors, size))
        first, *others = (
            seed(seeds[at]) if at < len(seeds) else rules[at - len(seeds)].draft for at in drawn
        )
        return first, max(others, key=lambda other: _likeness(first.filler, other.filler))

    failures = 0
    while (size := len(seeds) + len(rules)) > 1 and failures < min(preset.failures, size + 1):
        failures += 1
        if found := search.find_rule([draw() for _ in range(preset.pairs)]):
            found = pruned(search, found)
            covered = frozenset(search.judged(found.draft).right.tolist())
            other_seeds = [positive for positive in seeds if positive not in covered]
            other_rules = [entry for entry in rules if not entry.covered <= covered]
            # Only a smaller rule base is a success, or the loop need not end.
            if len(other_seeds) + len(other_rules) + 1 < size:
                seeds, rules = other_seeds, [*other_rules, Entry(found.draft, covered, found.value)]
                failures = 0
    return rules


def _likeness(ours: Pattern, theirs: Pattern) -> float:
    """The share of words in common, and half as much again for the same length."""
    our_words, their_words = (ANY.union(*(element.words for element in filler)) for filler in (ours, theirs))
    return (
        len(our_words & their_words) / max(len(our_words | their_words), 1) + (len(ours) == len(theirs)) / 2
    )

"""Makes one rule set of several runs: the best rules that each add answers, with their fillers tightened."""

import numpy as np

from rapier_dsl.learners.rapier.compression import Entry
from rapier_dsl.learners.rapier.elements import Draft, Element
from rapier_dsl.learners.rapier.search import Search
from rapier_dsl.text.arrays import Ints, Spans, ranges
from rapier_dsl.text.tagset import TAGS

NEARLY_ALL = 0.98


def best_of(search: Search, entries: list[Entry]) -> list[Entry]:
    """Rules without context also compete among themselves, since they know a filler wherever it stands."""
    bare = [entry for entry in entries if not (entry.draft.before or entry.draft.after)]
    covered = frozenset().union(*(entry.covered for entry in entries))
    # Overlapping rules find more on new text. Where little is left to find, they only add their errors.
    fewest = len(covered) >= NEARLY_ALL * len(search.labels.positives)
    return list(dict.fromkeys(_useful(search, entries, fewest) + _useful(search, bare, fewest)))


def _useful(search: Search, entries: list[Entry], fewest: bool) -> list[Entry]:
    """Each rule that adds more answers than errors: in order of value or, for the `fewest`, of that gain."""
    waiting = sorted(entries, key=lambda entry: entry.value)
    wrong = {entry: set(search.judged(entry.draft).wrong.tolist()) for entry in waiting}
    chosen = []
    covered: set[int] = set()
    errors: set[int] = set()

    def gain(entry: Entry) -> int:
        answers = search.labels.count(np.array(sorted(entry.covered - covered), np.intp))
        return answers - len(wrong[entry] - errors)

    while waiting:
        entry = max(waiting, key=gain) if fewest else waiting[0]
        waiting.remove(entry)
        if gain(entry) > 0:
            chosen.append(entry)
            covered.update(entry.covered)
            errors.update(wrong[entry])
        elif fewest:
            break
    return chosen


def tightened(search: Search, entry: Entry, tags: Ints) -> Entry:
    """A filler element that allows any word and tag is held to the tags that its answers need."""
    draft = entry.draft
    right = search.judged(draft).right
    starts, ends = Spans.from_keys(right)
    seen = frozenset(TAGS[tag] for tag in tags[ranges(starts, ends - starts)].tolist())
    if "" in seen:
        return entry
    for index, element in enumerate(entry.draft.filler):
        if element.words or element.tags or element.semantic_class:
            continue
        needed = seen
        for tag in sorted(seen):
            fewer = _with(draft, index, element._replace(tags=needed - {tag}))
            if len(needed) > 1 and len(search.judged(fewer).right) == len(right):
                needed -= {tag}
        draft = _with(draft, index, element._replace(tags=needed))
    return entry._replace(draft=draft)


def _with(draft: Draft, index: int, element: Element) -> Draft:
    return draft._replace(filler=(*draft.filler[:index], element, *draft.filler[index + 1 :]))

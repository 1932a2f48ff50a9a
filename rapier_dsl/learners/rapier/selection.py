"""Makes one rule set of several runs: the best rules that each add answers, with their fillers tightened."""

import numpy as np

from rapier_dsl.learners.rapier.compression import Entry
from rapier_dsl.learners.rapier.elements import Draft, Element
from rapier_dsl.learners.rapier.search import Search
from rapier_dsl.text.arrays import Ints, Spans, ranges
from rapier_dsl.text.tagset import TAGS

# The tags seen in a rule's answers are taken to be all that there are, given this many answers for each.
ANSWERS_A_TAG = 3


def best_of(search: Search, entries: list[Entry]) -> list[Entry]:
    """In order of value, each rule that adds more answers than errors to those before it."""
    chosen = []
    covered: set[int] = set()
    errors: set[int] = set()
    for entry in sorted(entries, key=lambda entry: entry.value):
        wrong = set(search.judged(entry.draft).wrong.tolist())
        if search.labels.count(np.array(sorted(entry.covered - covered), np.intp)) > len(wrong - errors):
            chosen.append(entry)
            covered |= entry.covered
            errors |= wrong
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
        if ANSWERS_A_TAG * len(needed) <= search.labels.count(right):
            draft = _with(draft, index, element._replace(tags=needed))
    return entry._replace(draft=draft)


def _with(draft: Draft, index: int, element: Element) -> Draft:
    return draft._replace(filler=(*draft.filler[:index], element, *draft.filler[index + 1 :]))

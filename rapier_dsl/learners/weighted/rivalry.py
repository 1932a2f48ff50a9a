"""Sets a slot's candidates against each other the way that selection will."""

from collections.abc import Collection

import numpy as np

from rapier_dsl.learners.examples import Fillers
from rapier_dsl.learners.weighted.contests import WRONG, Contests
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.text.arrays import Ints, Mask, Spans, among
from rapier_dsl.text.tokens import Tokens

STRAY_OVERLAPS = 0.01


def is_echo(fillers: Fillers, spans: Spans) -> Mask:
    """The unlabelled spans that spell a filler elsewhere: neither right nor wrong to learn from."""
    return fillers.is_right(spans) & ~overlaps(fillers.spans, spans)


def overlaps(labelled: Spans, spans: Spans) -> Mask:
    """Which spans overlap any of the labelled ones, which are sorted."""
    found: Mask = _first_overlap(labelled, spans) != WRONG
    return found


def are_exclusive(slots: Collection[Fillers]) -> bool:
    """Whether several slots are all marked with offsets, and next to none of their spans overlap."""
    if len(slots) < 2 or not all(fillers.marked.all() for fillers in slots):
        return False
    keys = np.sort(np.concatenate([fillers.spans.keys() for fillers in slots]))
    starts, ends = Spans.from_keys(keys)
    return bool(np.mean(starts[1:] < np.maximum.accumulate(ends)[:-1]) <= STRAY_OVERLAPS)


def by_document(tokens: Tokens, fillers: Fillers, spans: Spans, offset: Floats) -> Contests:
    """For a slot that keeps one value: any occurrence of the filler must beat the rest of its document."""
    occurrence = _occurrence(fillers.spans, spans)
    answer = np.where(occurrence == WRONG, WRONG, fillers.filler[occurrence])
    document = tokens.document[spans.starts]
    weight = 1 / np.maximum(np.bincount(fillers.document, minlength=len(tokens.documents)), 1)
    return Contests(document, answer, weight[document], offset)


def by_overlap(fillers: Fillers, spans: Spans, offset: Floats) -> Contests:
    """Each filler must beat the candidates that overlap it, and any other candidate stands alone.

    Every marked occurrence is wanted, and a filler's occurrences share its weight. Of those that only spell
    a value, any one will do.
    """
    marks = np.bincount(fillers.filler)[fillers.filler]
    wanted = np.where(fillers.marked, fillers.count + np.arange(fillers.spans.size), fillers.filler)
    weights = np.where(fillers.marked, 1 / marks, 1)
    occurrence = _occurrence(fillers.spans, spans)
    rival = np.where(occurrence == WRONG, _first_overlap(fillers.spans, spans), occurrence)
    alone = fillers.count + fillers.spans.size + np.arange(spans.size)
    return Contests(
        contest=np.where(rival == WRONG, alone, wanted[rival]),
        answer=np.where(occurrence == WRONG, WRONG, wanted[occurrence]),
        weight=np.where(rival == WRONG, 1, weights[rival]),
        offset=offset,
    )


def _occurrence(labelled: Spans, spans: Spans) -> Ints:
    """Which labelled span each span is."""
    return np.where(among(spans.keys(), labelled.keys()), labelled.keys().searchsorted(spans.keys()), WRONG)


def _first_overlap(labelled: Spans, spans: Spans) -> Ints:
    """The first labelled span that each span overlaps."""
    first = np.maximum.accumulate(labelled.ends).searchsorted(spans.starts, side="right")
    meets = (first < labelled.size) & (np.append(labelled.starts, 0)[first] < spans.ends)
    return np.where(meets, first, WRONG)

"""Steps 2 and 3 of turning matches into answers: overlaps, then `one` and `last`."""

from collections.abc import Iterable

import numpy as np

from rapier_dsl.engine.program import Program
from rapier_dsl.engine.records import ProposedRecords
from rapier_dsl.engine.slots import SlotProposals
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Spans
from rapier_dsl.text.tokens import Tokens

# Each field of a record, with the start and end of each of its spans.
Fields = dict[str, list[tuple[int, int]]]

# Up to this many spans, a loop is quicker than arrays.
_FEW_SPANS = 200


def without_overlaps(program: Program, slots: dict[str, SlotProposals]) -> dict[str, Ints]:
    """For each slot, the rows that stand and lose to no overlapping rival."""
    standing = {slot: proposals.tally.standing_rows() for slot, proposals in slots.items()}
    for rivals in program.rivalries(sorted(slot for slot, rows in standing.items() if len(rows))):
        rows = [standing[slot] for slot in rivals]
        if sum(map(len, rows)) > 1:
            standing.update(zip(rivals, _winners([slots[slot] for slot in rivals], rows), strict=True))
    return standing


def _winners(rivals: list[SlotProposals], standing: list[Ints]) -> list[Ints]:
    groups = list(zip(rivals, standing, strict=True))
    starts = np.concatenate([slot.spans.starts[rows] for slot, rows in groups])
    ends = np.concatenate([slot.spans.ends[rows] for slot, rows in groups])
    # One slot's spans are already in order, which mostly spares the sort below.
    if not np.count_nonzero(starts[1:] < ends[:-1]):
        return standing
    contested = _overlapping(Spans(starts, ends))
    if not contested.any():
        return standing
    # The last key ranks first. The sort is stable and the slots are in order, which settles the last tie.
    keys = [
        starts,
        starts - ends,
        -np.concatenate([slot.tally.score[rows] for slot, rows in groups]),
        ~np.concatenate([slot.tally.certain[rows] for slot, rows in groups]),
    ]
    if len(rivals) > 1:
        keys.insert(0, np.concatenate([slot.tally.first_rules(rows) for slot, rows in groups]))
    order = contested.nonzero()[0][np.lexsort([key[contested] for key in keys])]
    kept = ~contested
    kept[order[_taken(Spans(starts[order], ends[order]))]] = True
    each_kept = np.split(kept, np.cumsum([len(rows) for rows in standing[:-1]], dtype=np.intp))
    return [rows[own] for rows, own in zip(standing, each_kept, strict=True)]


def _overlapping(spans: Spans) -> Mask:
    order = spans.starts.argsort(kind="stable")
    starts, ends = spans.take(order)
    found = np.zeros(spans.size, np.bool_)
    found[order[1:]] = starts[1:] < np.maximum.accumulate(ends[:-1])
    found[order[:-1]] |= starts[1:] < ends[:-1]
    return found


def _taken(ranked: Spans) -> Ints:
    """As `_greedily`, after a round in arrays that settles most spans of a large batch."""
    leaders, waiting = NOWHERE, np.arange(ranked.size)
    if ranked.size > _FEW_SPANS:
        own_leaders = _leaders(ranked)
        starts, ends = ranked.take(own_leaders)
        leaders = (own_leaders == waiting).nonzero()[0]
        waiting = waiting[(ranked.ends <= starts) | (ranked.starts >= ends)]
    starts, ends = ranked.take(waiting)
    others = _greedily(zip(starts.tolist(), ends.tolist(), strict=True), int(ranked.ends.max()))
    return np.concatenate((leaders, waiting[others]))


def _leaders(ranked: Spans) -> Ints:
    """For each span, the first of those that a chain of overlaps links it to. That one is surely taken."""
    order = ranked.starts.argsort()
    starts, ends = ranked.take(order)
    opens_a_chain = np.concatenate(([True], starts[1:] >= np.maximum.accumulate(ends[:-1])))
    leaders = np.empty(ranked.size, np.intp)
    leaders[order] = np.minimum.reduceat(order, opens_a_chain.nonzero()[0])[opens_a_chain.cumsum() - 1]
    return leaders


def _greedily(ranked: Iterable[tuple[int, int]], size: int) -> list[int]:
    """The indexes of the spans that overlap no earlier one that was taken."""
    used, taken = bytearray(size), []
    for index, (start, end) in enumerate(ranked):
        if used.find(1, start, end) < 0:
            used[start:end] = b"\1" * (end - start)
            taken.append(index)
    return taken


def best_of_each_document(tokens: Tokens, proposals: SlotProposals, rows: Ints, latest: bool) -> Ints:
    if len(rows) < 2:
        return rows
    tally, starts = proposals.tally, proposals.spans.starts[rows]
    documents = tokens.document[starts]
    order = np.lexsort((-starts if latest else starts, -tally.score[rows], ~tally.certain[rows], documents))
    return np.sort(rows[order[np.diff(documents[order], prepend=-1) > 0]])


def record_fields(records: ProposedRecords, row: int, selecting: bool) -> Fields:
    """When selecting, a field that was captured in overlapping ways keeps its longest spans."""
    fields = {}
    for field, keys in records.fields(row).items():
        spans = [divmod(key, 1 << 32) for key in keys]
        if selecting and len(spans) > 1:
            first = spans[0][0]
            spans.sort(key=lambda span: span[0] - span[1])
            shifted = [(start - first, end - first) for start, end in spans]
            spans = sorted(spans[index] for index in _greedily(shifted, max(end for _, end in shifted)))
        fields[field] = spans
    return fields

"""Steps 2 and 3 of turning matches into answers: overlaps, then `one` and `last`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from rapier_dsl.engine.program import Program
from rapier_dsl.engine.records import ProposedRecords
from rapier_dsl.engine.slots import SlotProposals
from rapier_dsl.engine.tally import Tally
from rapier_dsl.text.arrays import Ints, Mask, Spans
from rapier_dsl.text.tokens import Tokens

# Each field of a record, with the start and end of each of its spans.
Fields = dict[str, list[tuple[int, int]]]

_BLOCK = 4


def without_overlaps(program: Program, slots: dict[str, SlotProposals]) -> dict[str, Ints]:
    """For each slot, the rows that stand and lose to no overlapping rival."""
    standing = {slot: proposals.tally.standing().nonzero()[0] for slot, proposals in slots.items()}
    names = sorted(slot for slot, rows in standing.items() if len(rows))
    for rivals in [names] if program.select == "exclusive" else [[name] for name in names]:
        rows = [standing[slot] for slot in rivals]
        if sum(map(len, rows)) > 1:
            standing.update(zip(rivals, _winners([slots[slot] for slot in rivals], rows), strict=True))
    return standing


def _winners(rivals: list[SlotProposals], standing: list[Ints]) -> list[Ints]:
    groups = list(zip(rivals, standing, strict=True))
    starts = np.concatenate([slot.spans.starts[rows] for slot, rows in groups])
    ends = np.concatenate([slot.spans.ends[rows] for slot, rows in groups])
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
    kept[
        order[_greedily(zip(starts[order].tolist(), ends[order].tolist(), strict=True), int(ends.max()))]
    ] = True
    each_kept = np.split(kept, np.cumsum([len(rows) for rows in standing[:-1]], dtype=np.intp))
    return [rows[own] for rows, own in zip(standing, each_kept, strict=True)]


def _overlapping(spans: Spans) -> Mask:
    order = spans.starts.argsort(kind="stable")
    starts, ends = spans.take(order)
    found = np.zeros(spans.size, np.bool_)
    found[order[1:]] = starts[1:] < np.maximum.accumulate(ends[:-1])
    found[order[:-1]] |= starts[1:] < ends[:-1]
    return found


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


def distinct_records(records: ProposedRecords, tally: Tally) -> dict[int, int | None]:
    """Each standing row, with the taken row that displaced it, or None if it was taken."""
    rows = tally.standing().nonzero()[0]
    fields = [record_fields(records, row, selecting=True) for row in rows.tolist()]
    certain, score, rule = tally.certain[rows].tolist(), tally.score[rows].tolist(), tally.first_rules(rows)

    def rank(index: int) -> tuple[object, ...]:
        spans = sorted((*span, field) for field, spans in fields[index].items() for span in spans)
        tokens = sum(end - start for start, end, _ in spans)
        return not certain[index], -score[index], -tokens, [span[0] for span in spans], rule[index], spans

    taken = _TakenRecords()
    return {
        int(rows[index]): taken.offer(int(rows[index]), fields[index])
        for index in sorted(range(len(rows)), key=rank)
    }


class _TakenRecords:
    def __init__(self) -> None:
        self._fields: dict[int, Fields] = {}
        # For each set of fields that a taken record has: the records whose field touches each block of text.
        self._touching: dict[frozenset[str], defaultdict[tuple[str, int], list[int]]] = {}

    def offer(self, row: int, fields: Fields) -> int | None:
        """Take the record, or name one that overlaps it in every field that they share."""
        for names, touching in self._touching.items():
            if (rival := self._rival(fields, sorted(names & fields.keys()), touching)) is not None:
                return rival
        self._fields[row] = fields
        touching = self._touching.setdefault(frozenset(fields), defaultdict(list))
        for field, spans in fields.items():
            for block in _blocks(spans):
                touching[field, block].append(row)
        return None

    def _rival(
        self, fields: Fields, shared: list[str], touching: dict[tuple[str, int], list[int]]
    ) -> int | None:
        def crowding(field: str) -> int:
            start, end = fields[field][0]
            return len(touching.get((field, start // _BLOCK), ())) + (end - start) // _BLOCK

        if not shared:
            return None
        field = min(shared, key=crowding)
        for block in _blocks(fields[field]):
            for rival in touching.get((field, block), ()):
                if all(_any_overlap(fields[name], self._fields[rival][name]) for name in shared):
                    return rival
        return None


def _blocks(spans: list[tuple[int, int]]) -> Iterator[int]:
    for start, end in spans:
        yield from range(start // _BLOCK, (end - 1) // _BLOCK + 1)


def _any_overlap(spans: list[tuple[int, int]], others: list[tuple[int, int]]) -> bool:
    """Each list is sorted and free of overlaps."""
    for start, end in spans:
        before = bisect_left(others, (end, 0))
        if before and others[before - 1][1] > start:
            return True
    return False

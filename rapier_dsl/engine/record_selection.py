"""Step 2 for records: one is dropped when it overlaps a taken one in every field that they share."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from rapier_dsl.engine.records import ProposedRecords
from rapier_dsl.engine.selection import Fields, record_fields
from rapier_dsl.engine.tally import Tally

# Taken records are filed under each block of this many tokens that a field touches.
_BLOCK = 4


def distinct_records(records: ProposedRecords, tally: Tally) -> dict[int, int | None]:
    """Each standing row, with the taken row that displaced it, or None if it was taken."""
    rows = tally.standing_rows()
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
            """A guess at the cost of searching by this field. A rival overlaps all, so any will do."""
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

"""Labelled documents as the learners see them: one batch of tokens, with every label located in it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from attrs import Factory, define, frozen

from rapier_dsl.evaluate.answers import Kind, filled_slots, labelled_kinds, spellings_of, value_key
from rapier_dsl.files import printable
from rapier_dsl.learners.locating import Locator, Run, Unusable
from rapier_dsl.learners.notes import shortened
from rapier_dsl.text.arrays import Ints, Mask, Spans, among, distinct
from rapier_dsl.text.documents import Document, Filler, Record, Span
from rapier_dsl.text.tokens import Tokens


@frozen
class Unused:
    """A label that could not be learned from."""

    place: str
    label: str
    value: str
    reason: str

    def __str__(self) -> str:
        return printable(f'{self.place}: {self.label} "{shortened(self.value)}" {self.reason}')


@frozen(eq=False)
class Fillers:
    """One slot's labels. A filler is one thing that a document wants found, however often it is written.

    `spans` are the occurrences to learn from, sorted by key. For each, `filler` is its filler's number,
    and `marked` says that offsets gave it: the others only spell the value, and may play another role.
    `accepted` also holds every other run that scoring would call right, with `accepted_filler` beside it.
    `document` gives the document of each filler, those that were not located included.
    """

    spans: Spans
    filler: Ints
    marked: Mask
    accepted: Spans
    accepted_filler: Ints
    document: Ints

    @property
    def count(self) -> int:
        return len(self.document)

    def is_right(self, spans: Spans) -> Mask:
        return among(spans.keys(), self.accepted.keys())


@frozen(eq=False)
class LocatedRecord:
    """`fields` has the occurrences of each value of each field. `marked` says that offsets gave them all."""

    document: int
    fields: dict[str, tuple[Spans, ...]]
    marked: bool


@define
class _Found:
    """One filler, located."""

    runs: list[Run] = Factory(list)
    marked: bool = False
    accepted: list[Run] = Factory(list)


class Examples:
    """The labelled documents among those given.

    `slots`, `records` and `categories` are sorted by name; a category gives the documents that have it.
    `labelled[kind]` marks the documents that carry that kind of label: only they hold negatives for it.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = [document for document in documents if document.is_labelled]
        self.tokens = Tokens(self.documents)
        self.unused: list[Unused] = []
        kinds: tuple[Kind, ...] = ("slot", "record", "category")
        self.labelled: dict[Kind, Mask] = {
            kind: np.array([kind in labelled_kinds(document) for document in self.documents], np.bool_)
            for kind in kinds
        }
        slots: dict[str, list[tuple[int, _Found]]] = defaultdict(list)
        records: dict[str, list[LocatedRecord]] = defaultdict(list)
        categories: dict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(self.documents):
            reader = _Reader(self.tokens, index, self.unused)
            for slot, fillers in reader.fill(filled_slots(document), document.spans or []).items():
                slots[slot] += [(index, found) for found in fillers]
            for record in document.records or ():
                if located := reader.record(record):
                    records[record.type].append(located)
            for category in set(document.categories or ()):
                categories[category].append(index)
        self.slots = {slot: _columns(slots[slot]) for slot in sorted(slots) if slots[slot]}
        self.records = dict(sorted(records.items()))
        self.categories: dict[str, Ints] = {
            category: np.array(categories[category], np.intp) for category in sorted(categories)
        }

    def keep_slots(self, declared: Collection[str]) -> None:
        """Give up the slots that a template leaves out."""
        for slot in [slot for slot in self.slots if slot not in declared]:
            for index in distinct(self.slots.pop(slot).document).tolist():
                document = self.documents[index]
                self.unused += [
                    Unused(_place(document, index), slot, spellings_of(filler)[0], "is not in your template")
                    for filler in filled_slots(document)[slot]
                    if filler
                ]


class _Reader:
    """Locates one document's labels, and notes those that it cannot."""

    def __init__(self, tokens: Tokens, index: int, unused: list[Unused]) -> None:
        self.index = index
        self.document = tokens.documents[index]
        self.locator = Locator(tokens, index)
        self.unused = unused

    def fill(self, slots: Mapping[str, Sequence[Filler]], spans: list[Span]) -> dict[str, list[_Found]]:
        """The template says what is wanted, as it does in scoring, and the spans say where."""
        marks, faulty = self._marks(spans)
        filled: dict[str, list[_Found]] = {}
        wanted: set[tuple[str, str]] = set()
        for slot, fillers in slots.items():
            unique = {frozenset(map(value_key, spellings_of(filler))): filler for filler in fillers if filler}
            for keys, filler in unique.items():
                named = [(slot, key) for key in keys]
                wanted.update(named)
                runs = [run for name in named for run in marks.get(name, ())]
                spellings = spellings_of(filler)
                found = _Found(runs, marked=bool(runs))
                if runs or faulty.isdisjoint(named):
                    found.runs = runs or self._search(slot, spellings)
                    found.accepted = [run for text in spellings for run in self.locator.equivalents(text)]
                filled.setdefault(slot, []).append(found)
        for (slot, key), runs in marks.items():
            if (slot, key) not in wanted:
                self._note(slot, self.locator.tokens.text(*runs[0]), 'is in "spans" but not in "slots"')
        return filled

    def record(self, record: Record) -> LocatedRecord | None:
        text = self.document.text
        fields = self.fill(record.slots or filled_slots(Document(text, spans=record.spans)), record.spans)
        values = [found for fillers in fields.values() for found in fillers]
        if not values or not all(found.runs for found in values):
            return None
        located = {field: tuple(_spans(found.runs) for found in fields[field]) for field in sorted(fields)}
        return LocatedRecord(self.index, located, all(found.marked for found in values))

    def _marks(self, spans: list[Span]) -> tuple[dict[tuple[str, str], list[Run]], set[tuple[str, str]]]:
        """The runs of the sound spans by label and value, and the labels and values of the others."""
        marks: dict[tuple[str, str], list[Run]] = {}
        faulty = set()
        for span in spans:
            text = self.document.text[span.start : span.end]
            name = span.label, value_key(text)
            try:
                run = self.locator.marked(span)
            except Unusable as reason:
                faulty.add(name)
                self._note(span.label, span.text or text, str(reason))
            else:
                marks.setdefault(name, []).append(run)
        return marks, faulty

    def _search(self, slot: str, spellings: list[str]) -> list[Run]:
        runs, reasons = [], []
        for spelling in spellings:
            try:
                runs += self.locator.occurrences(spelling)
            except Unusable as reason:
                reasons.append(str(reason))
        if not runs:
            self._note(slot, spellings[0], reasons[0])
        return runs

    def _note(self, label: str, value: str, reason: str) -> None:
        self.unused.append(Unused(_place(self.document, self.index), label, value, reason))


def _place(document: Document, index: int) -> str:
    return document.origin or f"document {index + 1 if document.id is None else document.id}"


def _spans(runs: list[Run]) -> Spans:
    return Spans.from_keys(distinct(Spans(*np.array(runs, np.intp).T).keys()))


def _numbered(runs: Iterable[list[Run]]) -> tuple[Spans, Ints]:
    """Each distinct run, sorted by key, with the number of the first list that holds it."""
    rows = [(start, end, number) for number, listed in enumerate(runs) for start, end in listed]
    starts, ends, numbers = np.array(rows, np.intp).reshape(-1, 3).T
    keys, firsts = np.unique(Spans(starts, ends).keys(), return_index=True)
    return Spans.from_keys(keys), numbers[firsts]


def _columns(fillers: list[tuple[int, _Found]]) -> Fillers:
    spans, numbers = _numbered(found.runs for _, found in fillers)
    accepted, accepted_numbers = _numbered(found.runs + found.accepted for _, found in fillers)
    marked = np.array([found.marked for _, found in fillers], np.bool_)[numbers]
    documents = np.array([document for document, _ in fillers], np.intp)
    return Fillers(spans, numbers, marked, accepted, accepted_numbers, documents)

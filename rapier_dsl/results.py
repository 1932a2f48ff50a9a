"""A document's answers, built from the proposals that the engine took."""

from collections.abc import Iterable
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np
from attrs import Factory, define, field

from rapier_dsl.engine.interpreter import Outcome, RecordProposals
from rapier_dsl.engine.program import Program
from rapier_dsl.engine.rules import WEIGHT_OF_ONE
from rapier_dsl.engine.selection import record_fields
from rapier_dsl.engine.tally import Tally
from rapier_dsl.formats.corrections import checksum
from rapier_dsl.text.arrays import Ints, Spans
from rapier_dsl.text.documents import Document, Filler, Record, Span
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens
lazy from rapier_dsl.tools.report.cards import notebook_card

_TEXT_ORDER = attrgetter("start", "end", "label")


@define(repr=False)
class Result:
    """`spans` and `records` are in text order, and `categories` are sorted."""

    document: Document = field(eq=False)
    spans: list[Span] = Factory(list)
    records: list[Record] = Factory(list)
    categories: list[str] = Factory(list)

    @property
    def id(self) -> str | int | None:
        return self.document.id

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def slots(self) -> dict[str, list[str]]:
        """Each filled slot's distinct values, in text order."""
        return _slots(self.spans)

    def to_dict(self, with_text: bool = False) -> dict[str, Any]:
        """The JSON Lines form. With the text, it can be corrected and read back as labelled input."""
        found: dict[str, Any] = {} if self.id is None else {"id": self.id}
        slots = self.slots
        if with_text:
            found["text"] = self.text
            if self.document.zones:
                found["zones"] = [zone.to_dict() for zone in self.document.zones]
        found["slots"] = slots
        found["spans"] = [span.to_dict() for span in self.spans]
        found["records"] = [record.to_dict() for record in self.records]
        found["categories"] = list(self.categories)
        if with_text:
            found["checksum"] = checksum(slots)
        return found

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        return notebook_card(self.to_dict(with_text=True))

    def __repr__(self) -> str:
        records = [(record.type, record.slots) for record in self.records]
        return f"Result(id={self.id!r}, slots={self.slots}, records={records}, categories={self.categories})"


def _slots(spans: Iterable[Span]) -> dict[str, list[str]]:
    texts: dict[str, dict[str, None]] = {}
    for span in spans:
        texts.setdefault(span.label, {})[span.text] = None
    return {slot: _distinct(list(spellings)) for slot, spellings in texts.items()}


def _distinct(texts: list[str]) -> list[str]:
    if len(texts) == 1:
        return texts
    values: dict[tuple[str, ...], str] = {}
    for text in texts:
        values.setdefault(words(text), text)
    return list(values.values())


def results(program: Program, outcome: Outcome) -> list[Result]:
    tokens = outcome.tokens
    found = [Result(document, [], [], []) for document in tokens.documents]
    for document, span in _taken_spans(program, outcome):
        found[document].spans.append(span)
    for name, proposals in outcome.records.items():
        for document, record in _records(program, outcome, name, proposals):
            found[document].records.append(record)
    for name in sorted(outcome.categories):
        for document in outcome.categories[name].standing_rows().tolist():
            found[document].categories.append(name)
    for result in found:
        if result.records:
            result.records.sort(key=lambda record: ([*map(_TEXT_ORDER, record.spans)], record.type))
    return found


def _taken_spans(program: Program, outcome: Outcome) -> Iterable[tuple[int, Span]]:
    """The spans of all slots in text order, each after its document."""
    labels: list[str] = []
    evidence: list[_Evidence] = []
    own_spans = []
    for slot, rows in sorted(outcome.taken.items()):
        if len(rows):
            spans, tally = outcome.slots[slot]
            own_spans.append(spans.take(rows))
            labels += [slot] * len(rows)
            evidence += _evidence(tally, rows)
    if not own_spans:
        return ()
    spans = own_spans[0]
    if len(own_spans) > 1:
        spans = Spans(*map(np.concatenate, zip(*own_spans, strict=True)))
        order = spans.keys().argsort(kind="stable")
        spans = spans.take(order)
        labels, evidence = [labels[row] for row in order.tolist()], [evidence[row] for row in order.tolist()]
    made = _spans(program, outcome.tokens, labels, spans, evidence)
    return zip(outcome.tokens.document[spans.starts].tolist(), made, strict=True)


_Evidence = tuple[tuple[str, ...], float | None]


def _evidence(tally: Tally, rows: Ints) -> list[_Evidence]:
    """Each row's rules and, unless it is certain, its score."""
    scored = zip(tally.origins(rows), tally.certain[rows].tolist(), tally.score[rows].tolist(), strict=True)
    return [(rules, None if certain else score / WEIGHT_OF_ONE) for rules, certain, score in scored]


def _spans(
    program: Program, tokens: Tokens, labels: Iterable[str], spans: Spans, evidence: Iterable[_Evidence]
) -> list[Span]:
    documents = tokens.documents
    places = zip(
        labels,
        tokens.document[spans.starts].tolist(),
        tokens.starts[spans.starts].tolist(),
        tokens.ends[spans.ends - 1].tolist(),
        evidence,
        strict=False,
    )
    made = [
        Span(label, start, end, documents[document].text[start:end], rules, score)
        for label, document, start, end, (rules, score) in places
    ]
    if program.readers:
        for span in made:
            if read := program.readers.get(span.label):
                span.value, span.reason = read(span.text)
    return made


def _records(
    program: Program, outcome: Outcome, name: str, proposals: RecordProposals
) -> Iterable[tuple[int, Record]]:
    tokens = outcome.tokens
    rows = np.array([row for row, rival in proposals.rivals.items() if rival is None], np.intp)
    labelled = [
        [
            (label, *span)
            for label, spans in record_fields(proposals.records, row, outcome.selecting).items()
            for span in spans
        ]
        for row in rows.tolist()
    ]
    if not labelled:
        return
    labels, starts, ends = zip(*(span for record in labelled for span in record), strict=True)
    made = iter(_spans(program, tokens, labels, Spans(np.array(starts), np.array(ends)), repeat(((), None))))
    documents = tokens.document[proposals.records.extents.starts[rows]].tolist()
    for document, own, (rules, score) in zip(
        documents, labelled, _evidence(proposals.tally, rows), strict=True
    ):
        spans = sorted((next(made) for _ in own), key=_TEXT_ORDER)
        slots: dict[str, list[Filler]] = {label: list(values) for label, values in _slots(spans).items()}
        yield document, Record(name, slots, spans, rules, score)

"""Rules against labelled documents: the scores, and for each answer its place and the rules behind it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import evolve, frozen

from rapier_dsl.engine.interpreter import interpret
from rapier_dsl.engine.program import Program
from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.evaluate.answers import Target, answers, spellings_of, value_key
from rapier_dsl.evaluate.scoring import Judgement, Scores, score
from rapier_dsl.files import printable
from rapier_dsl.learners.locating import Locator, Unusable
from rapier_dsl.results import Result
from rapier_dsl.rules import Rules, batches
from rapier_dsl.text.documents import Document, Record, Span
from rapier_dsl.text.tokens import Tokens

NO_LABELS = (
    "None of the documents has labels to compare with. See docs/formats.md, and the options "
    "--slot-column, --category-column and --input-format."
)


class Finding(NamedTuple):
    """A category has no spans, and nor has a missed value that is not in the text."""

    judgement: Judgement
    spans: list[Span]
    rules: tuple[str, ...] = ()


@frozen(slots=False)
class Assessment:
    """Each result holds its labelled document. `rules` gave the results, if one program gave them all."""

    results: Sequence[Result]
    scores: Scores
    rules: Rules | None = None

    @classmethod
    def of(
        cls,
        results: Iterable[Result],
        rules: Rules | None = None,
        protocol: str = "fillers",
        only: Collection[str] = (),
    ) -> Assessment:
        """`only` names the slots, record types and categories to keep."""
        results = list(results)
        scores = score((result.document for result in results), results, protocol)
        return cls(results, narrowed(scores, only), rules)

    @cached_property
    def _category_rules(self) -> dict[str, list[tuple[str, ...]]]:
        """For each category, the rules that matched each document. Results do not carry them."""
        found: dict[str, list[tuple[str, ...]]] = {}
        if self.rules:
            program = Program(categories=self.rules.program.categories)
            for batch in batches(result.document for result in self.results):
                for name, tally in interpret(program, self.rules.tokenize(batch)).categories.items():
                    found.setdefault(name, []).extend(tally.origins(np.arange(tally.size)))
        return found

    def finding(self, judgement: Judgement) -> Finding:
        result = self.results[judgement.document]
        kind, name = judgement.target
        if kind == "category" and name in self._category_rules:
            return Finding(judgement, [], self._category_rules[name][judgement.document])
        if judgement.verdict == "missed":
            return Finding(judgement, _wanted_spans(result.document, judgement))
        if kind == "slot":
            key = value_key(judgement.value)
            spans = [span for span in result.spans if span.label == name and value_key(span.text) == key]
            return Finding(judgement, spans, tuple(dict.fromkeys(r for span in spans for r in span.rules)))
        for record in result.records if kind == "record" else ():
            if record.type == name and judgement.value in record_spellings(record).values():
                return Finding(judgement, record.spans, record.rules)
        return Finding(judgement, [])


def narrowed(scores: Scores, only: Collection[str]) -> Scores:
    if not only:
        return scores
    known = {target.name for target in scores.tallies}
    for name in set(only) - known:
        hint = did_you_mean(name, known) or f"There are: {', '.join(sorted(known))}."
        raise InputError(f"Neither the labels nor the answers have {name!r}. {hint}")
    return evolve(scores, judgements=tuple(each for each in scores.judgements if each.target.name in only))


def record_spellings(record: Record) -> dict[str, str]:
    """The keys by which scoring knows a record, each with its description."""
    found = answers(Document("", records=[record]))
    return next(iter(found.values()))[0] if found else {}


def _wanted_spans(document: Document, judgement: Judgement) -> list[Span]:
    kind, name = judgement.target
    if kind == "slot":
        fillers = answers(document).get(judgement.target, [])
        spellings = next((each for each in fillers if judgement.key in each), {})
        marked = [
            evolve(span, text=text)
            for span in document.spans or ()
            if span.label == name and value_key(text := document.text[span.start : span.end]) in spellings
        ]
        return marked or occurrences(document, name, spellings.values())
    for record in document.records or () if kind == "record" else ():
        if record.type == name and judgement.key in record_spellings(record):
            return record.spans or [
                span
                for field, values in record.slots.items()
                for filler in values
                for span in occurrences(document, field, spellings_of(filler))[:1]
            ]
    return []


def occurrences(document: Document, label: str, spellings: Iterable[str]) -> list[Span]:
    tokens = Tokens([document])
    locator = Locator(tokens, 0)
    runs = set()
    for spelling in spellings:
        with suppress(Unusable):
            runs.update(locator.occurrences(spelling))
    return [
        Span(label, int(tokens.starts[start]), int(tokens.ends[end - 1]), tokens.text(start, end))
        for start, end in sorted(runs)
    ]


def in_names_of(documents: Sequence[Document], targets: Iterable[Target]) -> Sequence[Document]:
    """The documents, with each label that differs from a target's name only by case spelled as that is."""
    ours = {target.name for target in targets}
    theirs = {name for document in documents for name in _label_names(document)}
    folded = {name.casefold(): name for name in ours - theirs}
    names = {name: folded[name.casefold()] for name in theirs - ours if name.casefold() in folded}
    return [_renamed(document, names) for document in documents] if names else documents


def _label_names(document: Document) -> Iterator[str]:
    yield from document.slots or ()
    yield from (span.label for span in document.spans or ())
    yield from (record.type for record in document.records or ())
    yield from document.categories or ()


def _renamed(document: Document, names: Mapping[str, str]) -> Document:
    def new(name: str) -> str:
        return names.get(name, name)

    return evolve(
        document,
        slots=document.slots and {new(slot): fillers for slot, fillers in document.slots.items()},
        spans=document.spans and [evolve(span, label=new(span.label)) for span in document.spans],
        records=document.records and [evolve(record, type=new(record.type)) for record in document.records],
        categories=document.categories and list(map(new, document.categories)),
    )


class Changes(NamedTuple):
    """What an edit did. A finding is of the run in which it was an error."""

    fixed: list[Finding]
    broken: list[Finding]


def changes(before: Assessment, after: Assessment) -> Changes:
    return Changes(_errors_only_in(before, after), _errors_only_in(after, before))


def _errors_only_in(one: Assessment, other: Assessment) -> list[Finding]:
    shared = {(each.document, each.target, each.verdict, each.key) for each in other.scores.judgements}
    return [
        one.finding(each)
        for each in one.scores.judgements
        if each.verdict != "right" and (each.document, each.target, each.verdict, each.key) not in shared
    ]


def unshared_names(scores: Scores, targets: Collection[Target]) -> list[str]:
    """Notes on names that only the rules or only the labels have: often two spellings of one slot."""
    tallies = scores.tallies
    only_labels = [target.name for target in tallies if target not in targets]
    only_rules = [target.name for target, tally in tallies.items() if not tally.right + tally.missed]
    notes = {"The rules have nothing for": only_labels, "The labels never have": only_rules}
    return [printable(f"{note} {', '.join(names)}.") for note, names in notes.items() if names]

"""brat's standoff files: text-bound annotations are spans, events and relations are records."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, define, evolve

from rapier_dsl import files
from rapier_dsl.formats import checks, offsets
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import excerpt
from rapier_dsl.text.documents import Document, Record, Span

TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?")
LINK = re.compile(r"([ER]\S*)\s+(\S+)((?:\s+[^\s:]+:[^\s:]+)*)")
# Attributes, normalizations, equivalences and notes, which say nothing that rules extract.
OTHER_KINDS = ("A", "M", "N", "*", "#")


@define
class _Annotations:
    """Each by its id. A span's gaps are the stretches between its fragments."""

    places: dict[str, str] = Factory(dict)
    spans: dict[str, Span] = Factory(dict)
    gaps: dict[str, list[Span]] = Factory(dict)
    links: dict[str, tuple[str, list[tuple[str, str]]]] = Factory(dict)
    triggers: dict[str, str] = Factory(dict)

    def add_span(self, id: str, label: str, fragments: str, text: str | None) -> None:
        edges = sorted(map(int, re.findall(r"\d+", fragments)))
        self.spans[id] = Span(label, edges[0], edges[-1], text or "")
        self.gaps[id] = [Span("", start, end) for start, end in zip(edges[1::2], edges[2::2], strict=False)]

    def add_link(self, id: str, head: str, listed: str) -> None:
        kind, _, trigger = head.partition(":")
        arguments = [(role, target) for role, target in (pair.split(":") for pair in listed.split())]
        if trigger:
            self.triggers[id] = trigger
            # An event's repeated roles are numbered: Theme, Theme2.
            arguments = [
                ("trigger", trigger),
                *((re.sub(r"(?<=\D)\d+$", "", role), to) for role, to in arguments),
            ]
        self.links[id] = kind, arguments


def add_labels(document: Document, path: Path) -> Iterator[Notice]:
    found = _Annotations()
    yield from _parse(path, found)
    text = document.text
    counting = offsets.best_counting(text, list(found.spans.values()), *offsets.COUNTINGS, offsets.after_mark)
    for id, span in list(found.spans.items()):
        span.start, span.end = counting(span.start), counting(span.end)
        if any(text[counting(gap.start) : counting(gap.end)].strip() for gap in found.gaps[id]):
            yield Notice(
                found.places[id], f"skipped {excerpt(id)}: it is in pieces, and a span is one stretch of text"
            )
            del found.spans[id]
    document.spans = yield from checks.sound_spans(
        text, ((span, found.places[id]) for id, span in found.spans.items())
    )
    document.records = []
    for id, (kind, arguments) in found.links.items():
        fields = [(role, found.spans.get(found.triggers.get(target, target))) for role, target in arguments]
        spans = [
            evolve(span, label=role) for role, span in fields if span and not checks.span_fault(text, span)
        ]
        if len(spans) == len(fields):
            document.records.append(checks.filled(Record(kind, {}, spans), text))
        else:
            yield Notice(
                found.places[id], f"skipped {excerpt(id)}: one of its arguments is missing or was skipped"
            )


def _parse(path: Path, found: _Annotations) -> Iterator[Notice]:
    for number, line in enumerate(map(str.strip, io.StringIO(files.read_text(path), newline=None)), 1):
        place = f"{files.printable(str(path))}:{number}"
        if match := TEXT_BOUND.fullmatch(line):
            found.add_span(*match.groups())
        elif match := LINK.fullmatch(line):
            found.add_link(*match.groups())
        elif line and not line.startswith(OTHER_KINDS):
            yield Notice(place, f"skipped {excerpt(line)}: not an annotation in brat's standoff format")
        if match:
            found.places[match[1]] = place

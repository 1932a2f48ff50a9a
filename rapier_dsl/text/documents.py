"""A document, and the labels that it may carry."""

from collections.abc import Collection
from typing import Any

from attrs import Factory, define, evolve

# One filler of a filled template: a spelling, or a list of accepted spellings.
Filler = str | list[str]


@define
class Span:
    """A labelled stretch of text. Offsets count code points, the end excluded."""

    label: str
    start: int
    end: int
    text: str = ""
    rules: tuple[str, ...] = ()
    score: float | None = None
    value: Any = None
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"label": self.label, "start": self.start, "end": self.end, "text": self.text}
        if self.rules:
            found["rules"] = list(self.rules)
        if self.score is not None:
            found["score"] = self.score
        if self.value is not None:
            found["value"] = self.value
        if self.reason is not None:
            found["reason"] = self.reason
        return found


@define
class Record:
    """Fillers that belong together."""

    type: str
    slots: dict[str, list[Filler]]
    spans: list[Span] = Factory(list)
    rules: tuple[str, ...] = ()
    score: float | None = None

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "type": self.type,
            "slots": self.slots,
            "spans": [span.to_dict() for span in self.spans],
        }
        if self.rules:
            found["rules"] = list(self.rules)
        if self.score is not None:
            found["score"] = self.score
        return found


@define
class Document:
    """A text. A kind of label that is `None` is unknown; one that is empty is known to be absent."""

    text: str
    id: str | int | None = None
    zones: list[Span] = Factory(list)
    slots: dict[str, list[Filler]] | None = None
    spans: list[Span] | None = None
    records: list[Record] | None = None
    categories: list[str] | None = None
    # The caller's own tokens, as offsets, and a Penn tag for each.
    tokens: list[tuple[int, int]] | None = None
    tags: list[str] | None = None
    # Where it was read, such as "train.jsonl:12", for messages.
    origin: str | None = None
    # A row's other columns. One joins the text only when a rule names it as a zone.
    fields: dict[str, str] = Factory(dict)

    @property
    def is_labelled(self) -> bool:
        return any(labels is not None for labels in (self.slots, self.spans, self.records, self.categories))

    def with_fields(self, zones: Collection[str]) -> Document:
        """With the fields of these names, in any case, after the text: each a paragraph and a zone."""
        if not (zones and self.fields) or self.tokens is not None:
            return self
        wanted = {loosely(name): name for name in zones}
        text, added, kept = self.text, [], {}
        for name, value in self.fields.items():
            if zone := wanted.get(loosely(name)):
                text += f"\n\n{value}"
                added.append(Span(zone, len(text) - len(value), len(text)))
            else:
                kept[name] = value
        return evolve(self, text=text, zones=self.zones + added, fields=kept) if added else self


def loosely(name: str) -> str:
    """How the names of columns and fields are compared."""
    return "_".join(name.casefold().split())

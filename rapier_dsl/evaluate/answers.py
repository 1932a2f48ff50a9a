"""What a labelled document wants, or a result gives, in the form in which the two are compared."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple, Protocol

from rapier_dsl.text.documents import Document, Filler, Record

Kind = Literal["slot", "record", "category"]
# One thing to be found: each accepted spelling's comparison key, and that spelling as written.
Spellings = dict[str, str]


class Target(NamedTuple):
    """A slot, a record type or a category."""

    kind: Kind
    name: str


class Labels(Protocol):
    """A result, or a document that holds another system's answers."""

    @property
    def slots(self) -> Mapping[str, Sequence[Filler]] | None: ...
    @property
    def records(self) -> Sequence[Record] | None: ...
    @property
    def categories(self) -> Sequence[str] | None: ...


def value_key(value: str) -> str:
    """Values are the same whatever their case, white space and closing stop or comma."""
    return "".join(value.casefold().split()).rstrip(".,")


def spellings_of(filler: Filler) -> list[str]:
    return [filler] if isinstance(filler, str) else list(filler)


def labelled_kinds(document: Document) -> set[Kind]:
    """The kinds of label for which the document's silence means that there is none."""
    known: dict[Kind, bool] = {
        "slot": document.slots is not None or document.spans is not None,
        "record": document.records is not None,
        "category": document.categories is not None,
    }
    return {kind for kind, present in known.items() if present}


def filled_slots(labels: Labels) -> Mapping[str, Sequence[Filler]]:
    """The filled template. A document that has only spans fills it with their texts."""
    if labels.slots is not None or not isinstance(labels, Document):
        return labels.slots or {}
    slots: dict[str, list[Filler]] = {}
    for span in labels.spans or ():
        slots.setdefault(span.label, []).append(labels.text[span.start : span.end])
    return slots


def answers(labels: Labels) -> dict[Target, list[Spellings]]:
    """Each target's distinct fillers, in the order given."""
    found: dict[Target, dict[frozenset[str], Spellings]] = {}
    for target, spellings in _fillers(labels):
        if spellings:
            found.setdefault(target, {}).setdefault(frozenset(spellings), spellings)
    return {target: list(fillers.values()) for target, fillers in found.items()}


def _fillers(labels: Labels) -> Iterator[tuple[Target, Spellings]]:
    for slot, fillers in filled_slots(labels).items():
        for filler in fillers:
            yield Target("slot", slot), _keyed(filler)
    for record in labels.records or ():
        yield Target("record", record.type), _record_spellings(record)
    for category in labels.categories or ():
        yield Target("category", category), {"": category}


def _keyed(filler: Filler) -> Spellings:
    spellings: Spellings = {}
    for spelling in spellings_of(filler):
        spellings.setdefault(value_key(spelling), spelling)
    return spellings


def _record_spellings(record: Record) -> Spellings:
    """A record may be spelled with any one spelling of each of its values."""
    values = [
        [(f"{field}={key}", f"{field}: {spelling}") for key, spelling in _keyed(filler).items()]
        for field, fillers in sorted(record.slots.items())
        for filler in fillers
    ]
    return {
        "\n".join(key for key, _ in chosen): ", ".join(shown for _, shown in chosen)
        for chosen in product(*values)
    }

"""Results as the rows of a table, for CSV and for DataFrames: a document a row, and a label a column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

# A result or a labelled document, in our JSON form.
Data = Mapping[str, Any]
TYPED_VALUE = " (value)"
# What a spreadsheet would take for a formula. An apostrophe in front keeps it text.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@＝＋－＠])")


@frozen
class Layout:
    """The labels that there may be. `typed` are the slots that have values, `fields` those of each record."""

    slots: tuple[str, ...] = ()
    typed: frozenset[str] = frozenset()
    fields: tuple[tuple[str, str], ...] = ()
    categories: bool = False

    @classmethod
    def of(cls, documents: Sequence[Data]) -> Layout:
        spans = [span for data in documents for span in data.get("spans", ())]
        slots = [slot for data in documents for slot in data.get("slots", ())] + [
            span["label"] for span in spans
        ]
        records = (record for data in documents for record in data.get("records", ()))
        return cls(
            tuple(dict.fromkeys(slots)),
            frozenset(span["label"] for span in spans if "value" in span),
            tuple(dict.fromkeys((record["type"], field) for record in records for field in record["slots"])),
            any(data.get("categories") for data in documents),
        )

    def header(self, with_text: bool) -> list[str]:
        """A slot may share its name with one of our own columns, and is then numbered."""
        columns = ["id", *(["text"] if with_text else [])]
        for slot in self.slots:
            columns.append(f"{slot} (2)" if slot in ("id", "text", "categories") else slot)
            columns += [slot + TYPED_VALUE] if slot in self.typed else []
        columns += [f"{kind}.{field}" for kind, field in self.fields]
        return columns + (["categories"] if self.categories else [])

    def rows(self, data: Data, with_text: bool) -> Iterator[list[list[Any]]]:
        """One row, or one for each record. A cell is a list of values."""
        shared: list[list[Any]] = [[data.get("id")], *([[data["text"]]] if with_text else [])]
        slots = data["slots"] if "slots" in data else _by_label(data.get("spans", ()), "text")
        values = _by_label(data.get("spans", ()), "value") if self.typed else {}
        for slot in self.slots:
            shared.append(_spelled(slots.get(slot, ())))
            shared += [values.get(slot, [])] if slot in self.typed else []
        categories = [list(data.get("categories", ()))] if self.categories else []
        for record in data.get("records") or [{"type": None}]:
            fields = [
                _spelled(record["slots"].get(field, ())) if record["type"] == kind else []
                for kind, field in self.fields
            ]
            yield shared + fields + categories


def _by_label(spans: Iterable[Data], key: str) -> dict[str, list[Any]]:
    found: dict[str, dict[str, Any]] = {}
    for span in spans:
        if key in span:
            found.setdefault(span["label"], {}).setdefault(str(span[key]), span[key])
    return {label: list(values.values()) for label, values in found.items()}


def _spelled(fillers: Iterable[str | list[str]]) -> list[str]:
    return [filler if isinstance(filler, str) else filler[0] for filler in fillers]


def shown(value: Any) -> str:
    """A typed value in a cell. An amount of money is followed by its currency."""
    if isinstance(value, dict):
        return " ".join(str(part) for part in value.values() if part is not None)
    return "" if value is None else str(value)


def guarded(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

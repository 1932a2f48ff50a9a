"""A compiled program: its rules, grouped by what they bear on, and how answers are selected."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from attrs import Factory, define

from rapier_dsl.engine.adjustments import Adjustment
from rapier_dsl.engine.records import RecordAdjustment, Recording
from rapier_dsl.engine.rules import Classification, Extraction

# From a span's text to its value, or to the reason why it has none.
ValueReader = Callable[[str], tuple[Any, str | None]]


@define
class RecordType:
    fields: list[str] = Factory(list)
    recordings: list[Recording] = Factory(list)
    adjustments: list[RecordAdjustment] = Factory(list)


@define
class Program:
    # What each slot keeps. They are in the template's order, or in that of their first captures.
    slots: dict[str, Literal["one", "last"] | None] = Factory(dict)
    readers: dict[str, ValueReader] = Factory(dict)
    extractions: list[Extraction] = Factory(list)
    adjustments: dict[str, list[Adjustment]] = Factory(dict)
    # The slots that a `weigh` or `reject` names, whether or not it acts on them.
    adjusted: set[str] = Factory(set)
    records: dict[str, RecordType] = Factory(dict)
    # Each category comes after those that its rules ask about.
    categories: dict[str, list[Classification]] = Factory(dict)
    select: Literal["exclusive", "all"] | None = None
    # The zones that it expects documents to bring.
    zones: frozenset[str] = frozenset()

    def rivalries(self, slots: Iterable[str]) -> list[list[str]]:
        """These slots, in groups whose spans may not overlap."""
        return [list(slots)] if self.select == "exclusive" else [[slot] for slot in slots]

"""The conditions of a compiled rule: a pattern, a category, or a link between named places."""

from abc import ABC, abstractmethod
from typing import Literal

import numpy as np
from attrs import field, frozen
lazy from rapidfuzz.distance import Levenshtein
lazy from rapidfuzz.process import cpdist

from rapier_dsl.engine.patterns import Name, Pattern
from rapier_dsl.engine.tables import ABSENT, UNIT, Pairing, Table, numbered, take
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Ints, Mask, Spans


@frozen
class Match:
    pattern: Pattern
    negated: bool = False

    @property
    def names(self) -> frozenset[Name]:
        return self.pattern.names

    @property
    def inputs(self) -> frozenset[Name]:
        return self.pattern.givens


@frozen
class InCategory:
    category: str
    negated: bool = False
    names: frozenset[Name] = frozenset()
    inputs: frozenset[Name] = frozenset()


@frozen
class Link(ABC):
    first: str
    second: str
    negated: bool = field(default=False, kw_only=True)

    @property
    def names(self) -> frozenset[Name]:
        return frozenset((self.first, self.second))

    @property
    def inputs(self) -> frozenset[Name]:
        """The columns that it needs, where `names` may include one that it makes."""
        return self.names

    @abstractmethod
    def holds(self, view: View, table: Table) -> Mask:
        """For a table in which both places are present."""

    @abstractmethod
    def pairing(self, view: View, left: Table, right: Table) -> Pairing:
        """The rows that it may link, where each table has one of its places."""

    def apply(self, view: View, table: Table) -> Table:
        present = (table[self.first] != ABSENT) & (table[self.second] != ABSENT)
        held = np.zeros(len(present), np.bool_)
        held[present] = self.holds(view, take(table, present))
        return take(table, held != self.negated)

    def partnered(self, view: View, left: Table, right: Table) -> Mask | None:
        """Which left rows it links to any right row, if that can be had without a join."""
        return self.pairing(view, left, right).counts > 0

    def _places(self, table: Table) -> tuple[Spans, Spans]:
        return Spans.from_keys(table[self.first]), Spans.from_keys(table[self.second])


def _in_unit(view: View, left: Table, keys: Ints, least: Ints | int, most: Ints | int) -> Pairing:
    first, last = view.firsts[left[UNIT]], view.firsts[left[UNIT] + 1] - 1
    return Pairing.between(keys, np.maximum(first, least), np.minimum(last, most))


@frozen
class Distance(Link):
    """`next`: from the last token of the first place to the first token of the second."""

    least: int
    most: int

    def holds(self, view: View, table: Table) -> Mask:
        first, second = self._places(table)
        gap = second.starts - first.ends + 1
        near: Mask = (gap >= self.least) & (gap <= self.most)
        return near

    def pairing(self, view: View, left: Table, right: Table) -> Pairing:
        if self.first in left:
            last = Spans.from_keys(left[self.first]).ends - 1
            starts = Spans.from_keys(right[self.second]).starts
            return _in_unit(view, left, starts, last + self.least, last + self.most)
        start = Spans.from_keys(left[self.second]).starts
        lasts = Spans.from_keys(right[self.first]).ends - 1
        return _in_unit(view, left, lasts, start - self.most, start - self.least)


@frozen
class Extent(Link):
    """`fragment`: the slot runs from the start of the first place to the end of the second."""

    slot: str

    @property
    def names(self) -> frozenset[Name]:
        return frozenset((self.first, self.second, self.slot))

    @property
    def inputs(self) -> frozenset[Name]:
        return self.names if self.negated else frozenset((self.first, self.second))

    def holds(self, view: View, table: Table) -> Mask:
        first, second = self._places(table)
        is_the_slot: Mask = Spans(first.starts, second.ends).keys() == table[self.slot]
        return is_the_slot & (second.ends > first.starts)

    def apply(self, view: View, table: Table) -> Table:
        if self.slot not in table:
            first, second = self._places(table)
            table = table | {self.slot: Spans(first.starts, second.ends).keys()}
        return super().apply(view, table)

    def pairing(self, view: View, left: Table, right: Table) -> Pairing:
        if self.first in left:
            start = Spans.from_keys(left[self.first]).starts
            return _in_unit(view, left, Spans.from_keys(right[self.second]).ends - 1, start, view.size)
        last = Spans.from_keys(left[self.second]).ends - 1
        return _in_unit(view, left, Spans.from_keys(right[self.first]).starts, 0, last)


@frozen
class Same(Link):
    """`same_word` and `same_stem`: two different places agree, token by token, in a column."""

    column: Literal["words", "stems"]

    def _numbers(self, view: View, one: Ints, other: Ints) -> tuple[Ints, Ints]:
        """A number for each span of either side, equal where the spans agree."""
        spans = view.restore(Spans.from_keys(np.concatenate((one, other))))
        column: Ints = getattr(view.tokens, self.column)
        numbers = column[spans.starts].astype(np.intp)
        longer = np.flatnonzero(spans.ends - spans.starts > 1)
        known: dict[bytes, int] = {}
        edges = zip(spans.starts[longer].tolist(), spans.ends[longer].tolist(), strict=True)
        numbers[longer] = [known.setdefault(column[start:end].tobytes(), len(known)) for start, end in edges]
        # Clear of the ids of single words, and of the bits that `pairing` gives to the unit.
        numbers[longer] += 1 << 31
        return numbers[: len(one)], numbers[len(one) :]

    def holds(self, view: View, table: Table) -> Mask:
        one, other = self._numbers(view, table[self.first], table[self.second])
        agree: Mask = (one == other) & (table[self.first] != table[self.second])
        return agree

    def _sides(self, left: Table, right: Table) -> tuple[Ints, Ints]:
        own, others = (self.first, self.second) if self.first in left else (self.second, self.first)
        return left[own], right[others]

    def pairing(self, view: View, left: Table, right: Table) -> Pairing:
        own, others = self._numbers(view, *self._sides(left, right))
        own |= left[UNIT] << 32
        return Pairing.between(others | right[UNIT] << 32, own, own)

    def partnered(self, view: View, left: Table, right: Table) -> Mask:
        own, others = self._sides(left, right)
        order, lows, counts = self.pairing(view, left, right)
        # Its only partner may be the place itself.
        one, other = order.take(lows, mode="clip"), order.take(lows + counts - 1, mode="clip")
        linked: Mask = (counts > 0) & ((others[one] != own) | (others[other] != own))
        return linked


@frozen
class Similar(Link):
    """`similar`: two different places whose words are within an edit distance."""

    distance: int

    def holds(self, view: View, table: Table) -> Mask:
        keys = np.concatenate((table[self.first], table[self.second]))
        firsts, numbers = numbered([keys])
        spans = view.restore(Spans.from_keys(keys[firsts]))
        words, spelling = view.tokens.words, view.tokens.vocabulary.words
        edges = zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)
        texts = np.array(
            [" ".join(spelling[word] for word in words[start:end]) for start, end in edges], object
        )
        one, other = np.split(texts[numbers], 2)
        distances = cpdist(one, other, scorer=Levenshtein.distance, score_cutoff=self.distance)
        near: Mask = (distances <= self.distance) & (table[self.first] != table[self.second])
        return near

    def pairing(self, view: View, left: Table, right: Table) -> Pairing:
        return Pairing.between(right[UNIT], left[UNIT], left[UNIT])

    def partnered(self, view: View, left: Table, right: Table) -> None:
        return None


Condition = Match | InCategory | Link

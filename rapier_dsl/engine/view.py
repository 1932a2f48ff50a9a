"""A batch of tokens as a rule sees it: the instances of its scope, with a boundary after each.

No pattern crosses a boundary, so matching needs no other notion of scope.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, among, ranges
from rapier_dsl.text.tokens import Tokens

MATCH_LIMIT = 5_000_000
MATCH_LIMIT_PER_TOKEN = 20
# Up to this size, one pass over a view costs no more than a look at a few positions.
SMALL_VIEW = 2000


class TooManyMatches(Exception):
    """`Blame` turns this into an error that names the rule, unless there is another way to match."""

    def __init__(self, amount: int, limit: int) -> None:
        super().__init__(f"needs {amount:,} or more partial matches, and the limit is {limit:,}")


class Scope(Protocol):
    def instances(self, tokens: Tokens) -> Spans:
        """Sorted by start. They may overlap."""


class View:
    """The document scope, whose positions are the batch's own. An instance is called a unit."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.size = tokens.size
        self.firsts: Ints = tokens.firsts
        self.cache: dict[Any, Any] = {}
        # The spans that each bare `<slot>` stands for in the rule being matched.
        self.given: dict[str, SpanIndex] = {}
        self.limit = MATCH_LIMIT + MATCH_LIMIT_PER_TOKEN * tokens.size

    @cached_property
    def real(self) -> Mask:
        return self.tokens.real

    @cached_property
    def unit(self) -> Ints:
        return self.tokens.document

    @cached_property
    def everywhere(self) -> Positions:
        return np.arange(1, self.size)

    @property
    def unit_count(self) -> int:
        return len(self.firsts) - 1

    @cached_property
    def unit_documents(self) -> Ints:
        return np.arange(self.unit_count)

    def in_batch(self, at: Ints) -> Ints:
        """The batch positions of these tokens."""
        return at

    def column(self, values: Mask) -> Mask:
        """A column of the batch, as a column of this view."""
        return values

    def positions(self, batch_positions: Positions) -> Positions:
        return batch_positions

    def project(self, spans: Spans) -> tuple[Ints | None, Spans]:
        """Each sorted batch span, once for every unit that holds it whole, and its row (None: its own)."""
        return None, spans

    def restore(self, spans: Spans) -> Spans:
        return spans

    def cached[T](self, key: Any, compute: Callable[[View], T]) -> T:
        found: T | None = self.cache.get(key)
        if found is None:
            found = self.cache[key] = compute(self)
        return found

    def among(self, values: Ints, known: Positions) -> Mask:
        # A binary search costs about as much as clearing this many bytes of a mask.
        if len(values) * 200 < self.size:
            return among(values, known)
        marks = np.zeros(self.size, np.bool_)
        marks[known] = True
        return marks.take(values, mode="clip")

    def allow(self, amount: int) -> None:
        if amount > self.limit:
            raise TooManyMatches(amount, self.limit)

    @contextmanager
    def limited(self, limit: int) -> Iterator[None]:
        usual, self.limit = self.limit, limit
        try:
            yield
        finally:
            self.limit = usual

    def expand(self, lows: Ints, counts: Ints) -> Ints:
        """`ranges`, refused before it is built if it is too large."""
        self.allow(int(counts.sum()))
        return ranges(lows, counts)


class ScopedView(View):
    """Any other scope: a copy of each instance's positions, end to end."""

    def __init__(self, tokens: Tokens, instances: Spans) -> None:
        super().__init__(tokens)
        widths = instances.ends - instances.starts + 1
        self.firsts = np.concatenate(([0], widths.cumsum())) + 1
        self.size = int(self.firsts[-1])
        self._base: Ints = np.concatenate(([0], self.expand(instances.starts, widths)))
        self._base[self.firsts - 1] = 0
        self.real = self._base != 0
        self.unit = np.concatenate(([0], np.arange(len(widths)).repeat(widths)))
        self.unit_documents = tokens.document[instances.starts]

    @cached_property
    def _copies(self) -> tuple[Ints, Ints, Ints]:
        """This view's positions in batch order; for each batch position, its first and how many."""
        counts = np.bincount(self._base, minlength=self.tokens.size)
        return self._base.argsort(kind="stable"), counts.cumsum() - counts, counts

    def _copies_of(self, at: Ints) -> tuple[Ints, Ints]:
        order, offsets, counts = self._copies
        return order[ranges(offsets[at], counts[at])], counts[at]

    def in_batch(self, at: Ints) -> Ints:
        return self._base.take(at, mode="clip")

    def column(self, values: Mask) -> Mask:
        return values[self._base]

    def positions(self, batch_positions: Positions) -> Positions:
        return np.sort(self._copies_of(batch_positions)[0], kind="stable")

    def project(self, spans: Spans) -> tuple[Ints, Spans]:
        starts, counts = self._copies_of(spans.starts)
        rows = np.arange(spans.size).repeat(counts)
        copies = Spans(starts, starts + (spans.ends - spans.starts)[rows])
        inside = np.flatnonzero(copies.ends < self.firsts[self.unit[starts] + 1])
        inside = inside[starts[inside].argsort(kind="stable")]
        return rows[inside], copies.take(inside)

    def restore(self, spans: Spans) -> Spans:
        starts = self._base[spans.starts]
        return Spans(starts, starts + (spans.ends - spans.starts))


class Views(dict[Scope | None, View]):
    """The views of one batch, each built when first asked for. `None` is the document scope."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        # For each category decided so far, the documents that got it.
        self.categories: dict[str, Mask] = {}

    @cached_property
    def _spelled(self) -> str:
        return " ".join(self.tokens.folded)

    def may_hold(self, phrase: str) -> bool:
        """False if the batch is small and lacks these folded words, each between spaces, in this order."""
        return self.tokens.size >= SMALL_VIEW or phrase in self._spelled

    def __missing__(self, scope: Scope | None) -> View:
        view = View(self.tokens) if scope is None else ScopedView(self.tokens, scope.instances(self.tokens))
        self[scope] = view
        return view

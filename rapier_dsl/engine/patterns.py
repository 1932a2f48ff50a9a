"""What every compiled pattern can do, and the patterns that combine others.

A pattern moves a whole set of positions at once. A pass forward and a pass back leave only the
positions that lie on a match, and only then are starts paired with ends.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, Literal

import numpy as np

from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.view import TooManyMatches, View
from rapier_dsl.text.arrays import NO_SPANS, NOWHERE, Positions, Spans, distinct

Sign = Literal[1, -1]
# Inside an unbounded repeat: what each inner repeat has already visited, so that nesting adds no work.
Trail = dict[Any, Any] | None
# A slot or a label. Integers name the engine's own columns.
Name = str | int

# Up to this many starts or ends, a search from each is bearable.
_FEW_EDGES = 3000


class Pattern(ABC):
    names: frozenset[Name] = frozenset()
    # The slots whose spans it must be given.
    givens: frozenset[str] = frozenset()
    # Sets of words. A match holds one word of each.
    words: tuple[frozenset[str], ...] = ()
    # Several words, each between spaces, that every match holds in a row.
    phrase = ""
    # The only word that it matches, if it is such an item.
    word: str | None = None
    # A guess at the share of positions where it opens, to choose where matching begins.
    share = 1.0
    # Elements, with named patterns and bounded repeats written out.
    size = 1

    def __init__(self, least: int, most: int | None, inner: Iterable[Pattern] = ()) -> None:
        self.least, self.most = least, most
        self.width = least if least == most else None
        for pattern in inner:
            self.size += pattern.size
            if pattern.names or pattern.givens:
                self.names |= pattern.names
                self.givens |= pattern.givens

    @abstractmethod
    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        """Where matches that start at `at` end; with the sign -1, where those that end there start."""

    def openings(self, view: View) -> Positions:
        """A cheap superset of where it starts."""
        return view.everywhere

    def is_possible(self, view: View) -> bool:
        """False if the batch lacks a word that it needs."""
        return not any(map(view.tokens.present.isdisjoint, self.words))

    def cache_key(self, view: View, *purpose: object) -> tuple[object, ...]:
        """For what follows from its matches, which change with the spans that it is given."""
        return self, *purpose, *(view.given[slot] for slot in self.givens)

    def count(self, view: View) -> float:
        """About how many openings it has."""
        return self.share * view.size

    def back(self, view: View, ends: Positions, starts: Positions) -> Positions:
        """Those of `starts` that lead to `ends`, all of which were reached from `starts`."""
        if self.width is not None:
            return ends - self.width
        found = self.step(view, ends, -1)
        return found[view.among(found, starts)]

    def spans(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        """Its matches from one set to the other (None: to anywhere), sorted by key."""
        if self.width is not None:
            reached = within(view, self.step(view, starts, 1), ends)
            return Spans(reached - self.width, reached)
        try:
            return self._pair(view, starts, ends)
        except TooManyMatches:
            ends = within(view, self.step(view, starts, 1), ends)
            starts = self.back(view, ends, starts)
            if min(len(starts), len(ends)) > _FEW_EDGES:
                raise
        return self._pair_one_by_one(view, starts, ends)

    def _pair_one_by_one(self, view: View, starts: Positions, ends: Positions) -> Spans:
        """Adjacent repeats can have far more ways to match than matches. This never lists the ways."""
        sign: Sign = 1 if len(starts) <= len(ends) else -1
        few, others = (starts, ends)[::sign]
        keys, total = [], 0
        for edge in few[:, None]:
            partners = within(view, self.step(view, edge, sign), others)
            view.allow(total := total + len(partners))
            keys.append(Spans(*(edge, partners)[::sign]).keys())
        return Spans.from_keys(merged(keys))

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        raise NotImplementedError("only a pattern of varying width pairs its own edges")

    def extend(self, view: View, partial: Spans) -> Spans:
        """Each of the sorted spans, carried on by each match at its end.

        One pass forward is quicker than `spans`, but it also lists the beginnings that lead nowhere.
        """
        return compose(view, partial, SpanIndex(self.spans(view, distinct(partial.ends), None)))

    def all_ends(self, view: View) -> Positions:
        return self.step(view, self.openings(view), 1)

    def all_starts(self, view: View) -> Positions:
        openings = self.openings(view)
        return self.back(view, self.step(view, openings, 1), openings)


def within(view: View, at: Positions, allowed: Positions | None) -> Positions:
    return at if allowed is None else at[view.among(at, allowed)]


def branch(trail: Trail, key: int) -> Trail:
    return None if trail is None else trail.setdefault(key, {})


def merged(sets: list[Positions]) -> Positions:
    sets = [found for found in sets if len(found)]
    if len(sets) < 2:
        return sets[0] if sets else NOWHERE
    return distinct(np.concatenate(sets))


def union(sets: list[Spans]) -> Spans:
    """Of sorted spans, and sorted."""
    sets = [spans for spans in sets if spans.size]
    return sets[0] if len(sets) == 1 else Spans.from_keys(merged([spans.keys() for spans in sets]))


def compose(view: View, left: Spans, right: SpanIndex) -> Spans:
    """Each left span, carried on by each right span that starts at its end."""
    lows, counts = right.by_start.holding(left.ends)
    ends = right.spans.ends[view.expand(lows, counts)]
    return Spans.from_keys(distinct(Spans(left.starts.repeat(counts), ends).keys()))


def _phrases(parts: tuple[Pattern, ...]) -> Iterator[str]:
    yield from (part.phrase for part in parts)
    for is_word, run in groupby(parts, lambda part: part.word is not None):
        if is_word and len(words := [part.word or "" for part in run]) > 1:
            yield " ".join(["", *words, ""])


class Sequence(Pattern):
    def __init__(self, parts: tuple[Pattern, ...]) -> None:
        bounds = [part.most for part in parts if part.most is not None]
        most = sum(bounds) if len(bounds) == len(parts) else None
        super().__init__(sum(part.least for part in parts), most, parts)
        self.parts = parts
        self.words = tuple(words for part in parts for words in part.words)
        self.phrase = max(_phrases(parts), key=len, default="")
        ranked = sorted(range(len(parts)), key=lambda index: parts[index].share)
        self.share = parts[ranked[0]].share if parts else 1.0
        # Matching starts from the rarest of these parts, which only the batch can tell.
        self._anchors = [index for index in ranked if parts[index].words][:4] or ranked[:1]

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        for index, part in enumerate(self.parts[::sign]):
            if not len(at):
                break
            at = part.step(view, at, sign, branch(trail, index))
        return at

    def extend(self, view: View, partial: Spans) -> Spans:
        for part in self.parts:
            if not partial.size:
                break
            partial = part.extend(view, partial)
        return partial

    def openings(self, view: View) -> Positions:
        if self.share == 1.0:
            return view.everywhere
        anchor = self._anchors[0]
        if len(self._anchors) > 1:
            anchor = min(self._anchors, key=lambda index: self.parts[index].count(view))
        at = self.parts[anchor].openings(view)
        for part in reversed(self.parts[:anchor]):
            if not len(at):
                break
            at = part.step(view, at, -1)
        return at

    def fronts(self, view: View, starts: Positions, ends: Positions | None) -> list[Positions] | None:
        """Before each part and after the last, the positions that lie on a match; None without one."""
        fronts = [starts]
        for part in self.parts:
            if not len(fronts[-1]):
                return None
            fronts.append(part.step(view, fronts[-1], 1))
        fronts[-1] = within(view, fronts[-1], ends)
        if not len(fronts[-1]):
            return None
        for index in reversed(range(len(self.parts))):
            fronts[index] = self.parts[index].back(view, fronts[index + 1], fronts[index])
        return fronts

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        fronts = self.fronts(view, starts, ends)
        if fronts is None:
            return NO_SPANS
        found, varies = Spans(fronts[0], fronts[0]), False
        for index, part in enumerate(self.parts):
            if part.width is not None:
                found = Spans(found.starts, found.ends + part.width)
                continue
            onward = part.spans(view, fronts[index], fronts[index + 1])
            if varies:
                found = compose(view, found, SpanIndex(onward))
            else:
                # All parts so far have one width, so each start lies the same way back.
                found = Spans(onward.starts - (fronts[index][0] - fronts[0][0]), onward.ends)
            varies = True
        return found


class Choice(Pattern):
    def __init__(self, options: tuple[Pattern, ...]) -> None:
        bounds = [option.most for option in options if option.most is not None]
        most = max(bounds, default=1) if len(bounds) == len(options) else None
        super().__init__(min((option.least for option in options), default=1), most, options)
        self.options = options
        self.share = min(1.0, sum(option.share for option in options))
        if all(option.words for option in options):
            self.words = (frozenset().union(*(min(option.words, key=len) for option in options)),)

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        options = enumerate(self._possible(view))
        return merged([option.step(view, at, sign, branch(trail, index)) for index, option in options])

    def extend(self, view: View, partial: Spans) -> Spans:
        found = union([option.extend(view, partial) for option in self._possible(view)])
        view.allow(found.size)
        return found

    def _possible(self, view: View) -> list[Pattern]:
        found: list[Pattern] | None = view.cache.get(self)
        if found is None:
            found = view.cache[self] = [option for option in self.options if option.is_possible(view)]
        return found

    def openings(self, view: View) -> Positions:
        if self.share == 1.0:
            return view.everywhere
        return merged([option.openings(view) for option in self._possible(view)])

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        return union([option.spans(view, starts, ends) for option in self._possible(view)])


class Bind(Pattern):
    """A capture or a label."""

    def __init__(self, name: Name, body: Pattern) -> None:
        super().__init__(body.least, body.most, [body])
        self.name, self.body = name, body
        self.names |= {name}
        self.words, self.phrase, self.share = body.words, body.phrase, body.share

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        return self.body.step(view, at, sign, trail)

    def openings(self, view: View) -> Positions:
        return self.body.openings(view)

    def count(self, view: View) -> float:
        return self.body.count(view)

    def back(self, view: View, ends: Positions, starts: Positions) -> Positions:
        return self.body.back(view, ends, starts)

    def spans(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        return self.body.spans(view, starts, ends)


EMPTY = Sequence(())
NEVER = Choice(())


def parts_of(pattern: Pattern) -> tuple[Pattern, ...]:
    return pattern.parts if isinstance(pattern, Sequence) else (pattern,)


def sequence(*parts: Pattern) -> Pattern:
    flat = tuple(inner for part in parts for inner in parts_of(part))
    return flat[0] if len(flat) == 1 else Sequence(flat)


def choice(*options: Pattern) -> Pattern:
    return options[0] if len(options) == 1 else Choice(options)

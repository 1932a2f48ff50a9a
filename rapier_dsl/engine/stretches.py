"""Patterns whose matches are looked up whole: members of a class, regular expressions and `until`."""

from abc import abstractmethod

import numpy as np

from rapier_dsl.engine.items import Constraint, Item, Look, Run
from rapier_dsl.engine.loops import Loop, repeat
from rapier_dsl.engine.patterns import (
    EMPTY,
    NEVER,
    Choice,
    Pattern,
    Sequence,
    Sign,
    Trail,
    choice,
    merged,
    sequence,
)
from rapier_dsl.engine.view import SpanIndex, View
from rapier_dsl.text.arrays import Mask, Positions, Spans, distinct, ranges
from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.phrases import Phrases

LINE_START = Look(Item((Constraint((KEYS["at"].build(["line_start"]),)),)), 1)
LINE_END = Look(Item((Constraint((KEYS["at"].build(["line_end"]),)),)), -1)


class Stretch(Pattern):
    @abstractmethod
    def leaving(self, view: View, starts: Positions) -> Spans:
        """Its matches that start at these positions, sorted by key."""

    @abstractmethod
    def arriving(self, view: View, ends: Positions) -> Spans:
        """Its matches that end at these positions."""

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        return distinct(self.leaving(view, at).ends if sign > 0 else self.arriving(view, at).starts)

    def back(self, view: View, ends: Positions, starts: Positions) -> Positions:
        return distinct(self.spans(view, starts, ends).starts)

    def spans(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        found = self.leaving(view, starts)
        return found if ends is None else found.take(view.among(found.ends, ends))


class Listed(Stretch):
    """A pattern whose matches are all known before any is asked for."""

    @abstractmethod
    def index(self, view: View) -> SpanIndex: ...

    def leaving(self, view: View, starts: Positions) -> Spans:
        index = self.index(view)
        if len(starts) > index.spans.size:
            return index.spans.take(view.among(index.spans.starts, starts))
        return index.spans.take(index.starting(starts))

    def arriving(self, view: View, ends: Positions) -> Spans:
        index = self.index(view)
        return index.spans.take(index.ending(ends))

    def openings(self, view: View) -> Positions:
        return distinct(self.index(view).spans.starts)


class Members(Listed):
    share = 0.02

    def __init__(self, phrases: Phrases) -> None:
        super().__init__(phrases.shortest, phrases.longest)
        self.phrases = phrases

    def index(self, view: View) -> SpanIndex:
        return view.cached(self, lambda view: SpanIndex(view.project(self.phrases.spans(view.tokens))[1]))


class Matching(Stretch):
    """A regular expression. It is costly, so it is tried only from the starts that are asked about."""

    share = 0.15

    def __init__(self, expression: Expression) -> None:
        super().__init__(1, None)
        self.expression = expression

    def openings(self, view: View) -> Positions:
        return view.cached(
            (self, "openings"), lambda _: view.positions(self.expression.openings(view.tokens))
        )

    def leaving(self, view: View, starts: Positions) -> Spans:
        # The passes of one match ask about the same starts, or fewer.
        latest: tuple[Positions, Spans] | None = view.cache.get(self)
        if latest is None or not view.among(starts, latest[0]).all():
            in_batch = distinct(view.in_batch(starts[view.real[starts]]))
            latest = view.cache[self] = starts, view.project(self.expression.spans(view.tokens, in_batch))[1]
        return latest[1].take(view.among(latest[1].starts, starts))

    def arriving(self, view: View, ends: Positions) -> Spans:
        openings = self.openings(view)
        lines = merged([LINE_START.openings(view), view.firsts[:-1]])
        lows = openings.searchsorted(lines[np.maximum(lines.searchsorted(ends) - 1, 0)])
        highs = openings.searchsorted(ends)
        np.maximum(lows[1:], highs[:-1], out=lows[1:])
        found = self.leaving(view, openings[ranges(lows, highs - lows)])
        return found.take(view.among(found.ends, ends))


class Until(Stretch):
    def __init__(self, stop: Pattern) -> None:
        super().__init__(1, None)
        self.size += stop.size
        self._stop = Look(stop, 1)
        self._stop_at_start = self._stop
        if _opens_with_line_end(stop):
            self._stop_at_start = Look(choice(_taking_nothing(stop), _taking_tokens(stop)), 1)

    def _stops(self, view: View) -> Positions:
        return view.cached(self, self._find_stops)

    def _find_stops(self, view: View) -> Positions:
        return merged([self._stop.step(view, self._stop.openings(view), 1), view.firsts - 1])

    def _may_start(self, view: View, starts: Positions) -> Mask:
        return view.real[starts] & ~self._stop_at_start.passes(view, starts)

    def leaving(self, view: View, starts: Positions) -> Spans:
        starts, stops = starts[self._may_start(view, starts)], self._stops(view)
        return Spans(starts, stops[stops.searchsorted(starts, "right")])

    def arriving(self, view: View, ends: Positions) -> Spans:
        stops = self._stops(view)
        ends = ends[view.among(ends, stops)]
        previous = stops[stops.searchsorted(ends) - 1]
        found = Spans(ranges(previous, ends - previous), ends.repeat(ends - previous))
        return found.take(self._may_start(view, found.starts))


# A `$` at the very start of an `until` does not count. The two rewrites below split a pattern's
# matches into the empty ones and the rest, each without those that use a `$` before any token.


def _opens_with_line_end(pattern: Pattern) -> bool:
    if isinstance(pattern, Sequence):
        return any(map(_opens_with_line_end, _leading(pattern)))
    if isinstance(pattern, Choice):
        return any(map(_opens_with_line_end, pattern.options))
    return _opens_with_line_end(pattern.body) if isinstance(pattern, Loop) else pattern is LINE_END


def _leading(pattern: Sequence) -> tuple[Pattern, ...]:
    """The parts that can take its first token."""
    needed = (index for index, part in enumerate(pattern.parts) if part.least)
    return pattern.parts[: next(needed, len(pattern.parts)) + 1]


def _taking_nothing(pattern: Pattern) -> Pattern:
    if pattern.least or pattern is LINE_END:
        return NEVER
    if isinstance(pattern, Sequence):
        return sequence(*map(_taking_nothing, pattern.parts))
    if isinstance(pattern, Choice):
        return choice(*map(_taking_nothing, pattern.options))
    if isinstance(pattern, Loop) and pattern.least_rounds:
        return _taking_nothing(pattern.body)
    return pattern if isinstance(pattern, Look) else EMPTY


def _taking_tokens(pattern: Pattern) -> Pattern:
    if pattern.most == 0:
        return NEVER
    if isinstance(pattern, Sequence):
        parts = pattern.parts
        return choice(
            *(
                sequence(*map(_taking_nothing, parts[:index]), _taking_tokens(part), *parts[index + 1 :])
                for index, part in enumerate(_leading(pattern))
            )
        )
    if isinstance(pattern, Choice):
        return choice(*map(_taking_tokens, pattern.options))
    if isinstance(pattern, Run):
        return Run(pattern.item, max(pattern.least, 1), pattern.most)
    if isinstance(pattern, Loop):
        body, most = pattern.body, pattern.most_rounds and pattern.most_rounds - 1
        first = _taking_tokens(body)
        after_empty_rounds = sequence(_taking_nothing(body), first, repeat(body, 0, most))
        return choice(
            sequence(first, repeat(body, max(pattern.least_rounds - 1, 0), most)), after_empty_rounds
        )
    return pattern

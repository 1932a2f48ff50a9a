"""Patterns whose matches are looked up whole: members of a class, and regular expressions."""

from abc import abstractmethod

import numpy as np

from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.items import Constraint, Item, Look
from rapier_dsl.engine.patterns import Pattern, Sign, Trail, compose, merged
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Positions, Spans, distinct, ranges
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

    def extend(self, view: View, partial: Spans) -> Spans:
        return compose(view, partial, self.index(view))

    def openings(self, view: View) -> Positions:
        return distinct(self.index(view).spans.starts)


class Members(Listed):
    share = 0.02

    def __init__(self, phrases: Phrases) -> None:
        super().__init__(phrases.shortest, phrases.longest)
        self.phrases = phrases

    def index(self, view: View) -> SpanIndex:
        return view.cached(self, lambda view: SpanIndex(view.project(self.phrases.spans(view.tokens))[1]))


class Matching(Listed):
    """A regular expression. It is costly, so it is tried only from the starts that are asked about."""

    share = 0.15

    def __init__(self, expression: Expression) -> None:
        super().__init__(1, None)
        self.expression = expression

    def extend(self, view: View, partial: Spans) -> Spans:
        return Pattern.extend(self, view, partial)

    def openings(self, view: View) -> Positions:
        return view.cached((self, "openings"), self._find_openings)

    def _find_openings(self, view: View) -> Positions:
        return view.positions(self.expression.openings(view.tokens))

    def index(self, view: View) -> SpanIndex:
        return view.cached(self, lambda view: SpanIndex(self._matches(view, self.openings(view))))

    def _matches(self, view: View, starts: Positions) -> Spans:
        in_batch = distinct(view.in_batch(starts[view.real[starts]]))
        return view.project(self.expression.spans(view.tokens, in_batch))[1]

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        if trail is not None:
            # An unbounded repeat may ask once for every token.
            self.index(view)
        return super().step(view, at, sign)

    def leaving(self, view: View, starts: Positions) -> Spans:
        if self in view.cache:
            return super().leaving(view, starts)
        # The passes of one match ask about the same starts, or fewer.
        latest: tuple[Positions, Spans] | None = view.cache.get((self, "latest"))
        if latest is None or not view.among(starts, latest[0]).all():
            latest = view.cache[self, "latest"] = starts, self._matches(view, starts)
        return latest[1].take(view.among(latest[1].starts, starts))

    def arriving(self, view: View, ends: Positions) -> Spans:
        if self in view.cache:
            return super().arriving(view, ends)
        # A match lies within a line, so only the openings between an end and its line's start are tried.
        openings = self.openings(view)
        lines = merged([LINE_START.openings(view), view.firsts[:-1]])
        lows = openings.searchsorted(lines[np.maximum(lines.searchsorted(ends) - 1, 0)])
        highs = openings.searchsorted(ends)
        np.maximum(lows[1:], highs[:-1], out=lows[1:])
        found = self.leaving(view, openings[ranges(lows, highs - lows)])
        return found.take(view.among(found.ends, ends))

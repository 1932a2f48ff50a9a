"""Large named patterns that many rules share, such as the standard library's.

A few rules match such a pattern only where they need it. Once several have asked, listing all its
matches in the batch is cheaper.
"""

from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.patterns import Pattern, Sign, Trail
from rapier_dsl.engine.stretches import Listed
from rapier_dsl.engine.until import opens_with_line_end
from rapier_dsl.engine.view import TooManyMatches, View
from rapier_dsl.text.arrays import NO_SPANS, Positions, Spans, distinct

SIZE_WORTH_REMEMBERING = 12
USES_BEFORE_LISTING = 3
# Listing the matches in this many tokens costs about as much as one use.
_TOKENS_LISTED_A_USE = 20_000
_MOST_MATCHES_A_TOKEN = 8


class _Known(Listed):
    def __init__(self, body: Pattern, spans: Spans) -> None:
        super().__init__(body.least, body.most)
        self._index = SpanIndex(spans)

    def index(self, view: View) -> SpanIndex:
        return self._index

    def all_starts(self, view: View) -> Positions:
        return self.openings(view)

    def all_ends(self, view: View) -> Positions:
        return distinct(self._index.spans.ends)


class Remembered(Pattern):
    def __init__(self, body: Pattern) -> None:
        super().__init__(body.least, body.most)
        self.body, self.words, self.share, self.size = body, body.words, body.share, body.size

    def _listed(self, view: View) -> Pattern:
        return view.cached(self, self._list)

    def _list(self, view: View) -> Pattern:
        body = self.body
        if not body.is_possible(view):
            return _Known(body, NO_SPANS)
        found = _forward(body, view, body.openings(view))
        return body if found is None else _Known(body, found)

    def _cheapest(self, view: View) -> Pattern:
        if self not in view.cache:
            uses = view.cache[self, "uses"] = view.cache.get((self, "uses"), 0) + 1
            if uses <= USES_BEFORE_LISTING or uses * _TOKENS_LISTED_A_USE < view.size:
                return self.body
        return self._listed(view)

    def openings(self, view: View) -> Positions:
        return self._cheapest(view).openings(view)

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        return self._cheapest(view).step(view, at, sign, trail)

    def back(self, view: View, ends: Positions, starts: Positions) -> Positions:
        return self._cheapest(view).back(view, ends, starts)

    def spans(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        pattern = self._cheapest(view)
        if pattern is not self.body or (found := _forward(pattern, view, starts)) is None:
            return pattern.spans(view, starts, ends)
        return found if ends is None else found.take(view.among(found.ends, ends))

    def extend(self, view: View, partial: Spans) -> Spans:
        return self._cheapest(view).extend(view, partial)

    def all_starts(self, view: View) -> Positions:
        return self._listed(view).all_starts(view)

    def all_ends(self, view: View) -> Positions:
        return self._listed(view).all_ends(view)


def _forward(body: Pattern, view: View, starts: Positions) -> Spans | None:
    """The matches from these starts, unless too many begin there to list them."""
    try:
        with view.limited(_MOST_MATCHES_A_TOKEN * view.size):
            return body.extend(view, Spans(starts, starts))
    except TooManyMatches:
        return None


def remembered(pattern: Pattern) -> Pattern:
    """The pattern, with its matches kept if they are costly to find and need no rewriting."""
    is_bounded = pattern.least > 0 and pattern.most is not None
    if is_bounded and pattern.size >= SIZE_WORTH_REMEMBERING and not pattern.names:
        return pattern if opens_with_line_end(pattern) else Remembered(pattern)
    return pattern

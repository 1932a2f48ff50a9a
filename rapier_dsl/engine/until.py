"""`until(p)`: the tokens up to the first place where `p` matches, or the scope ends."""

from rapier_dsl.engine.items import Look, Run
from rapier_dsl.engine.loops import Loop, repeat
from rapier_dsl.engine.patterns import EMPTY, NEVER, Choice, Pattern, Sequence, choice, merged, sequence
from rapier_dsl.engine.stretches import LINE_END, Stretch
from rapier_dsl.engine.view import View
from rapier_dsl.text.arrays import Mask, Positions, Spans, ranges


class Until(Stretch):
    def __init__(self, stop: Pattern) -> None:
        super().__init__(1, None)
        self.size += stop.size
        self._stop = Look(stop, 1)
        self._stop_at_start = self._stop
        if opens_with_line_end(stop):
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


def matches_everywhere(pattern: Pattern) -> bool:
    """Whether it can match nothing, with no condition on the place."""
    if isinstance(pattern, Sequence):
        return all(map(matches_everywhere, pattern.parts))
    if isinstance(pattern, Choice):
        return any(map(matches_everywhere, pattern.options))
    if isinstance(pattern, Loop):
        return not pattern.least_rounds or matches_everywhere(pattern.body)
    return isinstance(pattern, Run) and not pattern.least


# A `$` at the very start of an `until` does not count. The two rewrites below split a pattern's
# matches into the empty ones and the rest, each without those that use a `$` before any token.


def opens_with_line_end(pattern: Pattern) -> bool:
    if isinstance(pattern, Sequence):
        return any(map(opens_with_line_end, _leading(pattern)))
    if isinstance(pattern, Choice):
        return any(map(opens_with_line_end, pattern.options))
    return opens_with_line_end(pattern.body) if isinstance(pattern, Loop) else pattern is LINE_END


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

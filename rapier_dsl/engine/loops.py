"""Repeats of anything longer than one token."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from rapier_dsl.engine.indexes import SpanIndex
from rapier_dsl.engine.items import Item, Run
from rapier_dsl.engine.patterns import (
    EMPTY,
    Pattern,
    Sign,
    Trail,
    branch,
    choice,
    compose,
    merged,
    union,
    within,
)
from rapier_dsl.engine.view import TooManyMatches, View
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans

# Up to this many rounds, listing a span again costs less than remembering it.
_FEW_ROUNDS = 10
# After this many rounds, following the chain one link at a time is cheaper than a NumPy call a round.
_LONG_CHAIN = 200
# No batch has more tokens, and nested bounds would multiply until they overflow.
_LONGEST_RUN = 1 << 31


class Loop(Pattern):
    """A breadth-first search: beyond the rounds that it needs, no position is visited twice."""

    def __init__(self, body: Pattern, least: int, most: int | None) -> None:
        longest = None if most is None or body.most is None else most * body.most
        super().__init__(least * body.least, longest, [body])
        self.body, self.least_rounds, self.most_rounds = body, least, most
        self.size = 1 + body.size * (least + 1 if most is None else most)
        if least:
            self.words, self.share = body.words, body.share

    def step(self, view: View, at: Positions, sign: Sign, trail: Trail = None) -> Positions:
        for done in range(self.least_rounds):
            at = self.body.step(view, at, sign, branch(trail, done))
            if not len(at):
                return at
        unbounded = self.most_rounds is None
        if unbounded and trail is None:
            trail = {}
        # Rounds of an unbounded repeat are alike, so they share one trail and it outlasts this call.
        memory = trail if unbounded and trail is not None else {}
        if "visited" not in memory:
            memory["visited"] = np.zeros(view.size, np.bool_)
        visited, found = memory["visited"], []
        for done in count(self.least_rounds):
            at = at[~visited[at]]
            visited[at] = True
            found.append(at)
            if not len(at) or done == self.most_rounds:
                break
            if unbounded and done >= _LONG_CHAIN and (onward := self._onward(view, sign)):
                found.append(_followed(onward, at, visited))
                break
            at = self.body.step(view, at, sign, branch(trail, -1 if unbounded else done))
        return merged(found)

    def _onward(self, view: View, sign: Sign) -> dict[int, list[int]]:
        """Where one round leads from each position; nothing, if that is too much to list."""

        def listed(view: View) -> dict[int, list[int]]:
            onward = defaultdict(list)
            with suppress(TooManyMatches), view.limited(4 * view.size):
                here, there = self.body.spans(view, self.body.openings(view), None)[::sign]
                for origin, target in zip(here.tolist(), there.tolist(), strict=True):
                    onward[origin].append(target)
            return onward

        return view.cached(self.body.cache_key(view, "onward", sign), listed)

    def extend(self, view: View, partial: Spans) -> Spans:
        if self.most_rounds is None or self.most_rounds > _FEW_ROUNDS:
            return super().extend(view, partial)
        rounds = [partial]
        while rounds[-1].size and len(rounds) <= self.most_rounds:
            rounds.append(self.body.extend(view, rounds[-1]))
        found = union(rounds[self.least_rounds :])
        view.allow(found.size)
        return found

    def openings(self, view: View) -> Positions:
        return self.body.openings(view) if self.least_rounds else view.everywhere

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        if ends is not None and min(len(starts), len(ends)) == 1:
            return self._pair_one_by_one(view, starts, ends)
        any_rounds = Loop(self.body, 0, self.most_rounds)
        on_a_match = any_rounds.step(view, starts, 1)
        if ends is not None:
            on_a_match = within(view, on_a_match, any_rounds.step(view, ends, -1))
        rounds = SpanIndex(self.body.spans(view, on_a_match, on_a_match))
        reached = Spans(starts, starts)
        for _ in range(self.least_rounds):
            reached = compose(view, reached, rounds)
        found = Spans.from_keys(merged(list(self._further_rounds(view, reached, rounds))))
        return found if ends is None else found.take(view.among(found.ends, ends))

    def _further_rounds(self, view: View, reached: Spans, rounds: SpanIndex) -> Iterator[Ints]:
        """The keys of the spans that end after each round beyond those that it needs."""
        # Over many rounds of varying width, one span could be reached again and again.
        may_recur = not self.body.width and (self.most_rounds is None or self.most_rounds > _FEW_ROUNDS)
        known: set[int] = set()
        total = 0
        for done in count(self.least_rounds):
            keys = reached.keys()
            if may_recur:
                fresh = set(keys.tolist()) - known
                known |= fresh
                keys = np.sort(np.fromiter(fresh, np.intp, len(fresh)))
            view.allow(total := total + len(keys))
            yield keys
            if not len(keys) or done == self.most_rounds:
                return
            reached = compose(view, Spans.from_keys(keys), rounds)


def _followed(onward: dict[int, list[int]], at: Positions, visited: Mask) -> Positions:
    """The positions not yet visited that any number of rounds lead to."""
    waiting, found = at.tolist(), []
    while waiting:
        for target in onward.get(waiting.pop(), ()):
            if not visited[target]:
                visited[target] = True
                waiting.append(target)
                found.append(target)
    return np.sort(np.array(found, np.intp))


def repeat(body: Pattern, least: int, most: int | None) -> Pattern:
    """The cheapest pattern that means this repeat."""
    if most == 0:
        return EMPTY
    if least == most == 1:
        return body
    if isinstance(body, Item):
        return Run(body, least, most)
    if isinstance(body, Run) and body.least <= 1:
        longest = None if most is None or body.most is None else min(most * body.most, _LONGEST_RUN)
        return Run(body.item, least * body.least, longest)
    if most == 1:
        return choice(body, EMPTY)
    if isinstance(body, Loop) and body.least_rounds <= 1 and body.most_rounds is None:
        return Loop(body.body, least * body.least_rounds, None)
    return Loop(body, least, most)

"""Repeats of anything longer than one token."""

from itertools import count

import numpy as np

from rapier_dsl.engine.items import Item, Run
from rapier_dsl.engine.patterns import EMPTY, Pattern, Sign, Trail, branch, choice, compose, merged, within
from rapier_dsl.engine.view import SpanIndex, View
from rapier_dsl.text.arrays import Positions, Spans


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
            at = self.body.step(view, at, sign, branch(trail, -1 if unbounded else done))
        return merged(found)

    def openings(self, view: View) -> Positions:
        return self.body.openings(view) if self.least_rounds else view.everywhere

    def _pair(self, view: View, starts: Positions, ends: Positions | None) -> Spans:
        any_rounds = Loop(self.body, 0, self.most_rounds)
        on_a_match = any_rounds.step(view, starts, 1)
        if ends is not None:
            on_a_match = within(view, on_a_match, any_rounds.step(view, ends, -1))
        rounds = SpanIndex(self.body.spans(view, on_a_match, on_a_match))
        reached = Spans(starts, starts)
        for _ in range(self.least_rounds):
            reached = compose(view, reached, rounds)
        known: set[int] = set()
        for done in count(self.least_rounds):
            fresh = set(reached.keys().tolist()) - known
            known |= fresh
            view.allow(len(known))
            if not fresh or done == self.most_rounds:
                break
            reached = compose(view, Spans.from_keys(np.fromiter(fresh, np.intp, len(fresh))), rounds)
        found = Spans.from_keys(np.sort(np.fromiter(known, np.intp, len(known))))
        return found if ends is None else found.take(view.among(found.ends, ends))


def repeat(body: Pattern, least: int, most: int | None) -> Pattern:
    """The cheapest pattern that means this repeat."""
    if most == 0:
        return EMPTY
    if least == most == 1:
        return body
    if isinstance(body, Item):
        return Run(body, least, most)
    if isinstance(body, Run) and body.least <= 1:
        longest = None if most is None or body.most is None else most * body.most
        return Run(body.item, least * body.least, longest)
    if most == 1:
        return choice(body, EMPTY)
    if isinstance(body, Loop) and body.least_rounds <= 1 and body.most_rounds is None:
        return Loop(body.body, least * body.least_rounds, None)
    return Loop(body, least, most)

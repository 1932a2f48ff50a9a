"""How near a rule comes to a span, or to matching at all, and what stands in its way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.engine.view import View, Views
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Spans
from rapier_dsl.tools.explain.conditions import Aim, Conditions, Unmet
from rapier_dsl.tools.explain.stops import Piece, Split, Stop, Walked, Walker, splits
from rapier_dsl.tools.explain.wording import Wording, element
from rapier_dsl.tools.listing import WrittenRule

# In a miss's nearness, an obstacle costs as much as this many matched tokens earn.
OBSTACLE = 2


class Miss(NamedTuple):
    """With no obstacles, the rule matches."""

    rule: WrittenRule
    matched: int
    obstacles: list[str]

    @property
    def nearness(self) -> int:
        return self.matched - OBSTACLE * len(self.obstacles)


class Misses:
    """For one rule and one document."""

    def __init__(self, compilation: Compilation, views: Views, rule: WrittenRule) -> None:
        self.compilation, self.views, self.rule = compilation, views, rule
        self.conditions = Conditions(compilation, views, rule)
        self.view, self.unit = self.conditions.view, self.conditions.unit

    def at(self, slot: str, start: int, end: int) -> Miss:
        """Why the rule does not capture these tokens for the slot."""
        copies = self.view.project(Spans(np.array([start]), np.array([end])))[1]
        if not copies.size:
            _, matched, obstacles = self._in(self.views[None], slot, start, end)
            outside = (
                f"the rule works in {self.rule.node.scope}, and the value does not lie within one {self.unit}"
            )
            return Miss(self.rule, matched, [outside, *obstacles])
        start, end = int(copies.starts[0]), int(copies.ends[0])
        miss = self._in(self.view, slot, start, end)
        if miss.obstacles:
            return miss
        is_proposer = self.rule.node.kind in ("extract", "record")
        unmet = self.conditions.first_unmet(Aim(slot, start, end)) if is_proposer else None
        return Miss(self.rule, miss.matched + OBSTACLE, self._unmet(unmet).obstacles if unmet else [])

    def anywhere(self) -> Miss:
        """Why the rule matches nowhere in the document."""
        if not self.views.tokens.real.any():
            return Miss(self.rule, 0, ["the document is empty"])
        if not self.view.unit_count:
            return Miss(self.rule, 0, [f"the document has no {self.unit}"])
        unmet = self.conditions.first_unmet(None)
        return self._unmet(unmet) if unmet else Miss(self.rule, 0, [])

    def _unmet(self, unmet: Unmet) -> Miss:
        node, earned = unmet.condition.node, OBSTACLE * len(unmet.met)
        if isinstance(node, nodes.Pattern) and not _has_bare_capture([self._piece(node)]):
            walker = Walker(self.compilation, self.view, 1)
            walked = walker.along([self._piece(node)], self.view.everywhere)
            if not len(walked.reached):
                stop = _furthest(walked.stops)
                return Miss(self.rule, earned + stop.matched, [Wording(walker, self.unit).with_place(stop)])
        return Miss(self.rule, earned, [self.conditions.why_not(unmet)])

    def _piece(self, node: nodes.Pattern) -> Piece:
        return Piece(node, self.rule.file)

    def _in(self, view: View, slot: str, start: int, end: int) -> Miss:
        """Every pattern that captures the slot must fit, each in its best way."""
        matched = 0
        obstacles: list[str] = []
        for condition in self.rule.node.conditions:
            ways = (
                splits(self.compilation, self._piece(condition), slot)
                if isinstance(condition, nodes.Pattern)
                else ()
            )
            tried = [
                self._fit(view, way, start, end)
                for way in ways
                if not _has_bare_capture([*way.before, *way.after])
            ]
            if best := max(tried, key=lambda miss: (not miss.obstacles, miss.nearness), default=None):
                matched, obstacles = matched + best.matched, obstacles + best.obstacles
        return Miss(self.rule, matched, obstacles)

    def _fit(self, view: View, split: Split, start: int, end: int) -> Miss:
        found = list(self._sides(view, split, start, end))
        return Miss(self.rule, sum(matched for matched, _ in found), [text for _, text in found if text])

    def _sides(self, view: View, split: Split, start: int, end: int) -> Iterator[tuple[int, str]]:
        backwards, forwards = Walker(self.compilation, view, -1), Walker(self.compilation, view, 1)
        yield self._context("before the value", backwards, backwards.along(split.before, np.array([start])))
        if split.inside:
            yield self._inside(Walker(self.compilation, view, 1, end), split.inside, start, end)
        yield self._context("after the value", forwards, forwards.along(split.after, np.array([end])))

    def _context(self, side: str, walker: Walker, walked: Walked) -> tuple[int, str]:
        if len(walked.reached):
            return walked.matched, ""
        stop = _furthest(walked.stops)
        return stop.matched, f"{side}, {Wording(walker, self.unit).of(stop)}"

    def _inside(self, walker: Walker, inside: Piece, start: int, end: int) -> tuple[int, str]:
        reached, matched, stops = walker.along([inside], np.array([start]))
        if end in reached:
            return matched, ""
        wording = Wording(walker, self.unit)
        stop = max(stops[::-1], key=lambda stop: stop.places[-1], default=None)
        if stop is None or (len(reached) and stop.places[-1] < reached[-1]):
            taken = wording.text(start, int(reached[-1])) if reached[-1] > start else "nothing"
            return matched, f"in the value, {element(inside.node)} takes {taken} and no more"
        return stop.matched, f"in the value, {wording.of(stop)}"


def _furthest(stops: list[Stop]) -> Stop:
    return max(stops[::-1], key=lambda stop: stop.matched)


def _has_bare_capture(pieces: list[Piece]) -> bool:
    """Such a span is another rule's proposal, which a walk does not know."""
    inner = (node for piece in pieces for node in nodes.walk(piece.node))
    return any(isinstance(node, nodes.Capture) and node.body is None for node in inner)

"""Finds the element at which a pattern stops matching. The engine does the matching, one piece at a time."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.names import Named
from rapier_dsl.engine.bindings import keeping
from rapier_dsl.engine.patterns import Pattern, Sign
from rapier_dsl.engine.view import View
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Positions
from rapier_dsl.text.tokenizer import pieces

# A repeat is followed for this many rounds. No value that people ask about is longer.
MOST_ROUNDS = 60


class Piece(NamedTuple):
    """Part of a pattern, and the named patterns that it lies inside, the outermost first."""

    node: nodes.Pattern
    file: File
    within: tuple[Named, ...] = ()

    def part(self, node: nodes.Pattern) -> Piece:
        return self._replace(node=node)


class Stop(NamedTuple):
    """The piece was tried at these places, after `matched` tokens had passed a test.

    `inner` are the ways into it, where each of them failed at its first token.
    """

    piece: Piece
    places: Positions
    matched: int
    cause: Literal["mismatch", "bound", "overshoot"] = "mismatch"
    inner: tuple[Stop, ...] = ()


class Split(NamedTuple):
    """A pattern cut at a capture. `inside` is None for a bare `<slot>`."""

    before: list[Piece]
    inside: Piece | None
    after: list[Piece]


class Walked(NamedTuple):
    reached: Positions
    matched: int
    stops: list[Stop]


def definition(compilation: Compilation, piece: Piece) -> Piece | None:
    """The body of the pattern that a piece names."""
    named = compilation.names.find(piece.node.name, piece.file) if isinstance(piece.node, nodes.Ref) else None
    if named and isinstance(named.node, nodes.PatternDef):
        return Piece(named.node.body, named.file, (*piece.within, named))
    return None


def splits(compilation: Compilation, piece: Piece, slot: str) -> Iterator[Split]:
    """Each place where the pattern captures the slot."""
    match piece.node:
        case nodes.Capture(name, body) if name == slot:
            yield Split([], piece.part(body) if body else None, [])
        case nodes.Capture(_, body) | nodes.Labelled(body) | nodes.Repeat(body, _, 1) if body:
            yield from splits(compilation, piece.part(body), slot)
        case nodes.Repeat(body, _, most):
            others = piece.part(nodes.Repeat(body, 0, most and most - 1))
            for before, inside, after in splits(compilation, piece.part(body), slot):
                yield Split([others, *before], inside, [*after, others])
        case nodes.Choice(options):
            for option in options:
                yield from splits(compilation, piece.part(option), slot)
        case nodes.Sequence():
            parts = list(map(piece.part, piece.node.parts))
            for index, part in enumerate(parts):
                for before, inside, after in splits(compilation, part, slot):
                    yield Split([*parts[:index], *before], inside, [*after, *parts[index + 1 :]])
        case nodes.Ref() if (named := definition(compilation, piece)) and not named.file.is_standard:
            yield from splits(compilation, named, slot)


class Walker:
    """Walks forwards or backwards. With a `limit`, the walk is meant to end exactly there."""

    def __init__(self, compilation: Compilation, view: View, sign: Sign, limit: int | None = None) -> None:
        self.compilation, self.view, self.sign, self.limit = compilation, view, sign, limit

    def lowered(self, piece: Piece) -> Pattern:
        return keeping(self.compilation.lowering.pattern(piece.node, piece.file), frozenset())

    def step(self, piece: Piece, at: Positions) -> Positions:
        return self.lowered(piece).step(self.view, at, self.sign)

    def along(self, parts: Sequence[Piece], at: Positions, matched: int = 0) -> Walked:
        """Short of a limit any piece may be the one that fell short. Otherwise only the one that fails is."""
        stops: list[Stop] = []
        for part in parts[:: self.sign]:
            reached = self._within_limit(self.step(part, at))
            if self.limit is not None or not len(reached):
                stops += self._stops(part, at, matched)
            if not len(reached):
                return Walked(reached, matched, stops)
            at, matched = reached, matched + self._tested_tokens(part)
        return Walked(at, matched, stops)

    def _within_limit(self, at: Positions) -> Positions:
        return at if self.limit is None else at[at <= self.limit]

    def _tested_tokens(self, piece: Piece) -> int:
        node = piece.node
        while isinstance(node, nodes.Repeat | nodes.Labelled | nodes.Capture) and node.body:
            node = node.body
        return 0 if isinstance(node, nodes.Wildcard | nodes.Until) else self.lowered(piece).least

    def _stops(self, piece: Piece, at: Positions, matched: int) -> list[Stop]:
        match piece.node:
            case nodes.Sequence(parts):
                return self.along(list(map(piece.part, parts)), at, matched).stops
            case nodes.Literal(text) if len(words := pieces(text)) > 1:
                stops = self.along([piece.part(nodes.Literal(word)) for word in words], at, matched).stops
                return self._as_a_whole(piece, at, matched, stops)
            case nodes.Capture(_, body) | nodes.Labelled(body) if body:
                return self._stops(piece.part(body), at, matched)
            case nodes.Repeat():
                return self._rounds(piece, piece.node, at, matched)
            case nodes.Choice(options):
                stops = [
                    stop for each in options[::-1] for stop in self._stops(piece.part(each), at, matched)
                ]
                return self._as_a_whole(piece, at, matched, stops)
            case nodes.Ref() if named := definition(self.compilation, piece):
                stops = self._stops(named, at, matched)
                is_library = named.file.is_standard
                return self._as_a_whole(piece, at, matched, stops) if is_library else stops
        return self._as_a_whole(piece, at, matched, [])

    def _as_a_whole(self, piece: Piece, at: Positions, matched: int, inner: list[Stop]) -> list[Stop]:
        """The inner stops that got somewhere. Where none did, the fault is better put on the whole."""
        reached = self.step(piece, at)
        if not len(self._within_limit(reached)) and len(reached):
            return [Stop(piece, at, matched, "overshoot")]
        deeper = [stop for stop in inner if stop.matched > matched]
        ways = tuple(way for stop in inner for way in stop.inner or [stop])
        return deeper if deeper or len(reached) else [Stop(piece, at, matched, inner=ways)]

    def _rounds(self, piece: Piece, repeat: nodes.Repeat, at: Positions, matched: int) -> list[Stop]:
        stops: list[Stop] = []
        for _ in range(min(repeat.most or MOST_ROUNDS, MOST_ROUNDS)):
            reached, matched, found = self.along([piece.part(repeat.body)], at, matched)
            stops += found
            if not len(reached) or np.array_equal(reached, at):
                return stops
            at = reached
        could_go_on = (repeat.most or 0) > 1 and len(self.step(piece.part(repeat.body), at))
        return [*stops, Stop(piece, at, matched, "bound")] if could_go_on else stops

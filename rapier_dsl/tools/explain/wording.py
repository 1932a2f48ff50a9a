"""Says in words why an element does not match a token."""

import difflib

import numpy as np

from rapier_dsl.engine.patterns import Sign
from rapier_dsl.files import printable
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Positions
from rapier_dsl.text.forms import length, shape, stem
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import words
from rapier_dsl.tools.display import counted, line_number, paint, quoted, shortened
from rapier_dsl.tools.explain.stops import Piece, Stop, Walker
from rapier_dsl.tools.listing import origin

ELEMENT_WIDTH = 70
WAYS_LISTED = 3
_SIMILAR = 0.75
_KINDS = {
    "number": "a number",
    "letters": "made of letters",
    "upper": "in upper case",
    "lower": "in lower case",
    "punct": "punctuation",
    "joined": "joined to the token before it",
    "unknown": "unknown to the tagger",
}
_FORMS = {"shape": shape, "stem": stem, "length": length}


def element(node: nodes.Node) -> str:
    source = f"({node})" if isinstance(node, nodes.Choice) else str(node)
    return paint(shortened(source, ELEMENT_WIDTH), "match")


class Wording:
    """For the stops of one walker. `unit` is what the rule's scope is called."""

    def __init__(self, walker: Walker, unit: str) -> None:
        self.walker, self.view, self.unit = walker, walker.view, unit
        self.tokens = walker.view.tokens

    def text(self, start: int, end: int) -> str:
        first, last = self.view.in_batch(np.array([start, end - 1])).tolist()
        return quoted(self.tokens.text(first, last + 1))

    def located(self, start: int, end: int) -> str:
        offset = self.tokens.starts[self.view.in_batch(np.array([start]))[0]]
        return f"{self.text(start, end)} (line {line_number(self.tokens.documents[0].text, int(offset))})"

    def with_place(self, stop: Stop) -> str:
        """For a stop that is not beside a value, with the tokens that led up to it."""
        end = int(stop.places[0])
        start = max(end - stop.matched, int(self.view.firsts[self.view.unit[end]]))
        return f"after {self.located(start, end)}, {self.of(stop)}" if start < end else self.of(stop)

    def of(self, stop: Stop) -> str:
        inside = ""
        if within := stop.piece.within:
            path = " > ".join(each.node.name for each in within)
            inside = printable(f" in the pattern {path} ({origin(within[-1].node, within[-1].file)})")
        return f"{element(stop.piece.node)}{inside} {self._predicate(stop)}"

    def _predicate(self, stop: Stop) -> str:
        node, limit = stop.piece.node, self.walker.limit
        # Inside a value the furthest place tells most, and beside it the nearest.
        place = int(stop.places[-1 if limit is not None or self.walker.sign < 0 else 0])
        if stop.cause == "overshoot":
            return self._overshoot(stop, place)
        if isinstance(node, nodes.Repeat):
            return f"repeats at most {counted(node.most or 0, 'time')}, so it stops {self._place(place)}"
        if limit is None and len(stop.places) > 1:
            return self._nowhere(stop)
        if isinstance(node, nodes.Anchor):
            return f"fails: no line {'starts' if node.sign == '^' else 'ends'} {self._place(place)}"
        if isinstance(node, nodes.Look):
            return f"fails {self._place(place)}{self._forbidden(stop.piece.part(node.body), node, place)}"
        token = place - (self.walker.sign < 0)
        if not self.view.real[token]:
            return f"needs a token, but the {self.unit} {'ends' if self.walker.sign > 0 else 'starts'} there"
        reason = self._reasons(stop, token)
        return f"does not match {self.text(token, token + 1)}{f': {reason}' if reason else ''}"

    def _place(self, place: int) -> str:
        sides = [self.text(at, at + 1) for at in (place - 1, place) if self.view.real[at]]
        if len(sides) == 2:
            return f"between {sides[0]} and {sides[1]}"
        return f"{'before' if self.view.real[place] else 'after'} {sides[0]}" if sides else "in an empty text"

    def _overshoot(self, stop: Stop, place: int) -> str:
        end = int(self.walker.step(stop.piece, stop.places)[0])
        if place == self.walker.limit:
            return f"needs another token, so the capture would also take {self.text(place, end)}"
        return f"runs past the end of the value, and takes {self.text(place, end)}"

    def _nowhere(self, stop: Stop) -> str:
        tokens = stop.places - (self.walker.sign < 0)
        tokens = tokens[self.view.real[tokens]]
        if not len(tokens):
            return f"fails at the edge of the {self.unit}"
        hint = self._similar_word(stop.piece.node, tokens)
        if len(tokens) == self.view.real.sum():
            return f"matches nowhere in {'the text' if self.unit == 'text' else f'any {self.unit}'}{hint}"
        first, last = int(tokens[0]), int(tokens[-1])
        if last - first + 1 == len(tokens) and self.walker.lowered(stop.piece).least:
            return f"matches none of the tokens within reach, {self.text(first, last + 1)}{hint}"
        one = stop._replace(places=stop.places[:1])
        return f"{self._predicate(one)} (and fails at {counted(len(stop.places) - 1, 'other place')}){hint}"

    def _similar_word(self, node: nodes.Pattern, tokens: Positions) -> str:
        if not isinstance(node, nodes.Literal):
            return ""
        ids = np.unique(self.tokens.words[self.view.in_batch(tokens)]).tolist()
        present = sorted(self.tokens.vocabulary.words[each] for each in ids)
        wanted = words(node.text)[0 if self.walker.sign > 0 else -1]
        near = difflib.get_close_matches(wanted, present, 1, _SIMILAR)
        return f"; the most similar word is {quoted(near[0])}" if near else ""

    def _forbidden(self, body: Piece, look: nodes.Look, place: int) -> str:
        if not look.negated:
            return ""
        sign: Sign = 1 if look.side == "before" else -1
        others = Walker(self.walker.compilation, self.view, sign).step(body, np.array([place]))
        start, end = sorted((place, int(others[-1 if sign > 0 else 0])))
        return f": {self.text(start, end)} {'follows' if sign > 0 else 'comes before'}" if start < end else ""

    def _reasons(self, stop: Stop, token: int) -> str:
        """For a pattern with few ways into it, what is wrong with each."""
        if not stop.inner:
            return self._reason(stop.piece, token)
        ways = [way for way in stop.inner[::-1] if not isinstance(way.piece.node, nodes.Literal)]
        if len(ways) > WAYS_LISTED:
            return ""
        reasons = (self._reason(way.piece, token) or f"{element(way.piece.node)} fails" for way in ways)
        return "; ".join(dict.fromkeys(reasons))

    def _reason(self, piece: Piece, token: int) -> str:
        node, compilation = piece.node, self.walker.compilation
        if isinstance(node, nodes.Ref):
            named = compilation.names.find(node.name, piece.file)
            if named and isinstance(named.node, nodes.ClassDef):
                edge = "starts" if self.walker.sign > 0 else "ends"
                return (
                    f"no member of the {'exact ' * named.node.exact}class {printable(node.name)} {edge} there"
                )
        forwards = Walker(compilation, self.view, 1)
        return ", and ".join(
            self._fact(test, token)
            for test in (node.tests if isinstance(node, nodes.Item) else ())
            if not len(forwards.step(piece.part(nodes.Item((test,))), np.array([token])))
        )

    def _fact(self, test: nodes.Test, token: int) -> str:
        """What is true of the token, that fails the test."""
        at = int(self.view.in_batch(np.array([token]))[0])
        is_or_not = "it is" if test.negated else "it is not"
        values = shortened(
            " or ".join(_KINDS.get(str(v), str(v)) if test.key == "is" else str(v) for v in test.values)
        )
        if test.key == "tag":
            return f"its tag is {TAGS[self.tokens.tags[at]]}"
        if test.key in _FORMS:
            return f"its {test.key} is {shortened(str(_FORMS[test.key](self.tokens.text(at, at + 1))))}"
        if test.key == "is":
            return f"{is_or_not} {values}"
        if test.key == "at":
            return f"{is_or_not} at a {values.replace('_', ' ')}"
        if test.key in ("class", "in"):
            return f"{is_or_not} in the {'zone' if test.key == 'in' else 'class'} {values}"
        return f"it fails {element(test)}"

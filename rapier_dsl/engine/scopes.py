"""Where a rule's conditions must hold together, and the token test of lying inside such a span."""

import numpy as np
from attrs import frozen

from rapier_dsl.engine.patterns import Pattern
from rapier_dsl.engine.view import Scope, View
from rapier_dsl.text.arrays import Mask, Spans
from rapier_dsl.text.check import ContextCheck, covered
from rapier_dsl.text.tokens import Tokens

DIVISIONS = ("paragraph", "sentence", "line")


@frozen
class Division:
    """Whole texts, paragraphs, sentences or lines."""

    name: str

    def instances(self, tokens: Tokens) -> Spans:
        opens: Mask = getattr(tokens, f"{self.name}_start")
        cuts = np.flatnonzero(opens | ~tokens.real)
        rows = np.flatnonzero(opens[cuts])
        return Spans(cuts[rows], cuts[rows + 1])


@frozen
class DocumentZone:
    """An element, a header or a field that came with the document."""

    name: str

    def instances(self, tokens: Tokens) -> Spans:
        return tokens.zone(self.name)


@frozen
class Matches:
    """The matches of a pattern that lie inside no other: a declared zone, or the members of a class."""

    pattern: Pattern

    def instances(self, tokens: Tokens) -> Spans:
        view = View(tokens)
        found = self.pattern.spans(view, self.pattern.openings(view), None)
        longest = found.take(np.diff(found.starts, append=tokens.size) > 0)
        return longest.take(np.diff(np.maximum.accumulate(longest.ends), prepend=0) > 0)


@frozen
class Inside(ContextCheck):
    """A token test: the token lies in an instance of the scope."""

    scope: Scope

    def _mask(self, tokens: Tokens) -> Mask:
        return covered(self.scope.instances(tokens), tokens.size)

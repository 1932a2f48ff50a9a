"""Turns a slot's drafts into `extract` rules, with long word disjunctions as classes."""

import re
from math import inf

from attrs import evolve

from rapier_dsl.learners.examples import Fillers
from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.learners.rapier.elements import LINE_END, LINE_START, PLACES, Draft, Element, Pattern
from rapier_dsl.probe import Probe
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Mask, among
from rapier_dsl.text.tokenizer import words

MOST_INLINE_WORDS = 6
# Tokens of an example's context, on each side that its rule looks at.
SHOWN_CONTEXT = 2


class Writer:
    """`classes` collects the word lists that the rules name."""

    def __init__(self, slot: str, most_inline_words: float = MOST_INLINE_WORDS) -> None:
        self._most_inline_words = most_inline_words
        self._slot = slot
        self._names: dict[frozenset[str], str] = {}

    @property
    def classes(self) -> list[nodes.ClassDef]:
        return [
            nodes.ClassDef(name, tuple(map(nodes.Member, sorted(members))))
            for members, name in self._names.items()
        ]

    def rule(self, draft: Draft) -> nodes.Rule:
        filler = self._patterns(draft.filler)
        if isinstance(filler[0], nodes.Repeat) and len(filler) == 1:
            # A filler is never empty.
            filler = [evolve(filler[0], least=1) if filler[0].most != 1 else filler[0].body]
        capture = nodes.Capture(self._slot, nodes.sequence(*filler))
        parts = [*self._patterns(draft.before[::-1]), capture, *self._patterns(draft.after)]
        return nodes.Rule("extract", (nodes.sequence(*parts),))

    def _patterns(self, pattern: Pattern) -> list[nodes.Pattern]:
        parts: list[nodes.Pattern] = []
        for part in (part for element in pattern for part in self._element(element)):
            if parts and (merged := _merged(parts[-1], part)):
                parts[-1] = merged
            else:
                parts.append(part)
        return parts

    def _element(self, element: Element) -> list[nodes.Pattern]:
        if element.length:
            return [nodes.Repeat(self._token(element), 0, element.length)]
        edges = element.places & {LINE_START, LINE_END}
        token = self._token(element._replace(places=element.places - edges))
        if isinstance(token, nodes.Wildcard):
            return [self._token(element)]
        return [
            *[nodes.Anchor("^")] * (LINE_START in edges),
            token,
            *[nodes.Anchor("$")] * (LINE_END in edges),
        ]

    def _token(self, element: Element) -> nodes.Pattern:
        tests = []
        if len(element.words) > self._most_inline_words:
            tests.append(nodes.Test("class", (self._name(element.words),)))
        elif element.words:
            tests.append(nodes.Test("word", tuple(sorted(element.words))))
        if element.tags:
            tests.append(nodes.Test("tag", tuple(sorted(element.tags))))
        if element.semantic_class:
            tests.append(nodes.Test("class", (element.semantic_class,)))
        tests += [PLACES[place] for place in sorted(element.places)]
        match tests:
            case []:
                return nodes.Wildcard()
            case [nodes.Test("word", [str(word)])]:
                return nodes.Literal(word)
        return nodes.Item(tuple(tests))

    def _name(self, members: frozenset[str]) -> str:
        stem = re.sub(r"\W+", "_", self._slot)
        return self._names.setdefault(members, f"{stem}_words_{len(self._names) + 1}")


def _merged(first: nodes.Pattern, second: nodes.Pattern) -> nodes.Literal | None:
    """Two literals as one, such as "time:", if that is cut into the same tokens."""
    if not (isinstance(first, nodes.Literal) and isinstance(second, nodes.Literal)):
        return None
    text = first.text + ("" if second.text in ".,:;)" else " ") + second.text
    return nodes.Literal(text) if words(text) == words(first.text) + words(second.text) else None


def counts_remark(slot: str, draft: Draft, probe: Probe, fillers: Fillers, usable: Mask) -> str:
    """The counts are the engine's own, for the rule as written but with its words inline."""
    spans = probe.extracts(Writer(slot, most_inline_words=inf).rule(draft))[slot]
    spans = spans.take(usable[spans.starts])
    is_right = fillers.is_right(spans)
    shown = spans.take(among(spans.keys(), fillers.spans.keys()))
    context = (min(len(side), SHOWN_CONTEXT) for side in (draft.before, draft.after))
    example = in_context(probe.tokens, int(shown.starts[0]), int(shown.ends[0]), *context)
    return remark(int(is_right.sum()), int((~is_right).sum()), example)

"""Rules that cover a few examples: RAPIER's generalizations of their fillers and surroundings, ranked."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np
from attrs import evolve

from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.learners.library import MODULES, Library
from rapier_dsl.learners.rapier.classes import Classes
from rapier_dsl.learners.rapier.coverage import Coverage
from rapier_dsl.learners.rapier.elements import ANY, WITHIN_LINE, Draft, Element, Pattern, SharedClass
from rapier_dsl.learners.rapier.patterns import generalize_patterns
from rapier_dsl.learners.rapier.seeds import Seeds
from rapier_dsl.learners.rapier.writing import Writer
from rapier_dsl.probe import Probe
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.wordnet import ancestors
from rapier_dsl.tools.repl.matches import Matches
from rapier_dsl.tools.repl.texts import Texts
from rapier_dsl.tools.search import search_by

OFFERED = 5
# Tokens of context on each side, generalizations kept of each part, and whole rules tried on the texts.
DEPTH, KEPT, TRIED = 3, 6, 120
# How telling it is that the examples share a word, a standard pattern, a tag, a class or a line's edge.
WORD, NAME, TAG, CLASS, EDGE = 2, 3, 1, 0.25, 0.5
# An element costs this much, and a list of the examples' own words, which only repeats them, that much.
ELEMENT, OWN_WORDS = 0.4, 1
ENOUGH = 5
# The standard patterns of these modules tell no more than tags do.
GRAMMATICAL = ("noun_phrases", "proper_names")
# The share of its evidence that counts for a rule that finds only the examples.
NOTHING_NEW = 0.6
# A WordNet class with no more ancestors than this, such as object.n.01, takes in nearly any noun.
VAGUE = 4


class Part(NamedTuple):
    """Of a rule. A filler may be `written` in the language itself, in place of RAPIER's elements."""

    evidence: float
    elements: Pattern = ()
    written: nodes.Pattern | None = None


def offers(marks: Sequence[tuple[Document, Span]], rules: Rules, texts: Texts) -> list[Matches]:
    """The best first. Labels decide where there are any; otherwise, what the examples have most in common."""
    tried: dict[bytes, tuple[Matches, float]] = {}
    for parts in _candidates(marks, rules)[:TRIED]:
        with suppress(LimitError):
            matches = Matches(search_by(_rule(marks[0][1].label, *parts), rules, []), texts)
            tried.setdefault(matches.hits.spans.keys().tobytes(), (matches, _worth(parts)))
    if not tried:
        raise InputError("These examples have nothing in common. Mark some that stand in like surroundings.")

    def merit(offer: tuple[Matches, float]) -> tuple[float, float]:
        matches, evidence = offer
        f1 = sum(each.tally.figures.f1 for each in matches.judged.values())
        return f1, evidence * (1 if matches.hits.spans.size > len(marks) else NOTHING_NEW)

    return [matches for matches, _ in sorted(tried.values(), key=merit, reverse=True)[:OFFERED]]


def _rule(slot: str, before: Part, filler: Part, after: Part) -> nodes.Rule:
    rule = Writer(slot, math.inf).rule(
        Draft(before.elements, filler.elements or (Element(),), after.elements)
    )
    if filler.written is None:
        return rule
    [whole] = rule.conditions
    assert isinstance(whole, nodes.Pattern)
    drafted = whole.parts if isinstance(whole, nodes.Sequence) else [whole]
    parts = [
        nodes.Capture(slot, filler.written) if isinstance(part, nodes.Capture) else part for part in drafted
    ]
    return evolve(rule, conditions=(nodes.sequence(*parts),))


def _candidates(marks: Sequence[tuple[Document, Span]], rules: Rules) -> list[tuple[Part, Part, Part]]:
    tokens = Tokens([document for document, _ in marks])
    spans = _runs(tokens, [span for _, span in marks])
    library = Library.beside(rules.tree, rules.base)
    probe = Probe(tokens, library.definitions, rules.base)
    declared = [name for name in library.classes if name in rules.compilation.names.local]
    shared = Classes(tokens, Coverage(probe, tokens.real), declared, with_wordnet=True)
    seeds = list(map(Seeds(tokens, with_tags=True, with_lines=True).seed, spans.keys().tolist()))
    names = [*library.classes, *library.patterns]
    written = [Part(TAG if MODULES.get(name) in GRAMMATICAL else NAME, (), nodes.Ref(name)) for name in names]
    written.append(Part(EDGE, written=nodes.Until(nodes.Anchor("$"))))
    fillers = [part for part in written if part.written and probe.fits(part.written, spans).all()]
    fillers += _generalized([seed.filler for seed in seeds], shared)
    befores = _contexts([seed.before for seed in seeds], shared)
    afters = _contexts([seed.after for seed in seeds], shared)
    worthwhile = (parts for parts in product(befores, fillers, afters) if _worth(parts) > 0)
    return sorted(worthwhile, key=_worth, reverse=True)


def _worth(parts: Sequence[Part]) -> float:
    """Past enough evidence, more only ties a rule to its examples."""
    evidence = sum(part.evidence for part in parts)
    return min(evidence, ENOUGH - (evidence - ENOUGH) / ENOUGH)


def _runs(tokens: Tokens, spans: Sequence[Span]) -> Spans:
    """The tokens of each span, in the document of the same index."""
    runs = []
    for index, span in enumerate(spans):
        first, following = tokens.firsts[index : index + 2]
        runs.append(first + tokens.starts[first : following - 1].searchsorted([span.start, span.end]))
    return Spans(*np.array(runs).T)


def _contexts(contexts: list[Pattern], shared: SharedClass) -> list[Part]:
    depths = range(1, min(DEPTH, *map(len, contexts)) + 1)
    found = [part for depth in depths for part in _generalized([each[:depth] for each in contexts], shared)]
    # The outermost element must earn its place, and an inner one may only bridge the way to it.
    useful = [part for part in found if _evidence(part.elements[-1:]) > 0 and not part.elements[-1].length]
    return [Part(0), *sorted(useful, key=lambda part: -part.evidence)[:KEPT]]


def _generalized(examples: list[Pattern], shared: SharedClass) -> list[Part]:
    general = examples[:1]
    for example in examples[1:]:
        found = {each: None for pattern in general for each in generalize_patterns(pattern, example, shared)}
        general = sorted(found, key=_evidence, reverse=True)[:KEPT]
    # Several lists and no item could match no token at all.
    sound = (pattern for pattern in general if len(pattern) == 1 or not all(each.length for each in pattern))
    plain = dict.fromkeys(tuple(map(_plainer, pattern)) for pattern in sound)
    return [Part(_evidence(pattern), pattern) for pattern in plain]


def _plainer(element: Element) -> Element:
    """Without the tests that a reader would skip: the tags of named words, a vague class, "within a line"."""
    is_vague = 0 < len(ancestors(element.semantic_class or "")) <= VAGUE
    return element._replace(
        tags=ANY if element.words else element.tags,
        semantic_class=None if is_vague else element.semantic_class,
        places=element.places - {WITHIN_LINE},
    )


def _evidence(pattern: Pattern) -> float:
    return sum(_shared_by_all(each) + EDGE * len(each.places) - ELEMENT for each in map(_plainer, pattern))


def _shared_by_all(element: Element) -> float:
    if element.words:
        return WORD if len(element.words) == 1 else -OWN_WORDS
    return (TAG / len(element.tags) ** 2 if element.tags else 0) + CLASS * bool(element.semantic_class)

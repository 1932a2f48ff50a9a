"""Documents as the facts that an exported program runs on."""

from collections.abc import Iterable, Iterator

import numpy as np

from rapier_dsl.engine.scopes import DIVISIONS, Division
from rapier_dsl.prolog.exporting import translate
from rapier_dsl.prolog.patterns import PatternWriter
from rapier_dsl.prolog.terms import Clause, Compound, compound
from rapier_dsl.prolog.writer import write_clause
from rapier_dsl.rules import Input, Rules
from rapier_dsl.text import forms
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.checks import KEYS, Check
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import fold, simplified
from rapier_dsl.text.tokens import Tokens

FACTS = ("document/3", "token/4", "zone/4", "regex_span/4")


def to_facts(rules: Rules, documents: Iterable[Input]) -> Iterator[str]:
    """The facts of each document, numbered from 1, to be written after the program of these rules."""
    _, patterns = translate(rules)
    checks = {
        compound(key, value): KEYS[key].build([value]) for key in ("is", "at") for value in KEYS[key].choices
    }
    for number, document in enumerate(documents, 1):
        # In a batch of one document, positions count its tokens from 1.
        tokens = rules.tokenize([document])
        name = tokens.documents[0].id
        facts = [
            compound("document", number, number if name is None else name, tokens.size - 2),
            *_tokens(number, tokens, checks | patterns.properties),
            *_stretches(number, tokens, rules.zones, patterns),
        ]
        yield "\n" + "".join(write_clause(Clause(fact)) for fact in facts)


def _tokens(number: int, tokens: Tokens, checks: dict[Compound, Check]) -> Iterator[Compound]:
    masks = {term: check.mask(tokens).tolist() for term, check in checks.items()}
    for position in range(1, tokens.size - 1):
        text = tokens.text(position, position + 1)
        properties = [
            compound("text", text),
            compound("cased", simplified(text)),
            compound("root", forms.stem(text)),
            compound("tag", TAGS[tokens.tags[position]]),
            compound("shape", forms.shape(text)),
            compound("length", forms.length(text)),
            *(term for term, mask in masks.items() if mask[position]),
        ]
        yield compound("token", number, position, fold(text), properties)


def _stretches(
    number: int, tokens: Tokens, zones: Iterable[str], patterns: PatternWriter
) -> Iterator[Compound]:
    instances = {name: Division(name).instances(tokens) for name in DIVISIONS}
    for name, spans in (instances | {name: tokens.zone(name) for name in sorted(zones)}).items():
        for first, last in _edges(spans):
            yield compound("zone", number, name, first, last)
    for term, expression in patterns.expressions.items():
        for first, last in _edges(expression.spans(tokens, np.flatnonzero(tokens.real))):
            yield compound("regex_span", number, first, term, last)


def _edges(spans: Spans) -> Iterator[tuple[int, int]]:
    return zip(spans.starts.tolist(), (spans.ends - 1).tolist(), strict=True)

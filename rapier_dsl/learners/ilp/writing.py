"""Writes a clause as a rule: neighbouring words as phrases, fields as captures, counts as a remark."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from attrs import evolve

from rapier_dsl.learners.ilp.clauses import Chain, Clause, Step, field_edges, word_test
from rapier_dsl.learners.ilp.lexicon import Lexicon
from rapier_dsl.learners.ilp.matching import Matcher, Matches
from rapier_dsl.learners.notes import in_context, remark
from rapier_dsl.syntax.nodes import (
    Capture,
    Condition,
    Kind,
    Literal,
    Not,
    Pattern,
    Rule,
    Test,
    sequence,
)
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.forms import is_punct
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

# Context that was the same this many times is taken to be always so.
OFTEN = 8


def finished(clause: Clause, matcher: Matcher) -> Rule:
    """The rule with its counts among all the goals, for which the matcher must leave out no match."""
    matches = _spelled_out(matcher.matches(clause), matcher)
    right, wrong = map(round, matches.kept)
    rule = rule_of(matches.clause, matcher.task.kind, matcher.task.name)
    return evolve(rule, remark=remark(right, wrong, _example(matches, matcher.lexicon.tokens)))


def rule_of(clause: Clause, kind: Kind, name: str) -> Rule:
    conditions: list[Condition] = list(map(_pattern, clause.chains))
    conditions += (Not(_pattern((step,))) for step in clause.absent)
    return Rule(kind, tuple(conditions), None if kind == "extract" else name, scope=clause.scope)


def _spelled_out(matches: Matches, matcher: Matcher) -> Matches:
    """Context that is the same in every right match is written out, if it is punctuation or often seen."""
    for chain, table in enumerate(matches.tables):
        right = table.where(table.right[table.example] > 0)
        for number, step in enumerate(matches.clause.chains[chain]):
            is_vague = not step.field and all(
                test.negated or test.key in ("is", "tag") for test in step.tests
            )
            seen = _constant(right.step(number), matcher.lexicon) if is_vague else []
            if seen and (right.counts.right >= OFTEN or all(map(is_punct, seen))):
                clause = matches.clause.replaced(chain, number, *(Step((word_test(word),)) for word in seen))
                if (plainer := matcher.matches(clause)).kept.wrong <= matches.kept.wrong:
                    return _spelled_out(plainer, matcher)
    return matches


def _constant(runs: Spans, lexicon: Lexicon) -> list[str]:
    """The words of the runs, if all have the same."""
    lengths = runs.ends - runs.starts
    if (lengths != lengths[0]).any():
        return []
    numbers = lexicon.word_at[runs.starts[:, None] + np.arange(lengths[0])]
    return (
        [lexicon.words[word] for word in numbers[0]]
        if numbers.all() and (numbers == numbers[0]).all()
        else []
    )


def _example(matches: Matches, tokens: Tokens) -> str:
    """The shortest right match: a lone filler, or a category's words, in brackets between its neighbours."""
    table, marks = matches.tables[0], field_edges(matches.clause.chains[0])
    right = table.edges[table.right[table.example] > 0]
    edges = right[np.argmin(right[:, -1] - right[:, 0])].tolist()
    if len(marks) > 2:
        return " | ".join(
            tokens.text(edges[start], edges[end]) for start, end in zip(marks[::2], marks[1::2], strict=True)
        )
    start, end = (edges[mark] for mark in marks or (0, -1))
    return in_context(tokens, start, end, 2, 2)


def _pattern(chain: Chain) -> Pattern:
    parts: list[Pattern] = []
    for field, steps in groupby(chain, key=lambda step: step.field):
        written = _parts(steps)
        parts += [Capture(field, sequence(*written))] if field else written
    return sequence(*parts)


def _parts(steps: Iterable[Step]) -> list[Pattern]:
    parts: list[Pattern] = []
    for step in steps:
        if not step.word or step.tests != (word_test(step.word),):
            parts.append(step._replace(tests=_merged(step.tests)).pattern)
        elif parts and isinstance(parts[-1], Literal):
            parts[-1] = Literal(_joined(parts[-1].text, step.word))
        else:
            parts.append(Literal(step.word))
    return parts


def _merged(tests: tuple[Test, ...]) -> tuple[Test, ...]:
    """Negated tests of one key are written as one."""
    merged = [test for test in tests if not test.negated]
    for key, denied in groupby((test for test in tests if test.negated), key=lambda test: test.key):
        merged.append(Test(key, tuple(value for test in denied for value in test.values), negated=True))
    return tuple(merged)


def _joined(phrase: str, word: str) -> str:
    """Punctuation is written as people write it, where that leaves the tokens as they are."""
    closes = word in ".,:;!?)%-/" or phrase[-1] in "(-/"
    return phrase + word if closes and words(phrase + word) == (*words(phrase), word) else f"{phrase} {word}"

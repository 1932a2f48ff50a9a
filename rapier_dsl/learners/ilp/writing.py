"""Writes a clause as an ordinary rule: neighbouring words as phrases, fields as captures, counts as a remark."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from attrs import evolve

from rapier_dsl.learners.ilp.clauses import Chain, Clause, Step, field_edges, word_test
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
from rapier_dsl.text.forms import is_punct
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens


def finished(clause: Clause, matcher: Matcher) -> Rule:
    """The rule with its counts among all the goals, for which the matcher must leave out no match."""
    matches = _with_marks(matcher.matches(clause), matcher)
    right, wrong = map(round, matches.counts)
    rule = rule_of(matches.clause, matcher.task.kind, matcher.task.name)
    return evolve(rule, remark=remark(right, wrong, _example(matches, matcher.lexicon.tokens)))


def rule_of(clause: Clause, kind: Kind, name: str) -> Rule:
    conditions: list[Condition] = list(map(_pattern, clause.chains))
    conditions += (Not(_pattern((step,))) for step in clause.absent)
    return Rule(kind, tuple(conditions), None if kind == "extract" else name, scope=clause.scope)


def _with_marks(matches: Matches, matcher: Matcher) -> Matches:
    """A gap that is one punctuation mark in every right match is written as that mark: `"who:"`."""
    lexicon = matcher.lexicon
    for chain, table in enumerate(matches.tables):
        for number, step in enumerate(matches.clause.chains[chain]):
            starts, ends = table.where(table.right[table.example] > 0).step(number)
            if (
                step.is_gap
                and (ends - starts == 1).all()
                and len(seen := np.unique(lexicon.word_at[starts])) == 1
            ):
                mark = lexicon.words[seen[0]]
                if mark and is_punct(mark):
                    clause = matches.clause.replaced(chain, number, Step((word_test(mark),)))
                    return _with_marks(matcher.matches(clause), matcher)
    return matches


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
        parts += [Capture(field, sequence(*_parts(steps)))] if field else _parts(steps)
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

"""Regular expressions over tokens, against Python's `re`."""

import pickle
import random
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rapier_dsl.errors import LimitError
from rapier_dsl.text import automaton, expressions, walks
from rapier_dsl.text.check import BadValue
from rapier_dsl.text.documents import Document
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.tokens import Tokens

ATOMS = [*"abA1-.é", r"\.", r"\d", r"\w", r"\S", r"\s", "[ab]", "[^a]", r"[^\W\d]"]
PLACES = [r"\b", r"\B", "^", "$", ""]
REPEATS = ["*", "+", "?", "*?", "{2}", "{0,2}", "{2,}", "{1,999}", "++"]
WRAPPERS = ["({})", "(?i:{})", "(?a:{})", "(?>{})", "(?={}).", "(?!{})."]
sources = st.recursive(
    st.sampled_from([*ATOMS, "[ ]", *PLACES]),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=3).map("".join),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(REPEATS)),
        st.builds(str.format, st.sampled_from(WRAPPERS), inner),
    ),
    max_leaves=6,
)


def matches(source, text, ignore_case=False):
    expression, tokens = Expression(source, ignore_case), Tokens([Document(text)])
    return list(map(tokens.text, *expression.spans(tokens, expression.openings(tokens)), strict=True))


def oracle(source, tokens, flags=0):
    found = []
    for start in tokens.real.nonzero()[0].tolist():
        last = start + tokens.line_end[start:].argmax()
        ends = range(start + 1, last + 2)
        found += [(start, end) for end in ends if re.fullmatch(source, tokens.text(start, end), flags)]
    return found


@settings(max_examples=300)
@given(sources, st.lists(st.text("aabA1-.é  \t\n", max_size=12), max_size=3), st.booleans(), st.booleans())
def test_agrees_with_re(source, texts, ignore_case, together):
    tokens = Tokens([Document(text) for text in texts])
    expected = oracle(source, tokens, re.IGNORECASE if ignore_case else 0)
    try:
        expression = Expression(source, ignore_case)
    except BadValue:
        assert not expected
        assume(False)
    with pytest.MonkeyPatch.context() as patch:
        if together:
            patch.setattr(walks, "MANY", 0)
            patch.setattr(expressions, "MANY", 0)
        for starts in (expression.openings(tokens), np.arange(tokens.size)):
            assert list(zip(*expression.spans(tokens, starts), strict=True)) == expected


@pytest.mark.parametrize(
    "source",
    [r".+", r"\S+-\S+", r"(\w) \1", r"(a)?(?(1)-|1)", r"(\w)-(?i:\1)", r"\w(?<!a) +\w", r"(?x) a \. 1"],
)
def test_agrees_with_re_on_a_large_batch(source):
    draw = random.Random(0)
    tokens = Tokens([Document("".join(draw.choices("aA1-.é    \t\n", k=60))) for _ in range(60)])
    expression = Expression(source)
    found = list(zip(*expression.spans(tokens, expression.openings(tokens)), strict=True))
    assert found
    assert found == oracle(source, tokens)


def test_a_match_is_whole_tokens_within_a_line():
    assert matches(r"\d{3}\s*-\s*\d{4}", "555-0100, 1555-0100, 555 - 0199, 555-\n0100") == [
        "555-0100",
        "555 - 0199",
    ]


def test_nested_repeats_are_simply_answered():
    assert matches("(a+)+b", "a" * 10_000 + " aab") == ["aab"]


def test_a_near_miss_along_a_huge_line_is_read_once():
    assert matches(r"\S+x", "a-" * 30_000 + " ax") == ["ax"]


def test_too_many_matches():
    with pytest.raises(LimitError, match=r"/\.\+/ has too many matches.*limit is 5,"):
        matches(".+", "a " * 20_000)


def test_too_many_states(monkeypatch):
    monkeypatch.setattr(automaton, "MAX_STATE_NODES", 10_000)
    with pytest.raises(LimitError, match="limit of 10,000 nodes"):
        matches("[ab]*a[ab]{20}", "".join(random.Random(0).choices("ab", k=5000)))


def test_too_much_backtracking(monkeypatch):
    monkeypatch.setattr(expressions, "MAX_BACKTRACKING_SECONDS", 0.02)
    with pytest.raises(LimitError, match="backtracks for longer than the limit"):
        matches(r"(a|aa)+\1(?<!a)", "a" * 200)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("(a", "invalid: missing \\)"),
        (r"\p{L}", "has no \\\\p"),
        ("a{99999999999}", "invalid"),
        ("(" * 2000 + "a" + ")" * 2000, "nested too deeply"),
        ("[[:alpha:]]+", "has no"),
        ("b|((a{999}){999})?", "counts past the limit of 10,000"),
        ("^$", "matches no text"),
        (r"a\nb", "within a line"),
        ("a ", "white space"),
        (r"(?<=\$)\d+", r"after\(\.\.\.\)"),
        (r"\d+(?=%)", r"before\(\.\.\.\)"),
    ],
    ids=lambda value: value[:12],
)
def test_expressions_that_cannot_work(source, words):
    with pytest.raises(BadValue, match=words):
        Expression(source)


def test_pickles():
    assert pickle.loads(pickle.dumps(Expression(r"\bab", True))).matches("AB")

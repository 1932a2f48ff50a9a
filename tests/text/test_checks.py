"""Every key of a token test."""

import pickle

import numpy as np
import pytest

from rapier_dsl.text.checks import KEYS, BadValue, Between, Near, WordIn
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.tokens import Tokens

TEXT = "The IBM cafe\u0301 don’t pay 1,250.50 €.\nMcCoy paid invoce² xqzt paying"


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("word", ["ibm", "Café", "don't"], "IBM cafe\u0301 don’t"),
        ("word", ["absent"], ""),
        ("text", ["IBM", "the"], "IBM"),
        ("tag", ["DT", "$"], "The €"),
        ("is", ["number"], "1,250.50"),
        ("is", ["letters"], "The IBM cafe\u0301 don’t pay McCoy paid invoce xqzt paying"),
        ("is", ["capitalized"], "The IBM McCoy"),
        ("is", ["upper"], "IBM"),
        ("is", ["lower"], "cafe\u0301 don’t pay paid invoce xqzt paying"),
        ("is", ["punct"], "€ ."),
        ("is", ["joined", "upper"], "IBM . ²"),
        ("is", ["unknown"], "cafe\u0301 1,250.50 invoce xqzt"),
        ("at", ["line_start"], "The McCoy"),
        ("at", ["sentence_end"], ". paying"),
        ("at", ["text_start", "text_end"], "The paying"),
        ("in", ["Title"], "The IBM"),
        ("stem", ["pays"], "pay paying"),
        ("like", [Near("INVOICE", 1)], "invoce"),
        ("like", [Near("pad", 1)], "pay paid"),
        ("shape", ["Xx", "XxXx", "d,d.d", "x'x"], "The don’t 1,250.50 McCoy"),
        ("length", ["4"], "cafe\u0301 paid xqzt"),
        ("length", [Between(6, 9)], "1,250.50 invoce paying"),
        ("regex", [Expression("pa.", False), Expression("i.m", True)], "IBM pay"),
        ("class", ["pay.v.01"], "pay paid paying"),
    ],
)
def test_key(key, values, expected):
    check = pickle.loads(pickle.dumps(KEYS[key].build(values)))
    assert check in {KEYS[key].build(values)}
    tokens = Tokens([Document(TEXT, zones=[Span("title", 0, 7)])])
    held = check.holds(tokens, np.arange(-1, tokens.size + 1))
    found = check.where(tokens)
    assert [tokens.text(at, at + 1) for at in found] == expected.split()
    assert held.tolist() == [False, *check.mask(tokens), False]
    assert found.tolist() == check.mask(tokens).nonzero()[0].tolist()


@pytest.mark.parametrize(
    ("key", "value", "message", "remedy"),
    [
        ("word", "e-mail", "'e-mail' is 3 tokens", "quoted literal"),
        ("text", " ", "holds no token", "give a word"),
        ("word", Expression("a"), "takes no regular expression", "[regex:"),
        ("word", Near("a", 1), "takes no edit distance", "[like:"),
        ("tag", Between(1, 2), "takes no range", "[length: 1..2]"),
        ("tag", "NNX", "unknown tag 'NNX'", "Did you mean 'NN'?"),
        ("tag", "nnp", "unknown tag 'nnp'", "capitals: NNP"),
        ("is", "capitalised", "unknown value 'capitalised'", "Did you mean 'capitalized'?"),
        ("shape", "Xxxx", "no token has the shape", "'Xx'"),
        ("shape", "d-d", "several tokens", "an item of its own"),
        ("length", "long", "not a length", "3..5"),
        ("length", Between(5, 3), "no token has such a length", "smaller first"),
        ("regex", "abc", "takes a regular expression", "between slashes"),
        ("class", "persn.n.01", "unknown class", "Did you mean 'person.n.01'?"),
        ("class", "province.n.01", "unknown class", "state.n.01 (administrative district)"),
    ],
)
def test_bad_value(key, value, message, remedy):
    with pytest.raises(BadValue) as caught:
        KEYS[key].build([value])
    assert message in caught.value.message
    assert remedy in caught.value.remedy


def test_the_index_of_a_large_batch_agrees_with_a_scan():
    tokens = Tokens([Document(" ".join(str(number * number % 101) for number in range(9000)))])
    for number in range(110):
        check = WordIn({str(number), str(number + 1)})
        assert check.where(tokens).tolist() == check.mask(tokens).nonzero()[0].tolist()


def test_words_first_seen_after_a_check_was_used_still_pass():
    check = WordIn({"zyxa", "zyxb"})
    assert not check.where(Tokens([Document("other")])).size
    assert check.where(Tokens([Document("zyxc ZYXB zyxd")])).tolist() == [2]

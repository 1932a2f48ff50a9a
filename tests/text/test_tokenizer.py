"""The tokenizer's rules, and folding."""

import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl.text.tokenizer import fold, pieces, tokenize, words

CUTS = {
    "don't O'Brien rock'n'roll": "don't O'Brien rock'n'roll",
    "Acme's ACME'S Acme’s O'Shea's": "Acme 's ACME 'S Acme ’s O'Shea 's",
    "'s": "'s",
    "Inc.'s 1990's": "Inc . 's 1990 's",
    "'so' the dogs' 'S&P'": "' so ' the dogs ' ' S & P '",
    "1,250.50 2,5 .5 1.250,50 1,25,000": "1,250.50 2,5 .5 1.250,50 1,25,000",
    "12.03.2024": "12 . 03 . 2024",
    "1,2,3 1,250,5 10.0.0.1": "1 , 2 , 3 1 , 250 , 5 10 . 0 . 0 . 1",
    "5. 7, -3 $.50 Fig.5 1..5": "5 . 7 , - 3 $ .50 Fig . 5 1 . . 5",
    "38-44K C++ a_b": "38 - 44 K C + + a _ b",
    "日本語です。ok": "日 本 語 で す 。 ok",
    "น้ำดี": "น้ำ ดี",
    "한국어 हिन्दी ١٢٣": "한국어 हिन्दी ١٢٣",
    "Cafe\u0301! m² ½": "Cafe\u0301 ! m ² ½",
    "👨\u200d👩\u200d👧🇩🇪🇫🇷1\ufe0f\u20e3": "👨\u200d👩\u200d👧 🇩🇪 🇫🇷 1\ufe0f\u20e3",
    "co\u00adoperate می\u200cروم": "co\u00adoperate می\u200cروم",
    "\ufeffa\u200bb\0c\x1b \u200e \u00ad": "a b c",
    "a\ud800b": "a \ud800 b",
    "a\u00a0b\u2028c\u3000d": "a b c d",
}


@pytest.mark.parametrize("text", CUTS, ids=ascii)
def test_cuts(text):
    assert pieces(text) == CUTS[text].split(" ")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Café", "CAFE\u0301"),
        ("Straße", "STRASSE"),
        ("ﬁrm", "firm"),
        ("İstanbul", "istanbul"),
        ("co\u00adop", "coop"),
        ("“don’t”", '"don\'t"'),
        ("buy–back", "buy-back"),
        ("ＡＢＣ１２", "abc 12"),
        ("❤\ufe0f", "❤"),
    ],
)
def test_spellings_that_compare_equal(first, second):
    assert words(first) == words(second)


def test_accents_still_count():
    assert fold("résumé") != fold("resume")


@given(st.text())
def test_tokens_are_ordered_slices_that_leave_out_only_the_invisible(text):
    done = 0
    for start, end in [*tokenize(text), (len(text), len(text))]:
        assert regex.fullmatch(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}]*", text[done:start])
        assert done <= start <= end
        assert not any(map(str.isspace, text[start:end]))
        done = end


@given(st.text("a1'.\u0301\u200d\u00ad\ufe0f👩🇩ก\u0e33\u1100\u1161"))
def test_no_token_splits_a_grapheme(text):
    edges = {0} | {match.end() for match in regex.finditer(r"\X", text)}
    assert {edge for token in tokenize(text) for edge in token} <= edges


@given(st.text("aés'1.,- ñ"))
def test_unicode_form_makes_no_difference(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)


@pytest.mark.parametrize(
    "unit", ["a", "1,", "1,000", "a'", "é", "🇩", "\u0301", "\u00ad", "👩\u200d"], ids=ascii
)
def test_one_huge_chunk_is_cut_whole(unit):
    text = "x" + unit * 100_000 + "x"
    assert "".join(pieces(text)) == text

"""Classes of phrases."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl.text.documents import Document
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokens import Tokens

word_lists = st.lists(st.sampled_from(["a", "A", "b", "+"]), min_size=1, max_size=4)


@given(st.lists(word_lists), st.lists(word_lists), st.booleans())
def test_every_occurrence_is_found(members, documents, exact):
    def compared(text):
        return text if exact else text.lower()

    tokens = Tokens([Document(" ".join(each * 2)) for each in documents])
    wanted = {compared(" ".join(member)) for member in members}
    expected = [
        (start, end)
        for start in range(tokens.size)
        for end in range(start + 1, tokens.size)
        if compared(tokens.text(start, end)) in wanted
    ]
    phrases = Phrases([(" ".join(member), None) for member in members], exact)
    assert list(zip(*phrases.spans(tokens), strict=True)) == expected


def test_an_exact_class_heeds_case_and_nothing_else():
    phrases = pickle.loads(pickle.dumps(Phrases([("O'Neil-Café", None)], exact=True)))
    tokens = Tokens([Document("o'neil-café O’Neil –\nCafe\u0301")])
    assert list(map(tokens.text, *phrases.spans(tokens), strict=True)) == ["O’Neil –\nCafe\u0301"]


def test_canonical_forms():
    phrases = Phrases([("js", None), ("JS", "JavaScript"), ("C++", None), (" ", None)], exact=False)
    assert [phrases.canonical(text) for text in ("Js", "c + +", "go")] == ["JavaScript", "C++", None]
    assert list(phrases) == [("js",), ("c", "+", "+")]
    assert (len(phrases), phrases.shortest, phrases.longest) == (2, 1, 3)

"""WordNet classes."""

import pytest

from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.wordnet import ancestors, classes_of, synsets


def members(name, text):
    tokens = Tokens([Document(text)])
    return " ".join(tokens.text(at, at + 1) for at in KEYS["class"].build([name]).where(tokens))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("state.n.01", "Tell me if he is in Missouri or Texas", "Missouri Texas"),
        ("state.n.01", "from Portland, OR to New Mexico", "OR New Mexico"),
        ("country.n.02", "We sell china in China and CHINA", "China CHINA"),
        ("person.n.01", "Two women met the engineers", "women engineers"),
        ("person.n.01", "the heads of state and a vice-president", "heads of state vice - president"),
        ("bird.n.01", "The geese fly", "geese"),
        ("publication.n.01", "We will book the book", "book"),
        ("leave.v.01", "The plane took off", "took off"),
        ("city.n.01", "in Los\n\nAngeles or Los\nAngeles", "Los Angeles"),
    ],
)
def test_members(name, text, expected):
    assert members(name, text) == expected


def test_a_large_batch_gives_the_same_members():
    text = "The head of state met a vice-president of the firm. "
    assert members("person.n.01", text * 1000) == " ".join([members("person.n.01", text)] * 1000)


def test_senses_come_in_wordnet_order_and_fit_the_tag():
    assert synsets("firms", "NNS") == ["firm.n.01"]
    assert synsets("bank", "NN")[:2] == ["bank.n.01", "depository_financial_institution.n.01"]
    assert synsets("the", "DT") == []


def test_ancestors_follow_instance_links():
    above = ancestors("missouri.n.01")
    assert (above["missouri.n.01"], above["american_state.n.01"], above["state.n.01"]) == (0, 1, 2)


def test_the_classes_of_a_word_fit_its_tag():
    classes = classes_of("man", "NN")
    assert (classes["man.n.01"], classes["adult.n.01"], classes["person.n.01"]) == (0, 1, 1)
    assert not classes.keys() & classes_of("man", "VB").keys()

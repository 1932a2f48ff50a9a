"""Brill's tagger, and the tags of others."""

import hashlib
import subprocess
import sys

import pytest

from rapier_dsl.errors import InputError
from rapier_dsl.text.documents import Document
from rapier_dsl.text.lexicon import data_file
from rapier_dsl.text.tagger import TAGS
from rapier_dsl.text.tokens import Tokens


def tags(*documents, tagger=None):
    return " ".join(TAGS[tag] for tag in Tokens(documents, tagger).tags if tag)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leading telecommunications firm seeks staff.", "VBG NNS NN VBZ NN ."),
        ("We will book a room.", "PRP MD VB DT NN ."),
        ("They read the book", "PRP VBP DT NN"),
        ("The pay is good and we got a call", "DT NN VBZ JJ CC PRP VBD DT NN"),
        ("It was a good buy", "PRP VBD DT JJ NN"),
        ("They all agree about the calls", "PRP DT VB IN DT NNS"),
        ("She has signed it", "PRP VBZ VBN PRP"),
        ("She signed it", "PRP VBD PRP"),
        ("I'll go but they don’t want to", "PRP VB CC PRP VBP VB TO"),
        ("He can't and won't", "PRP MD CC MD"),
        ("It's Acme's bid", "PRP VBZ NNP POS NN"),
        ("the firms' plan", "DT NNS POS NN"),
        ('a "big" deal', "DT `` JJ '' NN"),
        ("Mr. Smith left the U.S.", "NNP NNP NNP VBD DT NNP NNP NNP ."),
        ("a well-known author", "DT JJ JJ JJ NN"),
        ("a Boston-based bank", "DT NNP : VBN NN"),
        ("at 9 am in Portland, OR", "IN CD NN IN NNP , NNP"),
        ("the 3rd payment of €1,250.50", "DT JJ JJ NN IN $ CD"),
        ("THE BANK BUYS A FACTORY IN TEXAS", "DT NN VBZ DT NN IN NNP"),
        ("Zorblat glorped the snarfs blithely", "NNP VBD DT NNS RB"),
    ],
)
def test_raw_text(text, expected):
    assert tags(Document(text)) == expected


@pytest.mark.parametrize(
    ("name", "checksum"),
    [
        ("lexicon", "9545c71faf16e4461d0bff1d9948fe92b2cf94766af118a6c69c37b43363d5d2"),
        ("context", "d78dc6807bdaacc8e69e3a3635ce2cee548a243eacce8aacbf1fe65093980131"),
        ("morphology", "4032100aab324739d0f26fd32d13e2e0f58018066e9b76a0e4cd065bbfc0b248"),
    ],
)
def test_the_data_is_that_on_which_rules_were_learned(name, checksum):
    assert hashlib.sha256(data_file(name).read_bytes()).hexdigest() == checksum


def test_tagging_imports_neither_nltk_nor_textblob():
    script = (
        "import sys\n"
        "from rapier_dsl.text.tokens import Document, Tokens\n"
        "Tokens([Document('A test.')]).tags\n"
        "sys.exit('nltk' in sys.modules or 'textblob' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_supplied_tags_stand_beside_ours():
    own = Document("dogs (", tokens=[(0, 4), (5, 6)], tags=["VBZ", "-LRB-"])
    assert tags(Document("dogs"), own) == "NNS VBZ ("


def test_an_nltk_tagger_gets_one_sentence_at_a_time():
    from nltk.tag import BigramTagger, DefaultTagger

    tagger = BigramTagger([[("Go", "VB"), (".", ".")]], backoff=DefaultTagger("FW"))
    assert (
        tags(Document("Go. Go now"), Document(""), Document("x", tags=["LS"]), tagger=tagger)
        == "VB . VB FW LS"
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["NN"], "document 7 has 1 tags for 2 tokens"),
        (["NN", "NOUN"], "'NOUN', which is no Penn Treebank tag"),
    ],
)
def test_bad_supplied_tags(given, message):
    with pytest.raises(InputError, match=message):
        tags(Document("a b", id=7, tags=given))

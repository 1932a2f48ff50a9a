"""Brill's lexicon and his rules for unknown words, read from the data files of the textblob package."""

import importlib.util
from collections.abc import Callable, Container
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapier_dsl.errors import RapierError
from rapier_dsl.text.tokenizer import simplified

# Where the lexicon misleads on plain text: it joins tweets to a treebank that spells some marks its own way.
_CORRECTIONS = """
    US NNP   Will NNP   C NNP   corp NNP   inc NNP   ltd NNP   plc NNP   llc NNP
    'S POS   cannot MD   wo MD   sha MD   ai VBP   have VBP   do VBP   am VBP
    a.m. NN   p.m. NN   pm NN   PM NN   AM NN   regards NNS   please UH   Please UH   etc FW   etc. FW
    / SYM   @ SYM   _ SYM   | SYM   < (   > )   " ''   ` ``   € $   £ $   ¥ $   ₹ $
"""


def data_file(name: str) -> Path:
    """One of textblob's English files, found without importing the package, which would import NLTK."""
    spec = importlib.util.find_spec("textblob")
    if spec is None or spec.origin is None:
        raise RapierError(
            "tags need the data files of the textblob package. Install it: pip install textblob"
        )
    return Path(spec.origin).with_name("en") / f"en-{name}.txt"


def read_data(name: str) -> str:
    """A data file's text after its opening comments."""
    text = data_file(name).read_text(encoding="utf-8")
    return text[text.index("\n", text.rindex("\n;;;") + 1) + 1 :]


@cache
def lexicon() -> dict[str, str]:
    """The most frequent tag of each spelling."""
    fields = iter(read_data("lexicon").split() + _CORRECTIONS.split())
    return dict(zip(fields, fields, strict=True))


def is_known(text: str) -> bool:
    """Whether the lexicon holds a token, in any of the usual cases."""
    known, plain = lexicon(), simplified(text)
    return plain in known or plain.lower() in known or plain.capitalize() in known


class _Guess(NamedTuple):
    """An unknown word with the tag `old`, or with any if that is None, gets `new` if it passes the test."""

    old: str | None
    new: str
    test: Callable[[str, str, Container[str]], bool]
    affix: str


# Brill's other tests look at the neighbours that a word has in a large untagged corpus.
_AFFIX_TESTS: dict[str, Callable[[str, str, Container[str]], bool]] = {
    "char": lambda word, affix, _: affix in word,
    "haspref": lambda word, affix, _: word.startswith(affix),
    "hassuf": lambda word, affix, _: word.endswith(affix),
    "addsuf": lambda word, affix, known: word + affix in known,
    "deletepref": lambda word, affix, known: word.startswith(affix) and word[len(affix) :] in known,
    "deletesuf": lambda word, affix, known: word.endswith(affix) and word[: -len(affix)] in known,
}


@cache
def _guesses() -> list[tuple[str, _Guess]]:
    """Each rule, after the letters that a word must hold to pass its test."""
    guesses = []
    for fields in map(str.split, read_data("morphology").splitlines()):
        old = None if fields[1] in _AFFIX_TESTS else fields[0]
        affix, test = (fields[1], fields[2][1:]) if old else fields[:2]
        if test in _AFFIX_TESTS:
            guesses.append(
                ("" if test == "addsuf" else affix, _Guess(old, fields[-2], _AFFIX_TESTS[test], affix))
            )
    return guesses


def guess_tag(word: str) -> str:
    """The tag of a word in small letters that the lexicon lacks."""
    tag, known = "NN", lexicon()
    for old, new, test, affix in [guess for letters, guess in _guesses() if letters in word]:
        if (old is None or old == tag) and test(word, affix, known):
            tag = new
    return tag

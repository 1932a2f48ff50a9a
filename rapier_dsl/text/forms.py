"""What can be said of one token from its text alone."""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

lazy from nltk.stem.snowball import EnglishStemmer

from rapier_dsl.text.tokenizer import NUMBER, fold, simplified
lazy from rapier_dsl.text.characters import graphemes

_NUMBER = re.compile(NUMBER, re.VERBOSE)
_ASCII_SHAPES = str.maketrans(
    dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "X")
    | dict.fromkeys("abcdefghijklmnopqrstuvwxyz", "x")
    | dict.fromkeys("0123456789", "d")
)
_OUTLINES = bytes.maketrans(
    (string.ascii_uppercase + string.ascii_lowercase + "23456789").encode(), b"A" * 26 + b"a" * 26 + b"1" * 8
)
# No English word is longer, and the stemmer is slower than linear.
_LONGEST_STEMMED = 64


def outline(text: str) -> str:
    """A text with the same shape, length and kind: "Aaaa" for "Mary", "10.11" for "30.25".

    Thousands of texts share a few hundred outlines, so a test that needs no more runs that less often.
    """
    return text.encode().translate(_OUTLINES).decode() if text.isascii() else text


def is_number(text: str) -> bool:
    if text.isascii():
        return not text.isalpha() and _NUMBER.fullmatch(text) is not None
    # Superscripts and fractions simplify to digits, but they are not cut as numbers.
    return any(map(str.isdecimal, text)) and all(part in "d.,٫" for part in shape(text))


def is_letters(text: str) -> bool:
    return text[0].isalpha() and (text.isalpha() or all(part in "Xx'" for part in shape(text)))


def is_capitalized(text: str) -> bool:
    return text[0].isalpha() and text[0].istitle()


def is_punct(text: str) -> bool:
    return all(unicodedata.category(character[0])[0] in "PS" for character in _characters(text))


def length(text: str) -> int:
    """The number of characters that a reader sees."""
    return len(_characters(text))


def shape(text: str) -> str:
    """X for capitals, x for other letters, d for digits and anything else as itself, with runs collapsed."""
    kinds = text.translate(_ASCII_SHAPES) if text.isascii() else map(_kind, _characters(text))
    return "".join([kind for kind, _ in groupby(kinds)])


def stem(text: str) -> str:
    """The Snowball stem of the folded token."""
    word = fold(text)
    return _stemmer()(word) or word if word[:1].isalpha() and len(word) <= _LONGEST_STEMMED else word


def _characters(text: str) -> Sequence[str]:
    if text.isascii():
        return text
    return [grapheme for grapheme in graphemes(text) if simplified(grapheme)]


def _kind(character: str) -> str:
    first = character[0]
    if first.isalpha() and first != "ʼ":
        return "X" if first.istitle() else "x"
    if simplified(character).isdecimal() and first.isdecimal():
        return "d"
    plain = simplified(character)
    return plain if len(plain) == 1 and not plain.isalnum() else first


@cache
def _stemmer() -> Callable[[str], str]:
    stemmer: Callable[[str], str] = EnglishStemmer().stem
    return stemmer

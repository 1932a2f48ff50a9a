"""The rules that cut text into tokens, and the folding by which tokens are compared.

No rule looks across white space, so a text is cut at white space into chunks, and each chunk on its own.
The rules are written for ASCII; other chunks are cut through an ASCII stand-in, one character a grapheme.
"""

import re

lazy from rapier_dsl.text.characters import simplify, stand_in

NUMBER = r"""(?:
      [1-9]\d{0,2} (?:,\d{3})+ (?:\.\d+)?           # 1,250.50
    | [1-9]\d{0,2} (?:\.\d{3})+ (?:,\d+)?           # 1.250,50
    | [1-9]\d? (?:,\d\d)+ ,\d{3} (?:\.\d+)?         # 1,25,000
    | \d+ (?:[.,]\d+)?
    | (?<![A-Za-z\d.]) \.\d+
)"""

_TOKEN = re.compile(
    rf"""
      [A-Za-z]+ (?: '(?![sS](?![A-Za-z])) [A-Za-z]+ )*
    | (?<!\d[.,]) {NUMBER} (?![.,]?\d)
    | \d+
    | (?<=[A-Za-z\d.)!]) '[sS] (?![A-Za-z])
    | (?<![!-~]) '[sS] (?![^\s.,;:!?)])             # alone, so that a literal can name it
    | [!-~]
    """,
    re.VERBOSE,
)
_CHUNK = re.compile(r"\S+")

# The tokens of printable ASCII, as strings.
cut_plain = _TOKEN.findall
# The same, with an empty string for each space.
cut_plain_chunks = re.compile(rf"[ ] | ({_TOKEN.pattern})", re.VERBOSE).findall


def tokenize(text: str) -> list[tuple[int, int]]:
    """The start and end of each token."""
    if text.isascii():
        return [match.span() for match in _TOKEN.finditer(text)]
    return [
        (chunk.start() + start, chunk.start() + end)
        for chunk in _CHUNK.finditer(text)
        for start, end in cut(chunk[0])
    ]


def cut(chunk: str) -> list[tuple[int, int]]:
    """The start and end of each token in a text without white space."""
    if chunk.isascii():
        return tokenize(chunk)
    plain, starts, ends = stand_in(chunk)
    return [(starts[match.start()], ends[match.end() - 1]) for match in _TOKEN.finditer(plain)]


def fold(token: str) -> str:
    """A token without its case, Unicode form, invisible characters and typography."""
    if token.isascii():
        return token.lower()
    # Folding can undo normalization, and it gives the Turkish capital İ a second dot.
    return simplify(simplify(token).casefold().replace("i\u0307", "i"))


def pieces(text: str) -> list[str]:
    """The tokens of a text, as they are spelled."""
    if text.isascii():
        return cut_plain(text)
    return [text[start:end] for start, end in tokenize(text)]


def words(text: str) -> tuple[str, ...]:
    """The folded tokens of a text: how literals, class members and slot values are compared."""
    if text.isascii():
        return tuple(cut_plain(text.lower()))
    return tuple(map(fold, pieces(text)))


def simplified(token: str) -> str:
    """A token folded in everything but its case."""
    if token.isascii():
        return token
    return simplify(token)

"""Cuts rule source into the grammar's terminals. It never fails: what fits no terminal is a STRAY."""

import re
from collections.abc import Iterator

from attrs import define

from rapier_dsl.syntax.nodes import Place, Source

END = "$END"

# Byte-order marks and zero-width spaces come along when rules are pasted or files are joined.
_BLANK = r"\s\ufeff\u200b\u2060"
QUOTES = "'`‘’‚“”„«»"

COMMENT = r"#[^\r\n]*"
STRING = r'"(?:[^"\\\r\n]|\\[^\r\n])*+"'
NUMBER = r"[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
NAME = rf"(?:[A-Za-z_]|[^\x00-\x7f{_BLANK}])(?:\w|[^\x00-\x7f{_BLANK}])*+"
BARE = rf'(?!\'[^\'\r\n\]|,]+\'[\s\]|,])[^{_BLANK}\[\]|,:"#/~(){{}}<>=‘‚“”„«»]++'
_ESCAPE = r"\\[^\r\n]"
# Bounded, so that a line of unclosed sets takes linear time.
_SET = rf"\[\^?+\]?+(?:{_ESCAPE}|[^\]\\\r\n]){{0,200}}+\]"
# A slash within [...] needs no backslash. The second form lets the compiler report an unclosed set.
REGEX = rf"/(?:(?:{_ESCAPE}|{_SET}|[^/\[\\\r\n])++/|(?:{_ESCAPE}|[^/\\\r\n])++/)[A-Za-z]*"

_SHARED = rf"(?P<STRING>{STRING})|(?P<COMMENT>{COMMENT})|(?P<REGEX>{REGEX})|(?P<END>\Z)|(?P<STRAY>.)"
_SIGN = r"->|_(?!\w)|[\[\](){}<>|,:=?*+^$@]"
_OUTSIDE = re.compile(rf"[{_BLANK}]*+(?:(?P<NUMBER>{NUMBER})|(?P<SIGN>{_SIGN})|(?P<NAME>{NAME})|{_SHARED})")
_IN_ITEM = re.compile(rf"[{_BLANK}]*+(?:(?P<BARE>{BARE})|(?P<SIGN>[\]|,:~])|{_SHARED})")
_AHEAD = re.compile(rf"(?:[{_BLANK}]|{COMMENT})*+(\w+|.?)")
_BREAK = re.compile(r"\r\n?|\n")


@define
class Token:
    type: str
    text: str
    source: Source
    start: int
    end: int
    line: int

    @property
    def place(self) -> Place:
        return Place(self.source, self.start, self.end, self.line)

    def ahead(self) -> str:
        """The word or character that follows."""
        match = _AHEAD.match(self.source.text, self.end)
        return match[1] if match else ""


def count_breaks(text: str, start: int, end: int) -> int:
    return len(_BREAK.findall(text, start, end))


def is_name(text: str) -> bool:
    return text.isidentifier() and text != "_" and re.fullmatch(NAME, text) is not None


def scan(source: Source, start: int, line: int, stop: int) -> Iterator[Token]:
    """The tokens and comments from `start`, which lies on `line`, to `stop`; last of all, END."""
    text = source.text
    terminals = _OUTSIDE
    end = start
    while (match := terminals.match(text, end, stop)) and (kind := match.lastgroup or "END") != "END":
        start = match.start(kind)
        if start - end > 1 or text[end] in "\r\n":
            line += count_breaks(text, end, start)
        word = match[kind]
        if kind == "SIGN" and word in "[]":
            terminals = _IN_ITEM if word == "[" else _OUTSIDE
        elif kind == "NAME" and not word.isascii():
            kind, word = _identifier(word)
        end = start + len(word)
        yield Token(kind, word, source, start, end, line)
    yield Token(END, "", source, end, end, line)


def _identifier(word: str) -> tuple[str, str]:
    """Python's `re` has no class for the characters of identifiers, so NAME takes too much."""
    if not word[0].isidentifier():
        return "STRAY", word[0]
    length = next((index for index, char in enumerate(word) if not f"a{char}".isidentifier()), len(word))
    return "SIGN" if word[:length] == "_" else "NAME", word[:length]

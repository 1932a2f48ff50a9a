"""Feeds one statement's tokens to the LALR parser, deciding on the way which words are keywords."""

from collections.abc import Container
from functools import cache
from typing import Any

from attrs import define, field
from lark import Lark, UnexpectedToken

from rapier_dsl.syntax.builder import Builder
from rapier_dsl.syntax.keywords import FUNCTIONS, MODIFIERS, RESERVED, STATEMENTS
from rapier_dsl.syntax.nodes import Source
from rapier_dsl.syntax.scanner import END, Token, scan
from rapier_dsl.syntax.tables import load_grammar

_KEYWORDS = RESERVED | {*FUNCTIONS, *MODIFIERS}
_UNNAMED_RULES = ("extract", "weigh", "reject")


@cache
def _parser() -> Lark:
    return load_grammar(
        "rules.lark",
        start=["statement", "conditions"],
        lexer="basic",
        keep_all_tokens=True,
        transformer=Builder(),
    )


@cache
def _terminals() -> dict[str, str]:
    """Lark's name for each keyword and sign."""
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}


@define
class UnexpectedTokenError(Exception):
    """`expected` has keywords and signs as they are written, and the other terminals by name."""

    token: Token
    expected: frozenset[str]


@define
class Reading:
    """One attempt at a statement, or at a rule's conditions. After an error it shows how far it got."""

    source: Source
    start: int
    line: int
    stop: int
    tokens: list[Token] = field(factory=list)
    comments: list[Token] = field(factory=list)
    following: Token | None = None

    def read(self, symbol: str) -> Any:
        parser: Any = _parser().parse_interactive(start=symbol)
        terminals, tokens = _terminals(), self.tokens
        for token in scan(self.source, self.start, self.line, self.stop):
            kind = token.type
            if kind == "SIGN":
                token.type = terminals[token.text]
            elif kind == "COMMENT":
                self.comments.append(token)
                continue
            elif kind == END:
                break
            elif token.text in _KEYWORDS:
                choices = parser.choices()
                if symbol == "statement" and END in choices and self._opens_statement(token):
                    self.following = token
                    break
                if _acts_as_keyword(token, choices):
                    token.type = terminals[token.text]
            _feed(parser, token)
            tokens.append(token)
        last = tokens[-1] if tokens else token
        return _feed(parser, Token(END, "", self.source, last.end, last.end, last.line))

    def _opens_statement(self, token: Token) -> bool:
        if token.text not in STATEMENTS:
            return False
        # In `-> a: "x", class: "y"`, the comma is not a trailing one.
        listed = self.tokens[0].text == "test" and self.tokens[-1].text == ","
        return not (listed and token.text not in _UNNAMED_RULES and token.ahead() in (":", "(", ","))


def _acts_as_keyword(token: Token, choices: Container[str]) -> bool:
    terminals = _terminals()
    if token.text in FUNCTIONS:
        return terminals["_"] in choices and token.ahead() == "("
    if terminals[token.text] not in choices:
        return False
    if token.type not in choices:
        return True
    ahead = token.ahead()
    if token.text in ("one", "last"):
        return ahead not in (",", "}", "as")
    if token.text == "nothing":
        return ahead not in (":", "(")
    return ahead != ":"


def _feed(parser: Any, token: Token) -> Any:
    try:
        return parser.feed_token(token)
    except UnexpectedToken:
        spellings = {name: text for text, name in _terminals().items()}
        raise UnexpectedTokenError(
            token, frozenset(spellings.get(name, name) for name in parser.accepts())
        ) from None

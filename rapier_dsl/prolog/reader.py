"""Prolog text to clauses, with an error for each clause that cannot be read."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from attrs import evolve
from lark import Lark, Token, UnexpectedToken

from rapier_dsl.prolog.terms import Clause, Compound, Items, Number, Term, Variable, conjuncts
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError, rule_error
from rapier_dsl.syntax.nodes import Place, Source
from rapier_dsl.syntax.parser import MAX_DEPTH, MAX_ERRORS
from rapier_dsl.syntax.tables import load_grammar

# A level of a pattern takes up to two levels of a term.
DEEPEST_TERM = 2 * MAX_DEPTH + 20
# They say how to load the clauses, and add none.
_HARMLESS_DIRECTIVE = re.compile(
    r"(op|dynamic|discontiguous|encoding|module|use_module|style_check|set_prolog_flag|table|initialization)\(?"
)
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]+)\\|([0-7]+)\\|(.))|''")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_LINE_COMMENT = re.compile(r"^[ \t]*%+ ?([^\r\n]*)", re.MULTILINE)


@cache
def runtime_source() -> str:
    """The predicates that every exported program carries."""
    return files("rapier_dsl.prolog").joinpath("runtime.pl").read_text("utf-8")


@cache
def _parser() -> Lark:
    # The filter keeps STOP and STRAY, which no rule uses.
    return load_grammar(
        "prolog.lark", start="clause", lexer="basic", keep_all_tokens=True, postlex=_KeepAll()
    )


class _KeepAll:
    always_accept = ("STOP", "STRAY", "UNCLOSED")

    def process(self, tokens: Iterator[Token]) -> Iterator[Token]:
        return tokens


def read_clauses(source: Source, errors: list[Diagnostic]) -> Iterator[Clause]:
    previous_end = 0
    for tokens in _sentences(source.text):
        if len(errors) >= MAX_ERRORS:
            return
        comments = _LINE_COMMENT.findall(source.text, previous_end, tokens[0].start_pos or 0)
        previous_end = tokens[-1].end_pos or 0
        try:
            if tokens[0] == ":-" and tokens[-1].type == "STOP":
                _check_directive(_Builder(source).place(tokens[0], tokens[-1]), tokens[1])
            else:
                yield _clause(_Builder(source).read(tokens), tuple(comments))
        except RuleError as error:
            errors += error.diagnostics


def _sentences(text: str) -> Iterator[list[Token]]:
    tokens = []
    for token in _parser().lex(text):
        tokens.append(token)
        if token.type == "STOP":
            yield tokens
            tokens = []
    if tokens:
        yield tokens


def _check_directive(place: Place, first: Token) -> None:
    if not _HARMLESS_DIRECTIVE.fullmatch(first):
        raise rule_error(
            "this directive cannot be converted", place, "Put the clauses themselves in this file."
        )


def _clause(term: Term, comments: tuple[str, ...]) -> Clause:
    head, goals = term, []
    if isinstance(term, Compound) and term.signature == ":-/2":
        head, goals = term.arguments[0], conjuncts(term.arguments[1])
    if not isinstance(head, Compound) or head.name in ("-->", ",", ";"):
        raise head.error("this is not the head of a clause", "Write name(Doc) :- goal, goal.")
    return Clause(head, tuple(goals), comments, term.place)


class _Builder:
    """Parses one clause, and turns Lark's tree into a term."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def place(self, first: Any, last: Any) -> Place:
        start, end = (self._own_place(part) for part in (first, last))
        return Place(self._source, start.start, end.end, start.line)

    def _own_place(self, part: Any) -> Any:
        if isinstance(part, Term):
            return part.place
        return Place(self._source, part.start_pos, part.end_pos, part.line)

    def read(self, tokens: list[Token]) -> Term:
        parser: Any = _parser().parse_interactive()
        for token in tokens:
            try:
                if token.type == "STOP":
                    return self._term(parser.feed_eof(token), 0)
                parser.feed_token(token)
            except UnexpectedToken:
                raise self._unexpected(token, tokens) from None
        raise rule_error("this clause has no end", self._own_place(tokens[-1]), "End it with a full stop.")

    def _unexpected(self, token: Token, tokens: list[Token]) -> RuleError:
        place = self._own_place(token)
        if tokens[0].endswith(("+(", "-(")) and tokens[1:2] == ["["]:
            remedy = "Remove it. To learn from examples, give 'rapier learn' labelled documents."
            return rule_error("this is a training example, not a rule", self.place(tokens[0], token), remedy)
        if token.type == "UNCLOSED":
            return rule_error("this comment is never closed", place, "Close it with */.")
        if token.type == "STOP":
            return rule_error(
                "this clause ends too early", place, "Close its brackets, and finish its last goal."
            )
        if token.type == "STRAY" and token[0] in "'\"":
            return rule_error(
                "this quoted atom is never closed", place, f"Close it with {token[0]} on its line."
            )
        remedy = "Put commas between goals and a full stop after a clause. Quote a sign: '%'@Doc:P."
        if token in ("‘", "’", "“", "”"):
            remedy = "Write a plain quote: '."
        return rule_error(f"found '{token[:40]}', which cannot stand here in a clause", place, remedy)

    def _term(self, tree: Any, depth: int) -> Term:
        if depth > DEEPEST_TERM:
            token = next(
                part for each in tree.iter_subtrees() for part in each.children if isinstance(part, Token)
            )
            message = f"this is nested more than the limit of {DEEPEST_TERM} levels deep"
            raise rule_error(message, self._own_place(token), "Split it into several clauses.")
        parts = [part if isinstance(part, Token) else self._term(part, depth + 1) for part in tree.children]
        signs = [str(part) for part in parts if isinstance(part, Token)]
        terms = tuple(part for part in parts if not isinstance(part, Token))
        place = self.place(parts[0], parts[-1])
        match tree.data:
            case "group":
                return evolve(terms[0], place=place)
            case "name" if signs[0][0].isupper() or signs[0][0] == "_":
                return Variable(signs[0], place=place)
            case "name" | "atom":
                return Compound(_unquoted(signs[0], place), place=place)
            case "number":
                return Number("".join(signs), place=place)
            case "compound":
                return Compound(_unquoted(signs[0][:-1], place), terms, place=place)
            case "listed":
                return Compound("[|]", terms, place=place) if "|" in signs else Items(terms, place=place)
            case "wordpos":
                return Compound("wordpos", (terms[1], terms[0], terms[2]), place=place)
        return Compound(signs[0], terms, place=place)


def _unquoted(text: str, place: Place) -> str:
    def character(escape: re.Match[str]) -> str:
        hexadecimal, octal, plain = escape.groups()
        if hexadecimal or octal:
            code = int(hexadecimal, 16) if hexadecimal else int(octal, 8)
            if code <= sys.maxunicode:
                return chr(code)
        elif plain is None:
            return "'" if text[0] == "'" else "''"
        elif plain in _CONTROLS or plain in "\\'\"`":
            return _CONTROLS.get(plain, plain)
        raise rule_error(f"'{escape[0]}' is not an escape", place, r"Write a backslash as \\.")

    return _ESCAPE.sub(character, text[1:-1]) if text[0] in "'\"" else text

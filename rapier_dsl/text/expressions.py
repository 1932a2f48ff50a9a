"""Regular expressions over runs of whole tokens: a run matches if `re.fullmatch` would take its text."""

import re
import string
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
lazy import regex

from rapier_dsl.errors import LimitError
from rapier_dsl.text.arrays import NO_SPANS, NOWHERE, Positions, Spans
from rapier_dsl.text.automaton import Automaton, Graph, Tree, parse
from rapier_dsl.text.check import BadValue, covered
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.walks import MANY, accepted_runs, ascii_codes

MAX_COPIES = 10_000
MAX_BACKTRACKING_SECONDS = 1.0
# What each text adds to the time allowed, which ordinary expressions come nowhere near.
_SECONDS_A_TEXT = 50e-6
_SECONDS_A_CHARACTER = 0.2e-6

_POSIX_CLASS = re.compile(r"(?<=\[)\^?\[:[a-z]+:\]")


class Expression:
    """An expression in Python's syntax. It sees the text of a run and nothing around it."""

    def __init__(self, source: str, ignore_case: bool = False) -> None:
        self.source = source
        self.ignore_case = ignore_case
        flags = re.IGNORECASE if ignore_case else 0
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                re.compile(source, flags)
                tree = _without_outer_anchors(parse(source, flags))
            _refuse_hopeless(tree)
            self._graph = Graph(tree)
        except (re.error, OverflowError, ValueError) as error:
            raise BadValue(f"this regular expression is invalid: {error}", _remedy(source)) from None
        except RecursionError:
            raise BadValue("this regular expression is nested too deeply", "Use fewer groups.") from None
        if posix := _POSIX_CLASS.search(source):
            raise BadValue(
                f"Python's syntax has no {posix[0]}", r"Write \d, \w, \s or a range such as [a-z]."
            )
        self._marks = sorted(set(_required_characters(tree)) & set(string.punctuation))
        self._current = Automaton(self._graph, str(self))
        self._backtracker = None if self._graph.is_exact else _Backtracker(self)

    def __str__(self) -> str:
        return f"/{self.source}/{'i' if self.ignore_case else ''}"

    def __repr__(self) -> str:
        return f"Expression({self.source!r}, {self.ignore_case})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.source)

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.source, self.ignore_case)

    @property
    def _automaton(self) -> Automaton:
        if self._current.is_full:
            self._current = Automaton(self._graph, str(self))
        return self._current

    def matches(self, text: str) -> bool:
        """Whether the whole text matches."""
        if not self._automaton.start[text].accepts:
            return False
        return self._backtracker is None or self._backtracker.matches(text)

    def openings(self, tokens: Tokens) -> Positions:
        """The tokens at which a match can start, and perhaps others."""
        return tokens.cached(self, self._openings)

    def _openings(self, tokens: Tokens) -> Positions:
        for mark in self._marks:
            if mark not in tokens.source:
                return NOWHERE
        starts = tokens.vocabulary.passes(self, self._can_open, tokens.ids).nonzero()[0]
        for mark in self._marks:
            if len(starts) > MANY:
                starts = _before_mark(tokens, starts, mark)
        return starts

    def _can_open(self, text: str) -> int:
        start = self._automaton.start
        return start[text[0]].number and start[text].number

    def spans(self, tokens: Tokens, starts: Positions) -> Spans:
        """Every match from those starts that lies within a line, ordered by start and then by end."""
        if not len(starts):
            return NO_SPANS
        found = accepted_runs(self._automaton, tokens, starts, str(self))
        if self._backtracker is None or not found.size:
            return found
        texts = map(tokens.text, found.starts.tolist(), found.ends.tolist(), strict=True)
        return found.take(np.fromiter(map(self._backtracker.matches, texts), np.bool_))


class _Backtracker:
    """Checks what a loosened automaton accepts. It uses the `regex` module, which can be stopped."""

    def __init__(self, expression: Expression) -> None:
        self._name = str(expression)
        self._seconds_left = MAX_BACKTRACKING_SECONDS
        try:
            self._pattern = regex.compile(
                expression.source, regex.IGNORECASE if expression.ignore_case else 0
            )
        except regex.error as error:
            raise BadValue(
                f"this regular expression is invalid: {error}", _remedy(expression.source)
            ) from None

    def matches(self, text: str) -> bool:
        """Slow texts use up the time that is allowed, and quick ones restore it."""
        allowed = self._seconds_left + _SECONDS_A_TEXT + _SECONDS_A_CHARACTER * len(text)
        began = time.thread_time()
        try:
            found = self._pattern.fullmatch(text, timeout=allowed)
        except TimeoutError, MemoryError:
            self._seconds_left = MAX_BACKTRACKING_SECONDS
            raise LimitError(
                f"the regular expression {self._name} backtracks for longer than the limit of "
                f"{MAX_BACKTRACKING_SECONDS:g} s on this text. Write it without nested repeats, or without "
                "lookarounds, \\b and backreferences."
            ) from None
        self._seconds_left = min(max(allowed - (time.thread_time() - began), 0), MAX_BACKTRACKING_SECONDS)
        return found is not None


def _before_mark(tokens: Tokens, starts: Positions, mark: str) -> Positions:
    """The starts from which the rest of the line holds a punctuation mark."""
    holders = tokens.extents[1].searchsorted((ascii_codes(tokens) == ord(mark)).nonzero()[0], "right")
    firsts = tokens.line_start.nonzero()[0]
    holders = holders[holders >= firsts[0]]
    lines = firsts[firsts.searchsorted(holders, "right") - 1]
    return starts[covered(Spans(lines, holders + 1), tokens.size + 1)[starts]]


def _remedy(source: str) -> str:
    if re.search(r"\\[pP]", source):
        return "Python's syntax has no \\p; write [^\\W\\d_] for a letter."
    return "The syntax is Python's; put a backslash before a special character to match the character itself."


def _without_outer_anchors(tree: Tree) -> Tree:
    """A match is always of the whole text, so these add nothing."""
    if tree.data and str(tree[0][1]) in ("AT_BEGINNING", "AT_BEGINNING_STRING"):
        del tree[0]
    if tree.data and str(tree[-1][1]) in ("AT_END", "AT_END_STRING"):
        del tree[-1]
    return tree


def _required_characters(tree: Tree) -> Iterator[str]:
    for operator, argument in tree:
        if operator.name == "LITERAL":
            yield chr(argument)
        elif operator.name == "SUBPATTERN" or (operator.name.endswith("_REPEAT") and argument[0]):
            yield from _required_characters(argument[-1])


def _demanded_copies(part: Any) -> int:
    """The largest product of the least counts of nested repeats, anywhere in a part of a tree."""
    if isinstance(part, int | None):
        return 1
    inner = max(map(_demanded_copies, part), default=1)
    is_repeat = isinstance(part, tuple) and getattr(part[0], "name", "").endswith("_REPEAT")
    return inner * int(max(part[1][0], 1)) if is_repeat else inner


def _refuse_hopeless(tree: Tree) -> None:
    """Refuse the usual ways of writing an expression that no run of tokens can match."""
    if not tree.getwidth()[1]:
        raise BadValue("this regular expression matches no text", "It must match at least one whole token.")
    # The `regex` module writes out every copy that a repeat demands.
    if _demanded_copies(tree) > MAX_COPIES:
        raise BadValue(
            f"this regular expression counts past the limit of {MAX_COPIES:,}", "Use smaller counts."
        )
    if "\n" in _required_characters(tree):
        raise BadValue(
            "a regular expression matches within a line, so never a line break",
            "Write one for each line, with $ between them.",
        )
    for (operator, argument), outward, place in ((tree[0], -1, "after"), (tree[-1], 1, "before")):
        if operator.name == "LITERAL" and chr(argument).isspace():
            raise BadValue(
                "a run of tokens never starts or ends with white space", "Remove the space at its edge."
            )
        if operator.name == "ASSERT" and argument[0] == outward and argument[1].getwidth()[0]:
            raise BadValue(
                "a regular expression cannot look outside the tokens that it matches",
                f"Write {place}(...) beside it.",
            )

"""Says in words why a token cannot stand where it does, and what to write instead."""

import difflib
import re

from attrs import evolve, frozen

from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax.diagnostics import Diagnostic, line_start
from rapier_dsl.syntax.keywords import FUNCTIONS, RULE_KINDS, STATEMENTS
from rapier_dsl.syntax.reading import Reading, UnexpectedTokenError
from rapier_dsl.syntax.scanner import END, QUOTES, Token

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_TERMINALS = {
    "NAME": "a name",
    "STRING": "a quoted string",
    "NUMBER": "a number",
    "BARE": "a word",
    "REGEX": "a regular expression",
    END: "the end of the statement",
}
_IN_BRACKETS = {
    "[": "[tag: NN | NNS, not is: upper]",
    "{": "x{2}, x{1,3} or x{2,}",
    "<": "<slot: pattern>",
    "(": '("a" "b" | "c")',
}
_SLASHES = r"A regular expression goes between slashes: /[a-z]\d+/."
_SPACY = 'Where spaCy has {"LOWER": "a"}, {"TAG": "NN", "OP": "?"}, write "a" [tag: NN]?.'
# What other languages write, by the text from the unexpected token on.
_HABITS = {
    r"//|/\*|--|% \w": "A comment starts with #.",
    r"(\[\s*)?\{\s*[\"']": _SPACY,
    r":-": "This looks like Prolog, which 'rapier convert' turns into rules.",
    r"\.[*+?{]|\.\.\.": "Any one token is _, a gap is _{0,5}, and the rest of a line is until($).",
    r"\\": _SLASHES,
    r";": "Remove it: a statement ends where the next one begins.",
    r"&": "Join conditions with a comma: all of them must hold.",
    r"!": 'Negate a condition as not "x", and a test as [not word: x].',
    r"~": 'An edit distance goes in a test: [like: "invoice"~2].',
    r"[−–][0-9]": "Write the minus sign as a plain hyphen: -1.",
}
_SYNSET = re.compile(r".+\.[nvasr]\.\d\d")
_RUN_ON_NAME = re.compile(r"\w+(?:[-./]\w+)+|[0-9]\w*")


@frozen
class _Stop:
    """Where the parser stopped: at `token`, after `before`, inside the bracket at `before[bracket]`."""

    token: Token
    expected: frozenset[str]
    before: list[Token]
    bracket: int | None

    def behind(self, steps: int = 1) -> str:
        return self.before[-steps].text if len(self.before) >= steps else ""

    @property
    def statement(self) -> str:
        return self.before[0].text if self.before else ""

    @property
    def opener(self) -> str:
        return "" if self.bracket is None else self.before[self.bracket].text

    @property
    def caller(self) -> Token | None:
        """The word that the open round bracket belongs to."""
        if self.opener != "(" or not self.bracket:
            return None
        word = self.before[self.bracket - 1]
        joined = word.text.isidentifier() and word.end == self.before[self.bracket].start
        return word if joined or word.text in FUNCTIONS else None

    @property
    def after_pattern(self) -> bool:
        """By then the parser may have reduced the pattern, and expect only what follows one."""
        holds_patterns = self.statement not in STATEMENTS or self.statement in (
            *RULE_KINDS,
            "pattern",
            "zone",
        )
        in_call = self.caller is not None and self.caller.text in FUNCTIONS
        return "?" in self.expected or (
            holds_patterns and not in_call and self.expected <= {",", ")", ">", END}
        )

    @property
    def rest(self) -> str:
        return self.token.source.text[self.token.start : self.token.start + 200]

    def error(self, message: str, remedy: str) -> Diagnostic:
        return Diagnostic(message, self.token.place, remedy)


def meant_keyword(word: str) -> str | None:
    nearest = difflib.get_close_matches(word[:20].lower(), STATEMENTS, n=1, cutoff=0.75)
    return nearest[0] if nearest else None


def explain(error: UnexpectedTokenError, reading: Reading) -> Diagnostic:
    stop = _Stop(error.token, error.expected, reading.tokens, _open_bracket(reading.tokens))
    for guess in _GUESSES:
        if diagnostic := guess(stop):
            return diagnostic
    return _plainly(stop, _usage(stop))


def _open_bracket(tokens: list[Token]) -> int | None:
    opened = []
    for index, token in enumerate(tokens):
        if token.text in _CLOSERS:
            opened.append(index)
        elif token.text in _CLOSERS.values():
            opened.pop()
    return opened[-1] if opened else None


def _quoting(stop: _Stop) -> Diagnostic | None:
    char = stop.token.text
    if stop.token.type != "STRAY":
        return None
    if char == '"':
        typographic = set(stop.rest.splitlines()[0]) & set("“”")
        remedy = (
            'Close it with a plain ", not a typographic one.'
            if typographic
            else r'Close it with " on the same line. Inside it, write \" for a quote and \n for a line break.'
        )
        return stop.error("this string is never closed", remedy)
    if char in QUOTES:
        kind = "single" if char.isascii() else "typographic"
        return stop.error(
            f"found {char}, a {kind} quote", 'Write strings in plain double quotes: "like this".'
        )
    if char == "/" and not stop.rest.startswith(("//", "/*")) and "REGEX" in stop.expected:
        remedy = 'Close it with / on the same line. To match a slash, write "/".'
        return stop.error("this regular expression is never closed", remedy)
    return None


def _habit(stop: _Stop) -> Diagnostic | None:
    if stop.token.type == END:
        return None
    if stop.behind() == "{" and stop.token.type == "STRING" and stop.token.ahead() == ":":
        return _plainly(stop, _SPACY)
    if stop.behind() == "(" and stop.token.text == "?":
        return _plainly(stop, f"A group is (a | b), a capture <slot: p>, a lookahead before(p). {_SLASHES}")
    remedy = next((remedy for habit, remedy in _HABITS.items() if re.match(habit, stop.rest)), None)
    return _plainly(stop, remedy) if remedy else None


def _no_statement(stop: _Stop) -> Diagnostic | None:
    if "extract" not in stop.expected:
        return None
    word = stop.token.text
    remedy = f"Start with one of {', '.join(keyword for keyword in STATEMENTS if keyword != 'exact')}."
    if stop.token.type != "NAME":
        return stop.error(f"found {_found(stop.token)} where a statement should start", remedy)
    if keyword := meant_keyword(word):
        remedy = f"Did you mean '{keyword}'?"
    elif re.match(r"\w+\+?\(.*:-", stop.rest):
        remedy = _HABITS[":-"]
    return stop.error(f"unknown statement '{word}'", remedy)


def _keyword_as_name(stop: _Stop) -> Diagnostic | None:
    """A keyword in the middle of a line, and nothing like its statement after it."""
    if len(stop.before) != 1 or stop.statement not in STATEMENTS:
        return None
    word = stop.before[0]
    if not word.source.text[line_start(word.source.text, word.start) : word.start].strip():
        return None
    message = f"'{word.text}' is a reserved keyword, which starts a new statement"
    return Diagnostic(message, word.place, f'To match the word, write "{word.text}".')


def _bracket(stop: _Stop) -> Diagnostic | None:
    found = stop.token.text
    closes = found in _CLOSERS.values()
    if stop.bracket is None:
        if closes and stop.after_pattern:
            return stop.error(f"this '{found}' closes nothing", f'Remove it, or to match it write "{found}".')
        return None
    opener = stop.before[stop.bracket]
    closer = _CLOSERS[opener.text]
    if stop.token.type == END:
        return Diagnostic(
            f"this '{opener.text}' is never closed", opener.place, f"Add '{closer}' where it ends."
        )
    if closes and found != closer:
        message = f"found '{found}' where '{closer}' should close the '{opener.text}'"
        return Diagnostic(message, stop.token.place, f"Add '{closer}' before it.", opener.place)
    return None


def _in_item(stop: _Stop) -> Diagnostic | None:
    if stop.opener != "[":
        return None
    found, previous = stop.token.text, stop.behind()
    if previous == "[" and found == "]":
        return stop.error("these brackets hold no test", "Write _ for any one token.")
    if stop.expected == {":"}:
        if stop.behind(2) == "," and found in ("]", ",", "|"):
            return _plainly(stop, f"A comma starts another test. Put | between values: ... | {previous}.")
        return _plainly(stop, f"A test is 'key: value', as in [tag: NN] or [word: a | b]. {_SLASHES}")
    if "not" in stop.expected:
        return stop.error(f"found {_found(stop.token)} where a test's key belongs", _usage(stop))
    if "REGEX" in stop.expected:
        message = f"found {_found(stop.token)} where a value belongs"
        return stop.error(message, 'Write one, and quote it if it is punctuation: [tag: NN | ","].')
    if previous == "~":
        return stop.error(f"found {_found(stop.token)} where an edit distance belongs", _HABITS["~"])
    return _plainly(stop, f"Put | between values and a comma between tests: {_IN_BRACKETS['[']}.")


def _run_on_name(stop: _Stop) -> Diagnostic | None:
    """A name such as covid-19, firms.rule or 2nd, which the scanner cut into several tokens."""
    token = stop.token
    joined = stop.before and stop.before[-1].end == token.start and stop.before[-1].type == "NAME"
    first = stop.before[-1] if joined else token
    match = _RUN_ON_NAME.match(token.source.text, first.start)
    if not match or match.end() <= token.start or not re.search(r"[^\W\d]", match[0]):
        return None
    place = evolve(first.place, end=match.end())
    if _SYNSET.fullmatch(match[0]):
        remedy = f"Write [class: {match[0]}]."
        return Diagnostic(f"the WordNet class '{match[0]}' stands outside a token test", place, remedy)
    return Diagnostic(f"'{match[0]}' is not a plain name", place, f'Put it in quotes: "{match[0]}".')


def _in_pattern(stop: _Stop) -> Diagnostic | None:
    token, caller = stop.token, stop.caller
    if "_" not in stop.expected and not stop.after_pattern:
        return None
    if token.text in FUNCTIONS:
        remedy = 'Set it apart in a rule with commas, outside any brackets: "a"@a, "b"@b, next(a, b).'
        return stop.error(f"{token.text}(...) is a condition, not a part of a pattern", remedy)
    if caller and caller.type == "NAME" and token.text == ",":
        remedy = did_you_mean(caller.text, FUNCTIONS) or f"The functions are {', '.join(FUNCTIONS)}."
        return Diagnostic(f"unknown function '{caller.text}'", caller.place, remedy)
    if token.text == "," and stop.after_pattern:
        return _plainly(
            stop, 'Put spaces between the parts of a pattern, | between alternatives, and "," for a comma.'
        )
    if token.type in ("NUMBER", "STRAY") and token.text.isprintable():
        return _plainly(stop, f'To match it, put it in quotes: "{token.text}".')
    if token.text in ("*", "+", "?"):
        return _plainly(
            stop, f'A repeat follows what it repeats. Any one token is _, and the sign itself "{token.text}".'
        )
    return None


def _in_list(stop: _Stop) -> Diagnostic | None:
    token = stop.token
    if token.type == END:
        return None
    if "file" in stop.expected:
        remedy = "Put each member in quotes. To join classes or patterns, declare a pattern instead."
        return stop.error(f"found {_found(token)} where a member of the class belongs", remedy)
    if stop.statement in ("class", "exact") and "|" in stop.expected:
        return _plainly(stop, f"Put | between the members: {STATEMENTS['class']}.")
    if stop.statement == "template" and token.text == ":":
        return _plainly(stop, f"Give a slot's type with 'as': {STATEMENTS['template']}.")
    if stop.statement == "template" and stop.opener == "{" and "," in stop.expected:
        return _plainly(stop, f"Put commas between the slots: {STATEMENTS['template']}.")
    if stop.opener == "<" and ":" in stop.expected:
        return _plainly(stop, 'Write <slot: pattern>, and quote a name of several words: <"unit price": _>.')
    if stop.statement in RULE_KINDS and ":" in stop.expected and not stop.opener:
        message = f"expected ':' after the head of the rule, but found {_found(token)}"
        return stop.error(message, f"A rule is KIND [name] [weight] [in SCOPE]: conditions. {_usage(stop)}")
    return None


def _plainly(stop: _Stop, remedy: str) -> Diagnostic:
    if stop.token.type == END and stop.before:
        last = stop.before[-1]
        return Diagnostic(f"expected {_expected(stop)} after {_found(last)}", last.place, remedy)
    return stop.error(f"expected {_expected(stop)}, but found {_found(stop.token)}", remedy)


def _found(token: Token) -> str:
    if token.type == END:
        return "nothing"
    if token.type == "STRAY" and not token.text.isprintable():
        return f"the character U+{ord(token.text):04X}"
    text = token.text if len(token.text) <= 40 else f"{token.text[:37]}..."
    return text if token.type == "STRING" else f"'{text}'"


def _expected(stop: _Stop) -> str:
    expected = set(stop.expected)
    if "extract" in expected:
        return "a statement"
    if stop.after_pattern:
        return f"more of the pattern or '{_CLOSERS[stop.opener]}'" if stop.opener else "more of the pattern"
    if "_" in expected:
        return "a pattern"
    if "NAME" in expected:
        expected -= {"STRING", "one", "last"}
    *others, last = sorted(_TERMINALS.get(terminal, f"'{terminal}'") for terminal in expected)
    return f"{', '.join(others)} or {last}" if others else last


def _usage(stop: _Stop) -> str:
    if stop.caller and stop.caller.text in FUNCTIONS:
        example = FUNCTIONS[stop.caller.text]
    elif stop.behind() == "@":
        example = '"thank you"@a'
    elif stop.opener and stop.statement not in ("template", "test"):
        example = _IN_BRACKETS[stop.opener]
    else:
        example = STATEMENTS.get(stop.statement, '"salary:" <salary: [is: number]>')
    return f"For example: {example}"


_GUESSES = (
    _quoting,
    _habit,
    _no_statement,
    _keyword_as_name,
    _bracket,
    _in_item,
    _run_on_name,
    _in_pattern,
    _in_list,
)

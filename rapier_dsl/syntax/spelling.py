"""Strings, names, numbers, regular expressions and comments: read from tokens, and written back."""

import json
import re
from decimal import Decimal

from rapier_dsl.files import printable
from rapier_dsl.syntax import scanner
from rapier_dsl.syntax.diagnostics import rule_error
from rapier_dsl.syntax.nodes import Place, Regex
from rapier_dsl.syntax.scanner import Token

MAX_DIGITS = 9

RANGE = re.compile(r"([0-9]+)\.\.([0-9]+)")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_PLAIN_VALUE = re.compile(r"[\w.$-]*\w[\w.$'-]*")
_ESCAPE_OR_CHARACTER = re.compile(r"\\?.", re.DOTALL)
_BAD_ESCAPE = re.compile(r'(?:[^\\]|\\["\\/bfnrt]|\\u[0-9A-Fa-f]{4})*+(\\.)')


def read_name(token: Token) -> str:
    """The text of a string, or of a bare word."""
    if token.type != "STRING":
        return token.text
    if "\\" not in token.text:
        return token.text[1:-1]
    if bad := _BAD_ESCAPE.match(token.text):
        raise rule_error(
            f"'{bad[1]}' is not an escape",
            Place(token.source, token.start + bad.start(1), token.start + bad.end(1), token.line),
            r"Write a backslash as \\. Strings have JSON's escapes: \" \\ \n \t \u00e9. "
            r"A regular expression goes between slashes: /\d+/.",
        )
    return str(json.loads(token.text, strict=False))


def read_integer(token: Token, text: str | None = None, signed: bool = False) -> int:
    """The whole number in a token, or in that part of its text."""
    text = text or token.text
    if not _INTEGER.fullmatch(text) or (text[0] == "-" and not signed):
        kind = "a whole number" if signed else "a count (0, 1, 2...)"
        raise rule_error(
            f"found '{text}' where {kind} belongs", token.place, "Write a whole number, such as 2."
        )
    _check_size(token, text)
    return int(text)


def read_weight(token: Token) -> Decimal:
    whole, _, decimals = token.text.partition(".")
    _check_size(token, whole)
    if len(decimals.rstrip("0")) > 3:
        rounded = write_weight(round(Decimal(token.text), 3))
        message = f"the weight {token.text} has more than three decimal places"
        raise rule_error(message, token.place, f"Round it to {rounded}.")
    return Decimal(token.text)


def _check_size(token: Token, digits: str) -> None:
    if len(digits.lstrip("+-")) > MAX_DIGITS:
        message = f"this number is too large: the limit is {MAX_DIGITS} digits"
        raise rule_error(message, token.place, "Write a smaller one.")


def read_regex(token: Token) -> Regex:
    body, _, flags = token.text[1:].rpartition("/")
    if flags not in ("", "i"):
        raise rule_error(
            f"unknown flags '{flags}' after a regular expression",
            token.place,
            r"The only flag is i, which ignores case. A slash inside the expression is written \/.",
        )
    source = _ESCAPE_OR_CHARACTER.sub(lambda match: "/" if match[0] == r"\/" else match[0], body)
    return Regex(source, bool(flags), place=token.place)


def read_comment(token: Token) -> str:
    text = token.text[1:].rstrip()
    return text if text.startswith(" #") else text.removeprefix(" ")


def write_string(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(char if printable(char) == char else json.dumps(char)[1:-1] for char in quoted)


def write_name(name: str, keywords: frozenset[str] = frozenset()) -> str:
    """Quoted unless it is an identifier and none of the keywords that count where it stands."""
    return name if scanner.is_name(name) and name not in keywords else write_string(name)


def write_value(value: str) -> str:
    plain = _PLAIN_VALUE.fullmatch(value) or scanner.is_name(value)
    return value if plain and not RANGE.fullmatch(value) else write_string(value)


def write_weight(weight: Decimal) -> str:
    return f"{weight.normalize() + 0:+f}"


def write_regex(regex: Regex) -> str:
    body = _ESCAPE_OR_CHARACTER.sub(_regex_character, regex.source) or "(?:)"
    return f"/{body}/i" if regex.ignore_case else f"/{body}/"


def _regex_character(match: re.Match[str]) -> str:
    char = match[0][-1]
    if char in "/\\":
        return f"\\{char}"
    return match[0] if printable(char) == char else printable(char)


def write_comment(text: str) -> str:
    """Always one line: a line break in the text would turn the rest of it into rules."""
    text = "\t".join(map(printable, text.rstrip().split("\t")))
    return f"#{text}" if not text or text.startswith(("#", " #")) else f"# {text}"

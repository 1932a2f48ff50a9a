"""Decides what an entry is: a command, statements, a pattern or a text. No error in it ends the session."""

import re
from collections.abc import Callable

import click

from rapier_dsl.errors import RapierError
from rapier_dsl.files import printable
from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.syntax.keywords import STATEMENTS
from rapier_dsl.syntax.mistakes import meant_keyword
from rapier_dsl.syntax.parser import parse
from rapier_dsl.tools.display import show
from rapier_dsl.tools.listing import without_comments
from rapier_dsl.tools.repl.commands import ALIASES, COMMANDS, find
from rapier_dsl.tools.repl.session import Session
from rapier_dsl.tools.search import forget_compilations, search_for

SOURCE_NAME = "<input>"
_COMMAND = re.compile(r"([:\\.%/]?)(\w*|\?)(?:\(\))?(?:\s+(.*))?", re.DOTALL)
_FIRST_WORD = re.compile(r"(?:\s*#.*\n)*\s*(\w+)(.*)")
# Several words in a row, and none of the signs that open an item, a capture or a literal.
_PROSE = re.compile(r"\w(?:[^\s\[<\"]*+\s++){4}[^\[<]+")
_HARMLESS_WITHOUT_COLON = frozenset(COMMANDS) - {"save", "delete", "unload", "add", "undo", "edit", "more"}


def execute(session: Session, entry: str) -> None:
    _attempt(lambda: _refresh(session, entry))
    if entry.strip():
        _attempt(lambda: _interpret(session, entry.strip()))


def _attempt(action: Callable[[], None]) -> None:
    try:
        action()
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, Exception) as error:
        _report(error)


def _report(error: BaseException) -> None:
    if isinstance(error, RapierError | click.ClickException):
        show(str(error))
        return
    # What was cut short may have left a compiler half-way through a pattern.
    forget_compilations()
    if isinstance(error, KeyboardInterrupt):
        show("Interrupted.")
    elif isinstance(error, OSError):
        show(printable(f"{error.filename or 'rapier'}: {error.strerror or error}"))
    else:
        show(printable(f"That failed unexpectedly, but the rules and texts are as they were: {error!r}"))


def _refresh(session: Session, entry: str) -> None:
    if session.draft.is_outdated() and entry.strip().lstrip(":") != "reload":
        try:
            session.reload()
        except RapierError as error:
            show(
                [str(error), f"{session.draft.name} has changed but cannot be used. The earlier rules stay."]
            )


def _interpret(session: Session, entry: str) -> None:
    if command := _command_in(entry, session):
        name, argument = command
        find(name)[1].run(session, argument.strip())
    elif _is_statement(entry):
        if statements := without_comments(parse(entry, SOURCE_NAME)):
            session.define(statements)
    else:
        _search_or_paste(session, entry)


def _command_in(entry: str, session: Session) -> tuple[str, str] | None:
    """Commands open with a colon, but people also try none, or the sign of another program."""
    match = _COMMAND.fullmatch(entry)
    sign, name, argument = match.groups("") if match else (entry[0], entry[1:], "")
    if sign == ":":
        return name, argument
    is_known = match and (name in COMMANDS or name in ALIASES)
    if not is_known or name in session.rules.compilation.names.local or (sign == "/" and "/" in argument):
        return None
    is_harmless = ALIASES.get(name, name) in _HARMLESS_WITHOUT_COLON or argument.endswith(".rule")
    is_plainly_meant = sign or not argument or (is_harmless and name not in STATEMENTS)
    return (name, argument) if is_plainly_meant else None


def _is_statement(entry: str) -> bool:
    """Also with a misspelt keyword, so that the parser can say which was meant."""
    if not (match := _FIRST_WORD.match(entry)):
        return entry.startswith("#")
    word, rest = match.groups()
    return word in STATEMENTS or bool(re.match(r"[\w .+-]*[:=]\s*\S", rest) and meant_keyword(word))


def _search_or_paste(session: Session, entry: str) -> None:
    try:
        search = search_for(entry, session.rules, name=SOURCE_NAME)
    except RuleError:
        if not _PROSE.fullmatch(entry):
            raise
        search = None
    if search is None or (search.notes and _PROSE.fullmatch(entry)):
        show("That is no pattern, so it is taken as a text. To search for words, quote them.")
        session.paste(entry)
    else:
        session.search(search)

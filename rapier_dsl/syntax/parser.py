"""Rule source to a tree. After an error it resumes at the next statement, so one run finds them all."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from rapier_dsl.syntax.comments import Written, commented
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError, column, rule_error
from rapier_dsl.syntax.keywords import RULE_KINDS, STATEMENTS
from rapier_dsl.syntax.leaves import children, deeper_than
from rapier_dsl.syntax.mistakes import explain, meant_keyword
from rapier_dsl.syntax.nodes import Condition, Module, Node, Place, Source
from rapier_dsl.syntax.reading import Reading, UnexpectedTokenError
from rapier_dsl.syntax.scanner import END, Token, count_breaks, scan

MAX_DEPTH = 50
MAX_ERRORS = 100

# A word that opens a line and does not look like an entry of a list.
_OPENING_WORD = re.compile(r"(?<=[\r\n])([^\S\r\n]*+)(\w++)(?![^\S\r\n]*[,|}\]>)])")
_REST_OF_HEAD = re.compile(r"[\w .+-]*[:=]")
# The statements that define no name, and the signs that one which does was swallowed by an error in them.
_NAMELESS = (*RULE_KINDS, "test", "template", "select")
_DEFINING = re.compile(r"\b(?:class|pattern|zone|use)\s")


def parse(source: str, name: str = "<rules>") -> Module:
    """The tree of a rule file. Raises RuleError with every syntax error."""
    module, errors = parse_partly(source, name)
    if errors:
        raise RuleError(errors)
    return module


def parse_partly(source: str, name: str = "<rules>") -> tuple[Module, list[Diagnostic]]:
    """The statements that parse, and an error for each one that does not."""
    origin = Source(name, source)
    errors: list[Diagnostic] = []
    statements = tuple(commented(_statements(origin, errors)))
    return Module(statements, place=Place(origin, 0, len(source), 1)), errors


def parse_conditions(source: str, name: str = "<rules>") -> tuple[Condition, ...]:
    """What follows the colon of a rule."""
    reading = Reading(Source(name, source), 0, 1, len(source))
    try:
        conditions: tuple[Condition, ...] = reading.read("conditions")
    except UnexpectedTokenError as error:
        raise RuleError([explain(error, reading)]) from None
    check_depth(conditions)
    return conditions


def _statements(source: Source, errors: list[Diagnostic]) -> Iterator[Written]:
    first, comments = _first_token(source, 0, 1)
    yield Written(None, [], [], comments)
    while first.type != END:
        if len(errors) >= MAX_ERRORS:
            remedy = "Mend those above, and check that this is a rule file."
            errors.append(Diagnostic(f"stopped reading after {MAX_ERRORS} errors", first.place, remedy))
            return
        reading = Reading(source, first.start, first.line, len(source.text))
        outcome = _attempt(reading)
        if isinstance(outcome, Written):
            yield outcome
            if reading.following is None:
                return
            first = reading.following
            continue
        # The error may lie in the next statement, whose first word was taken for a name.
        stop = _next_statement(first, reading.tokens[-1].end if reading.tokens else first.end)
        outcome = _attempt(Reading(source, first.start, first.line, stop))
        if isinstance(outcome, Written):
            yield outcome
        else:
            is_nameless = first.text in _NAMELESS and not _DEFINING.search(source.text, first.start, stop)
            errors.append(evolve(outcome, hides_no_name=is_nameless))
        first, _ = _first_token(source, stop, first.line + count_breaks(source.text, first.start, stop))


def _first_token(source: Source, start: int, line: int) -> tuple[Token, list[Token]]:
    comments = []
    tokens = scan(source, start, line, len(source.text))
    while (token := next(tokens)).type == "COMMENT":
        comments.append(token)
    return token, comments


def _attempt(reading: Reading) -> Written | Diagnostic:
    try:
        statement = reading.read("statement")
        if len(reading.tokens) > MAX_DEPTH:
            check_depth(children(statement))
    except UnexpectedTokenError as error:
        return explain(error, reading)
    except RuleError as error:
        return error.diagnostics[0]
    end = reading.tokens[-1].end
    inside = [comment for comment in reading.comments if comment.start < end]
    return Written(statement, reading.tokens, inside, reading.comments[len(inside) :])


def check_depth(roots: Sequence[Node]) -> None:
    if node := deeper_than(roots, MAX_DEPTH):
        remedy = "Flatten it: drop needless groups, or split it into several rules."
        raise rule_error(f"this is nested more than the limit of {MAX_DEPTH} levels deep", node.place, remedy)


def _next_statement(first: Token, read_up_to: int) -> int:
    """Where the next line starts that opens with a keyword, or is unindented and resembles a statement."""
    text = first.source.text
    margin = column(first.place) - 1
    for match in _OPENING_WORD.finditer(text, first.end):
        indent, word = match.groups()
        outdented = len(indent) <= margin
        if word in STATEMENTS and (outdented or match.end() >= read_up_to):
            return match.start()
        if outdented and (_REST_OF_HEAD.match(text, match.end()) or meant_keyword(word)):
            return match.start()
    return len(text)

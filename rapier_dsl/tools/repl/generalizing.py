"""The commands that mark examples, and offer rules that cover them."""

import re

from rapier_dsl.errors import InputError
from rapier_dsl.files import printable
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.tools.assessment import occurrences
from rapier_dsl.tools.display import Excerpt, counted, name_of, paint, quoted, show
from rapier_dsl.tools.explain.questions import unquoted
from rapier_dsl.tools.listing import one_line_source
from rapier_dsl.tools.repl.session import Session
lazy from rapier_dsl.tools.repl.offers import offers

_SLOT_AND_REST = re.compile(r"(\w*)\s*[:=]?\s*(.*)", re.DOTALL)
_IN_BRACKETS = re.compile(r"(.*?)\[([^\[\]]+)\](.*)", re.DOTALL)
_VALUE = re.compile(r'"[^"]+"|[^",\s][^",]*')
USAGE = (
    "Mark two or more examples first, as in :mark city Austin, or list them: :generalize city Austin, Oslo"
)


def mark(session: Session, argument: str) -> None:
    slot, rest = _slot_and_rest(argument)
    if not slot:
        show([_described(*each) for each in session.marks] or USAGE)
    elif not rest:
        raise InputError(f"Give a value: :mark {slot} Austin, or :mark {slot} Work in [Austin]")
    elif typed := _IN_BRACKETS.fullmatch(unquoted(rest)):
        before, value, after = typed.groups()
        document = session.texts.paste(before + value + after)
        places = occurrences(document, slot, [value])
        _keep(session, document, [span for span in places if span.start >= len(before)], value)
    else:
        _mark_value(session, slot, rest)


def _slot_and_rest(argument: str) -> tuple[str, str]:
    match = _SLOT_AND_REST.fullmatch(argument)
    assert match
    return match[1], match[2]


def _mark_value(session: Session, slot: str, typed: str) -> None:
    """Its first unmarked occurrence: in the text named, else in the current one, else in any."""
    named, value = session.texts.opening_name(typed)
    value = unquoted(value)
    first = "".join(value.casefold().split()[:1])
    for document in [named] if named else [session.texts.choose(), *session.texts.documents]:
        places = occurrences(document, slot, [value]) if first in document.text.casefold() else []
        if fresh := [span for span in places if (document, span) not in session.marks]:
            _keep(session, document, sorted(fresh, key=lambda span: span.text != value), value)
            return
    _keep(session, session.texts.choose(), [], value)


def _keep(session: Session, document: Document, places: list[Span], value: str) -> None:
    if not places:
        raise InputError(f"{quoted(value)} is not in the text as whole tokens, or is marked already.")
    session.marks.append((document, places[0]))
    show(f"Marked {_described(document, places[0])}")


def _described(document: Document, span: Span) -> str:
    excerpt = Excerpt.of(document.text, span.start, span.end).marked()
    return f"{span.label} in {paint(name_of(document), 'place')}: {excerpt}"


def unmark(session: Session, _: str) -> None:
    if not session.marks:
        raise InputError("Nothing is marked.")
    show(f"Unmarked {_described(*session.marks.pop())}")


def generalize(session: Session, argument: str) -> None:
    slot, values = _slot_and_rest(argument)
    slot = slot or (session.marks[-1][1].label if session.marks else "")
    if values:
        session.marks = [(document, span) for document, span in session.marks if span.label != slot]
    for value in _VALUE.findall(values):
        _mark_value(session, slot, value.strip())
    marks = [(document, span) for document, span in session.marks if span.label == slot]
    if len(marks) < 2:
        raise InputError(USAGE)
    found = offers(marks, session.rules, session.texts)
    session.offers = [matches.search.rule for matches in found]
    for number, matches in enumerate(found, 1):
        show(
            [
                f"{number}. {paint(one_line_source(matches.search.rule), 'match')}",
                f"   {' '.join(matches.summary())}",
            ]
        )
    covered = counted(len(marks), "example")
    show(printable(f"Each covers the {covered}. Take one with :add NUMBER, and :undo if it disappoints."))

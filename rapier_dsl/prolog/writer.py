"""Terms and clauses as Prolog text, in which any name or word stays an atom."""

import re
from collections import Counter
from collections.abc import Container

from rapier_dsl.files import printable
from rapier_dsl.prolog.terms import Clause, Compound, Items, Number, Term, Variable, subterms
from rapier_dsl.syntax.layout import Box, Line, Part, Writer, around, flat

_PLAIN = re.compile(r"[a-z][A-Za-z0-9_]*")
# As an operand, an atom that is itself an operator needs brackets.
_OPERATOR = re.compile(
    r"\W+|as|discontiguous|div|divmod|dynamic|initialization|is|meta_predicate|mod|module_transparent"
    r"|multifile|public|rdiv|rem|table|tdiv|thread_initialization|thread_local|tnot|volatile|xor"
)


def write_clause(clause: Clause) -> str:
    comments = [f"% {printable(line)}".rstrip() for line in clause.comments]
    if not clause.goals:
        return "\n".join([*comments, f"{flat(_part(clause.head, ()))}.\n"])
    mentions = Counter(
        term for goal in (clause.head, *clause.goals) for term in subterms(goal) if isinstance(term, Variable)
    )
    singletons = {variable for variable, count in mentions.items() if count == 1}
    writer = Writer([Line(f"{flat(_part(clause.head, singletons))} :-")])
    writer.block([_part(goal, singletons) for goal in clause.goals], ", ", stacked=True)
    return "\n".join([*comments, *(line.code for line in writer.lines)]) + ".\n"


def _part(term: Term, singletons: Container[Variable]) -> Part:
    match term:
        case Compound(name, ()):
            return _atom(name)
        case Number(text):
            return text
        case Variable(name):
            return "_" if term in singletons else name
        case Items(items):
            return Box("[", [_part(item, singletons) for item in items], ", ", "]")
        case Compound("=" | "-" as sign, (left, right)):
            operand = flat(_part(left, singletons))
            is_operator = isinstance(left, Compound) and _OPERATOR.fullmatch(left.name)
            return around(f"({operand}){sign}" if is_operator else operand + sign, _part(right, singletons))
        case Compound("\\+", (goal,)):
            return around("\\+ ", _part(goal, singletons))
    return Box(
        f"{_atom(term.name)}(", [_part(argument, singletons) for argument in term.arguments], ", ", ")"
    )


def _atom(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else f"'{''.join(map(_character, name))}'"


def _character(char: str) -> str:
    if char in "'\\":
        return f"\\{char}"
    if "\ud800" <= char <= "\udfff":
        # Prolog has no character for half of a surrogate pair. No token is spelled like its escape.
        return f"\\{printable(char)}"
    return char if char.isprintable() else f"\\x{ord(char):x}\\"

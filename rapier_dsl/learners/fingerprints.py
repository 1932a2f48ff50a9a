"""Short digests, kept at the foot of a learned file, that tell untouched statements from a person's edits.

A fingerprint has two halves: one for what a statement is about, and one for all that it says. So a
rule that was reworded or removed can be known again when a learner offers it with another weight.
Both are taken from the formatted statement, which is why layout does not count as an edit.
"""

import hashlib
import re
import string
import textwrap
from collections.abc import Iterable

from attrs import evolve, frozen

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.syntax.nodes import ClassDef, Rule, Select, Statement, Template

HALF = 3
ALPHABET = string.digits + string.ascii_letters
PER_LINE = 17
HEADING = (
    "# Fingerprints, by which `rapier learn` tells what it wrote from what you added, changed or removed:"
)

_DIGESTS = rf"((?:[{ALPHABET}]{{{2 * HALF}}})+)"
_LINE = re.compile(rf"^[ \t]*(?:{re.escape(HEADING)}|# ~{_DIGESTS}?~{_DIGESTS}?)[ \t]*(?=\r?$)", re.MULTILINE)


@frozen
class Footer:
    """`seal` vouches that the file's other statements are copies from a `--from` file."""

    fingerprints: frozenset[str] = frozenset()
    seal: str = ""

    def __str__(self) -> str:
        lines = textwrap.wrap("".join(sorted(self.fingerprints)), 2 * HALF * PER_LINE)
        return "\n".join([HEADING, *(f"# ~{line}~" for line in lines)]) + f"{self.seal}\n"


def without_footer(source: str) -> tuple[str, Footer]:
    """The source with its footer's lines left empty, so that line numbers hold, and the footer."""
    lines = _LINE.findall(source)
    fingerprints = textwrap.wrap("".join(digests for digests, _ in lines), 2 * HALF)
    return _LINE.sub("", source), Footer(frozenset(fingerprints), "".join(seal for _, seal in lines))


def subject(statement: Statement) -> str:
    """The first half: a rule without its weight and comments, a definition's name, or a unique kind."""
    if isinstance(statement, Select | Template):
        return _digest(type(statement).__name__)
    if isinstance(statement, Definition):
        return _digest(statement.name)
    if isinstance(statement, Rule):
        statement = evolve(statement, weight=None, comments=(), remark=None)
    return _digest(str(statement))


def fingerprint(statement: Statement) -> str:
    if isinstance(statement, ClassDef):
        # Long classes are many times quicker to digest this way than formatted.
        members = [(str(member), member.comments, member.remark) for member in statement.members]
        said = repr((statement.name, statement.exact, statement.comments, statement.remark, members))
        return subject(statement) + _digest(said)
    return subject(statement) + _digest(str(statement))


def seal(origin: str, statements: Iterable[Statement]) -> str:
    return _digest(" ".join([origin, *map(fingerprint, statements)]), 2 * HALF)


def _digest(text: str, length: int = HALF) -> str:
    number = int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(length))

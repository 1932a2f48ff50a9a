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

from attrs import evolve

from rapier_dsl.syntax.nodes import Rule, Select, Statement, Template

HALF = 3
ALPHABET = string.digits + string.ascii_letters
PER_LINE = 16
HEADING = (
    "# By these fingerprints, `rapier learn` tells what it wrote from what you added, changed or removed."
)
LINE = re.compile(
    rf"^[ \t]*(?:{re.escape(HEADING)}|# ~((?:[{ALPHABET}]{{{2 * HALF}}})+)~)[ \t\r]*$", re.MULTILINE
)


def subject(statement: Statement) -> str:
    """The first half: a rule without its weight and comments, or the kind of a statement that occurs once."""
    if isinstance(statement, Select | Template):
        return _digest(type(statement).__name__)
    if isinstance(statement, Rule):
        statement = evolve(statement, weight=None, comments=(), remark=None)
    return _digest(str(statement).strip())


def fingerprint(statement: Statement) -> str:
    return subject(statement) + _digest(str(statement).strip())


def footer(fingerprints: Iterable[str]) -> str:
    lines = textwrap.wrap("".join(sorted(set(fingerprints))), 2 * HALF * PER_LINE)
    return "".join([f"{HEADING}\n", *(f"# ~{line}~\n" for line in lines)])


def without_footer(source: str) -> tuple[str, frozenset[str]]:
    """The source with its footer's lines left empty, so that line numbers hold, and their fingerprints."""
    return LINE.sub("", source), frozenset(textwrap.wrap("".join(LINE.findall(source)), 2 * HALF))


def _digest(text: str) -> str:
    number = int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(HALF))

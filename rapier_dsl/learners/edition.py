"""A rule file sorted into what a learner wrote and nobody touched, and what is a person's."""

import re
from pathlib import Path

from attrs import evolve, frozen

from rapier_dsl.compiler.loader import file_beside
from rapier_dsl.compiler.wordlists import read_entries, write_entry
from rapier_dsl.errors import RapierError
from rapier_dsl.files import read_text
from rapier_dsl.learners.fingerprints import Footer, fingerprint, without_footer
from rapier_dsl.syntax.nodes import ClassDef, Comment, Member, MemberFile, Node, Statement
from rapier_dsl.syntax.parser import parse

# A stretch of source, and the text to put in its place.
Edit = tuple[int, int, str]

_REST_OF_LINE = re.compile(r"[ \t]*(?:#.*)?\r?\n?")
_BLANK_LINES = re.compile(r"(?:\r?\n){3,}")


@frozen
class Edition:
    """`source` lacks the footer. `learned` is as written, and `inlined` the same with its word lists read.

    `lost` holds the fingerprints of learned statements that a person has changed or removed.
    """

    source: str
    base: Path
    footer: Footer
    own: list[Statement]
    learned: list[Statement]
    inlined: list[Statement]
    lost: frozenset[str]

    @classmethod
    def of(cls, source: str, name: str, base: Path) -> Edition:
        source, footer = without_footer(source)
        own, learned, inlined, found = [], [], [], set()
        for statement in parse(source, name).statements:
            whole = _inlined(statement, base) if footer.fingerprints else None
            if whole and (digest := fingerprint(whole)) in footer.fingerprints:
                learned.append(statement)
                inlined.append(whole)
                found.add(digest)
            else:
                own.append(statement)
        return cls(source, base, footer, own, learned, inlined, footer.fingerprints - found)

    @property
    def own_source(self) -> str:
        """The person's statements, exactly as they typed them."""
        if not self.footer.fingerprints:
            return self.source.rstrip()
        rest = edited(self.source, [(*self._extent(statement), "") for statement in self.learned])
        return _BLANK_LINES.sub("\n\n", rest).lstrip("\r\n").rstrip()

    def _extent(self, statement: Statement) -> tuple[int, int]:
        """With the comments above it and the rest of its last line."""
        start, end = extent(statement)
        for _ in () if isinstance(statement, Comment) else statement.comments:
            start = self.source.rfind("\n", 0, self.source.rfind("\n", 0, start)) + 1
        rest = _REST_OF_LINE.match(self.source, end)
        return start, rest.end() if rest else end


def extent(node: Node) -> tuple[int, int]:
    assert node.place, "a parsed node has a place"
    return node.place.start, node.place.end


def edited(source: str, edits: list[Edit]) -> str:
    parts, done = [], 0
    for start, end, replacement in sorted(edits):
        parts += [source[done:start], replacement]
        done = end
    return "".join(parts) + source[done:]


def list_text(members: list[Member]) -> str:
    return "".join(f"{write_entry(member.text, member.canonical)}\n" for member in members)


def _inlined(statement: Statement, base: Path) -> Statement | None:
    """A class as it was before its words were moved to a file, or None if that file shows a person's hand."""
    match statement:
        case ClassDef(members=[MemberFile(path, comments=(), remark=None)]):
            try:
                text = read_text(file_beside(base, path))
            except RapierError:
                return None
            members = [Member(*entry) for entry in read_entries(text)]
            has_notes = list_text(members).split() != text.split()
            return None if has_notes else evolve(statement, members=tuple(members))
    return statement

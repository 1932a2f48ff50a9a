"""The rule file being worked on. It always compiles: a change that would break it is refused whole."""

import re
from collections.abc import Iterable
from pathlib import Path

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.errors import InputError
from rapier_dsl.files import printable, read_text, replacing
from rapier_dsl.learners.edition import edited, extent
from rapier_dsl.learners.fingerprints import without_footer
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError, line_start
from rapier_dsl.syntax.parser import parse
from rapier_dsl.tools.formatting import line_ending, rewrite
from rapier_dsl.tools.listing import uncommented

UNTITLED = "<rules>"
_REST_OF_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n|\Z)")


class Draft:
    """`stored` is what the file held when it was last read or written."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.stored = ""
        self.rules = self._compiled("")
        self.history: list[Rules] = []
        # The rules before the last change, undo or reload.
        self.previous: Rules | None = None
        self._stamps: list[tuple[int, int] | None] = [None] * len(self._files())

    @property
    def name(self) -> str:
        return printable(str(self.path or UNTITLED))

    @property
    def is_unsaved(self) -> bool:
        return self.rules.source != self.stored

    def change(self, added: Iterable[nodes.Statement] = (), removed: Iterable[nodes.Statement] = ()) -> None:
        """A definition, template or `select` takes the place of its namesake."""
        try:
            rules = self._compiled(_changed(self.rules.source, list(added), list(removed)))
        except RuleError as error:
            raise InputError(f"{error}\nThe rules are unchanged.") from None
        self.history.append(self.rules)
        self.previous, self.rules = self.rules, rules

    def undo(self) -> None:
        if not self.history:
            raise InputError("There is nothing to undo.")
        self.previous, self.rules = self.rules, self.history.pop()

    def is_outdated(self) -> bool:
        """Whether the file, or one that it names, has been touched since it was last looked at."""
        return self._stamps != list(map(_stamp, self._files()))

    def reload(self) -> None:
        """Take up the file as it is now, and make the unsaved changes again on top of it."""
        self._stamps = list(map(_stamp, self._files()))
        stored = self._read()
        added, removed = differences(parse(self.stored), self.rules.tree)
        parse(stored, self.name)
        self.previous, self.rules = self.rules, self._compiled(_changed(stored, added, removed))
        # Undoing past this point, and saving, would silently drop the edit that was made outside.
        self.stored, self.history = stored, self.history if stored == self.stored else []
        self._stamps = list(map(_stamp, self._files()))

    def save(self) -> None:
        assert self.path
        if self._read() != self.stored:
            raise InputError(
                f"{self.name} has changes that could not be loaded, so it was left as it is. "
                "Mend it, or name another file: :save OTHER.rule"
            )
        if self.path.exists():
            rewrite(self.path, self.rules.source)
        else:
            with replacing(self.path) as out:
                out.write(self.rules.source)
        self.stored = self.rules.source
        self._stamps = list(map(_stamp, self._files()))

    def _read(self) -> str:
        """A file that is gone must not take the rules with it."""
        return read_text(self.path) if self.path and self.path.exists() else self.stored

    def _files(self) -> list[Path]:
        return [*filter(None, [self.path]), *self.rules.files]

    def _compiled(self, source: str) -> Rules:
        return Rules(source, self.name, self.path.parent if self.path else Path(), self.path, None)


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def differences(old: nodes.Module, new: nodes.Module) -> tuple[list[nodes.Statement], list[nodes.Statement]]:
    """The statements added, and those removed."""
    return _only_in(new, old), _only_in(old, new)


def _only_in(one: nodes.Module, other: nodes.Module) -> list[nodes.Statement]:
    shared = set(other.statements)
    return [each for each in one.statements if each not in shared and not isinstance(each, nodes.Comment)]


def _identity(statement: nodes.Statement) -> object:
    """What a file can hold only one of."""
    if isinstance(statement, Definition):
        return statement.name
    return type(statement) if isinstance(statement, nodes.Template | nodes.Select) else uncommented(statement)


def _changed(source: str, added: list[nodes.Statement], removed: list[nodes.Statement]) -> str:
    """Everything else stays exactly as it was typed. A `use` goes first, and other additions last."""
    present = {_identity(each): each for each in parse(source).statements}
    fresh = {_identity(each): each for each in added}
    edits = [
        (*_whole_lines(source, present[key]), "")
        for key in set(map(_identity, removed)) & present.keys() - fresh.keys()
    ]
    ending = line_ending(source)
    # The fingerprints of a learned file stay at its foot.
    body = without_footer(source)[0].rstrip()
    foot = len(body) if source.startswith(body) else len(source)
    if rest := _REST_OF_LINE.match(source, foot):
        foot = rest.end() if source.strip() else 0
    appended = ""
    for key, statement in fresh.items():
        if key in present:
            edits.append((*extent(present[key]), str(uncommented(statement)).replace("\n", ending)))
        elif isinstance(statement, nodes.Use):
            top = min(
                (_whole_lines(source, each)[0] for each in present.values() if isinstance(each, nodes.Use)),
                default=0,
            )
            edits.append((top, top, f"{statement}{ending}"))
        else:
            appended += f"{statement}\n".replace("\n", ending)
    gap = ending if appended and foot and source[foot - 1] not in "\r\n" else ""
    return edited(source[:foot], edits) + gap + appended + source[foot:]


def _whole_lines(source: str, statement: nodes.Statement) -> tuple[int, int]:
    """With its remark and line break, unless it shares a line with another statement."""
    start, end = extent(statement)
    rest, first = _REST_OF_LINE.match(source, end), line_start(source, start)
    return (first, rest.end()) if rest and not source[first:start].strip() else (start, end)

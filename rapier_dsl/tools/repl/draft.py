"""The rule file being worked on. It always compiles: a change that would break it is refused whole."""

import re
from collections.abc import Iterable
from pathlib import Path

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.errors import InputError
from rapier_dsl.files import printable, read_text
from rapier_dsl.learners.edition import edited, extent
from rapier_dsl.learners.fingerprints import without_footer
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError, line_start
from rapier_dsl.syntax.parser import parse, parse_partly
from rapier_dsl.tools.formatting import line_ending, rewrite
from rapier_dsl.tools.listing import uncommented, without_comments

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
        self._stamps = self._stamped()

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
        self._stamps = self._stamped() | self._stamps

    def undo(self) -> None:
        if not self.history:
            raise InputError("There is nothing to undo.")
        self.previous, self.rules = self.rules, self.history.pop()

    def is_outdated(self) -> bool:
        """Whether the file, or one that it names, has been touched since it was last looked at."""
        return any(self._stamps.get(path, stamp) != stamp for path, stamp in self._stamped().items())

    def reload(self) -> None:
        """Take up the file as it is now, and make the unsaved changes again on top of it."""
        self._stamps = self._stamped()
        stored = self._read()
        added, removed = differences(parse(self.stored), self.rules.tree)
        # Changes can only be made to a file that parses. The compiler reports its other errors too.
        _, faults = parse_partly(stored, self.name)
        rules = self._compiled(stored if faults else _changed(stored, added, removed))
        self.previous, self.rules = self.rules, rules
        # Undoing past this point, and saving, would silently drop the edit that was made outside.
        self.stored, self.history = stored, self.history if stored == self.stored else []
        self._stamps = self._stamped()

    def save(self) -> None:
        assert self.path
        if self._read() != self.stored:
            raise InputError(
                f"{self.name} has changes that could not be loaded, so it was left as it is. "
                "Mend it, or name another file: :save OTHER.rule"
            )
        rewrite(self.path, self.rules.source)
        self.stored = self.rules.source
        self._stamps = self._stamped()

    def _read(self) -> str:
        """A file that is gone must not take the rules with it."""
        return read_text(self.path) if self.path and self.path.exists() else self.stored

    def _stamped(self) -> dict[Path, tuple[int, int] | None]:
        return {path: _stamp(path) for path in [*filter(None, [self.path]), *self.rules.files]}

    def _compiled(self, source: str) -> Rules:
        return Rules(source, self.name, self.path.parent if self.path else Path(), self.path, None)


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def differences(old: nodes.Module, new: nodes.Module) -> tuple[list[nodes.Statement], list[nodes.Statement]]:
    """The statements added, and those removed."""
    return _only_in(new, old), _only_in(old, new)


def _only_in(one: nodes.Module, other: nodes.Module) -> list[nodes.Statement]:
    shared = set(map(uncommented, without_comments(other)))
    return [each for each in without_comments(one) if uncommented(each) not in shared]


def _identity(statement: nodes.Statement) -> object:
    """What a file can hold only one of."""
    if isinstance(statement, Definition):
        return statement.name
    return type(statement) if isinstance(statement, nodes.Template | nodes.Select) else uncommented(statement)


def _changed(source: str, added: list[nodes.Statement], removed: list[nodes.Statement]) -> str:
    """Everything else stays exactly as it was typed. A `use` joins the others, and the rest go last."""
    present = {_identity(each): each for each in without_comments(parse(source))}
    fresh = {_identity(each): each for each in added}
    gone = set(map(_identity, removed)) & present.keys() - fresh.keys()
    edits = [(*_whole_lines(source, present[key]), "") for key in gone]
    uses = [_whole_lines(source, each)[0] for each in present.values() if isinstance(each, nodes.Use)]
    first = last = ""
    for key, statement in fresh.items():
        if key in present:
            edits.append((*extent(present[key]), _ended_as(source, str(uncommented(statement)))))
        elif isinstance(statement, nodes.Use):
            first += f"{statement}\n"
        else:
            last += f"{statement}\n"
    top = min(uses, default=0)
    foot = _foot(source)
    body = edited(source[:foot], [*edits, (top, top, _ended_as(source, first))])
    if last:
        last = _gap_after(body) + last
    return body + _ended_as(source, last) + source[foot:]


def _ended_as(source: str, text: str) -> str:
    return text.replace("\n", line_ending(source))


def _foot(source: str) -> int:
    """Where the last line ends, before the fingerprints of a learned file."""
    body = without_footer(source)[0].rstrip()
    if not source.startswith(body):
        return len(source)
    rest = _REST_OF_LINE.match(source, len(body))
    return rest.end() if rest and body else len(body)


def _gap_after(body: str) -> str:
    """A closing comment needs a blank line, or it would seem to be about what is added."""
    is_open = bool(body) and not body.endswith(("\r", "\n"))
    is_comment = any(line.lstrip().startswith("#") for line in body.splitlines()[-1:])
    return "\n" * (is_open + is_comment)


def _whole_lines(source: str, statement: nodes.Statement) -> tuple[int, int]:
    """With its remark and line break, unless it shares a line with another statement."""
    start, end = extent(statement)
    rest, first = _REST_OF_LINE.match(source, end), line_start(source, start)
    return (first, rest.end()) if rest and not source[first:start].strip() else (start, end)

"""Follow `use` statements, and list a program's statements in order, each with its file."""

import os
from functools import cache
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from rapier_dsl.errors import RapierError, did_you_mean
from rapier_dsl.files import read_text
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic
from rapier_dsl.syntax.parser import parse, parse_partly

STANDARD_FOLDER = Path(str(resources.files("rapier_dsl.stdlib")))
DEEPEST_USE = 50
Definition = nodes.ClassDef | nodes.PatternDef | nodes.ZoneDef


@frozen
class File:
    """`title` is what results call it: its path from the main file's folder."""

    title: str
    folder: Path
    is_standard: bool = False
    is_main: bool = False


class Located(NamedTuple):
    statement: nodes.Statement
    file: File


def standard_modules() -> list[str]:
    return sorted(path.stem for path in STANDARD_FOLDER.glob("*.rule"))


@cache
def standard_module(name: str) -> nodes.Module:
    return parse((STANDARD_FOLDER / f"{name}.rule").read_text("utf-8"), f"stdlib/{name}.rule")


def module_defining(name: str) -> str | None:
    for module in standard_modules():
        statements = standard_module(module).statements
        if any(isinstance(statement, Definition) and statement.name == name for statement in statements):
            return module
    return None


class Loader:
    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics
        self.statements: list[Located] = []
        self.paths: list[Path] = []
        self._standard: set[str] = set()
        self._open: list[Path] = []

    def load(self, module: nodes.Module, file: File, path: Path | None = None) -> None:
        depth = len(self._open)
        if path is not None:
            self.paths.append(path.resolve())
            self._open.append(path.resolve())
        for statement in module.statements:
            if isinstance(statement, nodes.Use):
                for used in statement.imports:
                    if used.is_file:
                        self._use_file(used, file)
                    else:
                        self._use_standard(used)
            elif isinstance(statement, Definition) or not file.is_standard:
                self.statements.append(Located(statement, file))
        del self._open[depth:]

    def _use_standard(self, used: nodes.Import) -> None:
        name = used.target
        if name in self._standard:
            return
        if name not in (known := standard_modules()):
            remedy = (
                f'{did_you_mean(name, known)} It has {", ".join(known)}. Quote a file: use "{name}.rule".'
            )
            self._error(f"the standard library has no module '{name}'", used, remedy.strip())
            return
        self._standard.add(name)
        self.load(standard_module(name), File(name, STANDARD_FOLDER, is_standard=True))

    def _use_file(self, used: nodes.Import, user: File) -> None:
        try:
            path = file_beside(user.folder, used.target)
            resolved = path.resolve()
            if resolved in self._open:
                names = [*(each.name for each in self._open[self._open.index(resolved) :]), resolved.name]
                remedy = "Move what they share into a file that uses neither."
                self._error(f"these files use each other in a cycle: {' -> '.join(names)}", used, remedy)
            elif len(self._open) >= DEEPEST_USE:
                self._error(
                    f"files use files more than {DEEPEST_USE} deep", used, "Use them from the main file."
                )
            elif resolved not in self.paths:
                module, errors = parse_partly(read_text(path), str(path))
                self.diagnostics += errors
                title = Path(os.path.normpath(Path(user.title).parent / used.target)).as_posix()
                self.load(module, File(title, path.parent), path)
        except RapierError as error:
            self._error(f"cannot read {error}", used, "A path is relative to the file that names it.")

    def _error(self, message: str, node: nodes.Node, remedy: str) -> None:
        self.diagnostics.append(Diagnostic(message, node.place, remedy))


def file_beside(folder: Path, written: str) -> Path:
    """The regular file that a rule file names. Anything else, such as a pipe, could block a run for ever."""
    path = folder / written
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises for a name that is too long
        raise RapierError(f"{path}: there is no such file")
    return path

"""The compiler's front door: from a tree to a program, or to every error in it."""

from collections.abc import Iterable
from pathlib import Path

from rapier_dsl.compiler.assembly import Assembler
from rapier_dsl.compiler.loader import File, Loader
from rapier_dsl.compiler.lowering import Lowering
from rapier_dsl.compiler.names import Names
from rapier_dsl.engine.program import Program
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError


class Compilation:
    """A tree with its imports loaded and its names resolved. `path` is its file, if it has one."""

    def __init__(
        self,
        module: nodes.Module,
        title: str,
        folder: Path,
        path: Path | None = None,
        syntax_errors: Iterable[Diagnostic] = (),
    ) -> None:
        self.diagnostics = list(syntax_errors)
        self.main = File(title, folder, is_main=True)
        loader = Loader(self.diagnostics)
        loader.load(module, self.main, path)
        self._is_complete = not self.diagnostics
        self.statements, self._paths = loader.statements, loader.paths
        all_names_known = all(each.hides_no_name for each in self.diagnostics)
        self.names = Names(self.statements, self.diagnostics)
        self.lowering = Lowering(self.names, self.diagnostics, all_names_known)
        self.assembler = Assembler(self.lowering)

    @property
    def files(self) -> list[Path]:
        """The rule files and word lists that have been read."""
        return [*self._paths, *self.lowering.classes.word_lists]

    def program(self) -> Program:
        program = self.assembler.program(self.statements, self._is_complete)
        self.raise_errors()
        return program

    def raise_errors(self) -> None:
        """Raise the errors found since the last call, in the order of their places."""
        if self.diagnostics:
            errors = sorted(dict.fromkeys(self.diagnostics), key=_place_order)
            self.diagnostics.clear()
            raise RuleError(errors)


def _place_order(diagnostic: Diagnostic) -> tuple[str, int]:
    return (diagnostic.place.source.name, diagnostic.place.start) if diagnostic.place else ("", 0)

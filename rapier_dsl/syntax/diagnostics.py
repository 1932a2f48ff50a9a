"""Messages about rule files, each with its place, a caret and the remedy."""

from collections.abc import Iterable
from typing import Literal

from attrs import frozen

from rapier_dsl.errors import RapierError
from rapier_dsl.syntax.nodes import Place


@frozen
class Diagnostic:
    """`other` is the second place, where two clash."""

    message: str
    place: Place | None
    remedy: str = ""
    other: Place | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        return f"{self.severity}: {self.message}\n{self.remedy}"


class RuleError(RapierError):
    """Every error found in a program."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

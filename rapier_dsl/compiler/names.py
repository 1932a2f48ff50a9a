"""The classes, patterns and zones of a program, and what a name means in a file."""

from collections.abc import Iterable

from attrs import define

from rapier_dsl.compiler.loader import Definition, File, Located, module_defining
from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic

_KINDS = {nodes.ClassDef: "class", nodes.PatternDef: "pattern", nodes.ZoneDef: "zone"}


@define(eq=False)
class Named:
    node: Definition
    file: File
    is_used: bool = False

    @property
    def kind(self) -> str:
        return _KINDS[type(self.node)]


class Names:
    """A local name shadows a standard one, but never changes what the standard library itself means."""

    def __init__(self, statements: Iterable[Located], diagnostics: list[Diagnostic]) -> None:
        self.local: dict[str, Named] = {}
        self.standard: dict[str, Named] = {}
        for node, file in statements:
            if not isinstance(node, Definition):
                continue
            table = self.standard if file.is_standard else self.local
            if earlier := table.get(node.name):
                message = f"the name '{node.name}' is defined twice"
                diagnostics.append(
                    Diagnostic(message, node.place, "Rename or remove one.", earlier.node.place)
                )
            else:
                table[node.name] = Named(node, file)

    def find(self, name: str, file: File) -> Named | None:
        found = (None if file.is_standard else self.local.get(name)) or self.standard.get(name)
        if found:
            found.is_used = True
        return found

    def of_kind(self, *kinds: str) -> list[str]:
        return [name for name, named in (self.standard | self.local).items() if named.kind in kinds]

    def hint(self, name: str, *kinds: str) -> str:
        """How an unknown name may be mended, if there is a likely way."""
        if name not in self.standard and (module := module_defining(name)):
            return f"The standard library has it: add 'use {module}'."
        return did_you_mean(name, self.of_kind(*kinds))

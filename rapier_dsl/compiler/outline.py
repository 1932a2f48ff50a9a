"""What a pattern names, and how: the facts that the checks of a rule need, with their places."""

from attrs import Factory, define

from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.names import Named, Names
from rapier_dsl.syntax import nodes


@define
class Outline:
    captures: dict[str, nodes.Capture] = Factory(dict)
    labels: dict[str, nodes.Labelled] = Factory(dict)
    # Slots that are captured with a pattern of their own somewhere, and those that stand bare somewhere.
    filled: frozenset[str] = frozenset()
    bare: frozenset[str] = frozenset()
    # Names that one match can bind more than once, and those bound inside themselves.
    repeated: frozenset[str] = frozenset()
    self_nested: frozenset[str] = frozenset()
    # An alternative that captures nothing, or the whole pattern; None if every way through captures.
    captureless: nodes.Pattern | None = None
    # A `_*` or its like: outside any capture, and inside one.
    open_gap: nodes.Repeat | None = None
    captured_gap: nodes.Repeat | None = None

    @property
    def names(self) -> dict[str, nodes.Node]:
        return {**self.labels, **self.captures}


class Outliner:
    """For patterns that were lowered without an error, so that no name is unknown or recursive."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._defined: dict[Named, Outline] = {}

    def outline(self, node: nodes.Pattern, file: File) -> Outline:
        found = Outline(captureless=node)
        match node:
            case nodes.Ref(name):
                named = self._names.find(name, file)
                if named and isinstance(named.node, nodes.PatternDef) and not named.file.is_standard:
                    if named not in self._defined:
                        self._defined[named] = self.outline(named.node.body, named.file)
                    self._absorb(found, self._defined[named])
            case nodes.Sequence(parts):
                for part in parts:
                    inner = self.outline(part, file)
                    if inner.captures or inner.labels:
                        found.repeated |= found.names.keys() & inner.names.keys()
                    self._absorb(found, inner)
            case nodes.Choice(options):
                outlines = [self.outline(option, file) for option in options]
                for inner in outlines:
                    self._absorb(found, inner)
                if found.captures:
                    found.captureless = next(filter(None, (inner.captureless for inner in outlines)), None)
            case nodes.Repeat(body, _, most):
                self._absorb(found, self.outline(body, file))
                if most is None or most > 1:
                    found.repeated |= found.names.keys()
                if most is None and self._is_wildcard(body, file):
                    found.open_gap = node
            case nodes.Until(body) | nodes.Look(_, body):
                self._absorb(found, self.outline(body, file))
            case nodes.Labelled(body, label):
                self._absorb(found, self.outline(body, file))
                found.self_nested |= found.names.keys() & {label}
                found.labels[label] = node
            case nodes.Capture():
                self._capture(found, node, file)
        return found

    def _capture(self, found: Outline, node: nodes.Capture, file: File) -> None:
        if node.body is None:
            found.bare |= {node.slot}
        else:
            self._absorb(found, self.outline(node.body, file))
            found.filled |= {node.slot}
        found.self_nested |= found.names.keys() & {node.slot}
        found.captures = {node.slot: node} | found.captures
        found.captureless = None
        found.captured_gap, found.open_gap = found.captured_gap or found.open_gap, None

    def _is_wildcard(self, node: nodes.Pattern, file: File) -> bool:
        if isinstance(node, nodes.Ref) and (named := self._names.find(node.name, file)):
            return isinstance(named.node, nodes.PatternDef) and self._is_wildcard(named.node.body, named.file)
        return isinstance(node, nodes.Wildcard)

    @staticmethod
    def _absorb(found: Outline, inner: Outline) -> None:
        found.open_gap = found.open_gap or inner.open_gap
        found.captured_gap = found.captured_gap or inner.captured_gap
        if not (inner.captures or inner.labels):
            return
        found.captures = found.captures | inner.captures
        found.labels = found.labels | inner.labels
        found.filled |= inner.filled
        found.bare |= inner.bare
        found.repeated |= inner.repeated
        found.self_nested |= inner.self_nested
        if inner.captures and found.captureless is not None:
            found.captureless = inner.captureless

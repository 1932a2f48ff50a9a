"""The leaves of a statement, between which comments stand, and how deeply it nests."""

from collections.abc import Sequence

from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.nodes import Node


def children(node: Node) -> Sequence[Node]:
    """The nodes written directly inside. An item's tests do not count: it is a leaf."""
    match node:
        case nodes.Sequence(parts) | nodes.Choice(parts) | nodes.Rule(conditions=parts):
            return parts
        case nodes.Use(entries) | nodes.Template(slots=entries) | nodes.ClassDef(members=entries):
            return entries
        case nodes.TestCase(expected=expected) | nodes.ExpectRecord(fields=expected):
            return expected
    body = getattr(node, "body", None)
    return [body] if body else []


def leaves(node: Node) -> list[Node]:
    return [leaf for child in children(node) for leaf in leaves(child) or [child]]


def deeper_than(roots: Sequence[Node], limit: int) -> Node | None:
    """A node that lies under more levels than the limit. No recursion: any depth may come in."""
    level = roots
    for _ in range(limit + 1):
        level = [child for node in level for child in children(node)]
    return level[0] if level else None

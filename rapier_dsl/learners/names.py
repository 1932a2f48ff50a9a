"""The names that statements define, mention and act on, and how to change them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import evolve, fields

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.syntax.nodes import (
    Capture,
    Fragment,
    Node,
    Ref,
    Rule,
    Slot,
    Statement,
    Test,
)

NAMING_KEYS = ("class", "in")


def nodes_in(node: Node) -> Iterator[Node]:
    """The node and every node below it."""
    yield node
    for field in fields(type(node)):
        value = getattr(node, field.name)
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from nodes_in(child)


def defined(statements: Iterable[Statement]) -> set[str]:
    return {statement.name for statement in statements if isinstance(statement, Definition)}


def mentioned(statements: Iterable[Statement]) -> set[str]:
    """The classes, patterns and zones that the statements refer to."""
    names: set[str] = set()
    for node in (node for statement in statements for node in nodes_in(statement)):
        match node:
            case Ref(name) | Rule(scope=str(name)) | Slot(type=str(name)):
                names.add(name)
            case Test(key, values) if key in NAMING_KEYS:
                names.update(value for value in values if isinstance(value, str))
    return names


def needed(candidates: list[Statement], users: list[Statement]) -> list[Statement]:
    """The definitions among the candidates that `users` refer to, directly or through one another."""
    found: list[Statement] = []
    while True:
        names = mentioned(users + found)
        wider: list[Statement] = [each for each in candidates if defined([each]) & names]
        if len(wider) == len(found):
            return found
        found = wider


def targets(statement: Statement) -> list[str]:
    """The slots, or the record type or category, that a rule is about."""
    if not isinstance(statement, Rule):
        return []
    if statement.name is not None and statement.kind != "extract":
        return [statement.name]
    return list(
        dict.fromkeys(node.slot for node in nodes_in(statement) if isinstance(node, Capture | Fragment))
    )


def fresh_name(name: str, taken: set[str]) -> str:
    """The name itself if it is free, else the first free one of `name_2`, `name_3` and so on."""
    spellings = [name, *(f"{name}_{number}" for number in range(2, len(taken) + 2))]
    return next(spelling for spelling in spellings if spelling not in taken)


def renamed[AnyNode: Node](node: AnyNode, names: Mapping[str, str]) -> AnyNode:
    """The node with its classes, patterns and zones called by their new names."""

    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        return renamed(value, names) if isinstance(value, Node) else value

    changes = {field.name: visit(getattr(node, field.name)) for field in fields(type(node))}
    if isinstance(node, Definition | Ref):
        changes["name"] = names.get(node.name, node.name)
    elif isinstance(node, Test) and node.key in NAMING_KEYS:
        changes["values"] = tuple(names.get(value, value) for value in changes["values"])
    elif isinstance(node, Rule) and node.scope:
        changes["scope"] = names.get(node.scope, node.scope)
    return evolve(node, **changes)

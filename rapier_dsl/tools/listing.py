"""A program's rules as they were written, for the tools that name or quote them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rapier_dsl.compiler.loader import File
from rapier_dsl.evaluate.answers import Target
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.scanner import count_breaks


class WrittenRule(NamedTuple):
    """`number` and `origin` are those by which the engine and results know it."""

    number: int
    node: nodes.Rule
    file: File

    @property
    def origin(self) -> str:
        return origin(self.node, self.file)

    @property
    def source(self) -> str:
        return one_line_source(self.node)


def origin(node: nodes.Node, file: File) -> str:
    title = f"stdlib/{file.title}.rule" if file.is_standard else file.title
    return f"{title}:{first_line(node)}"


def is_rule_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".rule", ".rules")


def first_line(node: nodes.Node) -> int:
    assert node.place, "a parsed node has a place"
    return node.place.line


def holds_line(statement: nodes.Statement, line: str) -> bool:
    if not (line.isdecimal() and (place := statement.place)):
        return False
    return 0 <= int(line) - place.line <= count_breaks(place.source.text, place.start, place.end)


def written_rules(rules: Rules) -> list[WrittenRule]:
    located = [(node, file) for node, file in rules.compilation.statements if isinstance(node, nodes.Rule)]
    return [WrittenRule(number, node, file) for number, (node, file) in enumerate(located)]


def without_comments(module: nodes.Module) -> list[nodes.Statement]:
    """Its statements, less those that are only comments."""
    return [each for each in module.statements if not isinstance(each, nodes.Comment)]


def uncommented(statement: nodes.Statement) -> nodes.Statement:
    return evolve(statement, comments=(), remark=None, asides=())


def one_line_source(statement: nodes.Statement) -> str:
    return printable(" ".join(line.strip() for line in str(uncommented(statement)).split("\n")))


def targets(rules: Rules) -> list[Target]:
    """Everything that the rules can yield."""
    return [
        *(Target("slot", name) for name in rules.slots),
        *(Target("record", name) for name in rules.record_fields),
        *(Target("category", name) for name in rules.categories),
    ]


def zones_named(rule: nodes.Rule) -> Iterator[str]:
    if rule.scope:
        yield rule.scope
    for node in (node for condition in rule.conditions for node in nodes.walk(condition)):
        for test in node.tests if isinstance(node, nodes.Item) else ():
            if test.key == "in":
                yield from map(str, test.values)

"""The syntax tree. The parser and the learners build it; `str(node)` is its formatted source."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal as OneOf

from attrs import field, frozen

lazy from rapier_dsl.syntax.formatter import format_node


@frozen
class Source:
    """The text of a rule file, and the name that messages and results give it."""

    name: str
    text: str = field(repr=False)


@frozen
class Place:
    """A stretch of a source: offsets with the end excluded, and the line, from 1, where it starts."""

    source: Source
    start: int
    end: int
    line: int


@frozen
class Node:
    place: Place | None = field(default=None, kw_only=True, eq=False, repr=False)

    def __str__(self) -> str:
        return format_node(self)


# Patterns


@frozen
class Literal(Node):
    text: str


@frozen
class Wildcard(Node):
    pass


@frozen
class Regex(Node):
    """`source` is what Python compiles: a slash in it carries no backslash."""

    source: str
    ignore_case: bool = False


@frozen
class Fuzzy(Node):
    """The value `"invoice"~2`."""

    word: str
    distance: int


@frozen
class Range(Node):
    """The value `3..5`. A lone number is a plain string."""

    low: int
    high: int


Value = str | Regex | Fuzzy | Range


@frozen
class Test(Node):
    key: str
    values: tuple[Value, ...]
    negated: bool = False


@frozen
class Item(Node):
    tests: tuple[Test, ...]


@frozen
class Ref(Node):
    """The name of a pattern or a class."""

    name: str


@frozen
class Anchor(Node):
    sign: OneOf["^", "$"]


@frozen
class Repeat(Node):
    body: Pattern
    least: int
    most: int | None


@frozen
class Until(Node):
    body: Pattern


@frozen
class Look(Node):
    side: OneOf["after", "before"]
    body: Pattern
    negated: bool = False


@frozen
class Capture(Node):
    """Without a body, the bare `<slot>`: a span that something else supplies."""

    slot: str
    body: Pattern | None = None


@frozen
class Labelled(Node):
    body: Pattern
    label: str


@frozen
class Sequence(Node):
    """Two or more parts; `sequence()` takes any number."""

    parts: tuple[Pattern, ...]


@frozen
class Choice(Node):
    """Two or more options; `choice()` takes any number."""

    options: tuple[Pattern, ...]


Pattern = (
    Literal
    | Wildcard
    | Regex
    | Item
    | Ref
    | Anchor
    | Repeat
    | Until
    | Look
    | Capture
    | Labelled
    | Sequence
    | Choice
)


def sequence(*parts: Pattern) -> Pattern:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Sequence) else [part])]
    return flat[0] if len(flat) == 1 else Sequence(tuple(flat))


def choice(*options: Pattern) -> Pattern:
    return options[0] if len(options) == 1 else Choice(options)


# Conditions


@frozen
class Not(Node):
    body: Condition


@frozen
class Next(Node):
    first: str
    least: int
    most: int
    second: str


@frozen
class Fragment(Node):
    first: str
    second: str
    slot: str


@frozen
class Agree(Node):
    """`same_word`, `same_stem`, or `similar` with its edit distance."""

    kind: OneOf["same_word", "same_stem", "similar"]
    first: str
    second: str
    distance: int = 0


@frozen
class Category(Node):
    name: str


Condition = Pattern | Not | Next | Fragment | Agree | Category


def walk(node: Condition) -> Iterator[Condition]:
    """The node and every condition or pattern written inside it, in source order."""
    yield node
    match node:
        case Sequence(children) | Choice(children):
            for child in children:
                yield from walk(child)
        case Repeat() | Until() | Look() | Capture() | Labelled() | Not() if node.body is not None:
            yield from walk(node.body)


# Statements


@frozen
class Aside:
    """A comment inside a statement. `gap` counts the statement's leaves that stand before it."""

    text: str
    gap: int
    own_line: bool = False


@frozen
class Commented(Node):
    """Comments are held without their `#`: the lines above, and the remark at the end of the line."""

    comments: tuple[str, ...] = field(default=(), kw_only=True)
    remark: str | None = field(default=None, kw_only=True)
    asides: tuple[Aside, ...] = field(default=(), kw_only=True)
    blank_before: bool = field(default=False, kw_only=True, eq=False, repr=False)


@frozen
class Comment(Commented):
    """Comment lines that stand apart from any statement."""


@frozen
class Import(Node):
    """A standard library module, or with `is_file` a path relative to the importing file."""

    target: str
    is_file: bool = False


@frozen
class Use(Commented):
    imports: tuple[Import, ...]


@frozen
class Slot(Commented):
    """`last due as date(dmy)` has the keep `last`, the type `date` and the argument `dmy`."""

    name: str
    keep: OneOf["one", "last"] | None = None
    type: str | None = None
    argument: str | None = None


@frozen
class Template(Commented):
    name: str
    slots: tuple[Slot, ...]


@frozen
class Member(Commented):
    text: str
    canonical: str | None = None


@frozen
class MemberFile(Commented):
    """A word list: one member a line, optionally followed by `-> canonical form`."""

    path: str


@frozen
class ClassDef(Commented):
    name: str
    members: tuple[Member | MemberFile, ...]
    exact: bool = False


@frozen
class PatternDef(Commented):
    name: str
    body: Pattern


@frozen
class ZoneDef(Commented):
    name: str
    body: Pattern


@frozen
class Select(Commented):
    mode: OneOf["exclusive", "all"]


Kind = OneOf["extract", "record", "classify", "weigh", "reject"]


@frozen
class Rule(Commented):
    kind: Kind
    conditions: tuple[Condition, ...]
    name: str | None = None
    weight: Decimal | None = None
    scope: str | None = None


@frozen
class ExpectSlot(Node):
    slot: str
    value: str


@frozen
class ExpectRecord(Node):
    type: str
    fields: tuple[ExpectSlot, ...]


@frozen
class ExpectCategory(Node):
    name: str


@frozen
class TestCase(Commented):
    """With no expectations, `-> nothing`."""

    text: str
    expected: tuple[ExpectSlot | ExpectRecord | ExpectCategory, ...]


Statement = Comment | Use | Template | ClassDef | PatternDef | ZoneDef | Select | Rule | TestCase


@frozen
class Module(Node):
    statements: tuple[Statement, ...] = ()

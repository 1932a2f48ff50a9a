"""A tree to its source, in the one layout of `rapier fmt`."""

from collections.abc import Iterator, Sequence

from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.keywords import FUNCTIONS, RESERVED
from rapier_dsl.syntax.layout import INDENT, WIDTH, Box, Line, Part, Writer, aligned, around, flat
from rapier_dsl.syntax.nodes import Aside, Commented, Node
from rapier_dsl.syntax.spelling import (
    write_comment,
    write_name,
    write_regex,
    write_string,
    write_value,
    write_weight,
)

_SIGNS = {(0, 1): "?", (0, None): "*", (1, None): "+"}
_IN_TEMPLATE = frozenset({"as"})
_IN_HEAD = frozenset({"in"})
_IN_TEST = RESERVED | {"nothing"}


def format_node(node: Node) -> str:
    """A module ends in a line break. What is less than a statement stays on one line."""
    if isinstance(node, nodes.Module):
        return "".join(f"{line}\n" for line in aligned(_module(node)))
    if isinstance(node, nodes.Statement):
        return "\n".join(aligned(_statement(node)))
    return flat(_part(node))


def _module(module: nodes.Module) -> Iterator[Line]:
    previous = None
    for statement in module.statements:
        if previous and (statement.blank_before or isinstance(previous, nodes.Comment)):
            yield Line("")
        yield from _statement(statement)
        previous = statement


def _statement(statement: nodes.Statement) -> list[Line]:
    if isinstance(statement, nodes.Comment):
        return _comment_lines([*statement.comments, *filter(None, [statement.remark])])
    head, body = _head_and_body(statement)
    entries = _entries(statement)
    line = f"{head} {body.flat}"
    blanks = [gap for gap, entry in enumerate(entries) if gap and entry.blank_before]
    annotated = blanks or any(entry.comments or entry.remark is not None for entry in entries)
    if len(line) <= WIDTH and not annotated and not statement.asides:
        return [*_comment_lines(statement.comments), Line(line, statement.remark)]
    writer = Writer([Line(head)])
    writer.note(statement.asides)
    for gap in blanks:
        writer.note_blank(gap)
    for gap, entry in enumerate(entries):
        writer.note(Aside(text, gap, own_line=True) for text in entry.comments)
    _wrap(statement, body, writer)
    return _comment_lines([*statement.comments, *writer.unplaced()]) + writer.lines


def _wrap(statement: nodes.Statement, body: Box, writer: Writer) -> None:
    entries = _entries(statement)
    remarks = [Aside(entry.remark, gap) for gap, entry in enumerate(entries, 1) if entry.remark is not None]
    if isinstance(statement, nodes.Template):
        writer.note(remarks)
        writer.lines[-1].code += " {"
        if entries:
            writer.block(body.parts, ", ", stacked=True)
            writer.lines[-1].code += ","
        writer.end_line(0, comment_indent=INDENT)
        writer.lines[-1] = Line("}", statement.remark)
    elif isinstance(statement, nodes.ClassDef):
        # The end of the last line belongs to the last member.
        writer.lines[-1].remark = statement.remark
        last = entries[-1].remark if entries else None
        writer.note(remarks if last is None else remarks[:-1])
        writer.block(body.parts, " | ")
        writer.lines[-1].remark = last
    else:
        writer.block(body.parts, body.separator)
        writer.lines[-1].remark = statement.remark


def _comment_lines(comments: Sequence[str]) -> list[Line]:
    return [Line(write_comment(text)) for text in comments]


def _entries(statement: nodes.Statement) -> Sequence[Commented]:
    if isinstance(statement, nodes.Template):
        return statement.slots
    return statement.members if isinstance(statement, nodes.ClassDef) else ()


def _head_and_body(statement: nodes.Statement) -> tuple[str, Box]:
    match statement:
        case nodes.Rule(conditions=[only]):
            return _rule_head(statement), _unwrapped(only)
        case nodes.Rule(conditions=conditions):
            return _rule_head(statement), _listed(conditions)
        case nodes.Use(imports):
            return "use", _listed(imports)
        case nodes.Template(name, slots):
            body = Box("{ ", [_part(slot) for slot in slots], ", ", " }") if slots else Box("{}", [])
            return f"template {write_name(name)}", body
        case nodes.ClassDef(name, members, exact):
            head = f"{'exact ' if exact else ''}class {write_name(name, RESERVED)} ="
            return head, Box("", [_part(member) for member in members], " | ")
        case nodes.PatternDef(name, pattern):
            return f"pattern {write_name(name, RESERVED)} =", _unwrapped(pattern)
        case nodes.ZoneDef(name, pattern):
            return f"zone {write_name(name)} =", _unwrapped(pattern)
        case nodes.TestCase(text, expected):
            return f"test {write_string(text)} ->", _listed(expected) if expected else Box("", ["nothing"])
        case nodes.Select(mode):
            return "select", Box("", [mode])
    raise TypeError(f"not a statement with a body: {statement!r}")


def _rule_head(rule: nodes.Rule) -> str:
    words: list[str] = [rule.kind]
    if rule.name is not None:
        words.append(write_name(rule.name, _IN_HEAD))
    if rule.weight is not None:
        words.append(write_weight(rule.weight))
    if rule.scope is not None:
        words += ["in", write_name(rule.scope)]
    return " ".join(words) + ":"


def _listed(entries: Sequence[Node]) -> Box:
    return Box("", [_part(entry) for entry in entries], ", ")


def _unwrapped(node: Node) -> Box:
    """The parts of a statement's only pattern are the statement's own, and so are not indented twice."""
    part = _part(node)
    return (
        part if isinstance(part, Box) and isinstance(node, nodes.Sequence | nodes.Choice) else Box("", [part])
    )


def _part(node: Node | str) -> Part:
    match node:
        case str():
            return write_value(node)
        case nodes.Literal():
            return write_string(node.text)
        case nodes.Item():
            item = Box("[", [_part(test) for test in node.tests], ", ", "]")
            item.is_leaf = True
            return item
        case nodes.Test():
            opening = f"not {node.key}: " if node.negated else f"{node.key}: "
            return Box(opening, [_part(value) for value in node.values], " | ")
        case nodes.Sequence():
            return _sequence(node.parts)
        case nodes.Capture():
            slot = write_name(node.slot)
            return around(f"<{slot}: ", _part(node.body), ">") if node.body else f"<{slot}>"
        case nodes.Repeat():
            return around("", _grouped(node.body, nodes.Repeat), _times(node.least, node.most))
        case nodes.Wildcard():
            return "_"
        case nodes.Choice():
            options = [_part(option) for option in node.options]
            nested = [isinstance(option, nodes.Choice) for option in node.options]
            return Box(
                "", [around("(", o, ")") if n else o for o, n in zip(options, nested, strict=True)], " | "
            )
        case nodes.Labelled():
            return around("", _grouped(node.body, nodes.Labelled), f"@{write_name(node.label)}")
        case nodes.Until():
            return around("until(", _part(node.body), ")")
        case nodes.Look():
            return around(f"{'not_' if node.negated else ''}{node.side}(", _part(node.body), ")")
        case nodes.Not():
            return around("not ", _part(node.body))
        case nodes.ExpectRecord():
            return around(f"{write_name(node.type, _IN_TEST)}(", _listed(node.fields), ")")
    return _word(node)


def _sequence(elements: Sequence[nodes.Pattern]) -> Box:
    parts = [_grouped(element) for element in elements]
    for index, element in enumerate(elements[:-1]):
        # Before a bracket, a pattern named `next` would read as the condition.
        if isinstance(element, nodes.Ref) and element.name in FUNCTIONS:
            parts[index] = f"({element.name})" if flat(parts[index + 1])[0] == "(" else element.name
    return Box("", parts)


def _grouped(element: nodes.Pattern, *also: type) -> Part:
    part = _part(element)
    return around("(", part, ")") if isinstance(element, (nodes.Sequence, nodes.Choice, *also)) else part


def _times(least: int, most: int | None) -> str:
    if least == most:
        return f"{{{least}}}"
    return _SIGNS.get((least, most)) or f"{{{least},{'' if most is None else most}}}"


def _word(node: Node) -> str:
    """What is never broken over lines."""
    match node:
        case nodes.Member(text, canonical):
            return write_string(text) + ("" if canonical is None else f" -> {write_string(canonical)}")
        case nodes.Ref(word) | nodes.Anchor(word):
            return word
        case nodes.Regex():
            return write_regex(node)
        case nodes.Fuzzy(word, distance):
            return f"{write_string(word)}~{distance}"
        case nodes.Range(low, high):
            return f"{low}..{high}"
        case nodes.Next(first, least, most, second):
            bounds = [least, most] if least != most else [] if least == 1 else [least]
            return _call("next", first, *bounds, second)
        case nodes.Fragment(first, second, slot):
            return _call("fragment", first, second, slot)
        case nodes.Agree(kind, first, second, distance):
            return _call(kind, first, second, *([distance] if kind == "similar" else []))
        case nodes.Category(name):
            return _call("category", name)
        case nodes.Import(target, is_file):
            return write_string(target) if is_file else target
        case nodes.Slot():
            return _slot(node)
        case nodes.MemberFile(path):
            return f"file {write_string(path)}"
        case nodes.ExpectSlot(slot, value):
            return f"{write_name(slot, _IN_TEST)}: {write_string(value)}"
        case nodes.ExpectCategory(name):
            return write_name(name, _IN_TEST)
    raise TypeError(f"not a node of the syntax tree: {node!r}")


def _call(function: str, *arguments: str | int) -> str:
    written = (write_name(argument) if isinstance(argument, str) else str(argument) for argument in arguments)
    return f"{function}({', '.join(written)})"


def _slot(slot: nodes.Slot) -> str:
    text = f"{slot.keep or ''} {write_name(slot.name, _IN_TEMPLATE)}".lstrip()
    if slot.type is not None:
        text += f" as {write_name(slot.type)}"
    return text if slot.argument is None else f"{text}({write_name(slot.argument)})"

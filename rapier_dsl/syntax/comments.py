"""Gives each comment of a file to the statement, slot or class member that it stands by."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve, frozen

from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.leaves import leaves
from rapier_dsl.syntax.nodes import Aside, Statement
from rapier_dsl.syntax.scanner import Token
from rapier_dsl.syntax.spelling import read_comment


@frozen
class Written:
    """A statement as it was parsed: its tokens, the comments among them, and those that follow it."""

    statement: Statement | None
    tokens: list[Token]
    inside: list[Token]
    after: list[Token]


def commented(stretches: Iterable[Written]) -> Iterator[Statement]:
    above: list[Token] = []
    last_line = 0
    for written in stretches:
        after = written.after
        if written.statement:
            first, last = written.tokens[0], written.tokens[-1]
            blocks = _blocks(above)
            attached = blocks.pop() if above and above[-1].line + 1 == first.line else []
            for block in blocks:
                yield _apart(block, last_line)
                last_line = block[-1].line
            remark = None
            if after and after[0].line == last.line:
                remark, after = read_comment(after[0]), after[1:]
            blank = 0 < last_line < (attached[0] if attached else first).line - 1
            yield _annotated(written.statement, written, tuple(map(read_comment, attached)), remark, blank)
            above, last_line = [], last.line
        above += after
    for block in _blocks(above):
        yield _apart(block, last_line)
        last_line = block[-1].line


def _blocks(comments: list[Token]) -> list[list[Token]]:
    """Runs of comments on neighbouring lines."""
    blocks: list[list[Token]] = []
    for comment in comments:
        if blocks and blocks[-1][-1].line + 1 == comment.line:
            blocks[-1].append(comment)
        else:
            blocks.append([comment])
    return blocks


def _apart(block: list[Token], last_line: int) -> nodes.Comment:
    return nodes.Comment(
        comments=tuple(map(read_comment, block)),
        blank_before=0 < last_line < block[0].line - 1,
        place=evolve(block[0].place, end=block[-1].end),
    )


def _annotated(
    statement: Statement, written: Written, above: tuple[str, ...], remark: str | None, blank: bool
) -> Statement:
    asides = _asides(statement, written) if written.inside else []
    first, last = written.tokens[0], written.tokens[-1]
    if isinstance(statement, nodes.ClassDef | nodes.Template) and first.line < last.line:
        return _listing(statement, written, asides, remark, comments=above, blank_before=blank)
    if asides:
        # Nothing follows the last leaf but brackets, which the formatter keeps on its line.
        count = len(leaves(statement))
        closing = [aside.text for aside in asides if aside.gap == count]
        asides = asides[: len(asides) - len(closing)]
        if closing and remark is None:
            remark = closing.pop()
        above += tuple(closing)
    if not (above or asides or blank or remark is not None):
        return statement
    return evolve(statement, comments=above, remark=remark, asides=tuple(asides), blank_before=blank)


def _asides(statement: Statement, written: Written) -> list[Aside]:
    starts = [leaf.place.start for leaf in leaves(statement) if leaf.place]
    lines_with_code = {token.line for token in written.tokens}
    asides: list[Aside] = []
    for comment in written.inside:
        gap = bisect_left(starts, comment.start)
        own_line = comment.line not in lines_with_code or bool(asides and asides[-1].gap == gap)
        asides.append(Aside(read_comment(comment), gap, own_line))
    return asides


def _listing(
    statement: nodes.ClassDef | nodes.Template,
    written: Written,
    asides: list[Aside],
    remark: str | None,
    **changes: Any,
) -> Statement:
    """A class or a template of several lines, whose entries hold their own comments."""
    remarks = {aside.gap: aside.text for aside in asides if not aside.own_line}
    above: dict[int, list[str]] = {}
    for aside in asides:
        if aside.own_line:
            above.setdefault(aside.gap, []).append(aside.text)
    if isinstance(statement, nodes.Template):
        count = len(statement.slots)
        opening = [Aside(remarks[0], 0)] if 0 in remarks else []
        closing = [Aside(text, count, own_line=True) for text in above.get(count, [])]
        slots = _entries(statement.slots, written, above, remarks)
        return evolve(statement, slots=slots, remark=remark, asides=(*opening, *closing), **changes)
    count = len(statement.members)
    if remark is not None:
        if count in remarks:
            above.setdefault(count - 1, []).append(remarks[count])
        remarks[count] = remark
    above.setdefault(count - 1, []).extend(above.get(count, []))
    members = _entries(statement.members, written, above, remarks)
    return evolve(statement, members=members, remark=remarks.get(0), **changes)


def _entries(
    entries: tuple[Any, ...], written: Written, above: dict[int, list[str]], remarks: dict[int, str]
) -> tuple[Any, ...]:
    used_lines = {token.line for token in written.tokens + written.inside}
    annotated = []
    previous_line = entries[0].place.line if entries else 0
    for index, entry in enumerate(entries):
        blank = not used_lines.issuperset(range(previous_line, entry.place.line))
        previous_line = entry.place.line
        comments, remark = tuple(above.get(index, ())), remarks.get(index + 1)
        if blank or comments or remark is not None:
            entry = evolve(entry, comments=comments, remark=remark, blank_before=blank)
        annotated.append(entry)
    return tuple(annotated)

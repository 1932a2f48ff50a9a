"""The remark beside a learned rule: how often it was right and wrong, and a short example."""

import re

from rapier_dsl.files import printable
from rapier_dsl.syntax.nodes import Rule
from rapier_dsl.text.tokens import Tokens

EXAMPLE_WIDTH = 40


def remark(right: int, wrong: int, example: str | None = None) -> str:
    """Such as `61 right, 0 wrong, e.g. "Dr. Ada Park"`, for a statement's `remark`."""
    counts = f"{right} right, {wrong} wrong"
    return f'{counts}, e.g. "{shortened(example)}"' if example else counts


def has_counts(rule: Rule) -> bool:
    """Whether the rule was learned, as far as its remark tells."""
    return bool(re.match(r"\d+ right, \d+ wrong", rule.remark or ""))


def in_context(tokens: Tokens, start: int, end: int, before: int = 0, after: int = 0) -> str:
    """A run's text, in brackets between as many neighbours as asked for and as its document has."""
    document = tokens.document[start]
    low = max(start - before, int(tokens.firsts[document]))
    high = min(end + after, int(tokens.firsts[document + 1]) - 1)
    if (low, high) == (start, end):
        return tokens.text(start, end)
    left = tokens.text(low, start) if low < start else ""
    right = tokens.text(end, high) if end < high else ""
    return f"{left} [{tokens.text(start, end)}] {right}"


def shortened(text: str, width: int = EXAMPLE_WIDTH) -> str:
    """The text on one short line, safe in a comment and on a terminal."""
    line = printable(" ".join(text.split()))
    return line if len(line) <= width else f"{line[: width - 3].rstrip()}..."

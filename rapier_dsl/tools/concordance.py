"""The hits of a search as lines: where each is, and the hit in a column between its neighbours."""

import shutil
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapier_dsl.files import printable
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.tools.display import Excerpt, name_of, paint, shortened, table, width
from rapier_dsl.tools.search import Hits

_WITHOUT_TERMINAL = (120, 24)
_USUAL_HIT, _LEAST_CONTEXT = 24, 12


class Hit(NamedTuple):
    document: Document
    line: int | None
    start: int
    end: int
    slot: str

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


def located(tokens: Tokens, hits: Hits, rows: Ints | slice = slice(None)) -> Iterator[Hit]:
    """The rows must be in text order, which lets lines be counted in one pass."""
    starts, ends = hits.spans.starts[rows], hits.spans.ends[rows]
    columns = tokens.document[starts], tokens.starts[starts], tokens.ends[ends - 1], hits.slots[rows]
    previous, line, counted_to = -1, 1, 0
    for index, start, end, slot in zip(*(column.tolist() for column in columns), strict=True):
        document = tokens.documents[index]
        if index != previous:
            previous, line, counted_to = index, 1, 0
        line += document.text.count("\n", counted_to, start)
        counted_to = start
        yield Hit(document, line, start, end, hits.names[slot])


def concordance(hits: Sequence[Hit], verdicts: Sequence[str] = (), context: int | None = None) -> list[str]:
    """A verdict is "right", "wrong", "missed" or "". By default, the context is what fits the terminal."""
    verdicts = verdicts or [""] * len(hits)
    places = [paint(f"{name_of(hit.document)}:{f'{hit.line}:' if hit.line else ''}", "place") for hit in hits]
    labels = [
        " ".join(filter(None, [printable(hit.slot), verdict and paint(verdict, verdict)]))
        for hit, verdict in zip(hits, verdicts, strict=True)
    ]
    columns = [places, labels] if any(labels) else [places]
    room = shutil.get_terminal_size(_WITHOUT_TERMINAL).columns - sum(
        max(map(width, each), default=0) + 2 for each in columns
    )
    left = context or max((room - _USUAL_HIT) // 2, _LEAST_CONTEXT)
    excerpts = [
        Excerpt.of(
            hit.document.text,
            hit.start,
            hit.end,
            left,
            context or max(room - left - width(shortened(hit.text)) - 3, 2),
        )
        for hit in hits
    ]
    margin = max((width(excerpt.before) for excerpt in excerpts), default=0)
    marked = [
        excerpt.marked(verdict or "match", margin)
        for excerpt, verdict in zip(excerpts, verdicts, strict=True)
    ]
    return table(list(zip(*columns, marked, strict=True)), "<<<")

"""The hits of a search as lines: where each is, and the hit in a column between its neighbours."""

import shutil
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapier_dsl.files import printable
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.tools.display import Excerpt, name_of, paint, table
from rapier_dsl.tools.search import Hits

# What a line needs beside the context on its two sides.
_FURNITURE = 50
_LEAST_CONTEXT = 20


class Hit(NamedTuple):
    document: Document
    line: int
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


def context_width() -> int:
    return max((shutil.get_terminal_size((130, 24)).columns - _FURNITURE) // 2, _LEAST_CONTEXT)


def concordance(hits: Sequence[Hit], context: int, verdicts: Sequence[str] = ()) -> list[str]:
    """A verdict, where there is one, is "right", "wrong" or "missed"."""
    excerpts = [Excerpt.of(hit.document.text, hit.start, hit.end, context) for hit in hits]
    margin = max((len(excerpt.before) for excerpt in excerpts), default=0)
    rows = [
        [
            paint(f"{name_of(hit.document)}:{hit.line}:", "place"),
            " ".join(filter(None, [printable(hit.slot), verdict and paint(verdict, verdict)])),
            excerpt.marked(verdict or "match", margin),
        ]
        for hit, excerpt, verdict in zip(hits, excerpts, verdicts or [""] * len(hits), strict=True)
    ]
    if not any(label for _, label, _ in rows):
        rows = [[place, text] for place, _, text in rows]
    return table(rows, "<<<")

"""Rules applied to a stream, in chunks. Workers parse and encode too, or the parent would hold them up."""

from collections.abc import Generator, Iterable, Iterator
from functools import partial

from attrs import Factory, define

from rapier_dsl.errors import RapierError
from rapier_dsl.formats import reading
from rapier_dsl.formats.items import Piece, Unparsed, parsed
from rapier_dsl.formats.sheets import Layout
from rapier_dsl.formats.writers import Writes
from rapier_dsl.parallel import Parallel
from rapier_dsl.rules import Rules
from rapier_dsl.text.documents import Document

CHUNK_BYTES = 2**20
# What a document costs beside its text, so that a chunk of empty ones is bounded too.
DOCUMENT_BYTES = 100


@define
class Outcome:
    """One chunk's results, encoded, and what to tell the user."""

    text: str = ""
    documents: int = 0
    faults: list[str] = Factory(list)
    notices: list[str] = Factory(list)


def layout_of(rules: Rules) -> Layout:
    fields = tuple((kind, field) for kind, names in rules.record_fields.items() for field in names)
    return Layout(tuple(rules.slots), frozenset(rules.typed_slots), fields, bool(rules.categories))


def extract(
    rules: Rules, pieces: Iterable[Piece], writer: Writes, parallel: Parallel, all: bool
) -> Generator[Outcome]:
    return parallel.map(partial(_extract_chunk, rules, writer, all), _chunks(pieces))


def _chunks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    chunk: list[Piece] = []
    size = 0
    for piece in pieces:
        chunk.append(piece)
        size += DOCUMENT_BYTES + _size(piece)
        if size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _size(piece: Piece) -> int:
    if isinstance(piece, Document):
        return len(piece.text) + sum(map(len, piece.fields.values()))
    return piece.size if isinstance(piece, Unparsed) else 0


def _extract_chunk(rules: Rules, writer: Writes, all: bool, chunk: list[Piece]) -> Outcome:
    outcome = Outcome()

    def report(error: RapierError) -> None:
        outcome.faults.append(str(error))

    documents = list(reading.documents(parsed(chunk), report, outcome.notices.append))
    results = [
        result.to_dict(writer.needs_text) for result in rules.pipe(documents, all=all, on_error=report)
    ]
    outcome.text, outcome.documents = writer.encode(results), len(results)
    return outcome

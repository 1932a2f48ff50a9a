"""What every reader is given, and what it yields."""

from collections.abc import Callable, Iterable, Iterator

from attrs import define, frozen

from rapier_dsl.errors import RapierError
from rapier_dsl.text.documents import Document

NOTICES_SHOWN = 20


@frozen
class Options:
    """The user's word on what a file leaves open. `read` describes each."""

    format: str | None = None
    labels: bool = True
    text_column: str | None = None
    id_column: str | None = None
    slot_columns: tuple[str, ...] = ()
    category_columns: tuple[str, ...] = ()
    zone_columns: tuple[str, ...] = ()


@frozen
class Notice:
    """Something that was left out or may be wrong, such as a label. Reading goes on."""

    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


# A reader yields an error, rather than raising it, when it can go on to the next document.
Item = Document | Notice | RapierError


@frozen
class Unparsed:
    """Bytes already read, with the call that parses them, so that a worker process can do it."""

    size: int
    parse: Callable[[], Iterable[Item]]


Piece = Item | Unparsed


def parsed(pieces: Iterable[Piece]) -> Iterator[Item]:
    for piece in pieces:
        if not isinstance(piece, Unparsed):
            yield piece
            continue
        try:
            yield from piece.parse()
        except RapierError as error:
            yield error


@define
class FirstNotices:
    """Passes on the first few notices, since one mistake often repeats in every document."""

    report: Callable[[str], None]
    count: int = 0

    def __call__(self, notice: str) -> None:
        self.count += 1
        if self.count <= NOTICES_SHOWN:
            self.report(notice)
        elif self.count == NOTICES_SHOWN + 1:
            self.report("Further notices are not shown. `rapier convert` lists them all.")

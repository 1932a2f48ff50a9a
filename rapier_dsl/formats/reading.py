"""The one way in: from paths to documents."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from rapier_dsl.errors import InputError, RapierError, did_you_mean
from rapier_dsl.formats import inline, readers
from rapier_dsl.formats.items import FirstNotices, Item, Notice, Options, Piece, parsed
from rapier_dsl.formats.sources import Source, find
from rapier_dsl.formats.spellings import Spellings
from rapier_dsl.formats.streams import opening
from rapier_dsl.text.documents import Document

# Told the bytes read so far, and their total if it is known.
Progress = Callable[[float, float | None], None]

# How many text files are looked at to tell whether a collection carries inline tags.
TAG_SAMPLE = 50


def read(
    *paths: str | os.PathLike[str],
    format: str | None = None,
    labels: bool = True,
    text_column: str | None = None,
    id_column: str | None = None,
    slot_columns: Sequence[str] = (),
    category_columns: Sequence[str] = (),
    zone_columns: Sequence[str] = (),
    on_error: Callable[[RapierError], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Iterator[Document]:
    """The documents in these files and folders, lazily and in order. "-" is standard input.

    `format` is for files whose names and contents do not tell. With `labels=False`, labels are neither read
    nor checked, and tags stay in a text. The `_column` arguments name a table's columns or JSON keys.

    A document that cannot be read raises InputError or LimitError; given `on_error`, it is passed that error
    and reading goes on. Doubts about labels go to `on_notice`, or else to the logger "rapier_dsl".
    """
    if format is not None and format not in readers.FORMATS:
        hint = did_you_mean(format, readers.FORMATS) or f"Use one of {', '.join(readers.FORMATS)}."
        raise InputError(f"There is no format '{format}'. {hint}")
    columns = (_several(slot_columns), _several(category_columns), _several(zone_columns))
    options = Options(format, labels, text_column, id_column, *columns)
    on_notice = on_notice or FirstNotices(logging.getLogger("rapier_dsl").warning)
    return documents(items(find(paths), options), on_error, on_notice)


def _several(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def documents(
    items: Iterable[Item], on_error: Callable[[RapierError], None] | None, on_notice: Callable[[str], None]
) -> Iterator[Document]:
    for item in items:
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Notice):
            on_notice(str(item))
        elif on_error is None:
            raise item
        else:
            on_error(item)


def items(sources: Sequence[Source], options: Options) -> Iterator[Item]:
    """Documents, with the labels that only the collection as a whole can give."""
    has_sidecars = options.labels and any(source.sidecar for source in sources)
    tagged = options.labels and not has_sidecars and options.format is None and _are_tagged(sources)
    by_folder = options.labels and not has_sidecars and _are_sorted_into_folders(sources)
    spellings = Spellings()
    for source in sources:
        for item in parsed(piece for piece, _ in _pieces(source, options, tagged)):
            # Only a file that is one document takes its folder's name.
            if isinstance(item, Document) and not item.is_labelled and item.id == source.id:
                if has_sidecars:
                    yield Notice(
                        source.name, "no .template or .ann file stands beside it, so it is unlabelled"
                    )
                elif by_folder and (category := _category(source, sources)):
                    item.categories = [category]
            if isinstance(item, Document) and item.is_labelled:
                spellings.unify(item)
            yield item


def pieces(sources: Sequence[Source], options: Options, progress: Progress) -> Iterator[Piece]:
    """The files' contents, with as much parsing as can be left to worker processes."""
    sizes = [source.size for source in sources]
    done, total = 0, sum(sizes)
    for source, size in zip(sources, sizes, strict=True):
        for piece, offset in _pieces(source, options, tagged=False):
            progress(done + offset, total or None)
            yield piece
        done += size


def _pieces(source: Source, options: Options, tagged: bool) -> Iterator[tuple[Piece, int]]:
    """One file's contents, each with how many of the file's bytes have been read."""
    if source.skipped:
        yield Notice(source.name, f"skipped: {source.skipped}"), 0
        return
    try:
        with opening(source) as opened:
            format = options.format or readers.format_of(opened, options.labels, tagged)
            position = opened.raw.tell if opened.raw.seekable() else int
            for piece in readers.pieces(opened, format, options):
                yield piece, position()
    except RapierError as error:
        yield error, 0


def _are_tagged(sources: Sequence[Source]) -> bool:
    """Among tagged files, one without tags says that there is nothing to find in it."""
    texts = [source for source in sources if source.suffix not in readers.SUFFIXES and not source.skipped]
    for source in texts[:TAG_SAMPLE] if len(texts) > 1 else ():
        with suppress(RapierError):
            if source.size:
                with opening(source) as opened:
                    if inline.has_labels(opened.head):
                        return True
    return False


def _are_sorted_into_folders(sources: Sequence[Source]) -> bool:
    return len({source.path.parent for source in sources if source.folder and not source.skipped}) > 1


def _category(source: Source, sources: Sequence[Source]) -> str | None:
    """The name of the file's folder. A file beside the categories' folders has none."""
    alone = sources[0].folder == sources[-1].folder
    if source.folder is None or (alone and source.path.parent == source.folder):
        return None
    return source.path.absolute().parent.name

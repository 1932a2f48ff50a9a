"""What the commands that read documents share: the input options, reporting of faults, and progress."""

import functools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from attrs import Factory, asdict, define, evolve
lazy from rich.console import Console
lazy from rich.progress import Progress

from rapier_dsl.errors import InputError, RapierError
from rapier_dsl.files import STANDARD_OUTPUT, printable
from rapier_dsl.formats import reading
from rapier_dsl.formats.items import FirstNotices, Options
from rapier_dsl.formats.readers import FORMATS
from rapier_dsl.formats.sources import STANDARD_INPUT, Source, find
from rapier_dsl.parallel import Parallel
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.display import counted

Command = Callable[..., Any]

SOME_SKIPPED = 1
# A regular file only when the shell has redirected standard output to one.
REDIRECTED = Path("/dev/stdout")

_INPUT_OPTIONS = (
    click.option(
        "--input-format",
        "format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The inputs' format, when their names and contents do not tell.",
    ),
    click.option("--text-column", metavar="NAME", help="The column or JSON key that holds the text."),
    click.option("--id-column", metavar="NAME", help="The column or JSON key that names each document."),
    click.option("--slot-column", "slot_columns", metavar="NAME", multiple=True, help="A column of fillers."),
    click.option(
        "--category-column", "category_columns", metavar="NAME", multiple=True, help="A column of categories."
    ),
    click.option(
        "--zone-column", "zone_columns", metavar="NAME", multiple=True, help="A column to add to the text."
    ),
)


@define
class Inputs:
    """Reads documents as the options say, and tells the user on standard error what could not be read."""

    options: Options
    faults: int = 0
    notice: Callable[[str], None] = Factory(lambda: FirstNotices(tell))

    def documents(self, paths: Sequence[str | Path], labels: bool = False) -> Iterator[Document]:
        """A stream, in which an unreadable document is reported and passed over."""
        items = reading.items(self.sources(paths), evolve(self.options, labels=labels))
        return reading.documents(items, self.fault, self.notice)

    def labelled(self, paths: Sequence[str | Path]) -> list[Document]:
        """Documents to learn from or to score on. A part of them would mislead, so any fault ends it."""
        documents = list(self.documents(paths, labels=True))
        if self.faults:
            raise InputError(f"Stopped: {counted(self.faults, 'input')} could not be read.")
        return documents

    def sources(self, paths: Sequence[str | Path]) -> list[Source]:
        sources = find(_or_standard_input(paths))
        if not REDIRECTED.is_file():
            return sources
        # After `docs > docs/out.jsonl`, reading what is being written would never end.
        for source in sources:
            if source.folder is None and _is_read(REDIRECTED, source):
                raise InputError(f"{source.name} is also the output. Write to another file.")
        return [source for source in sources if not _is_read(REDIRECTED, source)]

    def require_some(self, documents: int) -> None:
        """Called before an output replaces a file: nothing at all is no fit replacement."""
        if self.faults and not documents:
            raise InputError("No document could be processed, so nothing was written.")

    def fault(self, error: RapierError | str) -> None:
        self.faults += 1
        tell(str(error))

    def summarize(self) -> None:
        if self.faults:
            sys.stdout.flush()
            tell(f"{counted(self.faults, 'input')} skipped.")
            sys.exit(SOME_SKIPPED)


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def _or_standard_input(paths: Sequence[str | Path]) -> Sequence[str | Path]:
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Name the files or folders to read, or pipe text in.")
    return paths or [STANDARD_INPUT]


def input_options(command: Command) -> Command:
    """Gives a command the argument `inputs`, and exit code 1 if a document was skipped."""

    @functools.wraps(command)
    def with_inputs(*args: Any, **kwargs: Any) -> None:
        given = {name: kwargs.pop(name) for name in asdict(Options()) if name != "labels"}
        inputs = Inputs(Options(**given))
        command(*args, inputs=inputs, **kwargs)
        inputs.summarize()

    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_INPUT_OPTIONS), with_inputs)


def parallel_options(command: Command) -> Command:
    """Gives a command the argument `parallel`."""

    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(0, 256),
        default=1,
        metavar="N",
        help="Processes; 0 is one a core.",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers.")
    @functools.wraps(command)
    def with_parallel(*args: Any, jobs: int, scheduler: str | None, **kwargs: Any) -> None:
        command(*args, parallel=Parallel(jobs or os.cpu_count() or 1, scheduler), **kwargs)

    return with_parallel


def protect_inputs(output: Path, paths: Sequence[str | Path]) -> None:
    """Refuse an output that is one of the inputs, under whatever name, or lies among them in a folder."""
    named_file = str(output) not in STANDARD_OUTPUT and output.is_file()
    if named_file and any(_is_read(output, source) for source in find(paths)):
        raise InputError(f"{printable(str(output))} is also an input. Write to another file or folder.")


def _is_read(file: Path, source: Source) -> bool:
    read = Path("/dev/stdin") if source.is_standard_input else source.path
    return any(path and path.exists() and path.samefile(file) for path in (read, source.sidecar))


@contextmanager
def progress(description: str, wanted: bool = True) -> Iterator[reading.Progress]:
    """A call `update(done, total)` that draws a bar, if standard error is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

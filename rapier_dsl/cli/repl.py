"""`rapier repl`: try patterns on texts, and build up a rule file."""

import io
import sys
from collections.abc import Sequence
from functools import partial
from typing import cast

import click

from rapier_dsl.cli.inputs import Inputs, input_options, tell
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.repl.dispatch import execute
from rapier_dsl.tools.repl.entries import Pipe
from rapier_dsl.tools.repl.looking import load_paths
from rapier_dsl.tools.repl.session import Session
lazy from rapier_dsl.tools.repl import terminal


@click.command(short_help="Try patterns on texts, and build up a rule file.")
@click.argument("paths", metavar="[RULES] [TEXTS]...", nargs=-1)
@input_options
def command(paths: tuple[str, ...], inputs: Inputs) -> None:
    """Type a pattern or a rule, and see its matches in the TEXTS, judged by their labels if they have any.

    RULES is a .rule file to work on; it need not exist yet. Entries may also be piped in, one a line.
    Type :help for the commands.
    """
    pipe = Pipe(cast(io.BufferedIOBase, sys.stdin.buffer))
    session = Session(partial(_read, inputs), pipe.text)
    load_paths(session, paths)
    if sys.stdin.isatty():
        session.ask_for_text = terminal.ask_for_text
        terminal.converse(session)
    else:
        while not session.is_over and (entry := pipe.entry()) is not None:
            execute(session, entry)
    # Each was reported when it happened, and the session went on.
    inputs.faults = 0


def _read(inputs: Inputs, paths: Sequence[str]) -> list[Document]:
    notices: list[str] = []
    inputs.notice = notices.append
    documents = list(inputs.documents(paths, labels=True))
    if notices:
        others = f" (and {len(notices) - 1:,} more notices, which `rapier convert` lists)"
        tell(notices[0] + others * (len(notices) > 1))
    return documents

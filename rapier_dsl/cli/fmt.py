"""`rapier fmt`: lay rule files out in the standard way."""

import difflib
import sys
from pathlib import Path

import click

from rapier_dsl.cli import FAULT
from rapier_dsl.cli.rulefiles import rule_files
from rapier_dsl.errors import RapierError
from rapier_dsl.files import decode, printable, read_bytes, read_text, replacing
from rapier_dsl.tools.display import counted, show
from rapier_dsl.tools.formatting import formatted, rewrite

WOULD_CHANGE = 1
PIPE = Path("-")


@click.command(short_help="Lay rule files out in the standard way.")
@click.argument("paths", metavar="RULES...", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
@click.option("--diff", is_flag=True, help="As --check, and show the changes.")
def command(paths: tuple[str, ...], check: bool, diff: bool) -> None:
    """Rewrite each file of RULES, or every .rule file of a folder, in place.

    Long rules are wrapped, and comments and line endings are kept. A file with a syntax error is left
    as it is. With - for RULES, standard input is formatted to standard output.
    """
    files = rule_files(paths)
    changed = faults = 0
    for path in files:
        try:
            changed += _format(path, check or diff, diff)
        except (RapierError, PermissionError) as error:
            is_ours = isinstance(error, RapierError)
            click.echo(error if is_ours else f"{printable(str(path))}: Permission denied", err=True)
            faults += 1
    if (unchanged := len(files) - changed - faults) and files != [PIPE]:
        click.echo(f"{counted(unchanged, 'file')} already formatted", err=True)
    sys.exit(FAULT if faults else WOULD_CHANGE if changed and (check or diff) else 0)


def _format(path: Path, dry_run: bool, diff: bool) -> bool:
    """Whether its layout differs from the standard one."""
    name = "<stdin>" if path == PIPE else printable(str(path))
    source = decode(read_bytes(sys.stdin.buffer, name), name) if path == PIPE else read_text(path)
    text = formatted(source, name)
    if path == PIPE and not dry_run:
        with replacing(path) as out:
            out.write(text)
    elif text != source and dry_run:
        changes = difflib.unified_diff(source.splitlines(), text.splitlines(), name, name, lineterm="")
        show([*(map(printable, changes) if diff else ()), f"{name}: would be reformatted"])
    elif text != source:
        rewrite(path, text)
        show(f"{name}: reformatted")
    return text != source

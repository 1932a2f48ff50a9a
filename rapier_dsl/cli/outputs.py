"""What the commands that write documents share: the output option, and the format that its name implies."""

from collections.abc import Collection
from pathlib import Path

import click

from rapier_dsl.cli.inputs import REDIRECTED
from rapier_dsl.files import STANDARD_OUTPUT
from rapier_dsl.formats.sources import suffix_of

SUFFIXES = {".htm": "html", ".pl": "prolog"} | {
    f".{name}": name for name in ("csv", "tsv", "xlsx", "xls", "html", "rule", "jsonl")
}

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    default="-",
    help="Write to this file. It is replaced only when all is written.",
)


def output_format(output: Path, formats: Collection[str], default: str) -> str:
    suffix = suffix_of(output)
    format = SUFFIXES.get(suffix, default)
    if format not in formats:
        raise click.UsageError(f"This cannot be written as {suffix}. The formats are {', '.join(formats)}.")
    return format


def is_file(output: Path) -> bool:
    return str(output) not in STANDARD_OUTPUT or REDIRECTED.is_file()

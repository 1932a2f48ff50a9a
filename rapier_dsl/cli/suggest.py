"""`rapier suggest`: choose the documents to label next."""

from pathlib import Path

import click

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options, protect_inputs
from rapier_dsl.cli.outputs import is_file, output_format, output_option
from rapier_dsl.errors import InputError
from rapier_dsl.files import printable, replacing
from rapier_dsl.formats.writers import Writer
from rapier_dsl.learners.suggestions import suggest
from rapier_dsl.parallel.extraction import layout_of
from rapier_dsl.tools.display import counted

FORMATS = ("jsonl", "csv", "doccano")


@click.command(short_help="Pick the documents most worth labelling next.")
@click.argument("rule_file", metavar="RULES", type=click.Path(path_type=Path))
@click.argument("paths", metavar="[UNLABELLED]...", nargs=-1)
@click.option(
    "-n", "--count", type=click.IntRange(1), default=10, metavar="N", help="How many.  [default: 10]"
)
@click.option(
    "--skip",
    "known",
    metavar="LABELLED",
    multiple=True,
    help="What is labelled already. Its texts are passed over, and its words count as seen.",
)
@output_option
@click.option(
    "-f",
    "--format",
    "result_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="By default: csv for a .csv file, and otherwise jsonl.",
)
@click.option("--force", is_flag=True, help="Replace the output, and any corrections in it.")
@input_options
def command(
    rule_file: Path,
    paths: tuple[str, ...],
    count: int,
    known: tuple[str, ...],
    output: Path,
    result_format: str | None,
    force: bool,
    inputs: Inputs,
) -> None:
    """Pick documents of which RULES are unsure and that bring new words, the most useful first.

    Each is written with its text and the rules' answers. Correct those, and give the file to
    `rapier learn` along with the earlier labels.
    """
    rules = rapier_dsl.load(rule_file)
    protect_inputs(output, [*(paths or ["-"]), *known, *rules.files])
    if not force and str(output) != "-" and output.is_file() and output.stat().st_size:
        raise InputError(
            f"{printable(str(output))} exists and may hold corrections. Name another, or add --force."
        )
    writer = Writer(
        result_format or output_format(output, FORMATS, "jsonl"), layout_of(rules), with_text=True
    )
    chosen = suggest(rules, inputs.documents(paths), count, inputs.documents(known) if known else ())
    if not chosen:
        raise InputError("There is no new document to suggest.")
    with replacing(output) as out:
        out.write(writer.header(is_file(output)))
        out.write(writer.encode(suggestion.result.to_dict(with_text=True) for suggestion in chosen))
    click.echo(f"Suggested {counted(len(chosen), 'document')} to check and correct.", err=True)

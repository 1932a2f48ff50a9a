"""`rapier convert`: labelled documents into our form, and rules to and from Prolog."""

from pathlib import Path

import click

import rapier_dsl
from rapier_dsl import formats
from rapier_dsl.cli.inputs import Inputs, input_options, protect_inputs, tell
from rapier_dsl.cli.outputs import is_file, output_format, output_option
from rapier_dsl.files import read_text, replacing
from rapier_dsl.formats.sheets import Layout
from rapier_dsl.formats.writers import Writer
lazy from rapier_dsl import prolog

DOCUMENT_FORMATS = ("jsonl", "csv", "doccano")
# From the suffix of a file of rules to the format that it converts to.
RULE_FORMATS = {".rule": "prolog", ".pl": "rule", ".pro": "rule", ".prolog": "rule"}


@click.command(short_help="Convert labelled documents, or rules to and from Prolog.")
@click.argument("paths", metavar="[INPUT]...", nargs=-1)
@output_option
@click.option(
    "--to",
    type=click.Choice([*DOCUMENT_FORMATS, "rule", "prolog"], case_sensitive=False),
    help="By default: jsonl for documents, prolog for a .rule file, rule for a .pl file.",
)
@click.option("--facts", metavar="INPUT", multiple=True, help="Documents to write as facts after the Prolog.")
@input_options
def command(
    paths: tuple[str, ...], output: Path, to: str | None, facts: tuple[str, ...], inputs: Inputs
) -> None:
    """Convert documents and their labels to JSON Lines, or a file of rules between .rule and Prolog.

    Every label that is skipped or cannot be learned is reported with its place.
    """
    protect_inputs(output, [*(paths or ["-"]), *facts])
    implied = next(filter(None, (RULE_FORMATS.get(Path(path).suffix.lower()) for path in paths)), None)
    to = to or output_format(output, [implied] if implied else DOCUMENT_FORMATS, implied or "jsonl")
    if facts and to != "prolog":
        raise click.UsageError("--facts goes with converting a .rule file to Prolog.")
    if to in DOCUMENT_FORMATS and not implied:
        _convert_documents(paths, output, to, inputs)
    elif len(paths) == 1 and implied in (None, to):
        _convert_rules(Path(paths[0]), output, to, facts, inputs)
    else:
        raise click.UsageError("Rules convert one file at a time: `a.rule -o a.pl`, or `a.pl -o a.rule`.")


def _convert_documents(paths: tuple[str, ...], output: Path, to: str, inputs: Inputs) -> None:
    inputs.notice = tell
    documents = map(formats.to_dict, inputs.documents(paths, labels=True))
    # JSON Lines is streamed. The others must know every label before they write the first document.
    held = [] if to == "jsonl" else list(documents)
    writer = Writer(to, Layout.of(held), with_text=True)
    with replacing(output) as out:
        out.write(writer.header(is_file(output)))
        done = 0
        for data in held or documents:
            out.write(writer.encode([data]))
            done += 1
        inputs.require_some(done)


def _convert_rules(path: Path, output: Path, to: str, facts: tuple[str, ...], inputs: Inputs) -> None:
    with replacing(output) as out:
        if to == "rule":
            out.write(str(prolog.from_prolog(read_text(path), str(path))))
            return
        rules = rapier_dsl.load(path)
        protect_inputs(output, rules.files)
        out.write(prolog.to_prolog(rules))
        if rules.program.select != "all" and (rules.slots or rules.record_fields):
            tell(
                "The program answers as `rapier run --all` does: it keeps overlapping spans, "
                "and ignores one, last and value types."
            )
        if facts:
            out.writelines(prolog.to_facts(rules, inputs.documents(facts)))

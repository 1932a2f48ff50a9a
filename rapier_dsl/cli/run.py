"""`rapier run`: apply rules to documents."""

import sys
from contextlib import closing
from pathlib import Path

import click
from attrs import evolve

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options, parallel_options, progress, protect_inputs
from rapier_dsl.cli.outputs import is_file, output_format, output_option
from rapier_dsl.files import replacing
from rapier_dsl.formats import reading, writers
from rapier_dsl.formats.writers import Writer, Writes
from rapier_dsl.parallel import Parallel, extraction
from rapier_dsl.rules import Rules
lazy from rapier_dsl.tools.report.page import RunReport

FORMATS = (*writers.FORMATS, "html")


@click.command(short_help="Apply rules to documents.")
@click.argument("rule_file", metavar="RULES", type=click.Path(path_type=Path))
@click.argument("paths", metavar="[INPUT]...", nargs=-1)
@output_option
@click.option(
    "-f",
    "--format",
    "result_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="By default: a table on a terminal, csv or html by the output's name, and otherwise jsonl.",
)
@click.option(
    "--with-text", is_flag=True, help="Include the text, so that corrected results can be learned from."
)
@click.option("--all", "everything", is_flag=True, help="Keep every match, also those that overlap or lose.")
@parallel_options
@input_options
def command(
    rule_file: Path,
    paths: tuple[str, ...],
    output: Path,
    result_format: str | None,
    with_text: bool,
    everything: bool,
    parallel: Parallel,
    inputs: Inputs,
) -> None:
    """Apply RULES to each INPUT: a file, a folder, or standard input if none is named.

    An unreadable document is reported and the rest are done. The exit code is then 1.
    """
    rules = rapier_dsl.load(rule_file)
    sources = inputs.sources(paths)
    protect_inputs(output, [*(paths or ["-"]), *rules.files])
    on_terminal = str(output) == "-" and sys.stdout.isatty()
    chosen = result_format or output_format(output, FORMATS, "table" if on_terminal else "jsonl")
    writer = _writer(chosen, rules, with_text)
    # A bar would be torn by results on the same terminal.
    with replacing(output) as out, progress("Extracting", not on_terminal) as update:
        pieces = reading.pieces(sources, evolve(inputs.options, labels=False), update)
        out.write(writer.header(is_file(output)))
        done = 0
        with closing(extraction.extract(rules, pieces, writer, parallel, everything)) as outcomes:
            for outcome in outcomes:
                out.write(outcome.text)
                done += outcome.documents
                for notice in outcome.notices:
                    inputs.notice(notice)
                for fault in outcome.faults:
                    inputs.fault(fault)
        inputs.require_some(done)
        out.write(writer.footer())


def _writer(format: str, rules: Rules, with_text: bool) -> Writes:
    if format == "html":
        return RunReport(rules)
    return Writer(format, extraction.layout_of(rules), with_text)

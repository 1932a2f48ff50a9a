"""`rapier check`: every error and warning of rule files."""

import sys
from pathlib import Path

import click

import rapier_dsl
from rapier_dsl.cli import FAULT
from rapier_dsl.cli.inputs import Inputs, input_options
from rapier_dsl.cli.rulefiles import rule_files, rule_files_in, rules_first
from rapier_dsl.files import printable
from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError
from rapier_dsl.tools.display import counted, paint, show
from rapier_dsl.tools.lint import warnings
from rapier_dsl.tools.listing import is_rule_file

FOUND = 1


@click.command(short_help="Find the errors and likely mistakes in rule files.")
@click.argument("paths", metavar="[RULES]... [INPUT]...", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@input_options
def command(paths: tuple[str, ...], strict: bool, inputs: Inputs) -> None:
    """Check each file of RULES, or every .rule file of a folder (by default, this one).

    Warnings are for unused names, duplicates, slots that no rule fills and, given documents as INPUT,
    rules that never fire. The exit code is 1 if there is an error.
    """
    files, data = _sorted_out(rules_first(paths or ["."]))
    documents = list(inputs.documents(data)) if data else None
    failed = False
    for path in files:
        try:
            found = warnings(rapier_dsl.load(path), documents)
        except RuleError as error:
            found = list(error.diagnostics)
        show([*(f"{diagnostic}\n" for diagnostic in found), f"{printable(str(path))}: {_summary(found)}"])
        failed |= any(strict or diagnostic.severity == "error" for diagnostic in found)
    if failed:
        sys.exit(FOUND if all(map(Path.exists, files)) else FAULT)


def _sorted_out(paths: list[str]) -> tuple[list[Path], list[str]]:
    """The rule files, and the documents. A later folder is of documents unless it has further rule files."""
    files, data = rule_files(paths[:1]), []
    for path in paths[1:]:
        named = [Path(path)] if is_rule_file(path) else []
        if fresh := [each for each in named or rule_files_in(Path(path)) if each not in files]:
            files += fresh
        elif not named:
            data.append(path)
    return files, data


def _summary(found: list[Diagnostic]) -> str:
    if not found:
        return paint("ok", "right")
    severity = found[0].severity
    return paint(counted(len(found), severity), "wrong" if severity == "error" else "missed")

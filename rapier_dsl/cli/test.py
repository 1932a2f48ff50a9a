"""`rapier test`: run the `test` statements of rule files."""

import sys

import click

import rapier_dsl
from rapier_dsl.cli import FAULT
from rapier_dsl.cli.rulefiles import rule_files
from rapier_dsl.errors import RapierError
from rapier_dsl.tools.display import show
from rapier_dsl.tools.testing import report, run_tests

FAILED = 1


@click.command(short_help="Run the test statements of rule files.")
@click.argument("paths", metavar="[RULES]...", nargs=-1)
def command(paths: tuple[str, ...]) -> None:
    """Run the tests in each file of RULES, or in every .rule file of a folder (by default, this one).

    A test lists everything that its file should yield for a text:

    \b
        test "We pay 38K in Austin" -> salary: "38K", city: "Austin"
        test "We thank them" -> nothing

    The exit code is 1 if a test fails, and 2 if a file has an error.
    """
    status = 0
    for path in rule_files(paths or ["."]):
        try:
            rules = rapier_dsl.load(path)
            outcomes = run_tests(rules)
        except RapierError as error:
            click.echo(str(error), err=True)
            status = FAULT
            continue
        show(report(rules, outcomes, str(path)))
        if not all(outcome.passed for outcome in outcomes):
            status = max(status, FAILED)
    sys.exit(status)

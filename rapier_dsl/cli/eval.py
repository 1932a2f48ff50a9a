"""`rapier eval`: score rules against labelled documents."""

from pathlib import Path

import click

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options
from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.scoring import PROTOCOLS
from rapier_dsl.tools import scorecards
from rapier_dsl.tools.assessment import NO_LABELS, Assessment, in_names_of
from rapier_dsl.tools.display import show
from rapier_dsl.tools.listing import targets
from rapier_dsl.tools.rule_counts import rule_counts


@click.command(short_help="Score rules against labelled documents.")
@click.argument("rule_file", metavar="RULES")
@click.argument("paths", metavar="DATA...", nargs=-1)
@click.option("--errors", is_flag=True)
@click.option("--by-rule", is_flag=True)
@click.option("--against", type=click.Path(path_type=Path))
@click.option("--slot", "only", multiple=True)
@click.option("--protocol", type=click.Choice(list(PROTOCOLS)), default="fillers")
@input_options
def command(rule_file, paths, errors, by_rule, against, only, protocol, inputs: Inputs) -> None:
    rules = rapier_dsl.load(rule_file)
    documents = in_names_of(inputs.labelled(paths), targets(rules))
    if not any(document.is_labelled for document in documents):
        raise InputError(NO_LABELS)
    now = Assessment.of(rules.pipe(documents), protocol, only)
    before = Assessment.of(rapier_dsl.load(against).pipe(documents), protocol, only) if against else None
    if by_rule:
        show([*scorecards.rule_table(rule_counts(rules, documents, only)), ""])
    if errors:
        show([*scorecards.error_list(now), ""])
    if before:
        show([*scorecards.comparison(before, now), ""])
    show(scorecards.score_table(now.scores, before.scores if before else None))

"""`rapier explain`: why a value was extracted, or why it was not."""

import io
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

import click

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options, tell
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.display import show
from rapier_dsl.tools.explain.documents import Explanations
from rapier_dsl.tools.explain.questions import Question, known_name, question_in, rule_at

NOT_FOUND = 1
_FILE_NAME = re.compile(r"\S*(\.(txt|jsonl?|gz|csv|tsv|xlsx|html?|xml|eml|md)|/)")


@click.command(short_help="Say why a value was extracted, or why not.")
@click.argument("rule_file", metavar="RULES", type=click.Path(path_type=Path))
@click.argument("words", metavar="[INPUT]... [SLOT] [VALUE]", nargs=-1)
@click.option("--text", help="Explain this text, in place of INPUT.")
@click.option("--slot", "--category", "--record", "name", metavar="NAME", help="Ask about this alone.")
@click.option("--value", metavar="TEXT", help="Ask about this stretch of the text.")
@click.option("--rule", "line", metavar="LINE", help="Ask about the rule on this line.")
@click.option("--id", "ids", metavar="NAME", multiple=True, help="Only the documents of this name.")
@input_options
def command(
    rule_file: Path,
    words: tuple[str, ...],
    text: str | None,
    name: str | None,
    value: str | None,
    line: str | None,
    ids: tuple[str, ...],
    inputs: Inputs,
) -> None:
    """Show the rules and weights behind each answer for INPUT and, for one that is missing, what stopped it.

    \b
        rapier explain jobs.rule 07.txt                 every answer, and every missed label
        rapier explain jobs.rule 07.txt city            one slot, record type or category
        rapier explain jobs.rule 07.txt city Bristol    one value
        rapier explain jobs.rule --text "Based in Bristol" Bristol

    The exit code is 1 if no document has the value.
    """
    rules = rapier_dsl.load(rule_file)
    paths = [word for word in words if _names_input(word)] if text is None else []
    rest = [word for word in words if word not in paths]
    # With no file and nothing piped in, the first of the words can only be the text.
    if text is None and not paths and rest and not _is_piped():
        text = rest.pop(0)
    typed = question_in(" ".join(rest), rules)
    question = Question(
        known_name(name, rules) if name else typed.name,
        value or typed.value,
        rule_at(line, rules) if line else None,
    )
    documents: Iterable[Document] = inputs.documents(paths, labels=True) if text is None else [Document(text)]
    explanations = Explanations(rules, question, ids)
    for lines in explanations.of(documents):
        show(lines)
    if not explanations.count:
        tell(explanations.why_none())
        sys.exit(NOT_FOUND)


def _names_input(word: str) -> bool:
    """A misspelt file name must be reported as one, and not be explained as a value."""
    return word == "-" or os.path.exists(word) or bool(_FILE_NAME.fullmatch(word))  # noqa: PTH110


def _is_piped() -> bool:
    return not sys.stdin.isatty() and bool(cast(io.BufferedReader, sys.stdin.buffer).peek(1))

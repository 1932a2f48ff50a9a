"""`rapier explain`: why a value was extracted, or why it was not."""

import io
import os
import sys
from collections.abc import Collection, Iterable
from typing import cast

import click

import rapier_dsl
from rapier_dsl.cli.inputs import Inputs, input_options, tell
from rapier_dsl.cli.rulefiles import names_documents, rules_first
from rapier_dsl.files import printable
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.display import show
from rapier_dsl.tools.explain.documents import Explanations
from rapier_dsl.tools.explain.questions import Question, askable, known_name, question_in, rule_at

NOT_FOUND = 1


@click.command(short_help="Say why a value was extracted, or why not.")
@click.argument("rule_file", metavar="RULES")
@click.argument("words", metavar="[INPUT]... [SLOT] [VALUE]", nargs=-1)
@click.option("--text", help="Explain this text, in place of INPUT.")
@click.option("--slot", "--category", "--record", "name", metavar="NAME", help="Ask about this alone.")
@click.option("--value", metavar="TEXT", help="Ask about this stretch of the text.")
@click.option("--rule", "line", metavar="LINE", help="Ask about the rule on this line.")
@click.option("--id", "ids", metavar="NAME", multiple=True, help="Only the documents of this name.")
@input_options
def command(
    rule_file: str,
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
    rule_file, *rest = rules_first([rule_file, *words])
    rules = rapier_dsl.load(rule_file)
    paths, rest = _inputs_and_question(rest, askable(rules)) if text is None else ([], rest)
    # With no file and nothing piped in, the first of the words can only be the text.
    if text is None and not paths and rest and not _is_piped():
        text = rest.pop(0)
        if len(text.split()) == 1:
            tell(printable(f"No file is named {text}, so that word is taken as the text."))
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


def _inputs_and_question(words: list[str], names: Collection[str]) -> tuple[list[str], list[str]]:
    """After the inputs, a slot and its value may well look like files: `attachment report.csv`."""
    paths: list[str] = []
    rest: list[str] = []
    for index, word in enumerate(words):
        if paths and word in names:
            return paths, rest + words[index:]
        (paths if _names_input(word) else rest).append(word)
    return paths, rest


def _names_input(word: str) -> bool:
    """A misspelt file name must be reported as one, and not be explained as a value."""
    is_text_file = word.endswith(".txt") and " " not in word
    return is_text_file or names_documents(word) or os.path.exists(word)  # noqa: PTH110


def _is_piped() -> bool:
    return not sys.stdin.isatty() and bool(cast(io.BufferedReader, sys.stdin.buffer).peek(1))

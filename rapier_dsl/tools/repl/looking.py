"""The commands that load texts and show them as rules see them: answers, tokens, tags and classes."""

import glob
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.answers import answers
from rapier_dsl.files import printable
from rapier_dsl.results import Result
from rapier_dsl.rules import Rules
from rapier_dsl.syntax.nodes import ClassDef
from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.documents import Document
from rapier_dsl.text.forms import shape
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.wordnet import ancestors, synsets
from rapier_dsl.tools.display import name_of, one_line, paint, quoted, shortened, show, table
from rapier_dsl.tools.explain.questions import unquoted
from rapier_dsl.tools.listing import is_rule_file
from rapier_dsl.tools.repl.session import Session
from rapier_dsl.tools.repl.texts import Texts
from rapier_dsl.tools.testing import answer_lines

# How much of each text the list of them shows.
OPENING = 80


def load(session: Session, argument: str) -> None:
    """As in a shell, but a name with spaces in it needs no quotes."""
    try:
        names = [argument] if Path(argument).exists() and argument else shlex.split(argument)
    except ValueError:
        names = [argument]
    if not names:
        raise InputError("Name the files or folders to load: :load postings/")
    patterns = map(os.path.expanduser, names)
    load_paths(session, [path for each in patterns for path in sorted(glob.glob(each)) or [each]])  # noqa: PTH207


def load_paths(session: Session, paths: Sequence[str]) -> None:
    files = [Path(path) for path in paths if is_rule_file(path)]
    if len(files) > 1 or "-" in paths:
        raise InputError("Name at most one rule file, and files or folders for the texts.")
    for file in files:
        session.open(file)
    if others := [path for path in paths if not is_rule_file(path)]:
        session.texts.load(session.read(others))
        show(session.texts.summary())


def text(session: Session, words: str) -> None:
    session.paste(unquoted(words) or session.ask_for_text())


def paste(session: Session, words: str) -> None:
    session.paste(words or session.ask_for_text())


def texts(session: Session, _: str) -> None:
    documents = session.texts.batch().documents
    rows = [[paint(name_of(each), "place"), one_line(each.text[:OPENING].strip())] for each in documents]
    session.page(table(rows, "<<"))
    show(session.texts.summary())


def unload(session: Session, _: str) -> None:
    session.texts, session.marks, session.matches = Texts(), [], None
    show("No text is loaded now. The rules stay.")


def show_text(session: Session, name: str) -> None:
    result = session.rules(session.texts.opening_name(name)[0] or session.texts.choose(name))
    labels = [
        printable(f"{target.name}: {next(iter(spellings.values()))}")
        for target, fillers in answers(result.document).items()
        for spellings in fillers
    ]
    show([*_marked_text(result), "", *answer_lines([result])])
    show(f"{paint('labels', 'place')}  {'; '.join(labels)}" if labels else "")


def tokens(session: Session, words: str) -> None:
    document = session.texts.named(words) or Document(unquoted(words)) if words else session.texts.choose()
    session.page(_token_table(document))


def classes(session: Session, word: str) -> None:
    if not word:
        raise InputError("Name a word: :classes engineer")
    session.page(list(_class_lines(unquoted(word), session.rules)))


def _marked_text(result: Result) -> list[str]:
    """The text with its answers in brackets. Of answers that overlap, the first is marked."""
    spans = [*result.spans, *(span for record in result.records for span in record.spans)]
    parts, done = [], 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            parts += [_as_lines(result.text[done : span.start]), paint(f"[{_as_lines(span.text)}]", "match")]
            parts.append(paint(f"<{printable(span.label)}>", "faint"))
            done = span.end
    return ("".join(parts) + _as_lines(result.text[done:])).rstrip().split("\n")


def _as_lines(text: str) -> str:
    return "\n".join(printable(line.rstrip("\r").replace("\t", "    ")) for line in text.split("\n"))


def _token_table(document: Document) -> list[str]:
    tokens = Tokens([document])
    at = np.arange(1, tokens.size - 1)
    holds = {
        key: {choice: KEYS[key].build([choice]).holds(tokens, at) for choice in KEYS[key].choices}
        for key in ("is", "at")
    }
    rows = [[paint(heading, "strong") for heading in ("token", "tag", "shape", *holds)]]
    for row, position in enumerate(at.tolist()):
        text = tokens.text(position, position + 1)
        facts = (" ".join(choice for choice, held in each.items() if held[row]) for each in holds.values())
        rows.append(
            [
                paint(shortened(text, 30), "match"),
                TAGS[tokens.tags[position]],
                shortened(shape(text), 12),
                *facts,
            ]
        )
    return table(rows, "<<<<<")


def _class_lines(word: str, rules: Rules) -> Iterator[str]:
    names, lowering = rules.compilation.names, rules.compilation.lowering
    declared = [
        name
        for name, named in (names.standard | names.local).items()
        if isinstance(named.node, ClassDef) and lowering.classes.phrases(named).canonical(word) is not None
    ]
    if declared:
        yield printable(f"Declared classes: {', '.join(declared)}")
    senses = [word] if ancestors(word) else synsets(word)
    for sense in senses:
        _, *above = ancestors(sense)
        yield paint(sense, "match") + f" is under {', '.join(above)}" * bool(above)
    if senses:
        yield paint(f"Any of these can stand in a test, as in [class: {senses[0]}].", "faint")
    else:
        yield f"WordNet does not know {quoted(word)}.{' A name needs its capitals.' * word.islower()}"

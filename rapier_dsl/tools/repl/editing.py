"""The commands that list, change and save the rules."""

from pathlib import Path

import click
from attrs import evolve

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.errors import InputError
from rapier_dsl.files import printable
from rapier_dsl.learners.saving import save as save_with_lists
from rapier_dsl.syntax import nodes
from rapier_dsl.tools.display import paint, show, table
from rapier_dsl.tools.explain.questions import unquoted
from rapier_dsl.tools.listing import first_line, holds_line, one_line_source, without_comments
from rapier_dsl.tools.repl.draft import Draft
from rapier_dsl.tools.repl.session import Session
from rapier_dsl.tools.search import WHOLE, capturing

FORCE = "--force"


def add(session: Session, argument: str) -> None:
    offers = session.offers
    if not offers:
        raise InputError("Type a pattern first, or a whole rule: extract: <slot: ...>")
    number = int(argument) if argument.isdecimal() else 1
    if not 0 < number <= len(offers):
        raise InputError(f"Choose a number from 1 to {len(offers)}.")
    slot = WHOLE if argument.isdecimal() else unquoted(argument)
    rule = offers[number - 1]
    conditions = capturing(rule, session.rules, slot)
    if conditions != rule.conditions and not slot:
        raise InputError("That pattern captures nothing. Name the slot that it should fill: :add SLOT")
    session.define([evolve(rule, conditions=conditions)])


def list_rules(session: Session, word: str) -> None:
    rows = [
        [paint(str(first_line(each)), "place"), source]
        for each in without_comments(session.rules.tree)
        if word.casefold() in (source := one_line_source(each)).casefold()
    ]
    session.page(table(rows, "><"), "No statement has that in it." if word else "There are no rules yet.")


def delete(session: Session, argument: str) -> None:
    before = session.rules
    session.draft.change(
        removed=[_statement(session, which) for which in argument.replace(",", " ").split() or [""]]
    )
    session.show_difference(before)
    session.show_effect(before)


def _statement(session: Session, which: str) -> nodes.Statement:
    for each in without_comments(session.rules.tree):
        if holds_line(each, which) or (isinstance(each, Definition) and each.name == which):
            return each
    raise InputError("Give the line of a statement, as :list shows it, or the name of a definition.")


def undo(session: Session, _: str) -> None:
    before = session.rules
    session.draft.undo()
    session.show_difference(before)


def save(session: Session, argument: str) -> None:
    draft, name = session.draft, unquoted(argument.replace(FORCE, ""))
    path = Path(name).expanduser() if name else draft.path
    if path is None or not path.name:
        raise InputError("Name the file to write: :save FILE.rule")
    if name and not path.suffix:
        path = path.with_suffix(".rule")
    if draft.path and path.resolve() == draft.path.resolve():
        draft.save()
    elif path.exists() and FORCE not in argument:
        raise InputError(printable(f"{path} exists. To replace it, type :save {path} {FORCE}"))
    else:
        save_with_lists(session.rules, path, force=True)
        moved = Draft(path)
        moved.reload()
        moved.history = draft.history if moved.rules.base.resolve() == draft.rules.base.resolve() else []
        session.draft = moved
    show(f"Saved {session.draft.name}.")


def edit(session: Session, _: str) -> None:
    if session.draft.is_unsaved or not session.draft.path:
        save(session, "")
    click.edit(filename=str(session.draft.path))
    session.reload()


def reload(session: Session, _: str) -> None:
    if not session.draft.path:
        raise InputError("The rules have no file yet. Use :save FILE.rule, or :load FILE.rule.")
    session.reload()

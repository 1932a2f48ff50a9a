"""Run a program on a batch: categories first, since any rule may ask for one, then slots and records."""

from typing import NamedTuple

import numpy as np
from attrs import frozen

from rapier_dsl.engine.program import Program, RecordType
from rapier_dsl.engine.record_selection import distinct_records
from rapier_dsl.engine.records import Lists, ProposedRecords
from rapier_dsl.engine.rules import Classification, possible
from rapier_dsl.engine.selection import best_of_each_document, without_overlaps
from rapier_dsl.engine.slots import SlotProposals, propose_spans
from rapier_dsl.engine.tables import height, numbered, stacked, take
from rapier_dsl.engine.tally import Tally
from rapier_dsl.engine.view import Views
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.tokens import Tokens


class RecordProposals(NamedTuple):
    records: ProposedRecords
    tally: Tally
    # Each standing row, with the row that displaced it, or None if it was taken.
    rivals: dict[int, int | None]


@frozen
class Outcome:
    """Every proposal of a batch, and which were taken. A category's tally has a row a document."""

    tokens: Tokens
    selecting: bool
    categories: dict[str, Tally]
    slots: dict[str, SlotProposals]
    # Rows of each slot: those left after overlaps, and of them those that `one` or `last` keeps.
    distinct: dict[str, Ints]
    taken: dict[str, Ints]
    records: dict[str, RecordProposals]


def interpret(program: Program, tokens: Tokens, select_all: bool = False, thorough: bool = False) -> Outcome:
    views = Views(tokens)
    selecting = not (select_all or program.select == "all")
    categories = {}
    for name, rules in program.categories.items():
        categories[name] = _categorize(views, rules)
        views.categories[name] = categories[name].standing()
    slots = propose_spans(program, views, selecting, thorough)
    if selecting:
        distinct = without_overlaps(program, slots)
    else:
        distinct = {slot: proposals.tally.standing_rows() for slot, proposals in slots.items()}
    taken = dict(distinct)
    for slot, rows in distinct.items():
        if selecting and (keep := program.slots[slot]):
            taken[slot] = best_of_each_document(tokens, slots[slot], rows, latest=keep == "last")
    proposed = {name: _propose_records(views, kind, selecting) for name, kind in program.records.items()}
    records = {name: found for name, found in proposed.items() if found is not None}
    return Outcome(tokens, selecting, categories, slots, distinct, taken, records)


def _categorize(views: Views, rules: list[Classification]) -> Tally:
    tally = Tally(len(views.tokens.documents))
    proposed = np.zeros(tally.size, np.bool_)
    for rule in sorted(possible(rules, views), key=_adjusts):
        with rule.blamed:
            documents = rule.documents(views)
        if _adjusts(rule):
            documents = documents[proposed[documents]]
        proposed[documents] = True
        tally.add(rule.heading, documents)
    return tally


def _adjusts(rule: Classification) -> bool:
    return rule.heading.kind != "classify"


def _propose_records(views: Views, kind: RecordType, selecting: bool) -> RecordProposals | None:
    lists, found = Lists(), []
    for rule in possible(kind.recordings, views):
        with rule.blamed:
            found.append((rule, rule.records(views, lists)))
    table = stacked([own for _, own in found], kind.fields)
    if not height(table):
        return None
    firsts, rows = numbered(list(table.values()))
    records, tally = ProposedRecords(take(table, firsts), lists), Tally(len(firsts))
    for rule, own in found:
        own_rows, rows = rows[: height(own)], rows[height(own) :]
        tally.add(rule.heading, own_rows)
    for adjustment in possible(kind.adjustments, views):
        with adjustment.blamed:
            tally.add(adjustment.heading, adjustment.rows(views, records))
    rivals = distinct_records(records, tally) if selecting else dict.fromkeys(tally.standing_rows().tolist())
    return RecordProposals(records, tally, rivals)

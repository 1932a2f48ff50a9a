"""Categories, fillers and records as one kind of task: goals to cover, and the matches that reach them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import starmap
from typing import NamedTuple

import numpy as np
from attrs import frozen

from rapier_dsl.learners.arrangements import Layout, arrangement, arrangements, usual_layouts
from rapier_dsl.learners.examples import Examples, Fillers
from rapier_dsl.learners.ilp.clauses import Clause, Step, gap, tidy
from rapier_dsl.learners.names import targets
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Kind, Module, Rule
from rapier_dsl.text.arrays import Ints, Mask

LONGEST_FILLER = 30
LONGEST_GAP = 60
# The share of the examples that the initial bounds allow for. The rest would mostly let in wrong matches.
USUAL = 0.97


class Answers(NamedTuple):
    """The right matches of one layout, and the goal of each.

    A row of `places` holds each field's start and end. For a category it holds the document.
    """

    places: Ints
    goals: Ints


@frozen(eq=False)
class Task:
    """A goal is one thing to find: a document of the category, a filler or a record."""

    kind: Kind
    name: str
    # The document of each goal.
    document: Ints
    answers: Mapping[Layout, Answers]
    # The documents where all else is wrong.
    labelled: Mask
    initial: tuple[Clause, ...]

    @property
    def goals(self) -> int:
        return len(self.document)


def tasks_of(examples: Examples) -> Iterator[Task]:
    for name, fillers in examples.slots.items():
        yield _filler_task(name, fillers, examples.labelled["slot"])
    for name in examples.records:
        yield record_task(examples, name)
    for name, documents in examples.categories.items():
        answers = Answers(documents[:, None], np.arange(len(documents)))
        yield Task("classify", name, documents, {(): answers}, examples.labelled["category"], (Clause(),))


def covered_by(task: Task, start: Module, probe: Probe) -> list[int]:
    """The goals that the user's unweighted rules reach already."""
    found: set[tuple[Layout, tuple[int, ...]]] = set()
    for rule in start.statements:
        if (
            isinstance(rule, Rule)
            and rule.kind == task.kind
            and rule.weight is None
            and task.name in targets(rule)
        ):
            found.update(_proposals(rule, task.name, probe))
    return [
        goal
        for layout, (places, goals) in task.answers.items()
        for row, goal in zip(places.tolist(), goals.tolist(), strict=True)
        if (layout, tuple(row)) in found
    ]


def _proposals(rule: Rule, name: str, probe: Probe) -> Iterator[tuple[Layout, tuple[int, ...]]]:
    if rule.kind == "classify":
        yield from (((), (document,)) for document in probe.classifies(rule).tolist())
        return
    fields = {name: probe.extracts(rule)[name]} if rule.kind == "extract" else probe.records(rule)
    columns = [
        [(start, end, field) for start, end in np.column_stack(spans).tolist()]
        for field, spans in fields.items()
    ]
    for row in zip(*columns, strict=True):
        yield arrangement(pick for pick in row if pick[1])


def _filler_task(name: str, fillers: Fillers, labelled: Mask) -> Task:
    answers = Answers(np.column_stack(fillers.accepted), fillers.accepted_filler)
    initial = (_initial((name,), np.column_stack(fillers.spans)),) if fillers.spans.size else ()
    return Task("extract", name, fillers.document, {(name,): answers}, labelled, initial)


def record_task(examples: Examples, name: str) -> Task:
    records = list(map(arrangements, examples.records[name]))
    rows: dict[Layout, list[tuple[int, ...]]] = defaultdict(list)
    for goal, found in enumerate(records):
        for layout, places in found:
            rows[layout].append((*places, goal))
    tables = {layout: np.array(found, np.intp) for layout, found in rows.items()}
    answers = {layout: Answers(table[:, :-1], table[:, -1]) for layout, table in tables.items()}
    initial = tuple(starmap(_initial, usual_layouts(records).items()))
    document = np.array([record.document for record in examples.records[name]], np.intp)
    return Task("record", name, document, answers, examples.labelled["record"], initial)


def _initial(layout: Layout, places: Ints) -> Clause:
    """The fields with nothing said of their words or neighbours: the paper's four initial rules in one."""
    usual = np.quantile(np.diff(places), USUAL, axis=0, method="higher").tolist()
    steps = []
    for field, length, distance in zip(layout, usual[::2], [*usual[1::2], 0], strict=True):
        steps += [Step(most=min(length, LONGEST_FILLER), field=field), gap(0, min(distance, LONGEST_GAP))]
    return Clause((tidy(tuple(steps)),))

"""Lists a clause's matches, step by step, with the engine's primitives, and says which are right."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.learners.ilp.clauses import Chain, Clause, Step, field_edges, layout_of
from rapier_dsl.learners.ilp.lexicon import Lexicon
from rapier_dsl.learners.ilp.statistics import Counts, Floats
from rapier_dsl.learners.ilp.tables import Table
from rapier_dsl.learners.ilp.tasks import Task
from rapier_dsl.syntax.nodes import sequence
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, among, distinct, ranges

# A clause that says little has millions of wrong matches. Beyond this many, a sample stands for them.
MOST_ROWS = 10_000
WRONG = -1
_REMEMBERED_CHAINS = 400
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Keys = NDArray[np.uint64]


class Rows(NamedTuple):
    """A chain's matches. Those with one key capture the same; each stands for `weight` of its kind."""

    edges: Ints
    keys: Keys
    weight: Floats

    def take(self, rows: Ints | Mask) -> "Rows":
        return Rows(self.edges[rows], self.keys[rows], self.weight[rows])


class Matches(NamedTuple):
    """`tables` has a table for each chain. In `documents`, an example's one edge is its document."""

    clause: Clause
    tables: list[Table]
    documents: Table
    goals: Ints

    @property
    def counts(self) -> Counts:
        return self.documents.counts


class Matcher:
    """Goals that are not `open` have been covered: their matches count as neither right nor wrong."""

    def __init__(self, task: Task, lexicon: Lexicon, seed: int = 0, most_rows: int = MOST_ROWS) -> None:
        self.task, self.lexicon, self.most_rows = task, lexicon, most_rows
        self.open = np.ones(task.goals, np.bool_)
        self._salt = np.uint64(seed % 2**64)
        self._goal_in = np.full(len(task.labelled), WRONG)
        if answers := task.answers.get(()):
            self._goal_in[answers.places[:, 0]] = answers.goals
        self._rows = lru_cache(_REMEMBERED_CHAINS)(self._list)

    def matches(self, clause: Clause) -> Matches:
        """Examples are numbered with the task's goals first, and the wrong ones after them."""
        document = self.lexicon.tokens.document
        listed = [self._rows(chain) for chain in clause.chains]
        allowed = self.task.labelled.copy()
        for edges, _, _ in listed:
            allowed &= np.bincount(document[edges[:, 0]], minlength=len(allowed)) > 0
        for step in clause.absent:
            allowed[document[self._rows((step,))[0][:, 0]]] = False
        edges = [found[allowed[document[found[:, 0]]]] for found, _, _ in listed]
        if self.task.kind == "classify":
            documents = self._by_document(
                np.flatnonzero(allowed), self._goal_in[allowed], np.ones(allowed.sum())
            )
            tables = []
        else:
            found, example, wrong = listed[0]
            rows = allowed[document[found[:, 0]]]
            if clause.scope:
                rows &= self.lexicon.within(clause.scope, Spans(found[:, 0], found[:, -1]))
            edges.pop(0)
            main = self._table(found[rows], example[rows], wrong)
            firsts = np.flatnonzero(np.diff(main.example, prepend=-1))
            example = main.example[firsts]
            goals = np.where(example < self.task.goals, example, WRONG)
            documents = self._by_document(document[main.edges[firsts, 0]], goals, main.wrong[example])
            tables = [main]
        tables += [_joined(documents, found, document[found[:, 0]]) for found in edges]
        return Matches(clause, tables, documents, documents.example[documents.example < self.task.goals])

    def _table(self, edges: Ints, example: Ints, wrong: Floats) -> Table:
        """`wrong` has the weights of the examples that follow the goals."""
        right = np.concatenate([self.open, np.zeros(len(wrong))])
        wrong = np.concatenate([np.zeros(self.task.goals), wrong])
        return Table(edges, example, right, wrong).where((right + wrong)[example] > 0)

    def _by_document(self, documents: Ints, goals: Ints, weights: Floats) -> Table:
        """A row for each goal, and one for all the wrong examples of a document."""
        is_wrong = goals == WRONG
        wrong = np.bincount(documents[is_wrong], weights[is_wrong])
        faulty = np.flatnonzero(wrong)
        edges = np.concatenate([documents[~is_wrong], faulty])
        example = np.concatenate([goals[~is_wrong], self.task.goals + np.arange(len(faulty))])
        return self._table(edges[:, None], example, wrong[faulty])

    def _list(self, chain: Chain) -> tuple[Ints, Ints, Floats]:
        """The matches' edges and examples, in the order of the examples, and the wrong ones' weights."""
        marks = field_edges(chain)
        if not marks:
            rows = self._walk(chain, [], [])
            return rows.edges, rows.edges[:0, 0], rows.weight[:0]
        answers = self.task.answers[layout_of(chain)]
        trail = [np.full(len(answers.goals), self._salt)]
        for column in answers.places.T:
            trail.append(_mixed(trail[-1], column))
        rows = self._walk(chain, marks, trail[1:])
        order = np.argsort(trail[-1], kind="stable")
        nearest = order.take(trail[-1].searchsorted(rows.keys, sorter=order), mode="clip")
        is_right = trail[-1][nearest] == rows.keys
        _, firsts, numbers = np.unique(rows.keys[~is_right], return_index=True, return_inverse=True)
        example = answers.goals[nearest]
        example[~is_right] = self.task.goals + numbers
        order = np.argsort(example, kind="stable")
        return rows.edges[order], example[order], rows.weight[~is_right][firsts]

    def _walk(self, chain: Chain, marks: list[int], trail: list[Keys]) -> Rows:
        """`trail` has the keys of the right matches at each mark, which no sample leaves out."""
        probe = self.lexicon.probe
        # Going backwards first finds the places from which the rest can match, so no row is begun in vain.
        viable = [probe.advance(sequence(*(step.pattern for step in chain)))]
        for step in reversed(chain):
            viable.insert(0, probe.retreat(step.pattern, viable[0]))
        rows = Rows(viable[0][:, None], np.full(len(viable[0]), self._salt), np.ones(len(viable[0])))
        for edge in range(len(chain) + 1):
            for mark, right in zip(marks, trail, strict=True):
                if mark == edge:
                    rows = _sampled(
                        rows._replace(keys=_mixed(rows.keys, rows.edges[:, -1])), right, self.most_rows
                    )
            if edge < len(chain):
                rows = self._extended(rows, chain[edge], viable[edge + 1])
        return rows

    def _extended(self, rows: Rows, step: Step, viable: Positions) -> Rows:
        at = rows.edges[:, -1]
        if step.least == step.most and not step.phrase:
            return rows._replace(edges=np.column_stack([rows.edges, at + step.least]))
        starts = distinct(at)
        runs = self.lexicon.probe.spans(step.pattern, starts, viable)
        if step.least == 0:
            empty = starts[among(starts, viable)]
            runs = Spans.from_keys(distinct(np.concatenate([runs.keys(), Spans(empty, empty).keys()])))
        left, right = _pairs(at, runs.starts)
        rows = rows.take(left)
        return rows._replace(edges=np.column_stack([rows.edges, runs.ends[right]]))


def _pairs(values: Ints, ordered: Ints) -> tuple[Ints, Ints]:
    """The indexes of every pair of equal values."""
    lows = ordered.searchsorted(values)
    counts = ordered.searchsorted(values, "right") - lows
    return np.arange(len(values)).repeat(counts), ranges(lows, counts)


def _joined(documents: Table, edges: Ints, document: Ints) -> Table:
    """The matches of a chain without fields, once for each example of their document."""
    left, right = _pairs(documents.edges[:, 0], document)
    return Table(edges[right], documents.example[left], documents.right, documents.wrong)


def _mixed(keys: Keys, positions: Ints) -> Keys:
    mixed = (keys + positions.astype(np.uint64)) * _MIXER
    return (mixed ^ (mixed >> np.uint64(29))) * _MIXER


def _sampled(rows: Rows, spared: Keys, most: int) -> Rows:
    """The key decides, so that all the matches of an example stay or go together."""
    stride = len(rows.keys) // most + 1
    if stride == 1:
        return rows
    is_spared = among(rows.keys.view(np.intp), np.sort(spared.view(np.intp)))
    drawn = (rows.keys >> np.uint64(32)) % np.uint64(stride) == 0
    return rows._replace(weight=np.where(is_spared, rows.weight, stride * rows.weight)).take(
        is_spared | drawn
    )

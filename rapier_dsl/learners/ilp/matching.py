"""Finds a clause's matches, and says which are right, which are wrong, and which no longer count."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.ilp.clauses import Chain, Clause, field_edges, layout_of
from rapier_dsl.learners.ilp.lexicon import Lexicon
from rapier_dsl.learners.ilp.statistics import Counts, Floats
from rapier_dsl.learners.ilp.tables import Table
from rapier_dsl.learners.ilp.tasks import Task
from rapier_dsl.learners.ilp.walking import Rows, trail_of, walk
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Spans, among, distinct, equal_pairs

# A clause that says little has millions of wrong matches. Beyond this many, a sample stands for them.
MOST_ROWS = 10_000
WRONG = -1
_REMEMBERED_CHAINS = 300


class Matches(NamedTuple):
    """`tables` has a table for each chain. In `documents`, an example's one edge is its document.

    Examples are numbered with the task's goals first. `mistakes` are the keys of the wrong ones.
    """

    clause: Clause
    tables: list[Table]
    documents: Table
    mistakes: Ints
    # Of the matches that selection would keep: a filler that lies inside another of the clause's is dropped.
    kept: Counts

    @property
    def counts(self) -> Counts:
        return self.documents.counts


class _Judged(NamedTuple):
    """The rows of a chain with fields, in the order of their examples, and one row of each wrong example."""

    edges: Ints
    example: Ints
    wrong: Rows


class Matcher:
    """Goals that are not `open` have been covered: their matches count as neither right nor wrong."""

    def __init__(self, task: Task, lexicon: Lexicon, seed: int = 0, most_rows: int = MOST_ROWS) -> None:
        self.task, self.lexicon, self.seed, self.most_rows = task, lexicon, seed, most_rows
        self.open = np.ones(task.goals, np.bool_)
        self._made = NOWHERE
        self._goal_in = np.full(len(task.labelled), WRONG)
        self._goal_in[task.document] = np.arange(task.goals)
        self._edges = lru_cache(_REMEMBERED_CHAINS)(self._list)
        self._judged = lru_cache(_REMEMBERED_CHAINS)(self._judge)

    def matches(self, clause: Clause) -> Matches:
        document = self.lexicon.tokens.document
        has_fields = self.task.kind != "classify"
        plain = [self._edges(chain) for chain in clause.chains[has_fields:]]
        allowed = self.task.labelled.copy()
        for edges in plain:
            allowed &= np.bincount(document[edges[:, 0]], minlength=len(allowed)) > 0
        for step in clause.absent:
            allowed[document[self._edges((step,))[:, 0]]] = False
        found = self._of_fields(clause, allowed) if has_fields else self._of_documents(clause, allowed)
        for edges in plain:
            example, row = equal_pairs(found.documents.edges[:, 0], document[edges[:, 0]])
            found.tables.append(found.documents.with_rows(edges[row], found.documents.example[example]))
        return found

    def settle(self, matches: Matches) -> None:
        """The clause is taken. Its goals are covered, and its mistakes cost nothing more if made again."""
        example = matches.documents.example
        self.open[example[example < self.task.goals]] = False
        self._made = distinct(np.concatenate([self._made, matches.mistakes]))

    def _of_documents(self, clause: Clause, allowed: Mask) -> Matches:
        documents = np.flatnonzero(allowed)
        goals = self._goal_in[documents]
        table = self._by_document(documents, goals, np.where(among(documents, self._made), 0.0, 1.0))
        return Matches(clause, [], table, documents[goals == WRONG], table.counts)

    def _of_fields(self, clause: Clause, allowed: Mask) -> Matches:
        document, goals = self.lexicon.tokens.document, self.task.goals
        edges, example, wrong = self._judged(clause.chains[0])
        kept = allowed[document[edges[:, 0]]]
        if clause.scope:
            kept &= self.lexicon.within(clause.scope, Spans(edges[:, 0], edges[:, -1]))
        table = self._table(edges[kept], example[kept], wrong.weight * ~among(wrong.keys, self._made))
        example = table.example[table.firsts]
        goal = np.where(example < goals, example, WRONG)
        documents = self._by_document(document[table.edges[table.firsts, 0]], goal, table.wrong[example])
        mistakes = wrong.keys[example[goal == WRONG] - goals]
        if self.task.kind == "record" or (wrong.weight > 1).any():
            return Matches(clause, [table], documents, mistakes, documents.counts)
        marks = field_edges(clause.chains[0])
        outermost = _outermost(Spans(*edges[kept][:, marks].T))
        chosen = table.where(among(Spans(*table.edges[:, marks].T).keys(), outermost))
        return Matches(clause, [table], documents, mistakes, chosen.counts)

    def _by_document(self, documents: Ints, goals: Ints, weights: Floats) -> Table:
        """A row for each goal, and one for all the wrong examples of a document."""
        is_wrong = goals == WRONG
        wrong = np.bincount(documents[is_wrong], weights[is_wrong]).astype(np.float64)
        faulty = np.flatnonzero(wrong)
        edges = np.concatenate([documents[~is_wrong], faulty])
        example = np.concatenate([goals[~is_wrong], self.task.goals + np.arange(len(faulty))])
        return self._table(edges[:, None], example, wrong[faulty])

    def _table(self, edges: Ints, example: Ints, wrong: Floats) -> Table:
        """`wrong` has the weights of the examples that follow the goals."""
        right = np.concatenate([self.open.astype(np.float64), np.zeros(len(wrong))])
        wrong = np.concatenate([np.zeros(self.task.goals), wrong])
        return Table(edges, example, right, wrong).where((right + wrong)[example] > 0)

    def _list(self, chain: Chain) -> Ints:
        return walk(self.lexicon.probe, chain, [], self.seed, self.most_rows).edges

    def _judge(self, chain: Chain) -> _Judged:
        answers = self.task.answers[layout_of(chain)]
        trail = trail_of(answers.places, self.seed)
        rows = walk(self.lexicon.probe, chain, trail, self.seed, self.most_rows)
        order = np.argsort(trail[-1], kind="stable")
        nearest = order.take(trail[-1][order].searchsorted(rows.keys), mode="clip")
        is_wrong = trail[-1][nearest] != rows.keys
        _, firsts, numbers = np.unique(rows.keys[is_wrong], return_index=True, return_inverse=True)
        example = answers.goals[nearest]
        example[is_wrong] = self.task.goals + numbers
        order = np.argsort(example, kind="stable")
        return _Judged(rows.edges[order], example[order], rows.take(np.flatnonzero(is_wrong)[firsts]))


def _outermost(spans: Spans) -> Ints:
    """The keys of the spans that lie inside no other."""
    spans = Spans.from_keys(distinct(spans.keys()))
    longest = spans.take(np.diff(spans.starts, append=-1) != 0)
    return longest.take(np.diff(np.maximum.accumulate(longest.ends), prepend=0) > 0).keys()

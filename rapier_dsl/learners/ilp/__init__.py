"""Junker, Sintek and Rinck's learner: unweighted rules for categories, fillers and records."""

import sys
from functools import cached_property
from itertools import islice

from attrs import define, evolve

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.ilp.lexicon import Lexicon
from rapier_dsl.learners.ilp.matching import Matcher
from rapier_dsl.learners.ilp.search import Search
from rapier_dsl.learners.ilp.tasks import Task, covered_by, tasks_of
from rapier_dsl.learners.ilp.writing import finished
from rapier_dsl.learners.library import imports
from rapier_dsl.learners.names import defined, needed
from rapier_dsl.learners.options import Options, no_notice, no_progress
from rapier_dsl.learners.signs import zones_beside
from rapier_dsl.syntax.nodes import Module, Rule, Statement
from rapier_dsl.text.tokens import Tokens

MOST_RULES = 30


def learn(examples: Examples, options: Options) -> Module:
    statements = learn_tasks(examples.tokens, list(tasks_of(examples)), options)
    return Module((*imports(statements, options.definitions), *statements))


def learn_tasks(tokens: Tokens, tasks: list[Task], options: Options) -> list[Statement]:
    """The tasks' rules, after the zones that they name."""
    portable = evolve(options, progress=no_progress, notice=no_notice, map=map)
    learner = _Learner(tokens, portable, for_fields=any(task.kind != "classify" for task in tasks))
    statements: list[Statement] = []
    for done, (task, rules) in enumerate(zip(tasks, options.map(learner, tasks), strict=True), 1):
        # The goals of a rule that the user removed stay covered, or a near copy would take its place.
        if rules := [rule for rule in rules if not options.forbids(rule)]:
            statements += [evolve(rules[0], blank_before=True), *rules[1:]]
        options.progress(task.name, done, len(tasks))
    zones: list[Statement] = list(zones_beside(defined(options.start.statements)))
    return [*needed(zones, statements), *statements]


@define(slots=False)
class _Learner:
    """Learns one task. Each process works out the lexicon once, on its first task."""

    tokens: Tokens
    options: Options
    for_fields: bool

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.tokens, self.options.definitions, self.options.base, self.for_fields)

    def __call__(self, task: Task) -> list[Rule]:
        matcher = Matcher(task, self.lexicon, self.options.seed)
        matcher.open[covered_by(task, self.options.start, self.lexicon.probe)] = False
        clauses = list(
            islice(Search(matcher, self.options.beta).cover(), self.options.max_rules or MOST_RULES)
        )
        thorough = Matcher(task, self.lexicon, most_rows=sys.maxsize)
        return [finished(clause, thorough) for clause in clauses]

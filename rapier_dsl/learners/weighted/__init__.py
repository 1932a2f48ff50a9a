"""The default learner: a short list of weighted rules a slot, record type or category."""

from functools import partial

from attrs import evolve

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.options import Options
from rapier_dsl.learners.template import template_for
from rapier_dsl.learners.weighted.evidence import Evidence, usable_tokens
from rapier_dsl.learners.weighted.library import imports
from rapier_dsl.learners.weighted.slots import Task, learn_slot
from rapier_dsl.syntax.nodes import Module, Statement

MOST_RULES = 50


def learn(examples: Examples, options: Options) -> Module:
    statements = learn_slots(examples, options)
    return Module((*imports(statements, options.definitions), *statements))


def learn_slots(examples: Examples, options: Options) -> list[Statement]:
    keeps = {slot.name: slot.keep for slot in template_for(examples, options.start).slots}
    tasks = [
        Task(slot, fillers, usable_tokens(examples, fillers), keeps.get(slot) is not None)
        for slot, fillers in examples.slots.items()
    ]
    tasks = [task for task in tasks if task.usable[task.fillers.spans.starts].any()]
    if not tasks:
        return []
    labels = {task.slot: (task.fillers.spans, task.usable) for task in tasks}
    evidence = Evidence(examples.tokens, labels, options.definitions, options.base)
    learned = list(
        options.map(partial(learn_slot, evidence, options.max_rules or MOST_RULES, options.seed), tasks)
    )
    statements: list[Statement] = []
    for each in learned:
        statements += [evolve(each.rules[0], blank_before=True), *each.rules[1:]]
    return statements + list(
        {word_list.name: word_list for each in learned for word_list in each.classes}.values()
    )

"""The default learner: a short list of weighted rules a slot, record type or category."""

from functools import partial

from attrs import evolve

from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.library import imports
from rapier_dsl.learners.names import defined
from rapier_dsl.learners.options import Options, no_notice, no_progress
from rapier_dsl.learners.template import template_for
from rapier_dsl.learners.weighted.categories import learn_categories
from rapier_dsl.learners.weighted.evidence import Evidence
from rapier_dsl.learners.weighted.records import learn_records
from rapier_dsl.learners.weighted.rivalry import are_exclusive
from rapier_dsl.learners.weighted.slots import Task, learn_slot
from rapier_dsl.syntax.nodes import Module, Rule, Select, Statement


def learn(examples: Examples, options: Options) -> Module:
    statements = learn_slots(examples, options)
    statements += learn_records(examples, options, defined(statements))
    statements += learn_categories(examples, options, defined(statements))
    return Module((*imports(statements, options.definitions), *statements))


def learn_slots(examples: Examples, options: Options) -> list[Statement]:
    keeps = {slot.name: slot.keep for slot in template_for(examples, options.start).slots}
    located = [slot for slot, fillers in examples.slots.items() if fillers.spans.size]
    tasks = [Task.of(examples, slot, keeps_one=keeps.get(slot) is not None) for slot in located]
    if not tasks:
        return []
    labels = {task.slot: (task.fillers.spans, task.usable) for task in tasks}
    evidence = Evidence(examples.tokens, labels, options.definitions, options.base)
    portable = evolve(options, progress=no_progress, notice=no_notice, map=map)
    rules: list[Rule] = []
    for done, learned in enumerate(options.map(partial(learn_slot, evidence, portable), tasks)):
        options.progress(tasks[done].slot, done + 1, len(tasks))
        rules += [evolve(rule, blank_before=not number) for number, rule in enumerate(learned)]
    select = [Select("exclusive")] if are_exclusive([task.fillers for task in tasks]) else []
    lists = [evolve(each, blank_before=True) for each in evidence.classes(rules)]
    return [*select, *rules, *lists]

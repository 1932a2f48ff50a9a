"""The engine against the naive matcher, and against itself, on generated programs and texts."""

import pickle
from contextlib import ExitStack
from unittest import mock

from attrs import evolve
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rapier_dsl
from rapier_dsl.engine import (
    indexes,
    items,
    longest,
    loops,
    remembered,
    selection,
    slots,
    spantests,
    view,
    weighing,
)
from rapier_dsl.syntax import nodes
from rapier_dsl.text.arrays import Spans
from tests.engine import naive, programs

randoms = st.randoms(use_true_random=True)


def drawn(random):
    return rapier_dsl.compile(programs.program(random)), [programs.document(random) for _ in range(4)]


def answers(rules, documents, **options):
    return [naive.summary(result) for result in rules.pipe(documents, **options)]


def as_on_large_input():
    """Short texts would never take the paths that are kept for large batches and floods of spans."""
    stack = ExitStack()
    for module, name in [
        (items, "SMALL_VIEW"),
        (view, "SMALL_VIEW"),
        (items, "DENSE"),
        (spantests, "SPARSE"),
        (selection, "_FEW_SPANS"),
        (indexes, "_COST_OF_A_TABLE"),
        (loops, "_FEW_ROUNDS"),
        (loops, "_LONG_CHAIN"),
        (remembered, "SIZE_WORTH_REMEMBERING"),
        (remembered, "USES_BEFORE_LISTING"),
    ]:
        stack.enter_context(mock.patch.object(module, name, 0))
    stack.enter_context(mock.patch.object(weighing, "WORTH_NARROWING", 1))
    for module in (slots, longest):
        stack.enter_context(mock.patch.object(module, "listed_if_few", lambda _, context: context))
    return stack


def assert_agreement(rules, documents, select_all):
    expected = [naive.Answers(rules.tree, document, select_all).summary() for document in documents]
    assert answers(rules, documents, all=select_all) == expected
    with as_on_large_input():
        assert answers(rapier_dsl.compile(rules.source), documents, all=select_all) == expected


@settings(max_examples=max(150, settings().max_examples))
@given(randoms, st.booleans())
def test_the_engine_agrees_with_the_naive_matcher(random, select_all):
    assert_agreement(*drawn(random), select_all)


@given(randoms, st.booleans())
def test_they_agree_on_many_proposals_that_are_weighed_and_compete(random, select_all):
    documents = [programs.document(random, range(6, 13)) for _ in range(3)]
    assert_agreement(rapier_dsl.compile(programs.crowded_program(random)), documents, select_all)


@given(randoms)
def test_one_pass_forward_finds_what_the_careful_passes_find(random):
    writer = programs.Writer(random)
    source = "\n".join([*programs.valid_definitions(writer), "extract: <x: whole>", "pattern whole = _ "])
    source += " ".join(f"({writer.plain(2)}){random.choice(['', '?', '{1,3}'])}" for _ in range(2))
    assume(programs.compiles([source]))
    rules = rapier_dsl.compile(source)
    seen = view.View(rules.tokenize([programs.document(random) for _ in range(4)]))
    pattern = rules.program.extractions[0].queries["x"].matches[0].pattern.body
    pattern = pattern.body if isinstance(pattern, remembered.Remembered) else pattern
    found = pattern.extend(seen, Spans(seen.everywhere, seen.everywhere))
    assert found.keys().tolist() == pattern.spans(seen, seen.everywhere, None).keys().tolist()


@given(randoms)
def test_a_batch_gives_what_each_document_gives_alone(random):
    rules, documents = drawn(random)
    alone = [rules(document).to_dict() for document in documents]
    assert [result.to_dict() for result in rules.pipe(documents)] == alone
    assert [result.to_dict() for result in rules.trace(rules.tokenize(documents)).results] == alone


@given(randoms)
def test_the_order_of_conditions_does_not_matter(random):
    rules, documents = drawn(random)
    lines = rules.source.split("\n")
    for rule in rules.tree.statements:
        if isinstance(rule, nodes.Rule):
            shuffled = evolve(rule, conditions=tuple(random.sample(rule.conditions, len(rule.conditions))))
            lines[rule.place.line - 1] = " ".join(str(shuffled).split("\n"))
    assert answers(rapier_dsl.compile("\n".join(lines)), documents) == answers(rules, documents)


@settings(max_examples=25)
@given(randoms)
def test_pickled_rules_give_the_same_answers(random):
    rules, documents = drawn(random)
    assert answers(pickle.loads(pickle.dumps(rules)), documents) == answers(rules, documents)

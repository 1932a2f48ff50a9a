"""Corners that generated programs and their short texts seldom reach."""

import pickle
import tracemalloc

import rapier_dsl


def test_a_negated_look_is_heeded_among_many_proposals():
    rules = rapier_dsl.compile('extract: <x: _{1,80}>\nreject: not_after("a") <x: _+>')
    spans = rules("b a " + "c " * 100, all=True).spans
    assert [span.start for span in spans] == [4] * 80


def test_a_rule_on_two_slots_acts_though_one_has_no_proposals():
    rules = rapier_dsl.compile('extract: <x: "a">\nextract: <y: "b">\nreject: "not" <x> | "no" <y>')
    assert rules("not a").slots == {}
    assert rules("no a").slots == {"x": ["a"]}


def test_two_absent_places_are_not_the_same_place():
    rules = rapier_dsl.compile('extract: <x: "a"> ("b"@p)?, ("b"@p)? "c"')
    assert [rules(text).slots for text in ("a c", "a b c")] == [{}, {"x": ["a"]}]


def test_the_fields_that_a_rule_names_lie_in_one_instance_of_its_scope():
    rules = rapier_dsl.compile('record r: <x: "a"> <y: "b">\nreject r in line: <x>, <y>')
    assert [len(rules(text).records) for text in ("a b", "a\nb")] == [0, 1]


def test_a_span_that_only_shares_its_edges_with_proposals_is_not_one():
    rules = rapier_dsl.compile('extract: <x: "a b">\nextract: <y: "b">\nreject: <x: _* <y> _*>')
    assert [(span.label, span.start) for span in rules("a b b a b").spans] == [("y", 4)]


def test_bounds_that_multiply_beyond_any_integer():
    rules = rapier_dsl.compile('extract: <x: "a" ((_{0,999999999}){0,999999999}){0,999999999}>')
    assert rules("a b").slots == {"x": ["a b"]}


def test_a_large_bound_takes_no_memory():
    rules = rapier_dsl.compile("classify c: [is: number]{1,10000000}")
    tracemalloc.start()
    try:
        assert rules("no numbers").categories == []
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_pickled_rules_keep_their_quick_way_through_gaps():
    rules = rapier_dsl.compile('extract -1: <x: "a" _{0,99}>\nweigh +2: <x: _* "b" _* "a" _*>')
    text = "a b " * 4000
    assert len(rules(text).spans) == 80
    assert pickle.loads(pickle.dumps(rules))(text) == rules(text)


def test_an_empty_batch():
    rules = rapier_dsl.compile('extract in line: <x: until($)>\nrecord r: <y: _>\nclassify c: not "a"')
    assert rules.run(rules.tokenize([])) == []


def test_a_tested_capture_is_a_proposed_span_even_if_its_pattern_can_be_empty():
    rules = rapier_dsl.compile('extract -1: <x: "a">\nextract: <y: "b">\nweigh +2: <x> <y: _*>')
    assert [rules(text).slots.get("x") for text in ("a b", "a c b")] == [["a"], None]

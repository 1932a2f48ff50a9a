"""The engine's primitives, as learners call them. Position 1 is the first token."""

import numpy as np
import pytest

from rapier_dsl import Document, LimitError, RuleError, parse
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.parser import parse_conditions
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.tokens import Tokens


@pytest.fixture
def probe():
    #                      1   2    3   4   5        7   8     9
    documents = [Document("Ann buys Big Oil ."), Document("Bob sells Tin")]
    return Probe(
        Tokens(documents), parse('class deals = "buys" | "sells"\npattern name = [is: capitalized]+')
    )


def pattern(source):
    return parse_conditions(source, "<test>")[0]


def rule(source):
    return parse(source).statements[0]


def spans(*edges):
    return Spans(*np.array(edges).T)


def pairs(found):
    return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))


def test_a_pattern_moves_positions_either_way(probe):
    assert probe.advance(pattern("deals name")).tolist() == [4, 5, 10]
    assert probe.advance(pattern("deals name"), np.array([1, 8])).tolist() == [10]
    assert probe.retreat(pattern("<x: name> deals@d")).tolist() == [1, 7]
    assert probe.retreat(pattern("name"), np.array([5])).tolist() == [3, 4]


def test_spans_between_given_edges(probe):
    name = pattern("name?")
    assert pairs(probe.spans(name)) == [(1, 2), (3, 4), (3, 5), (4, 5), (7, 8), (9, 10)]
    assert pairs(probe.spans(name, starts=np.array([3]))) == [(3, 4), (3, 5)]
    assert pairs(probe.spans(name, ends=np.array([5]))) == [(3, 5), (4, 5)]


def test_fits_takes_spans_in_any_order(probe):
    found = probe.fits(pattern("_* deals _+"), spans((7, 10), (1, 3), (2, 4), (7, 10)))
    assert found.tolist() == [True, False, True, True]


def test_what_rules_propose(probe):
    assert pairs(probe.extracts(rule("extract: deals <x: name>"))["x"]) == [(3, 4), (3, 5), (9, 10)]
    assert probe.classifies(rule('classify c: deals, not "oil"')).tolist() == [1]


def test_no_document_has_a_category(probe):
    assert probe.classifies(rule("classify c: deals, category(other)")).tolist() == []
    assert probe.classifies(rule("classify c: deals, not category(other)")).tolist() == [0, 1]


def test_records_are_aligned_rows_that_can_be_weighed(probe):
    fields = probe.records(rule('record r: <who: name> deals (<what: "big" | "oil">)* ("." | "tin")'))
    assert pairs(fields["who"]) == [(1, 2), (7, 8)]
    assert pairs(fields["what"]) == [(3, 4), (0, 0)]
    assert probe.weighs_records(rule('weigh r +1: <who> "sells"'), fields).tolist() == [1]
    assert probe.weighs_records(rule("weigh r +1: <who> _ <what>"), fields).tolist() == [0]


@pytest.mark.parametrize("body", ["<x: <y> _*>", "<x: <y: _> _*>", "<x: _+>, <y>, next(y, 0, x)"])
def test_weighing_follows_the_proposals_of_each_call(probe, body):
    weigh, outer = rule(f"weigh +1: {body}"), spans((1, 3), (7, 9))
    assert probe.weighs(weigh, {"x": outer, "y": spans((1, 2))})["x"].tolist() == [0]
    assert probe.weighs(weigh, {"x": outer, "y": spans((7, 8))})["x"].tolist() == [1]
    assert probe.weighs(weigh, {"x": outer})["x"].tolist() == []


def test_a_slot_that_is_not_given_has_no_proposals(probe):
    found = probe.weighs(rule('reject: <x> "buys" | <y> "sells"'), {"x": spans((1, 2), (7, 8))})
    assert {slot: rows.tolist() for slot, rows in found.items()} == {"x": [0], "y": []}


def test_a_bad_pattern_is_refused_each_time_and_spoils_no_other(probe):
    for _ in range(2):
        with pytest.raises(RuleError, match="unknown class or pattern 'nome'"):
            probe.advance(pattern("nome"))
    assert probe.advance(pattern('"tin"')).tolist() == [10]


def test_too_many_spans_are_a_limit_error():
    with pytest.raises(LimitError, match="partial matches"):
        Probe(Tokens([Document("7 " * 10_000)])).spans(pattern("[is: number]+"))

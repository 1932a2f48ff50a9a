import numpy as np
import pytest
from attrs import evolve

import rapier_dsl
from rapier_dsl import Document, Parallel, Record
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.learners.signs import Spelling
from rapier_dsl.learners.weighted.records_gaps import GapTests
from rapier_dsl.learners.weighted.tables import Term
from rapier_dsl.probe import Probe
from rapier_dsl.syntax import parser
from rapier_dsl.syntax.nodes import Module, Rule
from rapier_dsl.text.tokens import Tokens
from tests.ilp.letters import letters
from tests.learners.orders import LISTS, orders


def rules_in(rules):
    return [statement for statement in rules.tree.statements if isinstance(statement, Rule)]


def f1(rules, documents):
    return score(documents, list(rules.pipe(documents))).micro("record").f1


@pytest.fixture(scope="module")
def learned():
    return rapier_dsl.learn(orders(60, 1))


def test_several_a_document_in_either_order_with_an_optional_field(learned):
    assert f1(learned, orders(80, 2)) > 95
    assert [rule.kind for rule in rules_in(learned)].count("record") == 3


def test_values_that_no_example_had(learned):
    (record,) = learned("Hana Sato ordered 7 chairs at $3.50 for Lyon. The depot in Graz opens at 9.").records
    assert record.slots["buyer"] == ["Hana Sato"]
    assert record.slots["goods"] == ["chairs"]


def test_without_offsets():
    assert f1(rapier_dsl.learn(orders(60, 1, offsets=False)), orders(80, 2)) > 95


def test_beside_slots_and_categories_with_wrong_labels():
    rules, new = rapier_dsl.learn(letters(150, 1, noise=0.05)), letters(100, 2)
    tallies = score(new, list(rules.pipe(new))).tallies
    assert len(tallies) == 3
    assert all(tally.figures.f1 > 92 for tally in tallies.values())


def test_a_field_with_several_values_is_left_to_the_ilp_method():
    notices = []
    rules = rapier_dsl.learn(orders(50, 1, forms=LISTS), notice=notices.append)
    assert f1(rules, orders(50, 2, forms=LISTS)) > 95
    assert "ilp" in notices[0]


def test_types_and_slots_that_share_a_field_name_keep_their_own_lists():
    documents = orders(60, 1)
    for document in documents:
        document.slots = {"buyer": [record.slots["buyer"][0] for record in document.records]}
        document.records += [
            Record("want", {field: record.slots[field] for field in ("buyer", "goods")})
            for record in document.records
        ]
    assert f1(rapier_dsl.learn(documents), documents) > 95


def test_every_gap_test_means_what_its_rule_says():
    tokens = Tokens(letters(4, 1))
    probe = Probe(tokens)
    (proposing,) = parser.parse("record r: <a: [is: number]> _{0,14} <b: [is: number]>").statements
    fields = probe.records(proposing)
    rows = np.arange(fields["a"].size)
    tests = GapTests(probe, Spelling(tokens), "a", "b", 9, fields)
    table = tests.table(rows).toarray() > 0
    for number in np.flatnonzero(table.any(axis=0)).tolist():
        assert (tests.passes((number,), rows) == table[:, number]).all()
        for negated in (False, True):
            rule = Rule("reject", tuple(tests.conditions([Term((number,), negated)])), "r")
            assert sorted(probe.weighs_records(rule, fields)) == rows[table[:, number] != negated].tolist(), (
                str(rule)
            )


def test_a_record_rules_remark_counts_its_proposals(learned):
    documents = orders(60, 1)
    definitions = [each for each in learned.tree.statements if not isinstance(each, Rule)]
    rule = rules_in(learned)[0]
    results = list(
        rapier_dsl.compile(Module((*definitions, evolve(rule, weight=None)))).pipe(documents, all=True)
    )
    right = score(documents, results).total().right
    assert rule.remark.startswith(
        f"{right} right, {sum(len(each.records) for each in results) - right} wrong"
    )


def test_max_rules():
    assert 1 <= len(rules_in(rapier_dsl.learn(orders(40, 1), max_rules=4))) <= 4


def test_same_bytes_whatever_the_processes(learned):
    assert rapier_dsl.learn(orders(60, 1), parallel=Parallel(jobs=2)).source == learned.source


def test_learns_what_the_users_rule_misses():
    own = (
        'record order: <count: [is: number]> <goods: _{1,2}> "at $" <price: _> "were ordered by" <buyer: _ _>'
    )
    rules = rapier_dsl.learn(orders(60, 1), start=rapier_dsl.compile(own))
    assert rules.source.startswith(own)
    assert f1(rules, orders(80, 2)) > 95


def test_edits_survive_relearning(learned, tmp_path):
    edited, removed = rules_in(learned)[0], rules_in(learned)[-1]
    source = learned.source
    for rule, text in ((removed, ""), (edited, str(evolve(edited, weight=edited.weight + 1)))):
        source = source[: rule.place.start] + text + "\n" + source[rule.place.end :]
    path = tmp_path / "orders.rule"
    path.write_text(source)
    again = rapier_dsl.learn(orders(60, 1), start=path)
    for rule, weights in ((edited, [edited.weight + 1]), (removed, [])):
        assert [each.weight for each in rules_in(again) if each.conditions == rule.conditions] == weights
    assert f1(again, orders(80, 2)) > 90


def test_one_example():
    record = Record("discount", {"days": ["10"], "percent": ["2"]})
    rules = rapier_dsl.learn([Document("Terms: 10 days less 2%, or 30 days net.", records=[record])])
    assert [each.slots for each in rules("Terms: 10 days less 2%.").records] == [record.slots]


@pytest.mark.parametrize("slots", [{"days": ["99"], "percent": ["2"]}, {"days": ["10"], "percent": ["10"]}])
def test_a_record_that_the_text_cannot_give(slots):
    assert (
        rules_in(rapier_dsl.learn([Document("10 days less 2%", records=[Record("discount", slots)])])) == []
    )


def test_a_record_of_one_field():
    documents = [
        Document(f"Pay {n} now, not {n + 50}", records=[Record("due", {"sum": [str(n)]})]) for n in range(20)
    ]
    assert [each.slots for each in rapier_dsl.learn(documents)("Pay 77 now, not 99").records] == [
        {"sum": ["77"]}
    ]

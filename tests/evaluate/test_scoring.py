import pytest

from rapier_dsl.evaluate.answers import Target
from rapier_dsl.evaluate.scoring import Tally, judge, score
from rapier_dsl.text.documents import Document, Record, Span


def slots(**filled):
    return Document("", slots=filled)


def verdicts(wanted, given, protocol="fillers"):
    return sorted((each.verdict, each.value) for each in judge(wanted, given, protocol))


def test_case_spacing_and_a_closing_stop_do_not_matter():
    assert verdicts(slots(firm=["Acme  Corp."]), slots(firm=["ACME\ncorp"])) == [("right", "ACME\ncorp")]


def test_each_answer_is_listed_with_its_verdict():
    found = verdicts(slots(city=["Oslo", "Bern"]), slots(city=["Oslo", "Rome"], state=["Ohio"]))
    assert found == [("missed", "Bern"), ("right", "Oslo"), ("wrong", "Ohio"), ("wrong", "Rome")]


def test_a_second_spelling_is_neither_right_nor_wrong():
    assert verdicts(slots(at=[["7 pm", "19:00"]]), slots(at=["19:00", "7 pm"])) == [("right", "19:00")]


def test_the_papers_protocol_wants_every_spelling():
    found = verdicts(slots(at=[["7 pm", "19:00"]]), slots(at=["19:00"]), "strings")
    assert found == [("missed", "7 pm"), ("right", "19:00")]


def test_an_answer_fills_one_filler_and_the_choosiest_goes_first():
    wanted = slots(who=[["Ada", "Dr Park"], "Ada"])
    assert verdicts(wanted, slots(who=["Ada"])) == [("missed", "Ada"), ("right", "Ada")]
    assert verdicts(wanted, slots(who=["Ada", "Dr Park"])) == [("right", "Ada"), ("right", "Dr Park")]


def test_spans_stand_in_for_a_missing_template():
    wanted = Document("Oslo, oslo", spans=[Span("city", 0, 4), Span("city", 6, 10)])
    assert verdicts(wanted, slots(city=["Oslo"])) == [("right", "Oslo")]


def test_a_record_is_right_only_if_all_its_fields_are():
    wanted = Document("", records=[Record("deal", {"buyer": [["Acme", "Acme Inc"]], "target": ["Bolt"]})])
    given = [Record("deal", {"target": ["Bolt"], "buyer": ["Acme Inc"]}), Record("deal", {"buyer": ["Acme"]})]
    assert verdicts(wanted, Document("", records=given)) == [
        ("right", "buyer: Acme Inc, target: Bolt"),
        ("wrong", "buyer: Acme"),
    ]


def test_micro_weighs_answers_and_macro_weighs_targets():
    wanted = [Document("", categories=names) for names in (["a"], ["a"], ["a"], ["b"])]
    scores = score(wanted, [Document("", categories=["a"])] * 4)
    assert scores.tallies == {
        Target("category", "a"): Tally(3, 1, 0),
        Target("category", "b"): Tally(0, 0, 1),
    }
    assert scores.micro() == (75, 75, 75)
    assert scores.macro() == pytest.approx((37.5, 50, 300 / 7))


def test_what_a_document_is_not_labelled_for_is_not_scored():
    given = Document("", slots={"city": ["Oslo"]}, categories=["offer"])
    scores = score([Document(""), Document("", categories=["offer"]), slots()], [given] * 3)
    assert [(each.document, each.verdict) for each in scores.judgements] == [(1, "right"), (2, "wrong")]
    assert scores.documents == 2


def test_nothing_scores_zero():
    assert score([], []).micro() == score([], []).macro() == (0, 0, 0)

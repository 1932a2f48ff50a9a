"""The Python calls, and the form of their results."""

from itertools import count, islice

import pytest

import rapier_dsl
from rapier_dsl import Document, Span

RULES = rapier_dsl.compile(
    """template t { city, one total as number }
    extract: "in" <city: [is: capitalized]>
    extract +0.5: "total" <total: [is: number]>
    record pair: <a: [is: number]> "/" <b: [is: number]>
    classify bill: "total"
    """,
    "bill.rule",
)


def test_the_json_form_of_a_result():
    assert RULES("in Oslo total 1,250.50 3/4").to_dict() == {
        "slots": {"city": ["Oslo"], "total": ["1,250.50"]},
        "spans": [
            {"label": "city", "start": 3, "end": 7, "text": "Oslo", "rules": ["bill.rule:2"]},
            {
                "label": "total",
                "start": 14,
                "end": 22,
                "text": "1,250.50",
                "rules": ["bill.rule:3"],
                "score": 0.5,
                "value": 1250.5,
            },
        ],
        "records": [
            {
                "type": "pair",
                "slots": {"a": ["3"], "b": ["4"]},
                "spans": [
                    {"label": "a", "start": 23, "end": 24, "text": "3"},
                    {"label": "b", "start": 25, "end": 26, "text": "4"},
                ],
                "rules": ["bill.rule:4"],
            }
        ],
        "categories": ["bill"],
    }


def test_results_carry_all_four_keys_and_no_label_from_the_input():
    labelled = {"id": "a", "text": "", "slots": {"city": ["Oslo"]}, "categories": ["bill"]}
    assert RULES(labelled).to_dict() == {"id": "a", "slots": {}, "spans": [], "records": [], "categories": []}


def test_slots_list_each_value_once_as_it_is_first_spelled():
    result = RULES("in Oslo, in Bern, in OSLO")
    assert (result.slots, len(result.spans)) == ({"city": ["Oslo", "Bern"]}, 3)


def test_pipe_is_lazy_and_keeps_order():
    results = RULES.pipe(f"total {number}" for number in count())
    assert [result.spans[0].value for result in islice(results, 2000)] == list(range(2000))


def test_texts_read_before_a_fault_get_their_results():
    results = RULES.pipe(["in Oslo", None])
    assert next(results).slots == {"city": ["Oslo"]}
    with pytest.raises(rapier_dsl.InputError, match=r"text 2 should be a str, .* but is NoneType"):
        next(results)


def test_pipe_refuses_one_text_rather_than_reading_its_letters():
    with pytest.raises(TypeError, match="many texts"):
        RULES.pipe("in Oslo")


def test_pipe_refuses_a_table_rather_than_reading_its_column_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": ["in Oslo"]})
    with pytest.raises(TypeError, match="one column"):
        RULES.pipe(frame)
    assert [result.slots for result in RULES.pipe(frame["text"])] == [{"city": ["Oslo"]}]


def test_a_document_brings_its_own_zones():
    rules = rapier_dsl.compile("extract in subject: <x: [is: number]>")
    assert rules(Document("1 2 3", zones=[Span("Subject", 2, 3)])).slots == {"x": ["2"]}


def test_a_trace_gives_the_fate_of_every_proposal():
    rules = rapier_dsl.compile(
        """template t { one x }
        extract +1: <x: [is: capitalized]{1,2}>
        weigh -2: <x: "Low">
        reject: <x: "Gone">
        """
    )
    proposals = rules.trace(rules.tokenize(["", "Ann Lee, Bo, Low, Gone"])).proposals(1)
    assert {each.spans[0].text: (each.fate, [rival.text for rival in each.rival]) for each in proposals} == {
        "Ann Lee": ("taken", []),
        "Ann": ("overlapped", ["Ann Lee"]),
        "Lee": ("overlapped", ["Ann Lee"]),
        "Bo": ("not best", ["Ann Lee"]),
        "Low": ("too low", []),
        "Gone": ("rejected", []),
    }

import json
import re
from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.learners.options import METHODS

UNSEEN = "Host: Bo\nWho: Zelda\nA talk on bees in room 250 today"


def write_lines(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_a_file_that_it_can_learn_again(rapier, method):
    rapier(f"learn train.jsonl -o a.rule --method {method} --no-estimate")
    assert rapier_dsl.load("a.rule")(UNSEEN).slots == {"speaker": ["Zelda"], "room": ["250"]}
    first = Path("a.rule").read_text()
    rapier("fmt a.rule")
    rapier(f"learn train.jsonl --from a.rule -o a.rule --method {method} --no-estimate")
    assert Path("a.rule").read_text() == first


def test_the_summary(rapier, talks):
    talks[2]["slots"]["room"] = ["999"]
    write_lines("train.jsonl", [*talks, {"text": "not labelled"}])
    output = rapier("learn train.jsonl -o a.rule --method rapier").stdout
    assert re.search(r"speaker +12 +1 +100.0 +100.0 +100.0", output)
    assert "4-fold cross-validation, with rules from 9 documents" in output
    assert 'train.jsonl:3: room "999" is not in the text' in output
    assert "Passed over 1 document without labels" in output


def test_without_an_output_the_rules_alone_go_to_standard_output(rapier, talks):
    assert rapier("learn train.jsonl --method rapier").stdout == rapier_dsl.learn(talks, "rapier").source


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "a"}], "", "no labelled document"),
        ([{"text": "a", "slots": {"x": ["b"]}}], "", "no label that could be learned"),
        ([{"text": "a", "categories": ["x"]}], "--method rapier", "RAPIER learns slots"),
        ([], "--preset 1997", "setting of --method rapier"),
        ([], "--from missing.rule", "missing.rule"),
        ([], "-o nowhere/a.rule", "no folder nowhere"),
        ([], "-o train.jsonl --force", "also an input"),
    ],
)
def test_refusals(rapier, rows, options, message):
    write_lines("train.jsonl", rows)
    assert message in rapier(f"learn train.jsonl -o a.rule {options}", code=2).output
    assert not Path("a.rule").exists()


def test_python_callers_are_told_what_learn_takes(talks):
    with pytest.raises(TypeError, match="read"):
        rapier_dsl.learn("train.jsonl")
    with pytest.raises(ValueError, match="Did you mean 'rapier'"):
        rapier_dsl.learn(talks, "raper")
    with pytest.raises(rapier_dsl.InputError, match="document 2"):
        rapier_dsl.learn([talks[0], {"slots": {}}])


WEIGHTED = """
extract -6: <speaker: [is: capitalized]>
weigh +12: "who:" <speaker>
weigh +6.2: "with" <speaker>
"""
POOL = [
    "who: Ada",
    "a long talk about soil with Bo",
    "a long talk about soil with Bo",
    "a long talk about soil with Cy",
    "nothing here",
    "lunch with Di",
]


def suggested(rapier, rules, options):
    Path("s.rule").write_text(rules)
    write_lines("pool.jsonl", [{"text": text} for text in POOL])
    return [json.loads(line) for line in rapier(f"suggest s.rule pool.jsonl {options}").stdout.splitlines()]


def test_suggestions_are_doubtful_varied_and_filled_in(rapier):
    assert [each["slots"] for each in suggested(rapier, WEIGHTED, "-n 2")] == [
        {"speaker": ["Bo"]},
        {"speaker": ["Di"]},
    ]


def test_copies_and_labelled_texts_are_passed_over(rapier):
    write_lines("done.jsonl", [{"text": "lunch  with Di"}])
    texts = [each["text"] for each in suggested(rapier, WEIGHTED, "--skip done.jsonl")]
    assert sorted(texts) == sorted(set(POOL) - {"lunch with Di"})


def test_words_that_are_labelled_already_are_worth_less(rapier):
    write_lines("done.jsonl", [{"text": "a long talk about soil with Ed"}])
    [first] = suggested(rapier, WEIGHTED, "-n 1 --skip done.jsonl")
    assert first["text"] == "lunch with Di"


def test_certain_rules_ask_for_the_documents_where_they_find_nothing(rapier):
    [first] = suggested(rapier, "extract: <speaker: [is: capitalized]>", "-n 1")
    assert first["text"] == "nothing here"


def test_corrected_suggestions_are_learned_from_and_not_overwritten(rapier):
    suggested(rapier, WEIGHTED, "-n 2 -o next.jsonl")
    rapier("suggest s.rule pool.jsonl -o next.jsonl", code=2)
    assert "from 14 documents" in rapier("learn train.jsonl next.jsonl -o a.rule --method rapier").output

import json
from pathlib import Path

import pytest

LETTERS = Path(__file__).parents[2] / "examples" / "letters"


def test_a_table_a_slot_with_the_protocol_named(rapier, rows):
    table = rows(rapier("eval", "jobs.rule", "jobs.jsonl").stdout)
    assert table[:5] == [
        "slot precision recall F1 right wrong missed",
        "city 66.7 66.7 66.7 2 1 1",
        "pay 100.0 50.0 66.7 1 0 1",
        "micro average 75.0 60.0 66.7 3 1 2",
        "macro average 83.3 58.3 66.7",
    ]
    assert table[6].startswith("3 labelled documents. Protocol 'fillers'")


def test_errors_in_context(rapier, rows):
    listed = rows(rapier("eval", "jobs.rule", "jobs.jsonl", "--errors", "--slot", "city").stdout)
    assert listed[:3] == [
        "c:2 city missed …in Python, SQL. ⏎ Based at [Oslo]",
        "c:1 city wrong Fluent in [Python], SQL. ⏎ Based at Oslo jobs.rule:1",
        "",
    ]


def test_counts_a_rule(rapier):
    with Path("jobs.rule").open("a") as file:
        file.write('reject: "fluent in" <city>\n')
    counts = json.loads(rapier("eval", "jobs.rule", "jobs.jsonl", "--by-rule", "-f", "json").stdout)["rules"]
    assert [list(each.values()) for each in counts] == [
        ["jobs.rule:1", 2, 1, 2, 0],
        ["jobs.rule:2", 1, 0, 1, 0],
        ["jobs.rule:3", 0, 1, 0, 0],
    ]


def test_what_an_edit_fixed_and_broke(rapier, rows):
    Path("new.rule").write_text(
        'extract: ("in" | "at") <city: [is: capitalized]{1,2}>\nextract: "pay" <pay: _ _>'
    )
    lines = rows(rapier("eval", "new.rule", "jobs.jsonl", "--against", "jobs.rule").stdout)
    assert [line.split(" ")[:4] for line in lines[:5]] == [
        ["Fixed", "2:"],
        ["b:2", "pay", "was", "missed"],
        ["c:2", "city", "was", "missed"],
        ["Broke", "1:"],
        ["a:2", "pay", "now", "missed"],
    ]
    assert lines[5] == "2 fixed, 1 broken. F1 66.7 -> 80.0"
    assert "city 75.0 100.0 85.7 3 1 0 66.7 +19.0" in lines


def test_records_and_categories(rapier, rows):
    done = rapier("eval", str(LETTERS / "letters.rule"), str(LETTERS / "letters.jsonl"), "--by-rule")
    lines = rows(done.stdout)
    kinds = [line.split()[0] for line in lines if "precision recall" in line]
    assert kinds == ["slot", "record", "category", "all"]
    assert lines[lines.index("category precision recall F1 right wrong missed") + 5].startswith(
        "macro average"
    )
    kept = sum(int(line.split()[3]) for line in lines if " record discount" in line)
    assert kept >= int(next(line for line in lines if line.startswith("discount")).split()[4]) > 0


def test_a_category_s_errors_name_the_rules_that_matched(rapier, rows):
    Path("r.rule").write_text('classify offer +1: "offer"\nweigh offer -2: "no"')
    lines = [
        {"id": 1, "text": "an offer", "categories": []},
        {"id": 2, "text": "no better offer", "categories": ["offer"]},
    ]
    listed = rapier("eval", "r.rule", "--errors", input="\n".join(map(json.dumps, lines))).stdout
    assert rows(listed)[:2] == [
        "1 offer wrong an offer r.rule:1",
        "2 offer missed no better offer r.rule:1,2",
    ]


def test_names_match_whatever_their_case_and_others_are_noted(rapier, rows):
    Path("r.rule").write_text('extract: "at" <CITY: _>\nextract: <salary: "$" _>')
    lines = rows(rapier("eval", "r.rule", "jobs.jsonl").stdout)
    assert "CITY 100.0 33.3 50.0 1 0 2" in lines
    assert lines[-2:] == ["The rules have nothing for pay.", "The labels never have salary."]


@pytest.fixture
def many():
    towns = ["Oslo", "Rome", "Bern", "Riga", "Lima", "Kiev", "Bonn", "Cork"]
    lines = [
        {"text": f"Job {n}.\nCity: {town}\nApply now", "slots": {"city": [town]}}
        for n, town in enumerate(towns)
    ]
    Path("many.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return "many.jsonl"


def test_folds(rapier, many, rows):
    lines = rows(rapier("eval", many, "--folds", "2", "--method", "rapier").stdout)
    assert lines[1] == "city 100.0 100.0 100.0 8 0 0"
    assert lines[-1] == "2-fold cross-validation of the rapier learner, seed 0."


def test_a_curve_and_its_plot(rapier, many, rows):
    done = rapier(
        "eval", many, "--curve", "--folds", "2", "--sizes", "2,4", "--method", "rapier", "--plot", "c.svg"
    )
    assert "Training documents" in done.stdout
    assert "4 100.0 100.0 100.0" in rows(done.stdout)
    assert "<svg" in Path("c.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["jobs.jsonl"], "add --folds"),
        (["jobs.rule", "jobs.jsonl", "old.rule"], "name one with --against"),
        (["jobs.rule", "jobs.jsonl", "--folds", "2"], "Leave out RULES"),
        (["jobs.jsonl", "--folds", "2", "--by-rule"], "--by-rule is for scoring RULES"),
        (["jobs.jsonl", "--folds", "9"], "Cannot make 9 folds"),
        (["jobs.rule", "jobs.jsonl", "--slot", "cty"], "Did you mean 'city'?"),
        (["jobs.rule", "plain.txt"], "None of the documents has labels"),
        (["jobs.rule", "jobs.jsonl", "-f", "html", "-o", "jobs.rule"], "jobs.rule"),
        (["jobs.rule", "jobs.jsonl", "-f", "json", "-o", "jobs.jsonl"], "is also an input"),
    ],
)
def test_mistakes(rapier, arguments, message):
    Path("plain.txt").write_text("no labels")
    done = rapier("eval", *arguments)
    assert done.exit_code == 2
    assert message in done.stderr


def test_the_data_may_be_named_before_the_rules(rapier):
    usual = rapier("eval", "jobs.rule", "jobs.jsonl")
    assert rapier("eval", "jobs.jsonl", "jobs.rule").stdout == usual.stdout != ""


def test_data_is_not_read_as_rules(rapier):
    assert "Name the RULES" in rapier("eval", "jobs.jsonl", "jobs.jsonl").stderr


def test_a_picture_of_rules_is_refused(rapier):
    done = rapier("eval", "jobs.rule", "jobs.jsonl", "-o", "scores.png")
    assert done.exit_code == 2
    assert "A plot is for scoring a learner" in done.stderr

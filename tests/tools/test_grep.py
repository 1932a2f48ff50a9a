from pathlib import Path

import pytest


def test_matches_stand_in_a_column_with_their_lines(rapier):
    done = rapier("grep", '"$" [is: number]', "jobs.jsonl", "-C", "9")
    assert done.exit_code == 0
    assert done.stdout.splitlines() == ["a:2:  …Salary: [$50]", "b:2:  … We pay [$70]"]


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        (['"in" <city: [is: capitalized]+>'], ["Austin", "San Jose", "Python"]),
        (['"san" _?', "--all"], ["San", "San Jose"]),
        (['"$" _, not "salary"'], ["$70"]),
        (['extract in line: "pay", <amount: [is: number]>'], ["70"]),
        (['in line: "$" _, "salary"'], ["$50"]),
        (['"$" _, "salary"', "--in", "line"], ["$50"]),
        (["money"], ["$50", "$70"]),
        (["money", "-m", "1"], ["$50"]),
        (["we pay", "-rni"], ["We pay"]),
        (["$70"], ["$70"]),
    ],
)
def test_what_is_found(rapier, arguments, found):
    assert rapier("grep", "-o", *arguments, "jobs.jsonl").stdout.splitlines() == found


@pytest.mark.parametrize("pattern", ["[in: subject, is: capitalized]", "in subject: [is: capitalized]"])
def test_a_column_is_a_zone_and_an_absent_one_is_noted(rapier, pattern):
    Path("t.csv").write_text("subject,text\nin Oslo,Work in Rome now\n")
    assert rapier("grep", "-o", pattern, "t.csv").stdout == "Oslo\n"
    assert "None of the documents has a zone 'subject'" in rapier("grep", pattern, "jobs.jsonl").stderr


def test_summaries(rapier, rows):
    assert rapier("grep", "-c", '"in"', "jobs.jsonl").stdout == "3\n"
    assert rapier("grep", "-l", '"$" | "pay"', "jobs.jsonl").stdout == "a\nb\n"
    assert rows(rapier("grep", "--frequencies", '"$" | "in"', "jobs.jsonl").stdout) == ["3 in", "2 $"]


def test_names_from_a_rule_file(rapier):
    Path("r.rule").write_text('class town = "Oslo"')
    assert rapier("grep", "-o", "--rules", "r.rule", "town", "jobs.jsonl").stdout == "Oslo\n"
    assert "search for the words" in rapier("grep", "town", "jobs.jsonl").stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (['"in"', "-q", "jobs.jsonl"], 0),
        (['"nowhere"', "jobs.jsonl"], 1),
        (["[tag: NN", "jobs.jsonl"], 2),
        (['"in" twon', "jobs.jsonl"], 2),
        (['not "in"', "jobs.jsonl"], 2),
        (["", "jobs.jsonl"], 2),
        (['"in"', "gone.txt"], 2),
        (["jobs.rule", "jobs.jsonl"], 2),
    ],
)
def test_exit_codes(rapier, arguments, code):
    done = rapier("grep", *arguments)
    assert (done.exit_code, done.stdout, bool(done.stderr)) == (code, "", code == 2)


def test_terminal_controls_in_a_text_are_shown_and_not_obeyed(rapier):
    assert "\\x1b]0;title\\x07 [in]" in rapier("grep", '"in"', input="\x1b]0;title\x07 in Oslo").stdout

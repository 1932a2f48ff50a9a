from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.tools.lint import warnings

RULE = 'extract: "in" <city: _>\n'


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        (RULE + 'class firm = "firm"', 2, "unused class 'firm'"),
        (RULE + "use money", 2, "unused module 'money'"),
        (RULE + 'extract:  "in" <city: _>  # again', 2, "duplicate of an earlier"),
        ('class a = "x" | "X"\nextract: <b: a>', 1, "duplicate member"),
        ("use money\nuse money\nextract: <b: money>", 2, "duplicate use"),
        (RULE + "template t { city, state }", 2, "no rule fills the slot 'state'"),
        (RULE + 'test "a" -> town: "a"', 2, "unknown slot 'town'"),
        ('record r: <a: "x">\ntest "x" -> r(b: "x")', 2, "unknown field 'b'"),
    ],
)
def test_warning(source, line, message):
    [warning] = warnings(rapier_dsl.compile(source))
    assert (warning.place.line, warning.severity) == (line, "warning")
    assert message in warning.message


@pytest.mark.parametrize(
    "source",
    [
        'class firm = "firm"',
        'exact class unit = "MB" | "Mb"\nextract: <a: unit>',
        'class tool = "js" -> "JavaScript"\ntemplate t { city as tool }\n' + RULE,
        "use money\nextract: <a: number>",
    ],
)
def test_no_warning(source):
    assert warnings(rapier_dsl.compile(source)) == []


def test_every_error_is_reported_in_one_run(rapier):
    Path("bad.rule").write_text('class firm = "a"\nextract: <a: frim>\nextract: <b: [tag: NNN]>\n')
    done = rapier("check", "bad.rule")
    assert done.exit_code == 1
    assert "bad.rule:2:14: error" in done.stdout
    assert "Did you mean 'firm'?" in done.stdout
    assert "bad.rule:3:15: error" in done.stdout
    assert done.stdout.endswith("bad.rule: 2 errors\n")


def test_documents_show_rules_that_never_fire_and_zones_that_are_absent(rapier):
    Path("r.rule").write_text(
        RULE + 'reject: "never" <city>\nextract in subject: <city: _>\nreject: <city: "austin">'
    )
    assert rapier("check", "r.rule").stdout == "r.rule: ok\n"
    done = rapier("check", "r.rule", "jobs.jsonl")
    assert done.exit_code == 0
    assert "r.rule:2:1: warning: this rule never fires in 3 documents" in done.stdout
    assert "r.rule:3:1: warning: none of the documents has a zone 'subject'" in done.stdout
    assert "2 warnings" in done.stdout
    assert rapier("check", "--strict", "r.rule", "jobs.jsonl").exit_code == 1


def test_a_folder_that_holds_the_rules_is_taken_for_documents(rapier):
    Path("d").mkdir()
    Path("d/r.rule").write_text(RULE)
    Path("d/a.txt").write_text("nothing here")
    assert "never fires" in rapier("check", "d/r.rule", "d").stdout


def test_a_missing_file_is_an_error(rapier):
    done = rapier("check", "gone.rule")
    assert done.exit_code == 2
    assert "gone.rule: No such file" in done.stdout


def test_the_documents_may_be_named_first(rapier):
    Path("r.rule").write_text('extract: <a: "zebra">')
    assert "never fires in 3 documents" in rapier("check", "jobs.jsonl", "r.rule").stdout

import os
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document as Typed

import rapier_dsl
from rapier_dsl.tools.repl import dispatch
from rapier_dsl.tools.repl.completion import RuleCompleter
from rapier_dsl.tools.repl.entries import is_unfinished
from rapier_dsl.tools.repl.looking import load_paths
from rapier_dsl.tools.repl.session import Session

CITY = '"in" <city: [is: capitalized]+>'


@pytest.fixture
def piped(rapier, rows):
    def run(entries, *paths):
        done = rapier("repl", *paths, input=entries)
        assert done.exit_code == 0
        assert "unexpectedly" not in done.stdout
        return rows(done.stdout)

    return run


@pytest.fixture
def session():
    session = Session(lambda paths: list(rapier_dsl.read(*paths)), str)
    load_paths(session, ["jobs.rule", "jobs.jsonl"])
    return session


@pytest.fixture
def enter(session, capsys):
    def enter(*entries):
        capsys.readouterr()
        for entry in entries:
            dispatch.execute(session, entry)
        return capsys.readouterr().out

    return enter


def edit_outside(text):
    Path("jobs.rule").write_text(text)
    os.utime("jobs.rule", ns=(1, 1))


def test_matches_counts_and_verdicts(piped):
    assert piped(f"{CITY}\n:missed", "jobs.jsonl")[1:] == [
        "a:1: city right Engineer in [Austin], TX. ⏎ Salary: $50",
        "b:1: city right Tester in [San Jose], CA. ⏎ We pay $70",
        "c:1: city wrong Fluent in [Python], SQL. ⏎ Based at Oslo",
        "3 matches in 3 of 3 texts.",
        "city: 2 right, 1 wrong, 1 missed (precision 66.7, recall 66.7, F1 66.7)",
        "c:2: city missed Fluent in Python, SQL. ⏎ Based at [Oslo]",
    ]


def test_an_unclosed_bracket_does_not_swallow_the_entries_after_it(piped):
    lines = piped(b'("a" | "b"\n"oslo"\n[tag: NN\n\0\0\0\n"in"', "jobs.jsonl")
    assert [line for line in lines if line.endswith("texts.")] == [
        "1 match in 1 of 3 texts.",
        "3 matches in 3 of 3 texts.",
    ]
    assert sum("error" in line for line in lines) >= 2


def test_pages(enter):
    assert "… 18 more" in enter("_")
    assert "… 6 more" in enter(":more")
    assert enter(":more", ":more").endswith("There is no more.\n")


def test_define_list_undo_and_save(piped):
    entries = f'class town = "Oslo" |\n "Rome"\n{CITY}\n:add\n'
    entries += 'extract: "pay"\n  <pay: money>\nmoney\n:add x\n:undo\n'
    piped(entries + 'class town = "Bern"\n:save new', "jobs.jsonl")
    assert Path("new.rule").read_text().splitlines() == [
        "use money",
        'class town = "Bern"',
        f"extract: {CITY}",
        'extract: "pay" <pay: money>',
    ]


def test_an_edit_shows_what_it_fixed(enter):
    said = enter('reject: "fluent in" <city>')
    assert "1 fixed, 0 broken. F1 66.7 -> 75.0" in said
    assert "matches 0 right and 1 wrong" in said
    assert "0 fixed, 1 broken" in enter(":delete 3")


def test_without_labels_an_edit_shows_the_answers_that_changed(piped):
    lines = piped(':text in Oslo, or in Rome, maybe\nreject: "or in" <city>', "jobs.rule")
    assert lines[-2:] == ['text1 lost city: "Rome"', "1 answer changed."]


def test_the_rest_of_a_file_stays_as_it_was_typed(piped):
    Path("r.rule").write_bytes(b'# Mine\r\nextract:   <a: "x">  # keep\r\nextract: <b: "y">  # go\r\n# End')
    piped(':delete 3\nextract: <c: "z">\n:save', "r.rule")
    assert (
        Path("r.rule").read_bytes()
        == b'# Mine\r\nextract:   <a: "x">  # keep\r\n# End\r\n\r\nextract: <c: "z">\r\n'
    )


@pytest.mark.parametrize(
    ("entry", "answer"),
    [
        ("[tag: NNN]", "unknown tag"),
        ("extract: <a: nope>", "The rules are unchanged"),
        ("extrct: <a: _>", "Did you mean 'extract'?"),
        (":lst", "Did you mean 'list'?"),
        (":load gone.txt", "gone.txt"),
        (":save gone/r.rule", "gone"),
        (":save jobs.jsonl", "exists"),
        (":delete 9", "Give the line"),
        (":undo", "nothing to undo"),
        (":show z", "No text is named"),
        (":generalize", "Mark two or more"),
        (":", "no command"),
    ],
)
def test_an_error_changes_nothing(enter, session, entry, answer):
    before = session.rules
    assert answer in enter(entry)
    assert session.rules is before
    assert "3 matches" in enter('"in"')


@pytest.mark.parametrize(
    ("error", "answer"), [(KeyboardInterrupt, "Interrupted"), (ValueError, "unexpectedly")]
)
def test_an_interruption_loses_nothing(enter, session, monkeypatch, error, answer):
    def fail(*_, **__):
        raise error

    enter('extract: <a: "x">')
    monkeypatch.setattr(dispatch, "search_for", fail)
    assert answer in enter('"in"')
    assert '<a: "x">' in enter(":list")


def test_an_edited_file_is_reloaded_and_unsaved_changes_are_kept(enter):
    enter('extract: <a: "x">', ":delete 2")
    edit_outside(Path("jobs.rule").read_text() + 'extract: <b: "y">\n')
    assert "Reloaded" in enter(":save")
    assert Path("jobs.rule").read_text().splitlines()[1:] == ['extract: <b: "y">', 'extract: <a: "x">']


def test_an_edited_word_list_is_reloaded(enter):
    Path("towns.txt").write_text("Rome\n")
    assert "0 matches" in enter('class town = file "towns.txt"')
    assert "Reloaded" not in enter("town")
    Path("towns.txt").write_text("Rome\nOslo\n")
    assert "1 match" in enter("town")


def test_the_editor_is_given_the_saved_file(enter, monkeypatch):
    monkeypatch.setenv("VISUAL", "sed -i.old s/kept/edited/")
    assert '<a: "edited">' in enter('extract: <a: "kept">', ":edit", ":list")


def test_a_broken_edit_is_neither_loaded_nor_overwritten(enter):
    edit_outside("extract: (")
    said = enter('extract: <a: "x">', ":save")
    assert "The earlier rules stay" in said
    assert "left as it is" in said
    assert Path("jobs.rule").read_text() == "extract: ("


def test_a_faulty_file_at_the_start_still_gives_a_session(piped):
    Path("r.rule").write_text("extract: (")
    assert piped('"oslo"', "r.rule", "jobs.jsonl")[-1] == "1 match in 1 of 3 texts."


def test_saving_elsewhere_keeps_word_lists_in_reach(piped):
    Path("towns.txt").write_text("Oslo\n")
    Path("out").mkdir()
    piped('class town = file "towns.txt"\nextract: <city: town>\n:save out/r.rule')
    assert rapier_dsl.load("out/r.rule")("at Oslo").slots == {"city": ["Oslo"]}


@pytest.mark.parametrize(
    ("entries", "answer"),
    [
        (":paste\nWork\nin Bern, today\n.\n:show", "in [Bern]<city>, today"),
        ("We need a tester in Bern, from May on", 'text1 city: "Bern"'),
        (":tokens big firm", "big JJ x letters lower line_start"),
        (":classes Texas", "texas.n.01 is under american_state.n.01, state.n.01"),
        (":explain city Oslo", '"in" does not match "at"'),
        (":explain b line 2", "jobs.rule:2 does not match"),
        (":eval", "micro average 75.0 60.0 66.7 3 1 2"),
        (":errors pay", "b:2 pay missed"),
        (":run", 'a city: "Austin", pay: "$50"'),
        (":texts", "c Fluent in Python"),
        ('test "in Oslo," -> city: "Rome"', 'city: "Rome" city: "Oslo" differs'),
        ('class a = "b"\n:check', "unused class 'a'"),
        ('clear\n"in"', "3 matches"),
        (':unload\n"in"', "No text is loaded. Use :load"),
        ("help", ":generalize"),
        ("?", ":generalize"),
        ("/help language", "until($)"),
        (":help weigh", "weigh +1.5"),
        ("list", '2 extract: "salary:"'),
        ("oslo", "1 match in 1 of 3 texts."),
    ],
)
def test_commands_and_what_newcomers_type(piped, entries, answer):
    assert answer in "\n".join(piped(entries, "jobs.rule", "jobs.jsonl"))


@pytest.mark.parametrize("word", [":quit", ":q", "exit", "quit()"])
def test_leaving(piped, word):
    assert piped(f"{word}\n:help") == []


def test_a_rule_is_generalized_from_marked_examples(piped):
    piped(
        ":mark city Offices located in [Atlanta], Georgia.\n"
        ":mark city Offices in [Kansas City], Missouri.\n"
        ":generalize\n:add 1\n:save r.rule"
    )
    rules = rapier_dsl.load("r.rule")
    assert rules("We work in Denver, Colorado. We believe in Bob, mostly.").slots == {"city": ["Denver"]}


def test_labels_rank_the_generalizations(enter):
    first, counts = enter(":generalize pay $50, $70").splitlines()[2:4]
    assert first.startswith("1. extract: ")
    assert "2 right, 0 wrong, 0 missed" in counts


@pytest.mark.parametrize(
    ("entry", "unfinished"),
    [
        ('extract: ("a" |', True),
        ("extract:", True),
        ('test "a" ->', True),
        ("template t {\n a,", True),
        ('"(" /[(]/  # (', False),
        ('test "a" -> nothing', False),
        ("extract: (\n", False),
        ("salary:", False),
        (":text (", False),
    ],
)
def test_unfinished_entries(entry, unfinished):
    assert is_unfinished(entry) is unfinished


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (":gen", ["generalize"]),
        (":load jobs.j", ["sonl"]),
        (":errors p", ["pay"]),
        ("extr", ["extract"]),
        ('"a" [ta', ["tag: "]),
        ("[tag: NN, is: cap", ["capitalized"]),
        ("[class: american_state", ["american_state.n.01"]),
        ("<ci", ["city"]),
        ("<a: money_r", ["money_range"]),
        ("use tim", ["times"]),
        ("extract in sen", ["sentence"]),
        ('"extr', []),
    ],
)
def test_completion(session, typed, offered):
    completions = RuleCompleter(session).get_completions(Typed(typed), CompleteEvent())
    assert [each.text for each in completions] == offered


def test_an_edit_shows_the_answers_that_no_label_judges(piped):
    Path("kinds.jsonl").write_text('{"text": "Work in Austin, TX", "categories": ["job"]}\n')
    shown = piped('reject: <city: "austin">\n', "jobs.rule", "kinds.jsonl")
    assert any(line.endswith('lost city: "Austin"') for line in shown)
    assert "1 unlabelled answer changed." in shown
    assert not any("0 right" in line for line in shown)


def test_a_faulty_file_shows_all_its_errors_and_the_texts_load(piped):
    Path("bad.rule").write_text('extract: <a: [tag: NNN]>\nextract: <b: "x"\n')
    shown = "\n".join(piped("", "bad.rule", "jobs.jsonl"))
    for part in ("unknown tag", "never closed", "as soon as you have mended it", "3 texts"):
        assert part in shown


def test_missing_texts_are_a_bad_argument(rapier):
    done = rapier("repl", "jobs.rule", "gone.txt", input='"in"\n')
    assert done.exit_code == 2

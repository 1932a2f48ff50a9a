from pathlib import Path

import pytest

from rapier_dsl.syntax import nodes

UNTIDY = '# Cities\nextract:"in"   <city:_>   # why\n'
TIDY = '# Cities\nextract: "in" <city: _>  # why\n'


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_comments_line_endings_and_the_mark_are_kept(rapier, mark, ending):
    path = Path("a.rule")
    path.write_bytes((mark + UNTIDY.replace("\n", ending)).encode())
    assert rapier("fmt", "a.rule").exit_code == 0
    assert path.read_bytes().decode() == mark + TIDY.replace("\n", ending)
    assert rapier("fmt", "--check", "a.rule").exit_code == 0


def test_long_rules_are_wrapped(rapier):
    Path("a.rule").write_text("extract: " + '"word" ' * 40 + "<a: _>")
    rapier("fmt", "a.rule")
    assert max(map(len, Path("a.rule").read_text().splitlines())) <= 100


@pytest.mark.parametrize("option", ["--check", "--diff"])
def test_a_dry_run_changes_nothing(rapier, option):
    Path("a.rule").write_text(UNTIDY)
    done = rapier("fmt", option, ".")
    assert (done.exit_code, Path("a.rule").read_text()) == (1, UNTIDY)
    assert "a.rule: would be reformatted" in done.stdout
    assert ('+extract: "in"' in done.stdout) == (option == "--diff")


def test_a_file_with_an_error_is_left_and_the_others_are_done(rapier):
    Path("a.rule").write_text(UNTIDY + "extract: (")
    Path("b.rule").write_text(UNTIDY)
    done = rapier("fmt", "a.rule", "b.rule")
    assert done.exit_code == 2
    assert (Path("a.rule").read_text(), Path("b.rule").read_text()) == (UNTIDY + "extract: (", TIDY)


def test_a_layout_that_would_change_the_meaning_is_refused(rapier, monkeypatch):
    monkeypatch.setattr(nodes, "format_node", lambda node: "")
    Path("a.rule").write_text(UNTIDY)
    assert rapier("fmt", "a.rule").exit_code == 2
    assert Path("a.rule").read_text() == UNTIDY


def test_a_link_stays_a_link(rapier):
    Path("a.rule").write_text(UNTIDY)
    Path("link.rule").symlink_to("a.rule")
    rapier("fmt", "link.rule")
    assert Path("link.rule").is_symlink()
    assert Path("a.rule").read_text() == TIDY


def test_standard_input(rapier):
    assert rapier("fmt", "-", input=UNTIDY).stdout == TIDY

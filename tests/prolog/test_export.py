import pytest
from click.testing import CliRunner

import rapier_dsl
from rapier_dsl.cli.convert import command as convert
from rapier_dsl.prolog import from_prolog, to_facts, to_prolog
from tests.prolog import swi
from tests.prolog.test_import import PAPER


def with_facts(source, *texts):
    rules = rapier_dsl.compile(source)
    return to_prolog(rules) + "".join(to_facts(rules, texts))


def test_goals_come_in_an_order_that_runs():
    rules = rapier_dsl.compile('classify offer: not "no", next(a, 1, 3, b), _@b, "thank"@a')
    assert to_prolog(rules).endswith(
        "proposes(1, certain, Doc, category(offer)) :-\n"
        "    \\+ wordpos(Doc, no, _),\n"
        "    wordpos(Doc, thank, A),\n"
        "    next(A, 1, 3, B),\n"
        "    wordpos(Doc, _, B).\n"
    )


@swi.needs_swipl
def test_the_papers_rules_run_on_lists_of_words(tmp_path):
    program = to_prolog(rapier_dsl.compile(from_prolog(PAPER)))
    goal = (
        "Doc = [payment, within, 20, days, less, 2, '%'], "
        "forall((category(Doc, X) ; slot(Doc, _, X) ; record(Doc, _, X)), writeln(X))"
    )
    assert swi.run(tmp_path, [program], goal) == [["invoice", "[20]", "[days=[20],percent=[less,2]]"]]


@swi.needs_swipl
def test_a_list_of_words_cannot_answer_for_tags(tmp_path):
    program = to_prolog(rapier_dsl.compile("extract: <x: [not tag: NN]>"))
    goal = "catch(slot([pump], _, _), error(domain_error(Why, _), _), writeln(Why))"
    assert swi.run(tmp_path, [program], goal) == [["document_given_as_facts"]]


@swi.needs_swipl
def test_any_text_stays_an_atom(tmp_path):
    source = r"""
    # %
    extract: <table: "'" | "\\" | "%" | "é" | "\ud800" | "mod">
    extract: <"a'). halt.\n": "." "名">
    classify "-": "-"@doc, "|"@"Doc", next(doc, "Doc")
    """
    program = with_facts(source, "' \\ % É \ud800 mod . 名 -|")
    goal = "forall(answer(1, A), (A = slot(S, P) -> atom_length(S, L), writeln(L-P) ; writeln(A)))"
    (lines,) = swi.run(tmp_path, [program], goal)
    assert lines == ["category(-)", "11-(7-8)", *(f"5-{at}" for at in range(1, 7))]


@swi.needs_swipl
def test_the_standard_library_and_wordnet(tmp_path):
    source = """
    use money, dates
    class number = "shadowed"
    extract: <price: money> | <day: date> | <state: [class: state.n.01]> | <local: number>
    """
    text = "Sold in Ohio on 3 May 2021 for $4.5 million, shadowed by 7."
    program = with_facts(source, text)
    expected = swi.answers(rapier_dsl.compile(source), text)
    assert {"slot(state,3)", "slot(day,5-7)", "slot(price,9-11)", "slot(local,13)"} <= expected
    assert set(*swi.run(tmp_path, [program], "forall(answer(1, A), writeln(A))")) == expected
    assert swi.answers(rapier_dsl.compile(from_prolog(program)), text) == expected


@swi.needs_swipl
def test_nested_repeats_take_no_exponential_time(tmp_path):
    program = with_facts('classify c: (("a"+)+ _{0,9} _{0,9})+ "b"', "a " * 60)
    assert swi.run(tmp_path, [program], "report") == [[]]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('record r: <x: "a">+', "can capture 'x' several times"),
        ('extract: <x: "a">+, "b"@b, next(x, b)', "can capture 'x' several times"),
        ("weigh +1: <x> (<y>)?", "it tests several slots"),
    ],
)
def test_a_rule_outside_the_subset_is_refused_with_its_place(rule, message):
    with pytest.raises(rapier_dsl.RuleError, match=f"a.rule:2:1: error: cannot export .*{message}"):
        to_prolog(rapier_dsl.compile(f"extract: <x: _> <y: _>\n{rule}", "a.rule"))


@swi.needs_swipl
def test_the_command_converts_both_ways(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.pl").write_text(PAPER)
    (tmp_path / "bill.txt").write_text("Payment within Thirty days")
    for arguments in ("paper.pl -o a.rule", "a.rule -o b.pl --facts bill.txt", "b.pl -o c.rule"):
        assert CliRunner().invoke(convert, arguments.split(), catch_exceptions=False).exit_code == 0
    assert swi.run(tmp_path, [(tmp_path / "b.pl").read_text()], "report") == [
        ["category('bill.txt',invoice).", "slot('bill.txt',payment,['Thirty'])."]
    ]
    assert rapier_dsl.load("c.rule")("Payment within 9 days").slots == {"payment": ["9"]}


@pytest.mark.parametrize(("opening", "closing", "times"), [('("a" | "b" ', ")", 24), ("before(", ")", 48)])
def test_the_deepest_patterns_convert_both_ways(opening, closing, times):
    rules = rapier_dsl.compile(f'extract: <x: _> {opening * times}"a"{closing * times}')
    assert from_prolog(to_prolog(rules)).statements[-1] == rules.tree.statements[-1]

import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from rapier_dsl.syntax.diagnostics import RuleError
from rapier_dsl.syntax.highlight import RuleLexer
from rapier_dsl.syntax.nodes import Source
from rapier_dsl.syntax.parser import parse, parse_conditions, parse_partly
from rapier_dsl.syntax.scanner import scan
from tests import strategies

SAMPLE = Path(__file__).with_name("sample.rule").read_text("utf-8")
PIECES = [
    *"\"'/\\#()[]{}<>|,:=?*+^$@~_-.\n\r\t ",
    "->",
    "1.5",
    "9" * 30,
    *strategies.KEYWORDS,
    *strategies.AWKWARD,
]
lines = st.lists(st.sampled_from(SAMPLE.splitlines()), max_size=3).map("\n".join)
soups = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)
broken = strategies.damaged(lines, PIECES) | soups


@settings(max_examples=max(200, settings().max_examples))
@given(strategies.modules)
def test_a_tree_survives_formatting(tree):
    source = str(tree)
    again = parse(source)
    assert again == tree
    assert str(again) == source
    assert source.encode("utf-8").decode("utf-8").splitlines() == source.split("\n")[:-1]


@given(strategies.tuples(strategies.conditions))
def test_conditions_survive_formatting(conditions):
    assert parse_conditions(", ".join(map(str, conditions))) == conditions


@given(lines, st.randoms())
def test_comments_between_any_tokens_are_kept_once(source, random):
    tokens = [token.text for token in scan(Source("", source), 0, 1, len(source)) if token.type != "COMMENT"]
    gaps = [" "] * 6 + ["\n", "\n\n", " # note{}.\n", "\n# note{}.\n", "\n\n# note{}.\n\n"]
    messy = "".join(random.choice(gaps).format(index) + token for index, token in enumerate(tokens))
    formatted = str(parse(messy))
    assert sorted(re.findall(r"note\d+", formatted)) == sorted(re.findall(r"note\d+", messy))
    assert parse(formatted) == parse(messy)
    assert str(parse(formatted)) == formatted


@settings(max_examples=max(1000, settings().max_examples))
@given(broken)
def test_damaged_source_parses_or_gives_placed_errors(source):
    module, errors = parse_partly(source)
    assert str(parse(str(module))) == str(module)
    try:
        parse_conditions(source.partition(":")[2])
    except RuleError as error:
        errors += error.diagnostics
    for error in errors:
        assert re.match(r"<rules>:\d+:\d+: error: ", str(error))
        assert error.remedy


@given(broken)
def test_highlighting_keeps_the_text(source):
    assert "".join(text for _, _, text in RuleLexer().get_tokens_unprocessed(source)) == source

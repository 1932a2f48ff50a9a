from decimal import Decimal
from pathlib import Path

import pytest
from attrs import evolve

from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.parser import parse

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["sample.rule", "wrapped.rule"])
def test_a_formatted_file_stays_as_it_is(name):
    source = (HERE / name).read_text("utf-8")
    assert str(parse(source)) == source
    assert max(map(len, source.splitlines())) <= 100


@pytest.mark.parametrize(
    ("written", "formatted"),
    [
        ('weigh 5.100 in "line" :(<"a">)_{0,1},', "weigh +5.1 in line: <a> _?"),
        ("weigh -0.0: <a> weigh 100: <a>", "weigh +0: <a>\nweigh +100: <a>"),
        ('class "a"=|"x"|"y"', 'class a = "x" | "y"'),
        ('extract:[word:"a"|"a b"],next(a,1,1,b)', 'extract: [word: a | "a b"], next(a, b)'),
        ("\n\nuse a\n\n\n\n#note\nuse b#why\n\n", "use a\n\n# note\nuse b  # why"),
        ("####\n#   indented\nuse a", "####\n#   indented\nuse a"),
        ('extract:\n  "a"\n  "b"', 'extract: "a" "b"'),
    ],
)
def test_one_layout(written, formatted):
    assert str(parse(written)) == formatted + "\n"


def test_text_cannot_leave_a_comment_or_a_string():
    text = 'x"\nreject: <a>\u2028\x1b\ud800'
    rule = nodes.Rule("extract", (nodes.Literal(text),), weight=Decimal(1), comments=(text,), remark=text)
    source = str(rule)
    (again,) = parse(source).statements
    assert again.conditions == rule.conditions
    assert [line.isprintable() for line in source.split("\n")] == [True, True]


def test_a_line_break_in_an_expression_is_written_as_its_escape():
    assert str(nodes.Regex("a\n\\\n/")) == r"/a\n\n\//"


def test_comments_outlive_the_conditions_they_stood_by():
    (rule,) = parse('extract: "a", "b",  # why\n  "c"').statements
    assert str(evolve(rule, conditions=rule.conditions[:1])) == '# why\nextract:\n    "a"'

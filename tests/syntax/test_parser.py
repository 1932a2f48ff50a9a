import logging
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import pytest
from lark import Lark

from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.keywords import FUNCTIONS, MODIFIERS, RESERVED, STATEMENTS
from rapier_dsl.syntax.leaves import children
from rapier_dsl.syntax.nodes import Capture, Item, Labelled, Literal, Next, Ref, Repeat, Sequence, Wildcard
from rapier_dsl.syntax.parser import parse, parse_conditions

SAMPLE = Path(__file__).with_name("sample.rule").read_text("utf-8")


def grammar(name, **options):
    """Built afresh: tables from the cache would report nothing."""
    return Lark(files("rapier_dsl.grammar").joinpath(name).read_text("utf-8"), parser="lalr", **options)


@pytest.mark.parametrize(
    ("name", "start"), [("rules.lark", ["module", "statement", "conditions"]), ("prolog.lark", "clause")]
)
def test_the_grammar_has_no_conflicts(name, start, caplog):
    # Lark raises on a reduce/reduce conflict, and logs a shift/reduce conflict when debugging.
    with caplog.at_level(logging.WARNING, logger="lark"):
        grammar(name, start=start, debug=True)
    assert "conflict" not in caplog.text


def test_the_keyword_lists_are_the_grammars():
    words = {terminal.pattern.value for terminal in grammar("rules.lark", start="module").terminals}
    assert {word for word in words if word[0].isalpha()} == {*RESERVED, *FUNCTIONS, *MODIFIERS}


def test_the_examples_in_messages_parse():
    assert len(parse("\n".join(STATEMENTS.values())).statements) == len(STATEMENTS)


@pytest.mark.parametrize(
    ("source", "tree"),
    [
        ('"a"?@x', Labelled(Repeat(Literal("a"), 0, 1), "x")),
        ('"a"@x?', Repeat(Labelled(Literal("a"), "x"), 0, 1)),
        ("_@a in", Sequence((Labelled(Wildcard(), "a"), Ref("in")))),
        ("_{,3}", Repeat(Wildcard(), 0, 3)),
        ("_{2,}", Repeat(Wildcard(), 2, None)),
        ("next(a, b)", Next("a", 1, 1, "b")),
        ("next (a, -2, b)", Next("a", -2, -2, "b")),
        ("next money$", Sequence((Ref("next"), Ref("money"), nodes.Anchor("$")))),
        ('not "a" | "b"', nodes.Not(nodes.Choice((Literal("a"), Literal("b"))))),
        (r'"\u00e9\n\"#"', Literal('é\n"#')),
        (r"/a\/b[/]\\/i", nodes.Regex("a/b[/]\\\\", True)),
        ("<नाम: _>", Capture("नाम", Wildcard())),
        ("[tag: PRP$ | -LRB- | \",\" | '']", Item((nodes.Test("tag", ("PRP$", "-LRB-", ",", "''")),))),
        ("[class: jack-o'-lantern.n.02]", Item((nodes.Test("class", ("jack-o'-lantern.n.02",)),))),
        (
            '[not length: 3 | 4..5 | "6..7",]',
            Item((nodes.Test("length", ("3", nodes.Range(4, 5), "6..7"), True),)),
        ),
    ],
)
def test_conditions(source, tree):
    assert parse_conditions(source) == (tree,)


@pytest.mark.parametrize("word", sorted({*RESERVED, *FUNCTIONS, *MODIFIERS} - {"as"}))
def test_keywords_are_names_where_nothing_else_fits(word):
    source = (
        f"template {word} {{ {word}, one {word} as {word} }} classify {word}: <{word}: [word: {word}]>@{word}"
    )
    template, rule = parse(source).statements
    assert template == nodes.Template(word, (nodes.Slot(word), nodes.Slot(word, "one", word)))
    capture = Capture(word, Item((nodes.Test("word", (word,)),)))
    assert rule == nodes.Rule("classify", (Labelled(capture, word),), word)


def test_a_trailing_comma_differs_from_a_slot_named_like_a_keyword():
    test, rule = parse('test "x" -> a: "1", class: "2",\nextract: _').statements
    assert [expected.slot for expected in test.expected] == ["a", "class"]
    assert rule.kind == "extract"


def test_the_head_of_a_rule():
    (rule,) = parse('weigh deal 2.50 in "Sub ject": <a>').statements
    assert rule == nodes.Rule("weigh", (Capture("a"),), "deal", Decimal("2.5"), "Sub ject")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace(": ", ":\xa0"),
    ],
)
def test_files_as_people_save_them(saved):
    assert str(parse(saved)) == SAMPLE
    assert parse(saved).statements[-1].place.line == SAMPLE.count("\n")


def test_every_node_has_the_place_of_its_source():
    def check(node):
        written = SAMPLE[node.place.start : node.place.end]
        assert written in str(node)
        assert node.place.line == SAMPLE.count("\n", 0, node.place.start) + 1
        if not isinstance(node, nodes.Commented):
            assert written == str(node)
        for child in node.tests if isinstance(node, Item) else children(node):
            check(child)

    for statement in parse(SAMPLE).statements:
        check(statement)

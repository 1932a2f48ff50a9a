import pytest

from rapier_dsl.syntax.diagnostics import Diagnostic, RuleError
from rapier_dsl.syntax.nodes import Place, Source
from rapier_dsl.syntax.parser import MAX_DEPTH, MAX_ERRORS, parse, parse_conditions, parse_partly

# The source, the text under the carets, and words of the message and of the remedy.
MISTAKES = [
    ("extract: 'a'", "'", "a single quote", "double quotes"),
    ("extract: [word: 'a']", "'", "a single quote", "double quotes"),
    ("extract: “a”", "“", "a typographic quote", "double quotes"),
    ('extract: "a”', '"', "never closed", "not a typographic one"),
    ('extract: <x: "a>', '"', "string is never closed", "on the same line"),
    ("extract: /abc", "/", "expression is never closed", "Close it"),
    ('extract: <x: "a"', "<", "'<' is never closed", "Add '>'"),
    ("extract: <x: [tag: NN>", ">", "']' should close", "Add ']'"),
    ('extract: "a")', ")", "closes nothing", "Remove it"),
    ('extract <x: "a">', "<", "expected ':'", "KIND [name] [weight]"),
    ("extract: <unit price: _>", "price", "expected ':' or '>'", '<"unit price"'),
    ("extract: <first-name: _>", "first-name", "not a plain name", '"first-name"'),
    ('classify covid-19: "a"', "covid-19", "not a plain name", '"covid-19"'),
    ("extract: <x: person.n.01>", "person.n.01", "outside a token test", "[class: person.n.01]"),
    ("use firms.rule", "firms.rule", "not a plain name", '"firms.rule"'),
    ('class test = "a"', "test", "reserved keyword", "another name"),
    ("extract: <x: record>", "record", "reserved keyword", '"record"'),
    ('extract: "a" record <x: _>', "record", "starts a new statement", '"record"'),
    ('extract: "a" not "b"', "not", "reserved keyword", "not_before"),
    ('extract: "a"\nextrct: "b"', "extrct", "unknown statement", "Did you mean 'extract'?"),
    ('extract: "a"\nmatch x: "b"', "match", "unknown statement", "Start with one of"),
    (r'extract: "\d+"', r"\d", "not an escape", "between slashes"),
    ("weigh +1.2346: <x>", "+1.2346", "three decimal places", "+1.235"),
    ("weigh −1: <x>", "−", "found '−'", "plain hyphen"),
    ('extract: "a"{3,1}', "{3,1}", "lower bound", "{1,3}"),
    ("extract: next(a, 3, 1, b)", "next(a, 3, 1, b)", "lower bound", "next(a, 1, 3, b)"),
    ("extract: [length: 5..3]", "5..3", "lower bound", "3..5"),
    ("extract: _{1.5}", "1.5", "a count", "whole number"),
    ("extract: _{" + "9" * 5000 + "}", "9" * 5000, "limit is 9 digits", "smaller"),
    ("weigh " + "9" * 50 + ": <x>", "9" * 50, "limit is 9 digits", "smaller"),
    ('extract: "a"+?', "?", "lazy", "until(p)"),
    ('extract: "a" .* "b"', ".", "more of the pattern", "_{0,5}"),
    ('extract: (?:"a")', "?", "expected a pattern", "A group is"),
    ("extract: /a/g", "/a/g", "unknown flags", "only flag is i"),
    ('extract: [{"LOWER": "a"}]', "{", "found '{'", "spaCy"),
    ("extract: [tag=NN]", "=", "expected ':'", "key: value"),
    ("extract: [tag: NN, NNS]", "]", "expected ':'", "| NNS"),
    ("extract: [tag: ,]", ",", "a value belongs", "quote it"),
    ("extract: []", "]", "no test", "Write _"),
    ('extract: "a" 5', "5", "more of the pattern", '"5"'),
    ('extract: "a";', ";", "found ';'", "Remove it"),
    ("// a note", "/", "expected a statement", "starts with #"),
    ('extract: "a"@a next(a, b)', "next", "is a condition", "commas"),
    ("extract: nxt(a, b)", "nxt", "unknown function", "Did you mean 'next'?"),
    ("extract: similar(a, b)", ")", "expected ','", "similar(a, b, 2)"),
    ("extract:", ":", "expected a pattern", "For example"),
    ("class a = firm | company", "firm", "a member of the class", "in quotes"),
    ('class a = "a", "b"', ",", "found ','", "Put | between"),
    ("template t { a b }", "b", "found 'b'", "commas between"),
    ("select exclusiv", "exclusiv", "unknown way", "Did you mean 'exclusive'?"),
    ("invoice(Doc) :- a@Doc:P.", "invoice", "unknown statement", "rapier convert"),
]


@pytest.mark.parametrize(("source", "marked", "message", "remedy"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_named_and_the_next_statement_is_read(source, marked, message, remedy):
    module, (error,) = parse_partly(f"{source}\nreject: <kept>")
    assert source[error.place.start : error.place.end] == marked
    assert message in error.message
    assert remedy in error.remedy
    assert str(module.statements[-1]) == "reject: <kept>"


def test_one_run_finds_every_error():
    source = 'template t { a,\n  extract: <a: [tag: NN\n  use money\npatern p = "a"\n\nextract: (\n'
    module, errors = parse_partly(source)
    assert [error.place.line for error in errors] == [1, 2, 4, 6]
    assert str(module) == "use money\n"


def test_reading_stops_in_a_file_of_errors():
    _, errors = parse_partly("extract 'a'\n" * 5000)
    assert len(errors) == MAX_ERRORS + 1
    assert "stopped reading" in errors[-1].message


@pytest.mark.parametrize("shape", [("<x: ", ">"), ('("a" ', ")"), ("not ", ""), ("", "@a"), ("(", ")+")])
def test_deep_nesting_meets_a_limit(shape):
    def nested(depth):
        return shape[0] * depth + "_" + shape[1] * depth

    tree = parse(f"extract: {nested(MAX_DEPTH)}")
    assert parse(str(tree)) == tree
    with pytest.raises(RuleError, match="limit of 50 levels"):
        parse(f"extract: {nested(3000)}")
    with pytest.raises(RuleError, match="limit of 50 levels"):
        parse_conditions(nested(MAX_DEPTH + 1))


def place_of(word, text, line=1):
    return Place(Source("a.rule", text), text.index(word), text.index(word) + len(word), line)


def test_a_diagnostic_shows_both_places():
    text = 'class ab = "x"\r\npattern AB = "y"\r\n'
    diagnostic = Diagnostic("declared twice", place_of("AB", text, 2), "Rename one.", place_of("class", text))
    assert str(diagnostic).splitlines() == [
        "a.rule:2:9: error: declared twice",
        '    pattern AB = "y"',
        "            ^^",
        "  Rename one.",
        "a.rule:1:1: note: the other place",
        '    class ab = "x"',
        "    ^^^^^",
    ]


def test_carets_line_up_under_tabs_wide_characters_and_escapes():
    rendered = str(Diagnostic("bad \x1b", place_of("名前", '\ufeff\t"日\x1b" 名前')))
    assert rendered.splitlines() == [
        r"a.rule:1:7: error: bad \x1b",
        r'        "日\x1b" 名前',
        " " * 17 + "^^^^",
    ]


def test_a_long_line_is_clipped_around_the_place():
    _, shown, carets = str(Diagnostic("bad", place_of("HERE", "a " * 900 + "HERE" + " b" * 900))).splitlines()
    assert len(shown) <= 120
    assert shown.index("HERE") == carets.index("^^^^")

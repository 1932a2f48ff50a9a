"""The wording and the place of each error that the compiler gives."""

import pytest

import rapier_dsl

X = 'extract: <x: "a">\n'
DOUBLING = "\n".join(f"pattern p{n + 1} = p{n} p{n}" for n in range(40))
CHAIN = "\n".join(f'pattern p{n} = p{n + 1} "a"' for n in range(300))

# The source, the text under the carets, the message and part of the remedy.
ERRORS = [
    ('extract: "a" <x: _+> $', "_+", "'_+' has no end", "until"),
    ('extract: <x: "a"> _* "b"', "_*", "'_*' has no end", "give a bound"),
    (X + 'weigh +1: "b" _{2,} <x>', "_{2,}", "'_{2,}' has no end", "until"),
    ('pattern any = _* extract: <x: "a" any>', "_*", "'_*' has no end", "until"),
    ('extract: <x: "a"> not_before(_* "b")', "_*", "'_*' has no end", "until"),
    ('zone z = "a" _+', "_+", "'_+' has no end", "until"),
    ('extract: <x: [word: "e-mail"]>', 'word: "e-mail"', "'e-mail' is 3 tokens", "quoted literal"),
    ('extract: <x: [text: "a b"]>', 'text: "a b"', "'a b' is 2 tokens", "quoted literal"),
    ("extract: <x: [tag: NNX]>", "tag: NNX", "unknown tag 'NNX'", "Did you mean 'NN'?"),
    ("extract: <x: [tga: NN]>", "tga: NN", "unknown token test 'tga'", "The tests are word"),
    ("extract: <x: [class: tool]>", "class: tool", "unknown class 'tool'", "class tool = "),
    ('pattern p = "a" extract: <x: [class: p]>', "class: p", "'p' is a pattern, not a class", "outside"),
    (
        'class firm = "a" extract: <x: frim>',
        "frim",
        "unknown class or pattern 'frim'",
        "Did you mean 'firm'?",
    ),
    ("extract: <x: salary>", "salary", "unknown class or pattern 'salary'", '"salary"'),
    ("extract: <x: email>", "email", "unknown class or pattern 'email'", "add 'use contact'"),
    ('zone z = "a" extract: <x: z>', "z", "'z' is a zone, not a pattern", "[in: z]"),
    ("template t { salary } extract: <salry: _>", "<salry: _>", "unknown slot 'salry'", "'salary'"),
    ('classify c: "a"@a, next(a, b)', "next(a, b)", "unknown label 'b'", '"word"@b'),
    ('classify c: "a"?', '"a"?', "this condition can match no tokens", "required"),
    ('classify c: "a", not ^', "^", "this condition can match no tokens", "required"),
    ('extract: <x: "a"> | "b"', '"b"', "this alternative captures nothing", "brackets"),
    ('record r: "a" ("c" | <x: "b">)', '"c"', "this alternative captures nothing", "every alternative"),
    ('extract: "a"', 'extract: "a"', "this extract rule captures nothing", "<slot: ...>"),
    ('extract: "a" <x>', "<x>", "nothing says what <x> captures", "Give it a pattern"),
    ('classify c: ("a"@p)+', '("a"@p)', "the label 'p' is under a repeat", "(...)+@p"),
    ('classify c: "a", not "b"@p', '"b"@p', "'p' is bound only under 'not'", "without 'not'"),
    ('extract: <x: "a" <x: "b">>', '<x: "b">', "'x' is named inside itself", "another name"),
    ('extract: <x: "a"> before(<y: _>)', "<y: _>", "'y' is captured or labelled inside before", "outside"),
    ('classify c: "a"@p, same_word(p, p)', "same_word(p, p)", "compares 'p' with itself", "two different"),
    (X + "weigh: <x>", "weigh: <x>", "this weigh rule has no weight", "weigh +1.5"),
    (X + "reject -1: <x>", "reject -1: <x>", "a reject rule takes no weight", "weigh"),
    (X + 'weigh +1: "a"', 'weigh +1: "a"', "this weigh rule has nothing to act on", "<slot>"),
    (X + "reject: <y>", "<y>", "nothing to act on: no extract rule proposes 'y'", "Add a rule"),
    (X + 'reject x: "a"', 'reject x: "a"', "'x' is no record type or category", "write <x>"),
    ("record r: <a: _> reject r: <b>", "<b>", "no record of type 'r' has 'b'", "Add a rule"),
    (X + 'classify c: "a" reject c: <x>', "<x>", "for a category takes no capture", "Leave out"),
    (
        "record r: <a: _>, <b: _>",
        "record r: <a: _>, <b: _>",
        "nothing links the captures 'a' and 'b'",
        "next",
    ),
    ("record: <a: _>", "record: <a: _>", "this record rule names no record type", "record NAME"),
    ("classify c: category(d)", "category(d)", "unknown category 'd'", "classify d"),
    ("classify c: category(c)", "category(c)", "in a cycle: c -> c", "Remove one"),
    ('pattern p = "a" p?', "p", "the pattern 'p' refers to itself: p -> p", "repeat"),
    ("zone z = [in: z]", "in: z", "the zone 'z' refers to itself", "recursive"),
    ('class a = "a" pattern a = "b"', 'pattern a = "b"', "the name 'a' is defined twice", "Rename"),
    ("template t { a, one a }", "one a", "the slot 'a' is declared twice", "Remove one"),
    ("template t { a } template u { b }", "template u { b }", "at most one template", "Keep one"),
    ("select all select exclusive", "select exclusive", "at most one select", "Keep one"),
    ("template t { a as nmber }", "a as nmber", "unknown type 'nmber'", "Did you mean 'number'?"),
    ("template t { a as date(dym) }", "a as date(dym)", "the type date cannot take 'dym'", "dmy"),
    ("extract in sentense: <x: _>", "extract in sentense: <x: _>", "unknown scope or zone", "'sentence'"),
    ('extract: <x: ^> "a"', "<x: ^>", "the capture 'x' can hold no token", "Put a token"),
    ('extract: <x: until("a"?)>', 'until("a"?)', "would stop before its first token", "required"),
    (
        'class c = "a" -> "X" | "A" -> "Y"',
        'class c = "a" -> "X" | "A" -> "Y"',
        "both 'X' and 'Y'",
        "Keep one",
    ),
    ('extract: <x: " ">', '" "', "this literal holds no token", "White space"),
    ("use mony", "mony", "the standard library has no module 'mony'", "Did you mean 'money'?"),
    ('use "none.rule"', '"none.rule"', "none.rule: there is no such file", "relative"),
    ('class c = file "none.txt"', 'file "none.txt"', "none.txt: there is no such file", "relative"),
    ('pattern p0 = "a"\n' + DOUBLING, "p16 p16", "147,455 elements, and the limit is 100,000", "Lower"),
]


@pytest.mark.parametrize(("source", "marked", "message", "remedy"), ERRORS, ids=[row[2] for row in ERRORS])
def test_each_error_has_its_place_wording_and_remedy(source, marked, message, remedy):
    with pytest.raises(rapier_dsl.RuleError) as caught:
        rapier_dsl.compile(source)
    (error,) = caught.value.diagnostics
    assert source[error.place.start : error.place.end] == marked
    assert message in error.message
    assert remedy in error.remedy


def test_a_long_chain_of_names_is_refused():
    with pytest.raises(rapier_dsl.RuleError, match="nested more than 100 deep"):
        rapier_dsl.compile(f'{CHAIN}\npattern p300 = "a"')


@pytest.mark.parametrize(
    "link", ["pattern n{1} = n{0}", 'pattern n{1} = n{0} | "b"', "zone n{1} = [in: n{0}]"]
)
def test_a_long_chain_is_refused_also_when_each_name_is_defined_before_its_use(link):
    chain = [link.format(number, number + 1) for number in range(300)]
    with pytest.raises(rapier_dsl.RuleError, match="nested more than 100 deep") as caught:
        rapier_dsl.compile("\n".join([f'{link.split()[0]} n0 = "a"', *chain]))
    assert len(caught.value.diagnostics) == 1


def test_syntax_errors_and_others_come_in_one_run_in_order():
    with pytest.raises(rapier_dsl.RuleError) as caught:
        rapier_dsl.compile('extract: <x: [tag: NNX]>\nextract <y: "a">\nextract: <z: _+>\nreject: <y>')
    assert [error.place.line for error in caught.value.diagnostics] == [1, 2, 3]


@pytest.mark.parametrize(
    ("broken", "lines"),
    [
        ('extract: <q: "a"', [1, 2]),
        ('test "a" ->', [1, 2]),
        ('class frim = "a" |', [2]),
        ('clas frim = "a"', [2]),
        ('extract: <q: "a" class frim = "a"', [2]),
        ('use "missing.rule"', [2]),
    ],
)
def test_an_unknown_name_is_hidden_only_by_a_statement_that_might_define_it(broken, lines):
    with pytest.raises(rapier_dsl.RuleError) as caught:
        rapier_dsl.compile(f"extract: <x: frim>\n{broken}")
    assert [error.place.line for error in caught.value.diagnostics] == lines


def test_the_same_mistake_is_reported_wherever_it_stands():
    with pytest.raises(rapier_dsl.RuleError) as caught:
        rapier_dsl.compile("extract: <x: tool>\nextract: <x: tool>")
    assert [error.place.line for error in caught.value.diagnostics] == [1, 2]

import subprocess
from itertools import combinations_with_replacement
from pathlib import Path
from random import Random

import pytest
from click import unstyle

import rapier_dsl
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.tools.explain.documents import Explanations
from rapier_dsl.tools.explain.inquiry import Inquiry
from rapier_dsl.tools.explain.questions import Question, question_in
from tests.engine import programs


def explained(source, text, typed=""):
    rules = rapier_dsl.compile(source, "r")
    [lines] = Explanations(rules, question_in(typed, rules)).of([Document(text)])
    return "\n".join(" ".join(unstyle(line).split()) for line in lines)


WEIGHTED = """template t { one who }
extract -1: <who: [is: capitalized]{1,2}>
weigh +3: "by" <who>
weigh +1.5: "dr" <who>
reject: "not by" <who>
"""


def test_the_rules_and_weights_behind_a_value():
    assert explained(WEIGHTED, "a talk\nby Ann", "Ann").splitlines()[1:] == [
        'who: "Ann" was extracted (score +2)',
        "line 2: a talk ⏎ by [Ann]",
        "-1 r:2 extract -1: <who: [is: capitalized]{1,2}>",
        '+3 r:3 weigh +3: "by" <who>',
    ]


@pytest.mark.parametrize(
    ("text", "value", "reasons"),
    [
        ("with Ann", "Ann", ["its score -1 is not above 0"]),
        ("not by Ann", "Ann", ["rejected by r:5"]),
        (
            "by Ann Lee",
            "Ann",
            ["overlaps a rival", 'lost to who: "Ann Lee", which is as strong and has more tokens'],
        ),
        (
            "dr Bo, by Ann",
            "Bo",
            ["a 'one' slot keeps a single value", '"Ann", which has the higher score, +2'],
        ),
        ("by Bo, by Ann", "Ann", ['"Bo", which is as strong and comes earlier']),
    ],
)
def test_what_removed_a_proposal(text, value, reasons):
    said = explained(WEIGHTED, text, value)
    assert all(reason in said for reason in reasons), said


@pytest.mark.parametrize(
    ("source", "text", "value", "reason"),
    [
        ('extract: "in" <a: _>', "at Oslo", "Oslo", 'before the value, "in" does not match "at"'),
        (
            'extract: <a: _> "big firm"',
            "Oslo big shop",
            "Oslo",
            'after the value, "firm" does not match "shop"',
        ),
        (
            "extract: <a: [tag: NN]+>",
            "a big firm",
            "big firm",
            '[tag: NN] does not match "big": its tag is JJ',
        ),
        ("extract: <a: [is: upper, length: 2]>", "Oslo", "Oslo", "not in upper case, and its length is 4"),
        (
            'extract: "in" <a: _{1,2}>',
            "in x y z",
            "x y z",
            'at most 2 times, so it stops between "y" and "z"',
        ),
        (
            'extract: "in" <a: until($)>',
            "in x y z",
            "x y",
            'runs past the end of the value, and takes "x y z"',
        ),
        ('extract: "in" <a: until(",")>', "in x, y", "x, y", 'takes "x" and no more'),
        ('extract: <a: "x" "y">', "x y", "x", 'the capture would also take "y"'),
        ('extract: ^ <a: "y">', "x y", "y", '^ fails: no line starts between "x" and "y"'),
        ('extract: not_after("not") <a: "y">', "not y", "y", '"not" comes before'),
        ('extract: "pay" _{0,2} <a: "5">', "pay a b c d 5", "5", 'none of the tokens within reach, "b c d"'),
        ('extract: "in" <a: _>', "Oslo", "Oslo", "the text starts there"),
        ('extract in line: "in" <a: _>', "in\nOslo", "Oslo", "the line starts there"),
        ('extract in line: <a: "x" "y">', "x\ny", "x y", "does not lie within one line"),
        ('extract in subject: <a: "x">', "x", "x", "does not lie within one zone 'subject'"),
        ('class c = "Rome"\nextract: <a: c>', "Oslo", "Oslo", "no member of the class c starts there"),
        (
            'pattern n = [is: number]\npattern range = n "-" n\nextract: <a: range>',
            "3-x",
            "3-x",
            '[is: number] in the pattern range > n (r:1) does not match "x": it is not a number',
        ),
        ('pattern p = "in" <a: _>\nextract: p', "at Oslo", "Oslo", '"in" in the pattern p (r:1)'),
        ('extract: <a: "x">, not "y"', "x and y", "x", 'not "y" fails: the pattern matches "y" (line 1)'),
        ('extract: <a: "x">, "invoice"', "x invoce", "x", 'the most similar word is "invoce"'),
        ('extract: <a: "x">, "y"@b, next(a, b)', "x z z y", "x", 'from "x" (line 1) to "y" (line 1) is 3'),
        ('classify c: "y"\nextract: <a: "x">, category(c)', "x", "x", 'did not get the category "c"'),
        ('extract: "x"@p, "y"@q, fragment(p, q, a)', "y z x", "z", "fragment(p, q, a) fails"),
    ],
)
def test_the_element_the_token_and_why(source, text, value, reason):
    said = explained(source, text, f'a="{value}"')
    assert "no rule proposes it" in said
    assert reason in said


def test_the_nearest_rule_comes_first():
    source = 'extract: "x" "y" <a: [is: number]> "z"\nextract: "based in" <a: [is: upper]> ","'
    assert "nearest miss: r:2" in explained(source, "based in Oslo, Norway", "Oslo")


@pytest.mark.parametrize(
    ("source", "text", "typed", "reason"),
    [
        ('classify c: "thank you"', "Thank you", "c", "category c was assigned (certain)"),
        ('classify c: "thank you"', "Thank them", "c", 'after "Thank" (line 1), "you" does not match "them"'),
        ('classify c +1: "x"\nweigh c -2: "y"', "x y", "c", "its score -1 is not above 0"),
        ('record r: <a: _> "buys" <b: _>', "x buys y", "r", 'record r(a: "x", b: "y") was extracted'),
        ('record r: <a: _> "buys" <b: _>', "x sells y", "r x", '"buys" does not match "sells"'),
        ('record r: <a: _> "buys" <b: _>\nreject r: "not"', "not x buys y", "r", "rejected by r:2"),
        ('extract: "salary" <a: _>', "Salery 5", "", 'the most similar word is "salery"'),
    ],
)
def test_categories_records_and_empty_slots(source, text, typed, reason):
    assert reason in explained(source, text, typed)


def test_labels_are_judged_and_missed_ones_explained(rapier):
    said = rapier("explain", "jobs.rule", "jobs.jsonl", "--id", "c").stdout
    assert 'city: "Python" was extracted (certain), and the labels say it is wrong' in said
    assert 'missed label city: "Oslo" was not extracted' in said


def test_one_rule(rapier):
    said = rapier("explain", "jobs.rule", "--text", "Salary is $5", "--rule", "2").stdout
    assert 'after "Salary" (line 1), ":" does not match "is"' in said


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["jobs.jsonl", "Austen"], 1, "Did you mean 'Austin'?"),
        (["jobs.jsonl", "Aust"], 1, 'only part of the token "Austin"'),
        (["jobs.jsonl", "--slot", "cty"], 2, "Did you mean 'city'?"),
        (["jobs.jsonl", "--rule", "9"], 2, "no rule at 9"),
        (["jobs.jsonl", "--id", "z"], 1, "No document is named z"),
        (["gone.txt"], 2, "gone.txt"),
    ],
)
def test_mistakes(rapier, arguments, code, message):
    done = rapier("explain", "jobs.rule", *arguments)
    assert done.exit_code == code
    assert message in done.stderr


def test_a_value_that_is_also_a_file_s_name(rapier):
    Path("Oslo").mkdir()
    assert (
        '"Oslo" was not extracted' in rapier("explain", "jobs.rule", "jobs.jsonl", "--value", "Oslo").stdout
    )


@pytest.mark.parametrize(
    ("words", "piped"), [(["at Oslo, Norway", "Oslo"], ""), (["Oslo"], "at Oslo, Norway")]
)
def test_the_text_may_be_typed_or_piped(program, words, piped):
    done = subprocess.run(
        [*program, "explain", "jobs.rule", *words], input=piped, capture_output=True, text=True
    )
    assert '"in" does not match "at"' in done.stdout


@pytest.mark.parametrize("seed", range(40))
def test_an_obstacle_is_named_exactly_where_the_engine_proposes_nothing(seed):
    random = Random(seed)
    rules, document = rapier_dsl.compile(programs.program(random)), programs.document(random)
    inquiry = Inquiry(rules, document)
    proposed = {
        (heading.number, span.label, span.start, span.end)
        for proposal in inquiry.proposals
        for heading in proposal.rules
        for span in proposal.spans
    }
    runs = [(first[0], last[1]) for first, last in combinations_with_replacement(tokenize(document.text), 2)]
    for rule in inquiry.written:
        assert list(Explanations(rules, Question(rule=rule)).of([document]))
        for slot in inquiry.captures(rule) if rule.node.kind == "extract" else ():
            for start, end in runs:
                miss = inquiry.miss_at(rule, Span(slot, start, end), [slot])
                assert bool(miss.obstacles) != ((rule.number, slot, start, end) in proposed), (
                    rule.source,
                    start,
                    end,
                )


def test_a_field_stands_for_its_record_type():
    found = explained(
        'record deal: <buyer: [is: capitalized]> "buys" <target: _>', "acme buys X", "buyer acme"
    )
    assert 'does not match "acme": it is not capitalized' in found


def test_the_input_may_be_named_before_the_rules(rapier):
    assert '"Austin" was extracted' in rapier("explain", "jobs.jsonl", "jobs.rule", "Austin").stdout


def test_a_slot_and_a_value_may_look_like_files(rapier):
    Path("city").mkdir()
    Path("a.txt").write_text("Work in Austin, see list.csv")
    assert '"Austin" was extracted' in rapier("explain", "jobs.rule", "a.txt", "city").stdout
    done = rapier("explain", "jobs.rule", "a.txt", "city", "list.csv")
    assert 'city: "list.csv" was not extracted' in done.stdout


def test_a_misspelt_slot_before_a_value_is_named(rapier):
    done = rapier("explain", "jobs.rule", "jobs.jsonl", "citty", "Austin")
    assert "Nor do the rules have a slot 'citty'. Did you mean 'city'?" in done.stderr


def test_a_lone_word_may_be_a_misspelt_folder(program):
    command = [*program, "explain", "jobs.rule", "postngs"]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    assert "No file is named postngs" in done.stderr

"""Inputs on which a quadratic or exponential method would run into the engine's limit, or never finish."""

import pytest

import rapier_dsl

SIZE = 100_000
NUMBERS = "7 " * SIZE


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("extract: <x: [is: number]+>", 1),
        ("extract +1: <x: [is: number]+>", 1),
        (r"extract: <x: /\d+/+>", 1),
        ("extract in line: <x: [is: number]+>", 1),
        ("extract: <x: [is: number]+ [is: number]* [length: 1]+>", 1),
        ("extract: <x: [is: number]{1,1000}>", 100),
        ('extract: <x: ([is: number]+ ","?)+>', 1),
        ("select exclusive extract: <x: [is: number]+> extract: <y: [is: number]>", 1),
        ('extract: <x: [is: number]+> "7" "7"', 1),
        ('extract: "7" _{0,5000} <x: "7"> $', 1),
        ('extract: "7" <x: until("never")>', 1),
        ('extract: "7" <x: until(")")> ")"', 0),
        ('extract: "7"* "7"* "7"* "7"* <x: "7"> "7"* ^', 0),
        ('extract: ^ (((((("7"* ","?)* ";"?)* ":"?)* "!"?)* "?"?)* "-"?)* <x: "7"> $', 1),
        ('extract: <x: "7"> $, "7"@a, "7"@b, next(a, 1, 90000, b), next(b, 1, 90000, x)', 1),
        ('extract: <x: "7"> $, "7"@a, same_word(x, a)', 1),
    ],
)
def test_long_runs_gaps_and_repeats(source, count):
    assert len(rapier_dsl.compile(source)(NUMBERS).spans) == count


def test_adjacent_repeats_with_few_matches_but_many_ways_to_match():
    rules = rapier_dsl.compile("extract: <x: [is: number]+ [is: number]+ [is: number]+>")
    assert len(rules("7 " * 400, all=True).spans) == 399 * 398 // 2


def test_an_exploding_answer_names_the_rule_and_the_document():
    rules = rapier_dsl.compile('extract: <y: "a">\nextract: <x: [is: number]+>', "numbers.rule")
    with pytest.raises(rapier_dsl.LimitError, match=r"document 'big'.*numbers\.rule:2 .* limit is 7,000,0"):
        rules(rapier_dsl.Document(NUMBERS, id="big"), all=True)


def test_other_documents_survive_one_that_explodes():
    rules, errors = rapier_dsl.compile("extract: <x: [is: number]+>"), []
    results = rules.pipe(["1", "2", NUMBERS, "3"], all=True, on_error=errors.append)
    assert [result.slots["x"] for result in results] == [["1"], ["2"], ["3"]]
    assert len(errors) == 1


def test_many_long_records_that_overlap():
    rules = rapier_dsl.compile('record dose: <amount: [is: number]+> <unit: "mg">')
    assert len(rules("7 " * 30_000 + "mg").records) == 1


def test_many_records_that_share_a_field():
    rules = rapier_dsl.compile('record row in document: "head" <head: _>, <item: [is: number]>')
    assert len(rules("head a " + "7 " * 20_000).records) == 20_000

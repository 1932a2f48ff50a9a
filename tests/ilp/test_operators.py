import re

import numpy as np
import pytest

from rapier_dsl import Document, Span
from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.ilp import generalizing, specializing
from rapier_dsl.learners.ilp.bags import Bag
from rapier_dsl.learners.ilp.clauses import LINE_END, Clause, Step, gap, word_test
from rapier_dsl.learners.ilp.lexicon import Lexicon
from rapier_dsl.learners.ilp.matching import Matcher
from rapier_dsl.learners.ilp.offers import Site
from rapier_dsl.learners.ilp.statistics import Counts, correlation, laplace, likelihood_ratio
from rapier_dsl.learners.ilp.tasks import tasks_of
from rapier_dsl.learners.ilp.writing import rule_of
from rapier_dsl.syntax.nodes import Module, Ref

TALKS = [
    "Who: {Dr Ada Park} will speak\nHost: Kim Lee",
    "Who: {Dr Omar Reyes} will talk about Rome",
    "Who: {Lena Fischer}\nHost: Tom Abbott will chair",
    "Lunch with Joe\nMarsh is cancelled",
]
LETTERS = {
    "thank you for your inquiry": ["offer"],
    "we thank you very much for the inquiry": ["offer"],
    "thank you, but your inquiry is a complaint": [],
    "we ask you for payment": [],
}


def word(text):
    return Step((word_test(text),))


def marked(text):
    spans = [Span("x", found.start(), found.end() - 2) for found in re.finditer(r"\{.*?\}", text)]
    return Document(re.sub("[{}]", "", text), spans=spans)


def matcher_of(documents):
    examples = Examples(documents)
    return Matcher(next(tasks_of(examples)), Lexicon(examples.tokens, Module()))


@pytest.fixture(scope="module")
def talks():
    return matcher_of(map(marked, TALKS))


@pytest.fixture(scope="module")
def letters():
    return matcher_of(Document(text, categories=categories) for text, categories in LETTERS.items())


def body(clause):
    return " ".join(str(rule_of(clause, "extract", "x")).split()).removeprefix("extract").lstrip(": ")


def choices(offers):
    for offer in offers:
        for number in np.flatnonzero(offer.right > 0).tolist():
            yield offer.build(number), (offer.right[number], offer.wrong[number])


def applied(operator, matcher, clause):
    site = Site(clause, 0, matcher.matches(clause).tables[0], matcher.lexicon)
    return list(choices(operator(site)))


def written(found):
    return {body(clause): counts for clause, counts in found}


def test_laplace_estimate():
    assert laplace(0, 0) == 0.5
    assert laplace(8, 0) == 0.9
    assert laplace(1, 0) < laplace(90, 10)


def test_likelihood_ratio_is_cn2s():
    assert likelihood_ratio(10, 0, 50, 50) == pytest.approx(20 * np.log(2))
    assert likelihood_ratio(5, 15, 50, 150) == pytest.approx(0, abs=1e-6)


def test_correlation_is_pearsons():
    has_word, is_right = [1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0]
    assert correlation(2, 1, Counts(3, 4)) == pytest.approx(np.corrcoef(has_word, is_right)[0, 1])


def words_added(matcher, clause):
    right = np.array([bool(categories) for categories in LETTERS.values()])
    bag = Bag(matcher.lexicon.signs, right, ~right)
    return written(choices(specializing.add_word(matcher.matches(clause), bag)))


def test_add_word_offers_only_words_that_correlate(letters):
    found = words_added(letters, Clause())
    assert found['"thank"'] == (2, 1)
    assert not {'"you"', '"we"', '"payment"', 'not "payment"'} & found.keys()


def test_add_word_negates_once_there_is_a_word(letters):
    assert words_added(letters, Clause(((word("thank"),),)))['"thank", not "complaint"'] == (2, 0)


def test_add_left(letters):
    found = written(applied(specializing.add_left, letters, Clause(((word("for"),),))))
    assert found['"you for"'] == (1, 1)
    assert found['"you" _{0,2} "for"'] == (2, 1)
    assert found['[not word: you] "for"'] == (1, 0)


def test_add_right(letters):
    found = written(applied(specializing.add_right, letters, Clause(((word("thank"), word("you")),))))
    assert found['"thank you" _{0,2} "for"'] == (2, 0)
    assert found['"thank you" [is: letters]'] == (2, 0)


@pytest.mark.parametrize(
    ("operator", "expected", "right"),
    [
        (specializing.bind_boundary, '<x: "dr" _{0,2}>', 2),
        (specializing.bind_boundary, "<x: _{0,2} [is: capitalized]>", 3),
        (specializing.add_left, '":" <x: _{1,3}>', 3),
        (specializing.add_right, '<x: _{1,3}> "will"', 2),
        (specializing.bind_step, "<x: [is: capitalized]{1,3}>", 3),
        (specializing.bind_field, "<x: person>", 3),
        (
            specializing.bind_field,
            "not_after([is: letters]) <x: [is: letters]{1,3}> not_before([is: letters])",
            0,
        ),
        (specializing.add_anchor, "<x: _{1,3}> $", 1),
        (specializing.add_anchor, "not_after([is: capitalized]) <x: _{1,3}>", 3),
        (specializing.add_scope, "in line: <x: _{1,3}>", 3),
        (specializing.narrow, "<x: _{1,2}>", 1),
        (specializing.narrow, "<x: _{3}>", 2),
    ],
)
def test_filler_operators(talks, operator, expected, right):
    found = written(applied(operator, talks, talks.task.initial[0]))
    assert found.get(expected, (0, 0))[0] == right


def test_add_inside(talks):
    found = written(applied(specializing.add_inside, talks, Clause(((Step(most=4, field="x"),),))))
    assert found['<x: _{0,3} "ada" _{0,3}>'][0] == 1
    assert found["<x: [not word: dr]{1,4}>"][0] == 1


@pytest.mark.parametrize("operator", specializing.CHAIN_OPERATORS)
def test_counts_made_at_once_are_those_of_matching_each_clause(talks, operator):
    found = applied(operator, talks, talks.task.initial[0])
    assert found or operator is specializing.add_inside
    for clause, counts in found:
        assert talks.matches(clause).counts == counts, body(clause)


def test_widen():
    clause = Clause(((word("thank"), word("you"), gap(1, 2), word("for")),))
    assert set(map(body, generalizing.widen(clause))) == {
        '"thank" _? "you" _{1,2} "for"',
        '"thank you" _{1,3} "for"',
        '"thank you" _{0,2} "for"',
    }


def test_word_to_property():
    found = set(map(body, generalizing.word_to_property(Clause(((word("30"), word("days")),)))))
    assert {'[is: number] "days"', '"30" [stem: days]', '"30" [is: upper]'} <= found


def test_drop_condition():
    clause = Clause(((word("due"), gap(0, 2), Step(field="x"), LINE_END),), absent=(word("paid"),))
    assert set(map(body, generalizing.drop_condition(clause))) == {
        '"due" _{0,2} <x: _> $',
        '<x: _> $, not "paid"',
        '"due" _{0,2} <x: _>, not "paid"',
    }


def test_free_field():
    initial = Clause(((Step(most=3, field="a"), gap(0, 5), Step(most=2, field="b")),))
    clause = Clause(((Step(field="a", phrase=Ref("person")), word("owes"), Step(field="b")),))
    assert list(map(body, generalizing.free_field(clause, [initial]))) == [
        '<a: _{1,3}> "owes" <b: _>',
        '<a: person> "owes" <b: _{1,2}>',
    ]


def test_a_sample_keeps_every_right_match_and_estimates_the_wrong():
    whole = matcher_of(map(marked, TALKS * 100))
    sampled = Matcher(whole.task, whole.lexicon, most_rows=2000)
    exact, estimated = (matcher.matches(whole.task.initial[0]) for matcher in (whole, sampled))
    assert len(estimated.tables[0].edges) < len(exact.tables[0].edges) / 2
    assert estimated.counts.right == exact.counts.right == 300
    assert estimated.counts.wrong == pytest.approx(exact.counts.wrong, rel=0.1)

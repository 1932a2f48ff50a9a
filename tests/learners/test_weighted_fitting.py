"""The loss, the search and the fitting, on tables with no text behind them."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from rapier_dsl.learners.weighted.contests import WRONG, Contests
from rapier_dsl.learners.weighted.fitting import fit
from rapier_dsl.learners.weighted.tables import ALONE, Matrix, Term


def matrix(table, family=ALONE):
    width = table.shape[1]
    return Matrix(csr_array(table.astype(float)), np.ones(width), np.full(width, family))


def coins(rows, width, share=0.3):
    return np.random.default_rng(1).random((rows, width)) < share


def rule(*tests):
    return tuple(sorted(Term((abs(test),), negated=test < 0) for test in tests))


@pytest.fixture
def contests():
    """One contest with an answer of two candidates, one with none, and two lone candidates."""
    answer = np.array([0, 0, WRONG, WRONG, WRONG, 1, WRONG])
    return Contests(np.array([0, 0, 0, 1, 1, 2, 3]), answer, np.ones(7), np.linspace(-1, 1, 7))


def test_pulls_are_the_slope_of_the_loss(contests):
    scores = np.random.default_rng(0).normal(size=7)
    standing = contests.standing(scores)
    slopes = [(standing.loss - contests.standing(scores + step).loss) / 1e-6 for step in np.eye(7) * 1e-6]
    assert standing.pulls == pytest.approx(slopes, abs=1e-4)


def test_the_hessian_is_exact_where_each_answer_has_one_candidate(contests):
    contests.answer[1] = WRONG
    standing = contests.standing(np.zeros(7))
    changes = [(standing.pulls - contests.standing(step).pulls) / 1e-6 for step in np.eye(7) * 1e-6]
    assert contests.hessian(np.eye(7, dtype=np.float32), standing) == pytest.approx(
        np.array(changes), abs=1e-4
    )


def test_a_sample_estimates_the_whole_loss():
    rows = np.arange(20_000)
    right = rows % 200 == 0
    whole = Contests(
        np.where(rows < 10_000, rows // 200, rows),
        np.where(right, rows, WRONG),
        np.ones(20_000),
        np.zeros(20_000),
    )
    odds = np.where(right, 1, 0.25)
    drawn = np.flatnonzero(np.random.default_rng(0).random(20_000) < odds)
    estimate = whole.sample(drawn, odds[drawn]).standing(np.full(len(drawn), -3.0)).loss
    assert estimate == pytest.approx(whole.standing(np.full(20_000, -3.0)).loss, rel=0.03)


def test_it_finds_a_conjunction_with_a_negation_among_noise():
    table = coins(6000, 40)
    right = table[:, 3] & table[:, 7] & ~table[:, 9]
    model = fit(matrix(table), Contests.independent(right), most_rules=4)
    assert {test for found, _ in model.rules for term in found for test in term.tests} == {3, 7, 9}
    assert np.array_equal(model.scores > 0, right)


def test_tests_of_one_family_become_alternatives():
    table = coins(3000, 30, share=0.03)
    right = table[:, [2, 5, 11]].any(axis=1)
    model = fit(matrix(table, family=0), Contests.independent(right), most_rules=1)
    assert model.rules[0][0] == (Term((2, 5, 11)),)


def test_forbidden_rules_and_leanings_are_respected():
    table = coins(500, 6)
    contests = Contests.independent(table[:, 1] | table[:, 2])
    assert rule(1) in dict(fit(matrix(table), contests, 5).rules)
    assert rule(1) not in dict(fit(matrix(table), contests, 5, forbidden=rule(1).__eq__).rules)
    tests = matrix(table)
    tests.leanings[2] = -1
    assert all(weight < 0 for found, weight in fit(tests, contests, 5).rules if Term((2,)) in found)


def test_a_hunch_stands_without_evidence_and_yields_to_it():
    table = coins(2000, 4)
    table[:, 3] = False
    model = fit(matrix(table), Contests.independent(table[:, 1]), 10, hunches={rule(2): 3.0, rule(3): 3.0})
    assert dict(model.rules)[rule(3)] == 3
    assert np.array_equal(model.scores > 0, table[:, 1])

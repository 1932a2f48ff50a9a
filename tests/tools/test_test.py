from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.tools.testing import run_tests

RULES = """
extract: "in" <city: [is: capitalized]>
record deal: <days: [is: number]> "days" <percent: [is: number]> "%"
classify thanks: "thank you"
"""


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ('"in Oslo, in Rome" -> city: "Rome", city: "OSLO"', True),
        ('"in Oslo, in Rome" -> city: "Oslo"', False),
        ('"in Oslo" -> nothing', False),
        ('"at home" -> nothing', True),
        ('"at home" -> city: "home"', False),
        ('"10 days 2%" -> deal(percent: "2", days: "10")', True),
        ('"10 days 2%" -> deal(days: "10")', False),
        ('"Thank you" -> thanks', True),
        ('"Thank you in Oslo" -> thanks', False),
    ],
)
def test_a_test_lists_everything_that_the_file_yields(test, passes):
    [outcome] = run_tests(rapier_dsl.compile(f"{RULES}test {test}"))
    assert outcome.passed is passes


def test_a_failure_shows_expected_beside_actual(rapier, rows):
    Path("t.rule").write_text(
        RULES + 'test "in San Jose, thank you" -> city: "San Jose", thank\ntest "" -> nothing'
    )
    done = rapier("test", "t.rule")
    assert done.exit_code == 1
    assert rows(done.stdout) == [
        't.rule:5: FAILED "in San Jose, thank you"',
        "expected actual",
        'city: "San Jose" city: "San" differs',
        "thank nothing missing",
        "nothing thanks unexpected",
        "Note: this test expects an unknown category 'thank'. Did you mean 'thanks'?",
        "",
        "t.rule: 1 failed, 1 passed",
    ]


def test_a_faulty_file_does_not_stop_the_others(rapier):
    Path("bad.rule").write_text("extract: <a: nope>")
    Path("good.rule").write_text(RULES + 'test "in Oslo" -> city: "Oslo"')
    done = rapier("test")
    assert done.exit_code == 2
    assert "bad.rule:1:14" in done.stderr
    assert "good.rule: 1 test passed" in done.stdout
    assert "jobs.rule: no tests" in done.stdout

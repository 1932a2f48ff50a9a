"""The rule files in the language reference do what their own tests say."""

import re
from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.syntax.keywords import RESERVED
from rapier_dsl.text.checks import KEYS
from rapier_dsl.tools.testing import run_tests

REFERENCE = (Path(__file__).parent.parent / "docs/language.md").read_text("utf-8")
EXAMPLES = re.findall(r"```rule\n(.*?)```", REFERENCE, re.DOTALL)


@pytest.mark.parametrize("source", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_passes_its_tests(source):
    outcomes = run_tests(rapier_dsl.compile(source))
    assert outcomes
    assert [(each.test.text, each.missing, each.unexpected) for each in outcomes if not each.passed] == []


def test_the_reference_lists_every_reserved_word_and_token_test():
    assert set(re.search(r"are reserved: `(.*?)`", REFERENCE, re.DOTALL)[1].split()) == set(RESERVED)
    assert [key for key in KEYS if f"\n| `{key}` |" not in REFERENCE] == []

"""The rule files in the README and the language reference do what they say, and the manual's links hold."""

import re
from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.syntax.keywords import RESERVED
from rapier_dsl.text.checks import KEYS
from rapier_dsl.tools.testing import run_tests

ROOT = Path(__file__).parent.parent
README, REFERENCE = ((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/language.md"))
EXAMPLES = re.findall(r"```rule\n(.*?)```", README + REFERENCE, re.DOTALL)


@pytest.mark.parametrize("source", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_passes_its_tests(source):
    outcomes = run_tests(rapier_dsl.compile(source))
    assert outcomes
    assert [(each.test.text, each.missing, each.unexpected) for each in outcomes if not each.passed] == []


def test_the_reference_lists_every_reserved_word_and_token_test():
    assert set(re.search(r"are reserved: `(.*?)`", REFERENCE, re.DOTALL)[1].split()) == set(RESERVED)
    assert [key for key in KEYS if f"\n| `{key}` |" not in REFERENCE] == []


def test_the_python_in_the_readme(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert capsys.readouterr().out == "{'title': ['Data Engineer'], 'salary': ['$90,000']}\n"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []

import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from rapier_dsl.cli import main

POSTINGS = [
    {
        "id": "a",
        "text": "Engineer in Austin, TX.\nSalary: $50",
        "slots": {"city": ["Austin"], "pay": ["$50"]},
    },
    {
        "id": "b",
        "text": "Tester in San Jose, CA.\nWe pay $70",
        "slots": {"city": ["San Jose"], "pay": ["$70"]},
    },
    {"id": "c", "text": "Fluent in Python, SQL.\nBased at Oslo", "slots": {"city": ["Oslo"]}},
]
RULES = 'extract: "in" <city: [is: capitalized]{1,2}> ","\nextract: "salary:" <pay: "$" [is: number]>\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A scratch working folder that holds jobs.rule and jobs.jsonl."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("COLUMNS", "120")
    Path("jobs.rule").write_text(RULES)
    Path("jobs.jsonl").write_text("".join(json.dumps(each) + "\n" for each in POSTINGS))
    return tmp_path


@pytest.fixture
def rapier():
    def run(*arguments, input=None):
        return CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)

    return run


@pytest.fixture
def program():
    """The command, for tests that need a process of its own."""
    return [sys.executable, "-m", "rapier_dsl"]


@pytest.fixture
def rows():
    """Lines without the padding of their columns."""
    return lambda text: [" ".join(line.split()) for line in text.splitlines()]

"""The examples: their labels are sound, and their rule files do what they say."""

from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.tools.testing import run_tests

EXAMPLES = Path(__file__).parent.parent / "examples"
JOBS = (EXAMPLES / "jobs" / "jobs.rule", EXAMPLES / "jobs" / "postings")
LETTERS = (EXAMPLES / "letters" / "letters.rule", EXAMPLES / "letters" / "letters.jsonl")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*.rule")), ids=lambda path: path.stem)
def test_a_rule_file_is_formatted_and_passes_its_tests(path):
    rules = rapier_dsl.load(path)
    assert str(rules.tree) == path.read_text("utf-8")
    assert rules.tests
    assert [each.test.text for each in run_tests(rules) if not each.passed] == []


@pytest.mark.parametrize("data", [JOBS[1], LETTERS[1]], ids=["jobs", "letters"])
def test_every_label_is_in_its_text(data):
    for document in rapier_dsl.read(data):
        for slots in [document.slots, *(record.slots for record in document.records or [])]:
            assert [
                value for values in slots.values() for value in values if value not in document.text
            ] == []


def test_the_postings_fill_all_of_the_papers_slots():
    postings = list(rapier_dsl.read(JOBS[1]))
    slots = {slot for posting in postings for slot in posting.slots}
    assert len(postings) >= 60
    assert len(slots) == 17
    assert slots == set(rapier_dsl.load(JOBS[0]).slots)


@pytest.mark.parametrize(("path", "data", "least"), [(*JOBS, 80), (*LETTERS, 95)], ids=["jobs", "letters"])
def test_the_rules_find_most_labels_and_some_of_every_kind(path, data, least):
    documents = list(rapier_dsl.read(data))
    scores = score(documents, rapier_dsl.load(path).pipe(documents))
    assert scores.micro().f1 >= least
    assert [target.name for target, tally in scores.tallies.items() if not tally.right] == []


def test_a_letters_terms_come_with_their_values():
    result = rapier_dsl.load(LETTERS[0])("Invoice\nTotal: EUR 2.340,00\n20 days 1,5 %\nsixty days net")
    assert [span.value for span in result.spans] == [{"amount": 2340, "currency": "EUR"}, 60]
    assert [span.value for span in result.records[0].spans] == [20, 1.5]

"""The standard library: each module's own tests, and what must hold across modules."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import rapier_dsl
from rapier_dsl.compiler.wordlists import read_entries
from rapier_dsl.syntax.nodes import ClassDef, PatternDef
from rapier_dsl.text.values import reader
from rapier_dsl.tools.testing import run_tests

ROOT = Path(__file__).parents[2]
MODULES = sorted((ROOT / "stdlib").glob("*.rule"))
MANUAL = (ROOT / "docs" / "stdlib.md").read_text("utf-8")

each_module = pytest.mark.parametrize("path", MODULES, ids=lambda path: path.stem)


def defined(path):
    statements = rapier_dsl.parse(path.read_text("utf-8")).statements
    return [each.name for each in statements if isinstance(each, ClassDef | PatternDef)]


def values(source, text):
    return [span.value for span in rapier_dsl.compile(source)(text).spans]


@each_module
def test_a_module_passes_its_tests_and_has_near_misses(path):
    rules = rapier_dsl.load(path)
    assert [each.test.text for each in run_tests(rules) if not each.passed] == []
    assert {bool(test.expected) for test in rules.tests} == {True, False}


@each_module
def test_a_module_is_formatted(path):
    source = path.read_text("utf-8")
    assert str(rapier_dsl.parse(source)) == source


@each_module
def test_the_manual_lists_names_that_the_module_defines(path):
    row = re.search(rf"^\| `{path.stem}` \|(.*?\|.*?)\|", MANUAL, re.MULTILINE)
    listed = set(re.findall(r"`(\w+)`", row[1]))
    assert listed
    assert listed <= set(defined(path))


def test_the_manuals_example_passes_its_test():
    rules = rapier_dsl.compile(MANUAL.split("```")[1])
    assert rules.tests
    assert [each.test.text for each in run_tests(rules) if not each.passed] == []


def test_names_are_unique_across_modules():
    counts = Counter(name for path in MODULES for name in defined(path))
    assert [name for name, count in counts.items() if count > 1] == []


def test_using_every_module_extracts_only_what_the_file_asks_for():
    rules = rapier_dsl.compile(f"use {', '.join(path.stem for path in MODULES)}\nextract: <due: date>")
    assert rules("Dr. Ann Lee of Paris owes $5 on 3 May 2020").slots == {"due": ["3 May 2020"]}


def test_a_local_name_does_not_change_a_module():
    source = 'use percentages\npattern number = "none"\nextract: <rate: percentage>'
    assert rapier_dsl.compile(source)("5% or none %").slots == {"rate": ["5%"]}


@pytest.mark.parametrize(
    ("kind", "text", "canonical"),
    [
        ("country", "U.S.A., HOLLAND, Côte d’Ivoire", ["United States", "Netherlands", "Ivory Coast"]),
        ("us_state_or_code", "Calif., TX, new mexico", ["California", "Texas", "New Mexico"]),
        ("city", "Sao Paulo, Bombay, Saint Louis", ["São Paulo", "Mumbai", "St. Louis"]),
    ],
)
def test_places_have_canonical_names(kind, text, canonical):
    assert values(f"use places\ntemplate t {{ x as {kind} }}\nextract: <x: {kind}>", text) == canonical


@pytest.mark.parametrize(
    ("module", "pattern", "text", "found"),
    [
        (
            "places",
            "place",
            "Lyon, France, Tiny Falls, VT or Peru",
            ["Lyon, France", "Tiny Falls, VT", "Peru"],
        ),
        ("money", "currency", "in CHF, € or Swiss francs, ALL of it", ["CHF", "€", "Swiss francs"]),
        ("money", "decimal_amount", "3 at 12.50 make 37,50, not 37.5", ["12.50", "37,50"]),
        ("numbers", "integer", "7 of 12,000, not 2.5", ["7", "12,000"]),
    ],
)
def test_patterns_that_no_module_extracts(module, pattern, text, found):
    assert rapier_dsl.compile(f"use {module}\nextract: <x: {pattern}>")(text).slots == {"x": found}


@pytest.mark.parametrize("module", ["money", "numbers", "percentages"])
def test_every_amount_in_a_modules_tests_has_a_value(module):
    rules = rapier_dsl.load(ROOT / "stdlib" / f"{module}.rule")
    spans = [span for test in rules.tests for span in rules(test.text).spans if "range" not in span.label]
    assert spans
    assert [span.text for span in spans if span.value is None] == []


@pytest.mark.parametrize("name", ["currency_symbols", "currency_names"])
def test_every_listed_currency_is_matched_and_read_as_its_canonical_form(name):
    entries = list(read_entries((ROOT / "stdlib" / "lists" / f"{name}.txt").read_text("utf-8")))
    text = "; ".join(f"5 {member}" for member, _ in entries)
    found = values("use money\ntemplate t { x as money }\nextract: <x: money>", text)
    assert found == [{"amount": 5, "currency": canonical or member} for member, canonical in entries]


def test_the_table_of_values_in_the_manual_is_true():
    page = (ROOT / "docs" / "values.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)(?:\((\w+)\))?` \| `(.+)` \| `(.+)` \|$", page, re.MULTILINE)
    assert rows
    for name, argument, text, value in rows:
        assert reader(name, argument or None)(text) == (json.loads(value), None)

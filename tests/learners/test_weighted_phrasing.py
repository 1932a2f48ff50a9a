"""What the learner tests must be what the engine makes of the printed rule."""

import random

import numpy as np
import pytest

import rapier_dsl
from rapier_dsl.learners.weighted.contests import Contests
from rapier_dsl.learners.weighted.cues import LIST, Cue, Cues, plain_cues
from rapier_dsl.learners.weighted.fitting import fit
from rapier_dsl.learners.weighted.phrasing import conditions
from rapier_dsl.learners.weighted.proposing import Proposer, fit_proposer
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.tables import ALONE, Term, matching
from rapier_dsl.learners.weighted.traits import Phrase, traits
from rapier_dsl.learners.weighted.word_lists import word_lists
from rapier_dsl.learners.weighted.writing import decimal
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Ref, Rule
from rapier_dsl.text.arrays import Spans
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens

DEFINITIONS = 'class pet = "cat" | "dog"\npattern pair = [is: number] [is: letters]{1,2}\n'
PIECES = [
    "cat",
    "Dog",
    "the",
    "ran",
    "NASA",
    "7",
    "2.5",
    "in",
    "Oslo",
    "x9",
    ":",
    ".",
    "'s",
    "\n",
    "\n\n",
    "é",
]


@pytest.fixture(scope="module")
def probe():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(PIECES, k=chance.randrange(40))).replace(" .", ".") for _ in range(25)]
    return Probe(Tokens([Document(text) for text in texts]), rapier_dsl.parse(DEFINITIONS))


@pytest.fixture(scope="module")
def cues(probe):
    tokens = probe.tokens
    listed = Cues.at({Cue(LIST, ("pet",)): probe.retreat(Ref("pet"))}, tokens.size)
    return Cues.joined([plain_cues(tokens, tokens.document), listed])


@pytest.fixture(scope="module")
def tests(probe, cues):
    spans = Proposer(5, ()).spans(probe.tokens.real)
    phrases = [Phrase("pair", probe.spans(Ref("pair")))]
    return SpanTests(probe.tokens, cues, spans, traits(probe.tokens, spans, phrases))


def reread(rule):
    return rapier_dsl.parse(str(rule)).statements[0]


def test_the_table_agrees_with_each_test(tests):
    rows = np.arange(0, tests.spans.size, 3)
    table = tests.table(rows).toarray()
    for test in range(table.shape[1]):
        assert np.array_equal(table[:, test], tests.passes((test,), rows))


def test_any_conjunction_matches_what_its_printed_rule_matches(probe, tests):
    chance, rows = random.Random(1), np.arange(tests.spans.size)
    table = tests.table(rows)

    def term(row):
        """Mostly one that holds at the row, so that the conjunction has matches."""
        held = table[[row]].indices.tolist()
        negated = chance.random() < 0.3
        test = chance.choice(table[[chance.choice(rows)]].indices.tolist() if negated else held)
        if tests.families[test] == ALONE or chance.random() < 0.6:
            return Term((test,), negated)
        other = int(chance.choice(np.flatnonzero(tests.families == tests.families[test])))
        return Term(tuple(sorted({test, other})), negated)

    for _ in range(2500):
        row = chance.choice(rows)
        conjunction = tuple(sorted({term(row) for _ in range(chance.randint(1, 3))}))
        expected = matching(tests, conjunction, rows)
        if len(expected):
            rule = reread(Rule("weigh", conditions(tests, conjunction, "s"), weight=decimal(1)))
            assert np.array_equal(probe.weighs(rule, {"s": tests.spans})["s"], expected), str(rule)


@pytest.mark.parametrize(
    "body",
    [
        "<s: pair>",
        "<s: pet>",
        '":" <s: _{1,3}> $',
        "^ <s: [is: capitalized] _?> [is: lower]",
        "<s: [tag: NNP]{1,3}>",
    ],
)
def test_the_proposer_proposes_what_its_printed_rule_does(probe, cues, body):
    tokens = probe.tokens
    fillers = probe.extracts(reread(f"extract: {body}"))["s"]
    proposer = fit_proposer(tokens, cues, fillers, np.ones(fillers.size), tokens.real, seed=0)
    spans = proposer.spans(tokens.real)
    assert proposer.gates
    assert np.array_equal(
        probe.extracts(reread(Rule("extract", (proposer.pattern("s"),))))["s"].keys(), spans.keys()
    )
    assert np.isin(fillers.keys(), spans.keys()).mean() > 0.9


def test_the_reloaded_file_gives_the_learners_own_scores(probe, tests):
    wanted = probe.extracts(
        reread('extract: (<s: pair> | pet _? <s: [is: capitalized] _?>) not_before(".")')
    )["s"]
    model = fit(tests, Contests.independent(np.isin(tests.spans.keys(), wanted.keys())), 20)
    weighs = [
        Rule("weigh", conditions(tests, rule, "s"), weight=decimal(weight)) for rule, weight in model.rules
    ]
    source = "\n".join([DEFINITIONS, f"extract {model.base:+}: <s: _{{1,5}}>", *map(str, weighs)])
    tally = rapier_dsl.compile(source).trace(probe.tokens).outcome.slots["s"].tally
    assert len(weighs) > 3
    assert tally.score / 1000 == pytest.approx(model.scores)


def test_a_document_sees_word_lists_made_without_it():
    tokens = Tokens([Document(text) for text in ["by ann", "by ann", "by bob", "to cy"]])
    starts = tokens.firsts[:3] + 1
    main = word_lists(tokens, "who", Spans(starts, starts + 1), np.flatnonzero(tokens.real), tokens.document)[
        0
    ]
    assert (main.name, main.members) == ("who_word", ["ann", "bob"])
    assert main.found.starts.tolist() == starts[:2].tolist()

import re

import pytest
from attrs import evolve

import rapier_dsl
from rapier_dsl import Document, Parallel
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.prolog import to_facts, to_prolog
from rapier_dsl.syntax.nodes import Module, Rule, Template
from tests.ilp.letters import letters
from tests.learners.orders import LISTS, orders
from tests.prolog import swi
from tests.prolog.test_properties import ALL_ANSWERS

PAPER = """
classify offer: "thank"@a, "you"@b, "for"@c, next(a, b), next(b, 1, 3, c)
extract: "within"@a, _@b, "days"@c, next(a, b), next(b, c), fragment(b, b, payment)
record cash_discount: <days: _> "days" _{0,2} <percent: _> "%"
"""


def learn(documents, **settings):
    return rapier_dsl.learn(documents, "ilp", **settings)


def rules_in(learned):
    return [statement for statement in learned.tree.statements if isinstance(statement, Rule)]


def f1s(rules, documents):
    tallies = score(documents, list(rules.pipe(documents))).tallies
    return {target.name: tally.figures.f1 for target, tally in tallies.items()}


def test_the_papers_rules_label_the_letters():
    assert f1s(rapier_dsl.compile(PAPER), letters(200, 9)) == {
        "offer": 100,
        "payment": 100,
        "cash_discount": 100,
    }


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("seed", [1, 2])
def test_recovers_the_papers_rules(seed, noise):
    learned = learn(letters(200, seed, noise))
    assert f1s(learned, letters(200, 9)) == {"offer": 100, "payment": 100, "cash_discount": 100}
    assert 'classify offer: "thank you" _{0,2} "for"' in learned.source
    assert len(rules_in(learned)) == 3


@swi.needs_swipl
def test_the_rules_give_the_same_answers_in_prolog(tmp_path):
    learned = learn(letters(60, 1) + orders(30, 1))
    texts = [document.text for document in letters(6, 2) + orders(6, 2)]
    (lines,) = swi.run(tmp_path, [to_prolog(learned) + "".join(to_facts(learned, texts))], ALL_ANSWERS)
    assert len(lines) > 10
    assert sorted(lines) == sorted(swi.numbered_answers(learned, texts))


def test_remarks_are_the_counts_of_the_reloaded_rules():
    documents = letters(120, 4, noise=0.2)
    tree = rapier_dsl.parse(learn(documents).source)
    others = [statement for statement in tree.statements if not isinstance(statement, Rule | Template)]
    rules = [statement for statement in tree.statements if isinstance(statement, Rule)]
    assert {rule.kind for rule in rules} == {"classify", "extract", "record"}
    for rule in rules:
        results = rapier_dsl.compile(Module((*others, rule))).pipe(documents)
        total = score(documents, list(results)).total()
        assert rule.remark.startswith(f"{total.right} right, {total.wrong} wrong, e.g. ")


@pytest.mark.parametrize("offsets", [True, False])
def test_records_with_fields_in_either_order_and_left_out(offsets):
    assert f1s(learn(orders(60, 1, offsets)), orders(60, 2))["order"] > 95


def test_records_with_several_values_of_a_field():
    assert f1s(learn(orders(60, 1, forms=LISTS)), orders(60, 2, forms=LISTS))["order"] > 95


def test_a_shorter_match_inside_the_filler_is_left_to_selection():
    texts = ["Speaker: {} from Leeds\nHost: Kim Lee, Graz", "Host: Tom Marsh from Ghent\nSpeaker: {}, Oslo"]
    names = ["Ada Park", "Omar Luis Reyes", "Eva Lund", "Ravi Kumar Nair", "Mia Novak"]
    documents = [Document(text.format(name), slots={"who": [name]}) for text in texts for name in names]
    (rule,) = rules_in(learn(documents))
    assert str(rule).startswith('extract: "speaker:" <who: person>  # 10 right, 0 wrong')


def test_negated_word():
    texts = {
        "Invoice {} enclosed": ["bill"],
        "Invoice {} enclosed for your files, paid": [],
        "Letter {} enclosed": [],
    }
    texts["For your files, invoice {} enclosed"] = ["bill"]
    documents = [
        Document(text.format(n), categories=found) for text, found in texts.items() for n in range(20)
    ]
    assert 'classify bill: "invoice", not "paid"' in learn(documents).source


def test_same_bytes_whatever_the_processes():
    documents = letters(60, 5, noise=0.1)
    assert learn(documents, parallel=Parallel(jobs=2)).source == learn(documents).source


def test_max_rules():
    assert len(rules_in(learn(orders(40, 1)))) > 1
    assert len(rules_in(learn(orders(40, 1), max_rules=1))) == 1


def test_beta_trades_precision_for_recall():
    labels = (
        [("Rush order", ["urgent"])] * 20 + [("Soon please", ["urgent"])] * 10 + [("Soon please", [])] * 15
    )
    documents = [Document(text, categories=found) for text, found in labels + [("Fine", [])] * 40]
    assert learn(documents)("Soon please").categories == []
    assert learn(documents, beta=3)("Soon please").categories == ["urgent"]


def test_the_users_rules_cover_their_examples_first():
    learned = learn(letters(100, 1), start=rapier_dsl.compile(PAPER))
    assert rules_in(learned) == rules_in(rapier_dsl.compile(PAPER))
    learned = learn(letters(100, 1), start=rapier_dsl.compile('extract: "pay within" <payment: _>'))
    assert f1s(learned, letters(100, 2))["payment"] == 100


def test_the_users_classes_and_patterns_are_offered():
    start = rapier_dsl.compile(
        'pattern part = [is: upper] "-" [is: number]\nclass rush = "asap" | "urgently"'
    )
    documents = [
        Document(f"{lead} {code}-{n} {tail}", slots={"code": [f"{code}-{n}"]})
        for n, (lead, code, tail) in enumerate([("Send", "AB", "now"), ("I need a", "K", "and 2 ties")] * 8)
    ]
    assert "<code: part>" in learn(documents, start=start).source


def test_a_removed_rule_stays_away(tmp_path):
    documents = orders(40, 1)
    first = learn(documents)
    path = tmp_path / "orders.rule"
    place = rules_in(first)[0].place
    path.write_text(first.source[: place.start] + first.source[place.end :])
    again = learn(documents, start=path)
    assert [rule.conditions for rule in rules_in(again)] == [rule.conditions for rule in rules_in(first)[1:]]


def test_documents_without_that_kind_of_label_are_no_negatives():
    documents = letters(120, 1)
    partly = [
        evolve(each, categories=None) if each.id % 4 else evolve(each, spans=None) for each in documents
    ]
    assert all(re.match(r"\d+ right, 0 wrong", rule.remark) for rule in rules_in(learn(partly)))
    assert len(rules_in(learn(partly))) == 3


def test_one_example():
    learned = learn([Document("Please pay within 30 days.", slots={"days": ["30"]})])
    assert learned("You may pay within 14 days.").slots == {"days": ["14"]}


@pytest.mark.parametrize(
    "documents",
    [
        [Document("Pay soon", categories=[], slots={"days": []}, records=[])],
        [Document("Pay soon", categories=["bill"] * (number % 2)) for number in range(8)],
        [Document("", categories=["bill"], slots={"days": ["3"]}), Document(" ", categories=[], slots={})],
    ],
    ids=["no positives", "contradictory", "empty"],
)
def test_labels_that_teach_nothing_give_no_rules(documents):
    assert rules_in(learn(documents)) == []

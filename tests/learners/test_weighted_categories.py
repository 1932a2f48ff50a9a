import random
from decimal import Decimal

import numpy as np
import pytest
from attrs import evolve

import rapier_dsl
from rapier_dsl import Document, Parallel, Span
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.learners.signs import Signs, Spelling, word_signs, zone_masks, zones_beside
from rapier_dsl.learners.weighted.categories_signs import (
    WordCounts,
    WordList,
    list_signs,
    pattern_signs,
    phrase_signs,
    repeat_signs,
)
from rapier_dsl.learners.weighted.categories_writing import rule_of
from rapier_dsl.learners.weighted.tables import Term, union
from rapier_dsl.learners.weighted.writing import word_class
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Module, Ref, Rule
from rapier_dsl.text.tokens import Tokens

TOPICS = {
    "billing": "invoice invoices refund refunded charge charged overdue receipt",
    "shipping": "parcel parcels courier delivery delivered tracking customs depot",
    "sign in": "password passwords login locked reset account code username",
}
FILLER = "please help with the my a today again it is was and still not have we , . thanks 12"


def tickets(count, seed):
    """The subject line tells the topic. The body also strays into another."""
    rng = random.Random(seed)
    found = []
    for number in range(count):
        topic, stray = rng.sample(sorted(TOPICS), 2)
        subject = [rng.choice(TOPICS[topic].split()), *rng.choices(FILLER.split(), k=2)]
        body = rng.choices(FILLER.split(), k=rng.randint(5, 120))
        body += rng.choices(TOPICS[topic].split(), k=2) + rng.choices(TOPICS[stray].split(), k=2)
        rng.shuffle(body)
        found.append(Document(f"{' '.join(subject)}\n{' '.join(body)}", number, categories=[topic]))
    return found


def rules_in(rules):
    return [statement for statement in rules.tree.statements if isinstance(statement, Rule)]


def figures(rules, documents):
    return score(documents, list(rules.pipe(documents))).micro()


@pytest.fixture(scope="module")
def learned():
    return rapier_dsl.learn(tickets(150, 1))


def test_learns_that_the_first_line_decides(learned):
    assert figures(learned, tickets(200, 2)).f1 > 93
    assert "in first_line: billing_first_line_word" in str(rules_in(learned)[1])


def test_each_category_has_its_base_and_then_its_strongest_rules(learned):
    for topic in TOPICS:
        base, *others = (rule for rule in rules_in(learned) if rule.name == topic)
        assert str(base.conditions[0]) == "_"
        assert [abs(rule.weight) for rule in others] == sorted(
            (abs(rule.weight) for rule in others), reverse=True
        )


def test_remarks_count_the_documents_that_each_rule_matches(learned):
    documents = tickets(150, 1)
    definitions = [each for each in learned.tree.statements if not isinstance(each, Rule)]
    for rule in rules_in(learned)[::3]:
        alone = rapier_dsl.compile(Module((*definitions, evolve(rule, weight=None))))
        total = score(documents, list(alone.pipe(documents))).total()
        assert rule.remark.startswith(f"{total.right} right, {total.wrong} wrong")


def test_every_sign_means_what_its_rule_says():
    documents = tickets(12, 3)
    documents[0].zones.append(Span("subject", 0, 40))
    tokens, zones = Tokens(documents), zones_beside(set())
    probe = Probe(tokens, Module((*zones, word_class("money", ["refund", "charge", "the"]))))
    masks, spelling = zone_masks(probe, [zone.name for zone in zones]), Spelling(tokens)
    listed = WordList("money", "", [], probe.retreat(Ref("money")))
    parts = [word_signs(spelling, masks), phrase_signs(spelling), repeat_signs(spelling)]
    sampled = [part.only(np.arange(0, len(part.signs), 1 + len(part.signs) // 30)) for part in parts]
    signs = Signs.joined([*sampled, pattern_signs(probe, ["money"]), list_signs(tokens, masks, listed)])
    assert {sign.zone for sign in signs.signs} >= {None, "first_line", "subject"}
    for number in range(len(signs.signs)):
        for negated in (False, True):
            rule = rule_of("x", signs.signs, (Term((number,), negated),))
            expected = np.flatnonzero(union(signs.table, [number]) != negated)
            assert probe.classifies(rule).tolist() == expected.tolist(), str(rule)


def test_a_word_list_does_not_know_the_document_that_it_judges():
    texts = ["refund once", "refund now", "refund please", "parcel now", "parcel please", "parcel here"]
    tokens = Tokens([Document(text) for text in texts])
    listed = next(
        WordCounts(Spelling(tokens), np.ones(6, bool), None, tokens.real).lists("bill", np.arange(6) < 3)
    )
    assert "refund" in listed.members
    assert "once" not in {tokens.text(at, at + 1) for at in listed.found}


def test_max_rules_and_beta():
    documents = tickets(60, 1)
    for document in documents[::4]:
        document.categories = ["billing"]
    assert len(rules_in(rapier_dsl.learn(documents, max_rules=3))) <= 3 * len(TOPICS)
    careful, eager = (figures(rapier_dsl.learn(documents, beta=beta), tickets(100, 2)) for beta in (0.4, 2.5))
    assert careful.precision > eager.precision
    assert careful.recall < eager.recall


def test_same_bytes_whatever_the_processes(learned):
    assert rapier_dsl.learn(tickets(150, 1), parallel=Parallel(jobs=2)).source == learned.source


def test_edits_survive_relearning(learned, tmp_path):
    base, edited, removed, *_ = rules_in(learned)
    source = learned.source
    for rule, text in (
        (removed, ""),
        (edited, str(evolve(edited, weight=Decimal(9)))),
        (base, str(evolve(base, weight=Decimal(-7)))),
    ):
        source = source[: rule.place.start] + text + "\n" + source[rule.place.end :]
    path = tmp_path / "tickets.rule"
    path.write_text(source + 'classify vip: "gold"\nreject shipping: category(vip)\n')
    again = rapier_dsl.learn(tickets(150, 1), start=path)
    found = [(rule.conditions, rule.scope, rule.weight) for rule in rules_in(again) if rule.name == base.name]
    for rule, weights in ((base, [-7]), (edited, [9]), (removed, [])):
        assert [each[2] for each in found if each[:2] == (rule.conditions, rule.scope)] == weights
    assert figures(again, tickets(100, 2)).f1 > 90


@pytest.mark.parametrize(
    ("labelled", "text", "expected"),
    [
        ([("Refund me", ["bill"])], "Anything", ["bill"]),
        ([("Refund me", ["bill"]), ("Where is it", [])], "Where is it", []),
        (
            [("Refund me", ["bill"]), ("Refund it", ["bill"]), ("Where is it", []), ("Is it me", [])],
            "Refund",
            ["bill"],
        ),
        ([("", ["bill"]), (" ", [])], "Refund me", []),
        ([("Same", ["bill"])] + [("Same", [])] * 5, "Same", []),
    ],
)
def test_little_to_learn_from(labelled, text, expected):
    rules = rapier_dsl.learn([Document(each, categories=found) for each, found in labelled])
    assert rules(text).categories == expected


def test_an_edited_list_gets_no_fresh_twin(learned, tmp_path):
    path = tmp_path / "tickets.rule"
    opening = "class billing_first_line_word ="
    assert opening in learned.source
    path.write_text(learned.source.replace(opening, f'{opening} "vat"'))
    again = rapier_dsl.learn(tickets(150, 1), start=path)
    assert "billing_first_line_word_2" not in again.source
    assert again("vat invoice\nthe refund is overdue").categories == ["billing"]

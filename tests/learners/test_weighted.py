"""The default learner on slots, through the front door."""

import random
import re

import pytest

import rapier_dsl
from rapier_dsl.parallel import Parallel
from rapier_dsl.syntax.nodes import Rule, Select

SYLLABLES = ["ka", "lor", "mi", "zen", "tu", "vex", "do", "rin"]


def name(chance):
    return " ".join("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(chance.randint(1, 3)))


def notices(count, seed=0):
    chance, documents = random.Random(seed), []
    for _ in range(count):
        speaker, start = name(chance), f"{chance.randint(1, 9)}:{chance.choice(['00', '30'])} pm"
        lines = [f"Who: {speaker}", f"Host: {name(chance)}", f"We start at {start}.", "Posted 9:15 am"]
        chance.shuffle(lines)
        documents.append({"text": "\n".join(lines), "slots": {"speaker": [speaker], "start": [start]}})
    return documents


def share_right(rules, documents):
    return sum(rules(each["text"]).slots == each["slots"] for each in documents) / len(documents)


def rules_of(rules, kind=None):
    found = [each for each in rules.tree.statements if isinstance(each, Rule)]
    return [rule for rule in found if kind in (None, rule.kind)]


@pytest.fixture(scope="module")
def learned():
    return rapier_dsl.learn(notices(40))


def test_it_generalizes_to_new_documents(learned):
    assert share_right(learned, notices(30, seed=1)) == 1


def test_it_gives_no_answer_for_an_unrelated_text(learned):
    assert learned("The 12 Apostles stand off Victoria, 275 km from Melbourne.").slots == {}


def test_rules_are_grouped_strongest_first_with_their_counts(learned):
    groups = []
    for rule in rules_of(learned):
        assert re.match(r"\d+ right, \d+ wrong", rule.remark)
        if rule.kind == "extract":
            groups.append([])
        else:
            groups[-1].append(abs(rule.weight))
    assert len(groups) == 2
    assert all(group and group == sorted(group, reverse=True) for group in groups)


def test_the_file_is_the_same_for_any_number_of_jobs_and_whatever_was_read_before(learned):
    learned("zen vex posted host start who am pm")
    assert rapier_dsl.learn(notices(40), parallel=Parallel(jobs=2)).source == learned.source


@pytest.mark.parametrize("most", [1, 3])
def test_max_rules_bounds_each_slot(most):
    rules = rules_of(rapier_dsl.learn(notices(15), max_rules=most))
    assert [0 < sum(f"<{slot}" in str(rule) for rule in rules) <= most for slot in ("speaker", "start")] == [
        True
    ] * 2


def test_beta_trades_precision_for_recall():
    chance = random.Random(0)
    texts = [f"{cue} {number} end" for number in range(100, 160) for cue in ("often", "seldom")]
    odds = {"often": 0.6, "seldom": 0.2}
    documents = [
        {"text": text, "slots": {"n": [text.split()[1]] if chance.random() < odds[text.split()[0]] else []}}
        for text in texts
    ]
    answers = [
        sum(bool(rules(text).slots) for text in ("often 777 end", "seldom 777 end"))
        for rules in (rapier_dsl.learn(documents, beta=beta) for beta in (0.25, 4))
    ]
    assert answers == [0, 2]


def test_marked_spans_of_competing_slots_are_all_found_and_never_overlap():
    def report(chance):
        text, spans = "", []
        for _ in range(4):
            label, cue = chance.choice([("person", "We met "), ("town", "It rained in ")])
            filler = name(chance)
            spans.append({"label": label, "start": len(text + cue), "end": len(text + cue + filler)})
            text += f"{cue}{filler} today. "
        return {"text": text, "spans": spans}

    chance = random.Random(0)
    rules, new = rapier_dsl.learn([report(chance) for _ in range(20)]), report(chance)
    assert Select("exclusive") in rules.tree.statements
    found = [{"label": span.label, "start": span.start, "end": span.end} for span in rules(new["text"]).spans]
    assert found == new["spans"]


def test_a_new_value_is_found_although_the_same_few_recur_in_training():
    def booking(chance, room):
        return {"text": f"{name(chance)} has booked {room} for {name(chance)}", "slots": {"room": [room]}}

    chance = random.Random(0)
    rules = rapier_dsl.learn([booking(chance, room) for room in ["Elm Hall", "Loft", "Old Mill"] * 10])
    assert share_right(rules, [booking(chance, room) for room in ("Green Annex", "Cellar")]) == 1


def test_one_example_is_found_again():
    rules = rapier_dsl.learn([{"text": "Who: Ada Park\nRoom 5", "slots": {"speaker": ["Ada Park"]}}])
    assert rules("Who: Ada Park\nRoom 5").slots == {"speaker": ["Ada Park"]}


def test_a_filler_that_is_the_whole_text():
    rules = rapier_dsl.learn(
        [{"text": word, "slots": {"all": [word]}} for word in ("tea", "milk", "gin", "rum")]
    )
    assert rules("ale").slots == {"all": ["ale"]}


def test_empty_documents_contradictions_and_absent_values_do_no_harm():
    documents = notices(30)
    documents += [{"text": "", "slots": {}}, {"text": " \n", "slots": {"speaker": []}}]
    documents += [{"text": documents[0]["text"], "slots": {"speaker": ["Posted"]}}]
    documents += [{"text": documents[1]["text"], "slots": {**documents[1]["slots"], "room": ["not there"]}}]
    assert share_right(rapier_dsl.learn(documents), notices(20, seed=1)) > 0.9


def test_awkward_slot_names():
    names = {"speaker": 'who "speaks"?', "start": "開始"}
    documents = [
        {"text": each["text"], "slots": {names[slot]: values for slot, values in each["slots"].items()}}
        for each in notices(30)
    ]
    assert share_right(rapier_dsl.learn(documents[:20]), documents[20:]) > 0.8


def test_very_long_fillers():
    chance, documents = random.Random(0), []
    for _ in range(16):
        body = " ".join(chance.choices(SYLLABLES, k=chance.randint(100, 300)))
        documents.append(
            {"text": f"Title: {name(chance)}\nAbstract: {body}\nEnd", "slots": {"abstract": [body]}}
        )
    assert share_right(rapier_dsl.learn(documents[:12]), documents[12:]) == 1


def test_the_users_names_become_tests(tmp_path):
    chance = random.Random(0)
    codes = ["".join(chance.choices("bcdfghk", k=5)) for _ in range(120)]
    (tmp_path / "parts.rule").write_text("class part = " + " | ".join(f'"{code}"' for code in codes[::2]))
    (tmp_path / "own.rule").write_text('use "parts.rule"')
    documents = [
        {"text": " ".join(chance.sample(codes[at : at + 2], 2)), "slots": {"item": [codes[at]]}}
        for at in range(0, 120, 2)
    ]
    assert share_right(rapier_dsl.learn(documents[:30], start=tmp_path / "own.rule"), documents[30:]) == 1


def test_an_edited_word_list_is_neither_replaced_nor_trusted_on_the_documents_it_came_from():
    documents = notices(60)
    members = " | ".join(f'"{each["slots"]["speaker"][0]}"' for each in documents)
    rules = rapier_dsl.learn(documents, start=rapier_dsl.compile(f'class known_speaker = "Zed" | {members}'))
    assert "known_speaker_2" not in rules.source
    assert share_right(rules, notices(20, seed=1)) == 1


def test_a_certain_rules_mistakes_are_rejected():
    start = rapier_dsl.compile(
        'extract: ":" <speaker: [is: capitalized]{1,3}> $\nextract: <start: [is: number] ":" _ "pm">'
    )
    rules = rapier_dsl.learn(notices(30), start=start)
    assert rules_of(rules, "reject")
    assert share_right(rules, notices(20, seed=1)) == 1


def test_nothing_is_learned_for_a_slot_that_the_users_rules_get_right():
    rules = rapier_dsl.learn(notices(20), start=rapier_dsl.compile('extract: "who:" <speaker: until($)>'))
    assert sum("<speaker" in str(rule) for rule in rules_of(rules)) == 1
    assert share_right(rules, notices(20, seed=1)) == 1


def test_the_users_weights_are_allowed_for():
    start = rapier_dsl.compile('extract +4: "host:" <speaker: until($)>\nweigh +2: "host:" <speaker>')
    assert share_right(rapier_dsl.learn(notices(40), start=start), notices(20, seed=1)) == 1

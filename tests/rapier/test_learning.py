import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rapier_dsl
from rapier_dsl.learners.options import FEATURES, PRESETS

PLACES = ["Atlanta", "Kansas City", "Dallas", "San Diego", "Boston", "Tulsa", "Las Vegas", "Denver"]
PEOPLE = ["Ada Park", "Boris", "Cyrus Lund", "Dana"]
POSTINGS = [
    {"text": f"Ask {person} today. We are located in {city}, near {other}.", "slots": {"city": [city]}}
    for city, other, person in zip(PLACES, PLACES[3:] + PLACES[:3], PEOPLE * 2, strict=True)
]


def learn(documents, **settings):
    return rapier_dsl.learn(documents, "rapier", **settings)


def extracts(rules):
    return [each for each in rules.tree.statements if getattr(each, "kind", None) == "extract"]


def test_figure_2_finds_the_area_of_figure_1():
    rules = rapier_dsl.compile('extract: "leading" <area: [tag: NN | NNS]{0,2}> [word: firm | company]')
    assert rules("Leading telecommunications firm in need of an energetic individual").slots == {
        "area": ["telecommunications"]
    }


def test_the_two_sentences_of_the_worked_example_give_a_rule_for_a_third():
    documents = [
        {"text": "located in Atlanta, Georgia.", "slots": {"city": ["Atlanta"]}},
        {"text": "offices in Kansas City, Missouri.", "slots": {"city": ["Kansas City"]}},
    ]
    rules = learn(documents, features="wordnet")
    assert rules("offices in Kansas City, Missouri.").slots == {"city": ["Kansas City"]}
    assert rules("based in San Diego, California.").slots == {"city": ["San Diego"]}


@pytest.mark.parametrize(("preset", "features"), list(product(PRESETS, FEATURES)))
def test_context_is_learned_from_filled_templates(preset, features):
    rules = learn(POSTINGS, preset=preset, features=features)
    assert rules("Ask Eli today. We are located in Fort Worth, near Dallas.").slots == {
        "city": ["Fort Worth"]
    }
    assert rules.program.select == "all"
    assert features != "words" or "tag:" not in rules.source


def test_spans_teach_the_same_as_templates():
    marked = []
    for posting in POSTINGS:
        start = posting["text"].index(city := posting["slots"]["city"][0])
        marked.append(
            {"text": posting["text"], "spans": [{"label": "city", "start": start, "end": start + len(city)}]}
        )
    assert learn(marked).source == learn(POSTINGS).source


def test_a_rule_carries_its_counts_and_an_example():
    [rule] = extracts(learn(POSTINGS))
    assert re.fullmatch(r'8 right, 0 wrong, e\.g\. ".*Atlanta.*"', rule.remark)


def test_only_the_2003_preset_tolerates_an_error():
    codes = [{"text": f"code {number}", "slots": {"code": [str(number)]}} for number in range(100, 140)]
    codes.append({"text": "code 99", "slots": {}})
    assert learn(codes, preset="2003")("code 7").slots == {"code": ["7"]}
    assert learn(codes, preset="1997")("code 99").slots == {}
    assert learn(codes, preset="2003", beta=0.5)("code 99").slots == {}


def test_a_leftover_seed_is_counted_and_kept_out():
    rules = learn(POSTINGS[:1])
    assert not extracts(rules)
    assert "cover 0 of 1" in rules.source


def test_documents_not_labelled_for_slots_are_no_negatives():
    other = {"text": "We are located in Reno, near Elko.", "categories": ["advert"]}
    assert learn([*POSTINGS, other])(other["text"]).slots == {"city": ["Reno"]}


def test_the_same_file_from_any_number_of_processes():
    documents = [
        {"text": each["text"], "slots": each["slots"] | {"person": [person]}}
        for each, person in zip(POSTINGS, PEOPLE * 2, strict=True)
    ]
    assert learn(documents, parallel=rapier_dsl.Parallel(2)).source == learn(documents).source


def test_what_the_users_rules_find_is_not_learned_again():
    start = rapier_dsl.compile('extract: "located in" <city: until(",")>')
    assert extracts(learn(POSTINGS, start=start)) == extracts(start)


def test_the_users_classes_serve_as_semantic_classes():
    documents = [
        {"text": f"we use {first} and {second}", "slots": {"tool": [tool]}}
        for first, second, tool in [("git", "care", "git"), ("tact", "make", "make"), ("vim", "luck", "vim")]
        * 2
    ]
    start = rapier_dsl.compile('class tool = "git" | "make" | "vim" | "sed"')
    assert learn(documents, start=start, features="words")("they like sed").slots == {"tool": ["sed"]}


WORDS = ["a", "Bo", "3", "1,5", ".", '"', "\\", "#", "\n", "'s", "ß", "½", "İ", "猫", "not", "<", "\x1b", "“"]


@st.composite
def labelled(draw):
    parts = [
        " ".join(draw(st.lists(st.sampled_from(WORDS), min_size=least, max_size=4))) for least in (0, 1, 0)
    ]
    return {
        "text": " ".join(parts),
        "slots": {draw(st.sampled_from(["x", "unit price", "1 in"])): [parts[1]]},
    }


@settings(max_examples=25)
@given(st.lists(labelled(), min_size=1, max_size=12), st.sampled_from(FEATURES))
def test_a_saved_file_gives_the_same_answers_and_its_counts_are_true(tmp_path_factory, documents, features):
    rules = learn(documents, features=features, preset="1997")
    reloaded = rapier_dsl.load(rapier_dsl.save(rules, tmp_path_factory.mktemp("rules") / "a.rule")[0])
    assert [each.slots for each in reloaded.pipe(documents)] == [each.slots for each in rules.pipe(documents)]
    assert all(", 0 wrong" in rule.remark for rule in extracts(rules))


TIMES = [
    {"text": f"{verb} at {hour}:30 p.m. today", "slots": {"time": [f"{hour}:30 p.m"]}}
    for hour in range(1, 13)
    for verb in ("Meet", "Eat", "Leave")
]


def test_a_filler_cut_short_is_rejected():
    rejects = [each for each in learn(TIMES).tree.statements if getattr(each, "kind", None) == "reject"]
    careless = "\n".join(["select all", 'extract: <time: _{1,6}> before(_{0,4} "now")', *map(str, rejects)])
    assert rapier_dsl.compile(careless)("4:15 p.m now").slots == {"time": ["4:15 p.m"]}


def test_no_reject_is_learned_over_a_written_rule_or_past_the_limit():
    assert "reject" not in learn(TIMES, start=rapier_dsl.compile('extract: "hour" <time: _>')).source
    assert "reject" not in learn(TIMES, max_rules=1).source

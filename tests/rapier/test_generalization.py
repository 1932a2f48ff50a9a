import pytest
from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl.learners.rapier.classes import Classes
from rapier_dsl.learners.rapier.coverage import HIGH, Coverage
from rapier_dsl.learners.rapier.elements import PLACES, Draft, Element, generalize_elements, size
from rapier_dsl.learners.rapier.patterns import generalize_patterns
from rapier_dsl.learners.rapier.presets import PRESETS
from rapier_dsl.learners.rapier.seeds import Seeds
from rapier_dsl.learners.rapier.writing import Writer
from rapier_dsl.probe import Probe
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokens import Tokens


def item(words="", tags="", length=0):
    return Element(frozenset(words.split()), frozenset(tags.split()), length=length)


def items(text):
    return tuple(map(item, text.split()))


def both(ours, theirs):
    return set(generalize_elements((ours,), (theirs,)))


def test_different_constraints_give_their_union_and_none():
    assert both(item("man", "NNP"), item("woman", "NN")) == {
        item("man woman", "NN NNP"),
        item("man woman"),
        item(tags="NN NNP"),
        item(),
    }


def test_equal_absent_and_contained_constraints_give_one_result():
    assert both(item("man", "NN"), item("man", "NN")) == {item("man", "NN")}
    assert both(item("man", "NN"), item("man")) == {item("man")}
    assert both(item("man"), item("man woman")) == {item("man woman")}


def test_a_list_with_anything_is_a_list_of_the_larger_length():
    assert both(item("a", length=3), item("a")) == {item("a", length=3)}
    assert both(item("a", length=2), item("a", length=4)) == {item("a", length=4)}


def test_equal_lengths_pair_by_position():
    found = generalize_patterns(items("ate the pasta"), items("hit the ball"))
    assert set(found) == {
        (first, item("the"), last)
        for first in (item("ate hit"), item())
        for last in (item("pasta ball"), item())
    }


def test_identical_elements_are_pinned_and_the_rest_become_lists():
    found = generalize_patterns(items("the hall"), items("the great old hall"))
    assert set(found) == {
        (item("the"), middle, item("hall")) for middle in (item("great old", length=2), item(length=2))
    }


def test_each_short_element_takes_one_or_more_long_ones():
    found = generalize_patterns(items("a b"), items("c d e"))
    assert (item("a c"), item("b d e", length=2)) in found
    assert (item("a c d", length=2), item("b e")) in found
    assert len(found) == 8


def test_long_patterns_have_a_bounded_number_of_generalizations():
    ours, theirs = (
        tuple(item(f"{word}{n}", tag) for n in range(15)) for word, tag in (("a", "NN"), ("b", "VB"))
    )
    assert 4 <= len(generalize_patterns(ours, theirs)) < 200
    assert {len(pattern) for pattern in generalize_patterns(ours[:6], theirs)} == {1}


def test_size_and_value_are_the_papers():
    rule_size = size((item("leading"), item(tags="NN NNS", length=2), item("firm company")))
    assert rule_size == pytest.approx(0.04 + 0.05 + 0.06)
    assert PRESETS["2003"].value(3, 3, rule_size) == pytest.approx(1 + 0.05)


def learning_from(*texts):
    tokens = Tokens([Document(text) for text in texts])
    coverage = Coverage(Probe(tokens), tokens.real)
    return tokens, coverage, Seeds(tokens, True, False), Classes(tokens, coverage, [], True)


def test_man_and_woman_meet_in_adult():
    *_, classes = learning_from("the man", "the woman")
    found = generalize_elements((item("man", "NN"),), (item("woman", "NN"),), classes)
    assert {element.semantic_class for element in found} == {None, "adult.n.01"}


def test_atlanta_and_kansas_city():
    _, _, seeds, classes = learning_from("located in Atlanta, Georgia.", "offices in Kansas City, Missouri.")
    atlanta, kansas_city = seeds.seed(3 << HIGH | 4), seeds.seed(10 << HIGH | 12)
    assert (item(tags="NNP", length=2),) in generalize_patterns(atlanta.filler, kansas_city.filler)
    assert generalize_patterns(atlanta.before[:1], kansas_city.before[:1]) == [(item("in", "IN"),)]
    state = item(tags="NNP")._replace(semantic_class="american_state.n.01")
    assert (item(",", ","), state) in generalize_patterns(atlanta.after[:2], kansas_city.after[:2], classes)


TEXTS = ["the man saw a Dog\nthe dog , 3 men", "", "a a the\n3 , man Dog saw\nthe"]
TOKENS, COVERAGE, SEEDS, CLASSES = learning_from(*TEXTS)
PROBE = Probe(TOKENS)
elements = st.builds(
    Element,
    st.frozensets(st.sampled_from(["the", "a", "man", "dog", ",", "3"]), max_size=3),
    st.frozensets(st.sampled_from(["DT", "NN", "NNP"]), max_size=2),
    st.none(),
    places=st.frozensets(st.sampled_from(sorted(PLACES)), max_size=1),
    length=st.sampled_from([0, 0, 0, 1, 3]),
)
contexts = st.lists(elements, max_size=3).map(tuple)
fillers = st.lists(elements, min_size=1, max_size=5).map(tuple)


def engine_matches(pattern):
    capture = Writer("x").rule(Draft((), pattern, ())).conditions[0]
    return set(PROBE.spans(capture.body).keys().tolist())


@given(fillers, fillers)
def test_a_generalization_covers_both_parents(ours, theirs):
    parents = engine_matches(ours) | engine_matches(theirs)
    found = generalize_patterns(ours, theirs, CLASSES)
    assert found
    for pattern in found[:: 1 + len(found) // 8]:
        assert parents <= engine_matches(pattern)


runs = st.sampled_from(
    [start << HIGH | end for start in (1, 2, 5, 13, 16) for end in range(start + 1, start + 6)]
)


@given(runs, runs)
def test_a_generalization_of_two_seeds_matches_both(ours, theirs):
    seeds = Seeds(TOKENS, True, True)
    found = generalize_patterns(seeds.seed(ours).filler, seeds.seed(theirs).filler, CLASSES)
    for pattern in found[:: 1 + len(found) // 8]:
        assert {ours, theirs} <= engine_matches(pattern)


@given(
    contexts,
    fillers.filter(lambda filler: len(filler) == 1 or not all(each.length for each in filler)),
    contexts,
)
def test_the_search_counts_what_the_engine_finds_for_the_written_rule(before, filler, after):
    draft = Draft(before, filler, after)
    written = PROBE.extracts(Writer("x").rule(draft))["x"]
    assert sorted(COVERAGE.of_rule(draft).tolist()) == written.keys().tolist()

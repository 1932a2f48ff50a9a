import json

import pytest

import rapier_dsl
from rapier_dsl.errors import InputError
from rapier_dsl.evaluate.estimate import estimate
from rapier_dsl.evaluate.folds import cross_validate, learning_curve, splits
from rapier_dsl.evaluate.plots import save_plot, text_plot
from rapier_dsl.text.documents import Document

CITIES = ["Oslo", "Bern", "Rome", "Lima", "Baku", "Kyiv", "Riga", "Doha", "Suva", "Apia"]
ONCE = [Document(f"in {city}", slots={"city": [city]}) for city in CITIES]
THRICE = [
    Document(f"{word} {city}", slots={"city": [city]}) for city in CITIES for word in ("in", "at", "to")
]


def memorize(documents):
    seen = " | ".join(json.dumps(document.slots["city"][0]) for document in documents)
    return rapier_dsl.compile(f"extract: <city: {seen}>")


def test_every_labelled_document_is_held_out_once():
    rounds = splits([Document("no labels"), *ONCE], 3)
    assert sorted(index for split in rounds for index in split.test) == list(range(1, 11))
    assert all(sorted(split.train + split.test) == list(range(1, 11)) for split in rounds)


def test_memorizing_earns_nothing_even_when_texts_are_repeated():
    scores = cross_validate(ONCE + ONCE, memorize)
    assert (scores.total().right, scores.total().missed) == (0, 20)
    assert estimate(ONCE + ONCE, memorize).scores.micro().f1 == 0


def test_the_seed_deals_the_folds():
    assert splits(ONCE, 5, seed=1) == splits(ONCE, 5, seed=1) != splits(ONCE, 5, seed=2)


def test_too_few_documents():
    with pytest.raises(InputError, match="Cannot make 5 folds of 3"):
        splits(ONCE[:3], 5)
    assert estimate(ONCE[:3], memorize) is None


@pytest.fixture(scope="module")
def curve():
    return learning_curve(THRICE, memorize, sizes=[24, 2, 10])


def test_a_curve_rises_with_more_documents(curve):
    assert [point.documents for point in curve] == [2, 10, 24]
    low, middle, high = (point.scores.micro().recall for point in curve)
    assert low < middle < high


def test_a_curve_cannot_use_more_documents_than_a_fold_leaves():
    with pytest.raises(InputError, match="between 1 and 24"):
        learning_curve(THRICE, memorize, sizes=[25])


def test_the_text_plot_puts_marks_at_their_heights(curve):
    rows = text_plot(curve).splitlines()
    assert rows[20 - round(curve[0].scores.micro().recall / 5)].count("R") == 1
    assert rows[-2].split() == ["2", "10", "24"]


def test_plots_are_saved_in_the_format_of_their_name(curve, tmp_path):
    save_plot(curve, tmp_path / "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"\.png, \.svg, \.pdf"):
        save_plot(curve, tmp_path / "curve.gif")

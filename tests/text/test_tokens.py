"""The columns of a batch."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl.errors import InputError
from rapier_dsl.text import bulk, vocabulary
from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.documents import Document, Span
from rapier_dsl.text.spacing import spacing
from rapier_dsl.text.tokenizer import fold, pieces, tokenize
from rapier_dsl.text.tokens import Tokens

PARTS = [
    *"\n\n\r  .!\"'-:,(é日\0\u200b\u00ad\u2029",
    "Mr",
    "The",
    "A",
    "it",
    "US",
    "don't",
    "runs",
    "12",
    "am",
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PARTS)).map("".join))
COLUMNS = "starts ends tags line_start line_end sentence_start sentence_end paragraph_start joined text_end"


def batch(*texts):
    return Tokens([Document(text) for text in texts])


def marked(tokens, mask):
    return [tokens.text(at, at + 1) for at in mask.nonzero()[0]]


def test_boundaries_stand_around_every_document():
    tokens = batch("a b", "", "c")
    assert tokens.real.tolist() == [False, True, True, False, False, True, False]
    assert tokens.firsts.tolist() == [1, 4, 5, 7]
    assert tokens.document.tolist() == [0, 0, 0, 0, 1, 2, 2]
    assert tokens.present == {"a", "b", "c"}


@pytest.mark.parametrize("documents", [[], [""], [" \n"]])
def test_a_batch_without_tokens_has_every_column(documents):
    tokens = batch(*documents)
    assert {len(getattr(tokens, column)) for column in COLUMNS.split()} == {len(documents) + 1}


@given(st.lists(texts, max_size=4))
def test_columns_agree_with_the_tokenizer(documents):
    tokens = batch(*documents)
    for number, text in enumerate(documents):
        own = slice(tokens.firsts[number], tokens.firsts[number + 1] - 1)
        offsets = tokenize(text)
        assert list(zip(tokens.starts[own], tokens.ends[own], strict=True)) == offsets
        spelled = [text[start:end] for start, end in offsets]
        assert [tokens.vocabulary.texts[each] for each in tokens.ids[own]] == spelled
        assert [tokens.vocabulary.words[each] for each in tokens.words[own]] == list(map(fold, spelled))


@given(st.lists(texts, max_size=4))
def test_a_document_has_the_same_columns_in_any_batch(documents):
    tokens = batch(*documents)
    for number, text in enumerate(documents):
        own, alone = slice(tokens.firsts[number], tokens.firsts[number + 1] - 1), batch(text)
        for column in COLUMNS.split():
            assert getattr(tokens, column)[own].tolist() == getattr(alone, column)[1:-1].tolist(), column


def test_white_space_and_line_breaks_are_those_of_python():
    characters = "".join(map(chr, range(0x3100)))
    kinds = spacing(characters)
    assert (kinds > 0).tolist() == list(map(str.isspace, characters))
    assert (kinds > 1).tolist() == [len(f"a{each}b".splitlines()) == 2 for each in characters]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028", "\x85"])
def test_lines_and_paragraphs(end):
    tokens = batch(f"a b{end}c d {end} {end}e{end}")
    assert marked(tokens, tokens.line_start) == ["a", "c", "e"]
    assert marked(tokens, tokens.line_end) == ["b", "d", "e"]
    assert marked(tokens, tokens.paragraph_start) == ["a", "e"]


def test_joined_ignores_invisible_characters():
    tokens = batch("a, b\u200e; c \u200e!")
    assert marked(tokens, tokens.joined) == [",", ";"]


def test_zones_are_the_tokens_that_they_touch():
    zones = [Span("Title", 5, 12), Span("title", 3, 4), Span("title", 13, 99), Span("other", 0, 3)]
    tokens = Tokens([Document("x"), Document("one two three four", zones=zones), Document("y")])
    assert list(map(tokens.text, *tokens.zone("TITLE"), strict=True)) == ["two three", "four"]
    assert tokens.zone("absent").size == 0


def test_supplied_tokens_replace_ours():
    tokens = Tokens([Document("New York-based, ok", tokens=[(0, 8), (8, 14)]), Document("a-b")])
    assert marked(tokens, tokens.real) == ["New York", "-based", "a", "-", "b"]
    assert marked(tokens, tokens.joined) == ["-based", "-", "b"]


@pytest.mark.parametrize(
    ("offsets", "fault"),
    [
        ([(0, 9)], "lies outside the text"),
        ([(0, 3), (2, 3)], "starts before the token before it ends"),
        ([(1, 2)], "holds no text"),
        (["ab"], "is not a pair of offsets"),
        ([(0.0, 1.0)], "is not a pair of offsets"),
    ],
)
def test_bad_supplied_tokens(offsets, fault):
    with pytest.raises(InputError, match=f"in.jsonl:3: token .*{fault}"):
        Tokens([Document("a b", tokens=offsets, origin="in.jsonl:3")])


def test_a_long_document_is_cut_like_a_short_one():
    text = "Ab-c 1,5\u200b d\n" * 30_000
    tokens = batch(text)
    assert list(zip(tokens.starts[1:-1].tolist(), tokens.ends[1:-1].tolist(), strict=True)) == tokenize(text)


@given(st.lists(texts, max_size=4))
def test_the_bulk_path_gives_the_same_ids(documents):
    documents = [*documents, "a a\0 a\0\0 sixteen-letters! sixteen-letters!! sixteen-letters!? " + "\0" * 16]
    expected = batch(*documents)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "BULK_CHARACTERS", 0)
        for tokens in (batch(*documents), batch(*documents)):
            assert tokens.ids.tolist() == expected.ids.tolist()
            assert tokens.starts.tolist() == expected.starts.tolist()


def test_chunks_with_one_hash_keep_their_own_ids(monkeypatch):
    monkeypatch.setattr(bulk, "_MIXERS", (0, 0))
    text = "a b, é\u00a0c a sixteen-letters! sixteen-letters!? \u00a0 sixteen-letters!! " * 500
    own = vocabulary.Vocabulary()
    for _ in range(2):
        assert [own.texts[each] for each in own.encode([text])[1:-1].tolist()] == pieces(text)


@given(st.lists(st.one_of(texts, st.text("0129.,aZ' ")), max_size=4))
def test_outlines_give_the_same_answers_as_the_texts(documents):
    checks = [KEYS["is"].build([kind]) for kind in KEYS["is"].choices]
    checks += [KEYS["length"].build(["2"]), KEYS["shape"].build(["Xx", "d.d"])]
    answers = []
    for many in (0, sys.maxsize):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(vocabulary, "_shared", vocabulary.Vocabulary())
            patch.setattr(vocabulary, "_MANY_TEXTS", many)
            tokens = batch(*documents, "Qzx The 0,125 9,125")
            answers.append([check.where(tokens).tolist() for check in checks])
    assert answers[0] == answers[1]


def test_the_bulk_cache_starts_afresh_when_its_store_is_full(monkeypatch):
    monkeypatch.setattr(bulk, "_STORED_IDS", 100)
    text = " ".join(f"{number % 30_000}x" for number in range(60_000))
    own = vocabulary.Vocabulary()
    assert [own.texts[each] for each in own.encode([text])[1:-1].tolist()] == pieces(text)


def test_a_full_vocabulary_is_replaced_and_old_batches_keep_theirs(monkeypatch):
    old = batch("alpha Beta")
    monkeypatch.setattr(vocabulary, "MAX_ENTRIES", 1)
    new = batch("Beta gamma")
    assert new.vocabulary.texts == ["", "Beta", "gamma"]
    check = KEYS["word"].build(["beta", "delta"])
    assert (check.where(old).tolist(), check.where(new).tolist()) == ([2], [1])


def test_remembered_answers_are_bounded(monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_TABLE_BYTES", 1)
    tokens = batch("a bb ccc")
    assert [KEYS["length"].build([size]).where(tokens).tolist() for size in "123"] == [[1], [2], [3]]
    assert len(tokens.vocabulary.tables) == 1


def test_threads_share_the_vocabulary():
    def numbers(first):
        tokens = batch(" ".join(f"w {number}" for number in range(first, first + 2000)))
        found = KEYS["is"].build(["number"]).where(tokens)
        return [int(tokens.vocabulary.texts[each]) for each in tokens.ids[found]]

    firsts = range(10**6, 10**6 + 20_000, 1000)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(numbers, firsts)) == [list(range(first, first + 2000)) for first in firsts]
    finally:
        sys.setswitchinterval(interval)


def test_a_batch_pickles():
    assert pickle.loads(pickle.dumps(batch("a b"))).text(1, 3) == "a b"

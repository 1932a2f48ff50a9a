"""Whatever a file holds, reading it gives documents and messages, and what it gives is sound."""

import json

from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl import formats

KEYS = """text id slots spans records categories zones tokens tags label labels entities relations cats ents
data annotations result value type start end start_offset end_offset from_id to_id answer
accept token_start token_end head_span child_span paragraphs sentences raw orth ner choices annotation_id
rules checksum"""
keys = st.sampled_from(KEYS.split())
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 6)
    | st.sampled_from(["", "a", "😀 a b", "accept", "relation", 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)
PIECES = [
    *'a b,;\t"\n\r<>/&é😀:#',
    "text",
    "id",
    "<a>",
    "</a>",
    " O\n",
    " B-a\n",
    "T1\ta 0 1\t",
    "E1\ta:T1 ",
    "1.5",
    "To: ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def assert_sound(found):
    for document in found.documents:
        for span in document.spans or ():
            assert document.text[span.start : span.end] == span.text != ""
        assert all(0 <= zone.start <= zone.end <= len(document.text) for zone in document.zones)
        assert formats.from_dict(json.loads(json.dumps(formats.to_dict(document)))).text == document.text
    assert all(message.startswith("a.") for message in found.errors + found.notices)


@given(
    st.dictionaries(keys, values, max_size=4),
    st.sampled_from([{}, {"text": "😀 a b"}, {"data": {"text": "a b"}}]),
)
def test_any_json(write, read, data, text):
    found = read(write("a.jsonl", [data | text]))
    assert_sound(found)
    assert found.documents or found.errors or "paragraphs" in data


@given(texts, st.sampled_from(["txt", "csv", "tsv", "html", "xml", "eml", "conll", "json"]))
def test_any_text(write, read, text, suffix):
    assert_sound(read(write(f"a.{suffix}", text)))


@given(texts, texts)
def test_any_brat(write, read, text, labels):
    write("a.ann", labels)
    assert_sound(read(write("a.txt", text)))

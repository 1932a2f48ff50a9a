"""JSON and JSON Lines, in our own form and in those of the labelling tools."""

import gzip
import json

import pytest

from rapier_dsl import files, formats
from rapier_dsl.errors import InputError
from rapier_dsl.formats import streams
from rapier_dsl.formats.corrections import checksum

TWO = [{"id": 7, "text": "Zoë “a”"}, {"id": "b", "text": "£5"}]
LINES = "".join(json.dumps(data, ensure_ascii=False) + "\n" for data in TWO)
SAVED = {
    "plain": LINES.encode(),
    "marked": LINES.encode("utf-8-sig"),
    "utf-16": LINES.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": LINES.encode("cp1252"),
    "gzipped": gzip.compress(LINES.encode()),
    "old mac": LINES.replace("\n", "\r").encode(),
    "untidy": ("```json\n" + LINES.replace("\n", ",\n \n") + "```").encode(),
    "array": json.dumps(TWO).encode(),
    "indented": json.dumps(TWO, indent=2).encode(),
    "wrapped": json.dumps({"version": 1, "documents": TWO}, indent=2).encode(),
    "other keys": LINES.replace('"text"', '"Body"').replace('"id"', '"ID"').encode(),
}


@pytest.mark.parametrize("name", ["a.jsonl", "A.JSON"])
@pytest.mark.parametrize("saved", SAVED)
def test_as_people_save_it(saved, name, write, read):
    found = read(write(name, SAVED[saved]))
    assert (found.ids, found.texts, found.errors) == ([7, "b"], ["Zoë “a”", "£5"], [])


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table"])
def test_a_table_as_pandas_saves_it(orient, write, read):
    pandas = pytest.importorskip("pandas")
    table = {"text": ["Zoë won", "All lost"], "who": ["Zoë", None], "Category": ["a", "b"], "lang": "en"}
    found = read(write("a.json", pandas.DataFrame(table).to_json(orient=orient)))
    assert (found.texts, found.categories) == (table["text"], [["a"], ["b"]])
    assert found.slots == [{"who": ["Zoë"]}, {"who": []}]


def test_keys_that_describe_a_document_are_no_labels(write, read):
    data = {"body": "Zoë won 1", "lang": "en", "rank": 1, "seen": True, "replies": [{"body": "Yes"}]}
    [document] = read(write("a.json", json.dumps(data))).documents
    assert (document.text, document.is_labelled) == ("Zoë won 1", False)


@pytest.mark.parametrize(
    "data",
    [
        {"text": " Acme won", "spans": [[1, 5, "ORG"]]},
        {"text": " Acme won", "entities": [{"start": 1, "end": 5, "type": "ORG"}]},
        {"text": " Acme won", "annotations": [{"start_offset": 1, "end_offset": 5, "label": "ORG"}]},
        {"text": "a\r\nAcme won", "label": [[2, 6, "ORG"]]},
        {"text": " Acme won", "tokens": ["Acme", "won"], "labels": ["B-ORG", "O"]},
        {"tokens": ["Acme", "won"], "ner_tags": ["B-ORG", "O"]},
        {"classes": ["ORG"], "annotations": [["Acme won", {"entities": [[0, 4, "ORG"]]}], None]},
    ],
)
def test_spans_as_scripts_write_them(data, write, read):
    found = read(write("a.json", json.dumps(data)))
    assert (found.spans, found.categories, found.errors) == ([[("ORG", "Acme")]], [None], [])


def test_numbered_tags_are_refused_only_as_labels(write, read):
    write("a.jsonl", [{"tokens": ["Acme", "won"], "ner_tags": [3, 0]}])
    assert "'ner_tags' holds numbers" in read("a.jsonl").errors[0]
    assert read("a.jsonl", labels=False).texts == ["Acme won"]


def test_only_a_line_feed_ends_a_line_and_numbers_hold_across_blocks(write, read):
    texts = [f"{n}\u2028\x85" + "é" * n for n in range(0, 70_000, 9_000)]
    found = read(write("a.jsonl", [{"text": text} for text in texts]))
    assert found.texts == texts
    assert found.ids == [f"a.jsonl:{n}" for n in range(1, 9)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "a', "not valid JSON: Unterminated string"),
        (b'{"title": "a"}', "'text' should be a string, but is missing"),
        (b"[1, 2]", "a document should be an object, but is [1, 2]"),
        (b'{"text": "a", "spans": [{"start": 0}]}', "a span's 'label' should be a string"),
        (b'{"text": "a", "zones": [{"label": "z", "start": 0, "end": 5}]}', "is outside the text"),
        (b'{"text": "a", "id": NaN}', "'id' should be a string or a number"),
        (b"[" * 100_000, "nested deeper than the limit"),
        (b'{"text": "\x81"}', "this is not text"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_reported_and_changes_no_other(line, message, write, read):
    good = '{"text": "é"}\n'.encode()
    found = read(write("a.jsonl", good + line + b"\n" + good))
    assert found.texts == ["é", "é"]
    [error] = found.errors
    assert error.startswith("a.jsonl:2: ")
    assert message in error


def test_an_oversized_line_is_skipped_and_an_endless_one_ends_the_file(write, read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    write("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n' + b"x" * 2**22 + b'\n{"text": "b"}'))
    found = read("a.jsonl.gz")
    assert found.texts == ["a", "b"]
    assert found.errors == ["a.jsonl.gz:2: larger than the limit of 1 MB for one text. Split it."]
    monkeypatch.setattr(streams, "LONGEST_SKIP", 2**21)
    assert "The rest of the file was not read" in read("a.jsonl.gz").errors[0]


def test_a_cut_gzip_file_gives_what_it_has(write, read):
    packed = gzip.compress("".join(f'{{"text": "{n}"}}\n' for n in range(2000)).encode())
    found = read(write("a.jsonl.gz", packed[:-200]))
    assert found.texts[:1500] == list(map(str, range(1500)))
    assert "damaged or cut short" in found.errors[-1]


def test_the_text_is_asked_for_when_it_is_not_plain(write, read):
    write("a.jsonl", [{"question": "Is it far from here?", "answer": "It is a mile or so."}])
    assert (
        "which of 'question', 'answer' holds the text? Name it with --text-column"
        in read("a.jsonl").errors[0]
    )
    assert read("a.jsonl", text_column="Answer", zone_columns=["question"]).zones == [
        [("question", "Is it far from here?")]
    ]


def test_our_form_round_trips():
    data = {
        "id": 1,
        "text": "Acme buys",
        "zones": [{"label": "head", "start": 0, "end": 4}],
        "slots": {"firm": [["Acme", "ACME"]]},
        "spans": [{"label": "firm", "start": 0, "end": 4, "text": "Acme"}],
        "records": [{"type": "deal", "slots": {"buyer": ["Acme"]}, "spans": []}],
        "categories": [],
    }
    assert formats.to_dict(formats.from_dict(data)) == data
    with pytest.raises(InputError, match="'text' should be a string, but is 3"):
        formats.from_dict({"text": 3})


def test_labels_are_checked_against_the_text(write, read):
    spans = [
        {"label": "a", "start": 0, "end": 4, "text": "Bolt"},
        {"label": "a", "start": 5, "end": 99},
        {"label": "a", "start": 0, "end": 3},
        {"label": "a", "start": 4, "end": 9},
    ]
    record = {"type": "deal", "spans": spans[:1]}
    found = read(
        write("a.jsonl", [{"text": "Acme buys", "spans": spans, "slots": {"b": "Cog"}, "records": [record]}])
    )
    assert (found.spans, found.records) == ([[("a", "Acm"), ("a", "buys")]], [[]])
    expected = [
        'but the text there is "Acme"',
        "is no stretch",
        "inside a token",
        "not in the text",
        "skipped a",
    ]
    for notice, words in zip(found.notices, expected, strict=True):
        assert notice.startswith("a.jsonl:1: ")
        assert words in notice


def result(**changes):
    spans = [
        {"label": "who", "start": at, "end": at + 2, "text": name, "rules": ["a.rule:1"]}
        for at, name in ((0, "Al"), (3, "Bo"))
    ]
    slots = {"who": ["Al", "Bo"]}
    return {"text": "Al Bo Cy", "slots": slots, "spans": spans, "checksum": checksum(slots)} | changes


AL, BO = result()["spans"]
CY = {"label": "who", "start": 6, "end": 8}


@pytest.mark.parametrize(
    ("changes", "slots", "spans"),
    [
        ({"slots": {"who": ["Al"]}}, "Al", "Al"),
        ({"slots": {"who": ["Al", "Cy"]}}, "Al Cy", "Al"),
        ({"spans": [AL]}, "Al", "Al"),
        ({"spans": [AL, BO, CY]}, "Al Bo Cy", "Al Bo Cy"),
        ({"spans": [AL, BO | CY | {"text": "Cy"}]}, "Al Cy", "Al Cy"),
        ({"slots": {"who": ["Bo"]}, "spans": [AL, BO, CY]}, "Bo Cy", "Bo Cy"),
    ],
)
def test_a_correction_to_slots_or_to_spans_holds_for_both(changes, slots, spans, write, read):
    found = read(write("a.jsonl", [result(**changes)]))
    assert found.slots == [{"who": slots.split()}]
    assert [text for _, text in found.spans[0]] == spans.split()
    assert not found.notices


def test_a_half_corrected_span_is_refused(write, read):
    found = read(write("a.jsonl", [result(spans=[AL, BO | {"text": "Bo Cy"}])]))
    assert 'says "Bo Cy", but the text there is "Bo". Correct its offsets' in found.errors[0]


def test_doccano(write, read):
    entities = [
        {"id": 5, "label": "ORG", "start_offset": 0, "end_offset": 4},
        {"id": 6, "label": "ORG", "start_offset": 10, "end_offset": 14},
    ]
    relations = [
        {"id": 1, "from_id": 5, "to_id": 6, "type": "owns"},
        {"id": 2, "from_id": 5, "to_id": 9, "type": "owns"},
    ]
    lines = [
        {"text": "Acme owns Bolt", "label": [[0, 4, "ORG"]], "Comments": []},
        {"text": "Acme owns Bolt", "label": ["deal", "news"]},
        {"text": "Acme owns Bolt", "entities": [[10, 14, "ORG"]], "cats": ["deal"]},
        {"text": "Acme owns Bolt", "entities": entities, "relations": relations},
        {"text": "😀😀 Acme owns", "label": [[5, 9, "ORG"]]},
        {"text": "😀😀 Acme owns", "label": [[3, 7, "ORG"]]},
    ]
    found = read(write("all.jsonl", lines))
    acme, bolt = ("ORG", "Acme"), ("ORG", "Bolt")
    assert found.spans == [[acme], [], [bolt], [acme, bolt], [acme], [acme]]
    assert found.categories[:3] == [None, ["deal", "news"], ["deal"]]
    assert found.records[3] == [("owns", {"from": ["Acme"], "to": ["Bolt"]})]
    assert found.notices == ['all.jsonl:4: skipped a "owns" relation: it names a span that is not there']


def region(id, start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["ORG"]}
    return {"id": id, "from_name": "label", "to_name": "text", "type": "labels", "value": value}


def test_label_studio(write, read):
    results = [
        region("a", 3, 7, "Acme"),
        region("b", 13, 23, "Bolt\\nWorks"),
        {"type": "relation", "from_id": "a", "to_id": "b", "direction": "right", "labels": ["owns"]},
        {"type": "choices", "value": {"choices": ["deal"]}},
    ]
    data = {"story": "😀 Acme owns Bolt\nWorks", "source": "wire"}
    wrong = [region("c", 8, 12, "owns")]
    tasks = [
        {
            "id": 1,
            "data": data,
            "annotations": [{"result": results}, {"result": wrong, "was_cancelled": True}],
        },
        {"id": 2, "data": data, "annotations": [], "predictions": [{"result": wrong}]},
    ]
    found = read(write("export.json", json.dumps(tasks)))
    assert found.ids == [1, 2]
    assert found.spans[0] == [("ORG", "Acme"), ("ORG", "Bolt\nWorks")]
    assert found.records[0] == [("owns", {"from": ["Acme"], "to": ["Bolt\nWorks"]})]
    assert found.categories[0] == ["deal"]
    assert not found.documents[1].is_labelled
    assert found.notices == ["export.json:1: item 2: task 2 has no finished annotation, so it is unlabelled"]


def test_label_studio_minimal(write, read):
    task = {"id": 1, "text": "Acme owns", "ner": [region("a", 0, 4, "Acme")["value"]], "annotation_id": 4}
    assert read(write("min.json", json.dumps([task]))).spans == [[("ORG", "Acme")]]


def test_label_studio_minimal_choices(write, read):
    tasks = [{"text": "Fine", "mood": mood, "annotation_id": 4} for mood in ("a", {"choices": ["a", "b"]})]
    assert read(write("min.json", json.dumps(tasks))).categories == [["a"], ["a", "b"]]


def test_label_studio_task_without_its_text(write, read):
    task = {"id": 1, "data": {"text": "/data/upload/1/a.txt"}, "annotations": [{"result": []}]}
    assert "has only its text's address" in read(write("a.json", json.dumps([task]))).errors[0]


def test_prodigy(write, read):
    tokens = [{"start": 0, "end": 4}, {"start": 5, "end": 9}, {"start": 10, "end": 14}]
    task = {"text": "Acme owns Bolt", "tokens": tokens, "_task_hash": 1, "answer": "accept"}
    acme, rest = {"start": 0, "end": 4, "label": "ORG"}, {"token_start": 1, "token_end": 2, "label": "X"}
    lines = [
        task
        | {"spans": [acme, rest], "relations": [{"label": "has", "head_span": acme, "child_span": rest}]},
        task | {"spans": [acme], "answer": "reject"},
        task | {"accept": ["deal"], "options": [{"id": "deal"}, {"id": "sport"}]},
        task,
    ]
    found = read(write("a.jsonl", lines))
    assert found.spans[0] == [("ORG", "Acme"), ("X", "owns Bolt")]
    assert found.records[0] == [("has", {"head": ["Acme"], "child": ["owns Bolt"]})]
    assert not found.documents[1].is_labelled
    assert found.categories[2] == ["deal"]
    assert found.documents[3].spans == []


def test_spacy_as_spacy_writes_it(write, read):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    doc = nlp("Acme Ltd owns Bolt.")
    doc.ents = [doc.char_span(0, 8, "ORG")]
    doc.cats = {"deal": 1.0, "sport": 0.0}
    training = spacy.training.docs_to_json([doc])
    tokens_only = {"paragraphs": [{**training["paragraphs"][0], "raw": None, "entities": []}]}
    pair = [doc.text, {"entities": [[0, 8, "ORG"]], "cats": doc.cats}]
    doc.spans["target"] = [doc[3:4]]
    found = read(write("a.json", json.dumps([training, tokens_only, pair, doc.to_json()])))
    assert found.texts == [doc.text] * 4
    assert found.spans == [[("ORG", "Acme Ltd")]] * 3 + [[("ORG", "Acme Ltd"), ("target", "Bolt")]]
    assert found.categories == [["deal"]] * 4

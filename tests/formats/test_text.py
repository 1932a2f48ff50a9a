"""Text files and folders, with templates, inline tags, brat and folders as labels."""

import io
import os
from pathlib import Path

import pytest

from rapier_dsl import formats
from rapier_dsl.errors import InputError


def test_a_file_keeps_its_line_ends_and_loses_its_mark(write, read):
    found = read(write("in/a.txt", "Zoë\r\nb\r\n".encode("utf-16")))
    assert (found.ids, found.texts) == (["in/a.txt"], ["Zoë\r\nb\r\n"])
    assert not found.documents[0].is_labelled


def test_a_folder_is_read_in_order_without_its_clutter(write, read):
    for name in ("b.txt", "a.md", "sub/c", ".DS_Store", "~$a.xlsx", ".git/HEAD", "mine.rule", "Thumbs.db"):
        write(f"in/{name}", name)
    write("in/b.txt~", "an editor's backup")
    Path("in/sub/loop").symlink_to("..")
    os.mkfifo("in/pipe")
    assert read("in").ids == ["a.md", "b.txt", "sub/c"]


def test_a_readme_and_stray_labels_are_named_and_not_read(write, read):
    for name in ("a.txt", "b.template", "LICENSE", "README.md", "sub/README"):
        write(f"in/{name}", "<who>Ann</who>")
    found = read("in")
    assert found.ids == ["a.txt", "sub/README"]
    assert [notice.partition(": skipped")[0] for notice in found.notices] == [
        "in/LICENSE",
        "in/README.md",
        "in/b.template",
    ]
    assert read("in/README.md").texts == ["Ann"]


def test_unreadable_files_are_reported_and_the_rest_read(write, read):
    write("in/a.pdf", "%PDF-1.4")
    write("in/b.txt", b"\0\1\0\2\0")
    write("in/d.txt", "fine")
    Path("in/c.txt").symlink_to("nowhere")
    found = read("in")
    assert found.texts == ["fine"]
    assert [error.split(":")[0] for error in found.errors] == ["in/a.pdf", "in/b.txt", "in/c.txt"]
    with pytest.raises(InputError, match="pdf files are not read"):
        list(formats.read("in"))


def test_a_missing_path_or_format_fails_at_once(write):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        formats.read(write("a.txt", "a"), "gone.txt")
    with pytest.raises(InputError, match="Did you mean 'jsonl'"):
        formats.read("a.txt", format="jsonll")


@pytest.mark.parametrize(
    ("given", "texts"),
    [('{"text": "a"}\n{"text": "b"}', ["a", "b"]), ("{a} b\n", ["{a} b\n"]), ("<html><p>a<p>b", ["a\n\nb"])],
)
def test_standard_input_is_told_by_its_opening(given, texts, read, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    assert read("-").texts == texts


def test_templates(write, read):
    write("in/a.txt", "C or Perl programmer in Austin at 10:30")
    write(
        "in/a.template",
        "job\r\nTitle: Perl\r\n  programmer\r\n"
        "language: C\r\nlanguage: perl\r\nsalary:\r\ntime: 10:30\r\ncity: Waco\r\noops\r\n",
    )
    write("in/b.txt", "No template")
    found = read("in")
    assert found.slots == [
        {
            "title": ["Perl programmer"],
            "language": ["C", "perl"],
            "salary": [],
            "time": ["10:30"],
            "city": ["Waco"],
        },
        None,
    ]
    assert found.notices == [
        "in/a.template:9: skipped \"oops\": expected 'slot: value'",
        'in/a.template:8: the "city" value "Waco" is not in the text',
        "in/b.txt: no .template or .ann file stands beside it, so it is unlabelled",
    ]
    assert read("in/a.template", "in/a.txt").slots == read("in/a.template").slots == found.slots[:1]
    assert read("in", labels=False).slots == [None, None]


def test_a_folder_a_category(write, read):
    for name in ("1.txt", "ham/1.txt", "spam/1.txt"):
        write(f"mail/{name}", "words")
    assert read("mail").categories == [None, ["ham"], ["spam"]]
    found = read("mail/ham", "mail/spam/")
    assert (found.ids, found.categories) == (["mail/ham/1.txt", "mail/spam/1.txt"], [["ham"], ["spam"]])
    assert read("mail/ham").categories == [None]


def test_inline_tags_that_are_not_xml(write, read):
    tagged = "<0.1@cmu.edu>\n<sentence>R&D by <Speaker>Dr.</sentence> "
    tagged += "<sentence>Wu</speaker> <wu@cmu.edu></sentence> <NAME>"
    write("in/a.txt", tagged)
    write("in/b.txt", "Nobody speaks")
    found = read("in")
    assert found.texts[0] == "<0.1@cmu.edu>\nR&D by Dr. Wu <wu@cmu.edu> <NAME>"
    assert found.spans[0] == [("Speaker", "Dr. Wu")]
    assert found.zones[0] == [("sentence", "R&D by Dr."), ("sentence", "Wu <wu@cmu.edu>")]
    assert found.documents[1].spans == []
    assert found.notices == ["in/a.txt:2: <NAME> is never closed, and stays in the text"]
    assert read("in/a.txt", labels=False).texts == [tagged]


def test_a_label_keeps_its_first_spelling_in_all_files(write, read):
    write("a.txt", "<PER>Ann</PER> and <Per>Cy</Per>")
    write("b.csv", "text,PER\nBo left,Bo\n")
    write("c.jsonl", [{"text": "a", "categories": ["C", "c"]}, {"text": "b", "categories": ["c"]}])
    found = read("a.txt", "b.csv", "c.jsonl")
    assert (found.spans[0], found.slots[1]) == ([("PER", "Ann"), ("PER", "Cy")], {"PER": ["Bo"]})
    assert found.categories[2:] == [["C", "c"], ["c"]]


def test_inline_faults_are_reported_by_line(write, read):
    found = read(write("a.txt", '<ENAMEX TYPE="PERSON">Wu</ENAMEX>\n<at>Hal</at>l\n<at>Room 1'))
    assert found.spans == [[("PERSON", "Wu"), ("at", "Hal")]]
    assert found.notices == [
        "a.txt:3: skipped <at>: it is never closed",
        'a.txt:2: the "at" span at 3-6, "Hal", starts or ends inside a token',
    ]


def test_xml_read_as_inline_tags_has_its_entities_decoded(write, read):
    found = read(
        write("a.xml", '<?xml version="1.0"?>\n<doc>At <firm>A &amp; B</firm></doc>'), format="inline"
    )
    assert (found.texts, found.spans) == (["At A & B"], [[("firm", "A & B")]])


BRAT = """T1\tFirm 0 4\tAcme
T2\tBuy 5 11\tbought
T3\tFirm 12 16;17 22\tBolt Works
E1\tBuy:T2 Buyer:T1 Target:T3 Target2:T4
T4\tFirm 27 30\tCog
R1\tOwns Arg1:T1 Arg2:T3\t
A1\tNegation E1
#1\tAnnotatorNotes T1\tsure
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(line_end, write, read):
    write("a.ann", BRAT.replace("\n", line_end))
    found = read(write("a.txt", f"Acme bought Bolt{line_end}Works and Cog"))
    bolt = f"Bolt{line_end}Works"
    assert found.spans == [[("Firm", "Acme"), ("Buy", "bought"), ("Firm", bolt), ("Firm", "Cog")]]
    assert found.records[0] == [
        ("Buy", {"trigger": ["bought"], "Buyer": ["Acme"], "Target": [bolt, "Cog"]}),
        ("Owns", {"Arg1": ["Acme"], "Arg2": [bolt]}),
    ]
    assert not found.notices


def test_brat_offsets_that_count_an_emoji_as_two(write, read):
    write("a.ann", "T1\tFirm 3 7\tAcme")
    assert read(write("a.txt", "😀 Acme won")).spans == [[("Firm", "Acme")]]


def test_brat_skips_what_disagrees_with_the_text(write, read):
    write(
        "a.ann",
        "T1\tFirm 0 4\tBolt\nT2\tFirm 0 4;9 13\tAcme Bolt\n"
        "R1\tIs Arg1:T1 Arg2:T3\nT3\tFirm 9 13\tBolt\nT4 oops",
    )
    found = read(write("a.txt", "Acme and Bolt"))
    assert (found.spans, found.records) == ([[("Firm", "Bolt")]], [[]])
    assert sorted(notice.split(": ")[0] for notice in found.notices) == [
        "a.ann:1",
        "a.ann:2",
        "a.ann:3",
        "a.ann:5",
    ]


def test_a_document_a_line(write, read):
    found = read(write("a.txt", "One\r\n\r\nTwo\u2028more"), format="lines")
    assert (found.ids, found.texts) == (["a.txt:1", "a.txt:3"], ["One", "Two\u2028more"])

import csv
import datetime
import io
import zipfile

import openpyxl
import pytest

from rapier_dsl.formats import workbook

ROWS = [
    ["id", "text", "firm", "category"],
    ["1", 'Café Zoë; "open", late\nat night', "Café Zoë", "food"],
    ["2", "Nails from Acme or Bolt", "Acme; Bolt", "tools"],
    ["3", "No firm is named", "", "Tools"],
]


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SAVED = {
    "plain": table(lineterminator="\n"),
    "marked": table().encode("utf-8-sig"),
    "european excel": table(delimiter=";").encode("cp1252"),
    "unicode text": table(delimiter="\t").encode("utf-16"),
    "declared separator": "sep=|\r\n" + table(delimiter="|"),
    "title": table([["Notes", "", "", ""], [], ["Description", "spring export"], *ROWS]),
    "empty rows": table([*ROWS[:2], [], ["", "", "", ""], *ROWS[2:], [" "]]),
    "header case": table([[" ID", "Text ", "FIRM", "Category"], *ROWS[1:]]),
    "unusual name": table([["Report"], ["id", "transcript", "firm", "category"], *ROWS[1:]]),
    "joined files": table([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "pandas lists": table([ROWS[0], *([*row[:2], row[2].split("; "), [row[3]]] for row in ROWS[1:])]),
    "pandas index": table([[str(n or ""), *row] for n, row in enumerate(ROWS)]),
}


@pytest.mark.parametrize("saved", SAVED)
def test_as_people_save_it(saved, write, read):
    found = read(write("a.csv", SAVED[saved]))
    assert (found.ids, found.texts) == (["1", "2", "3"], [row[1] for row in ROWS[1:]])
    assert found.slots == [{"firm": ["Café Zoë"]}, {"firm": ["Acme", "Bolt"]}, {"firm": []}]
    assert found.categories == [["food"], ["tools"], ["tools"]]
    assert found.errors + found.notices == []


@pytest.mark.parametrize("name", ["a.txt", "export"])
def test_a_header_tells_a_table_whose_name_does_not(name, write, read):
    assert read(write(name, SAVED["unicode text"])).ids == ["1", "2", "3"]
    assert read(write(name, "Call, text, or write\nto us\n")).ids == [name]


def test_a_byte_of_no_encoding_costs_its_row_alone(write, read):
    found = read(
        write("a.csv", 'id,text\n1,Zoë\n2,"Zoë ?\nand on"\n3,Köln\n'.encode().replace(b"?", b"\x81"))
    )
    assert found.texts == ["Zoë", "Köln"]
    [error] = found.errors
    assert error.startswith("a.csv:3: this is not text")


@pytest.mark.parametrize(
    "spans", ['[{"start": 0, "end": 4, "text": "Acme", "labels": ["ORG"]}]', "[(0, 4, 'ORG')]"]
)
def test_a_column_of_spans(spans, write, read):
    rows = [["annotator", "label", "text"], [1, spans, "Acme won"], [1, "", "None"], [1, spans[:-1], "Cut"]]
    found = read(write("a.csv", table(rows)))
    assert (found.spans, found.categories) == ([[("ORG", "Acme")], []], [None, None])
    assert found.errors[0].startswith('a.csv:4: "label" should be a list of spans')


def test_a_category_may_be_named_in_half_of_its_texts(write, read):
    found = read(write("a.csv", "text,desk\n" + "A day of sport,sport\nVotes are in,politics\n" * 5))
    assert found.categories[:2] == [["sport"], ["politics"]]


def test_spaces_before_a_text_are_kept_unless_they_follow_every_separator(write, read):
    assert read(write("a.csv", "id,text\n1,  Indented\n")).texts == ["  Indented"]
    assert read(write("a.csv", "id, text\n1, Typed\n")).texts == ["Typed"]
    assert read(write("a.csv", 'id,text\n1, "Yes, typed"\n')).texts == ["Yes, typed"]


def test_the_whole_column_shows_whether_commas_part_values(write, read):
    rows = [["At 1 High St, Leeds", "1 High St, Leeds"]] * 9 + [["At 2 Low St in York", "2 Low St, York"]]
    assert read(write("a.csv", table([["text", "address"], *rows]))).slots[-1] == {
        "address": ["2 Low St, York"]
    }
    rows = [["C or Perl", "C, Perl"]] * 2 + [["Use Go, Lisp", "Go, Lisp"], ["Just Ada", "Ada, Cobol"]]
    found = read(write("a.csv", table([["text", "tool"], *rows])))
    assert found.slots[2:] == [{"tool": ["Go", "Lisp"]}, {"tool": ["Ada", "Cobol"]}]
    assert found.notices == ['a.csv:5: the "tool" value "Cobol" is not in the text']


def test_a_cell_may_be_long(write, read):
    assert read(write("a.csv", table([["text"], ["a " * 100_000]]))).texts == ["a " * 100_000]


def test_one_column_needs_no_quotes(write, read):
    found = read(write("a.csv", 'text\nYes, we do\n"No", he said\n"Well, so"\n'))
    assert (found.ids[0], found.texts) == ("a.csv#1", ["Yes, we do", '"No", he said', "Well, so"])


def test_tsv_may_be_unquoted(write, read):
    assert read(write("a.tsv", 'id\ttext\n1\t"Go" he said\n2\t"Stop\n3\tEnd\n')).texts == [
        '"Go" he said',
        '"Stop',
        "End",
    ]


def test_bad_rows_are_reported_and_swallow_no_others(write, read):
    found = read(write("a.csv", 'id,text\n1,"two\nlines"\n2,"never closed\n3,fine\n4,one, two\n5,last\n'))
    assert found.ids == ["1", "3", "5"]
    assert found.errors[0].startswith("a.csv:4: the quotes in this row do not pair up")
    assert found.errors[1].startswith("a.csv:6: this row has 3 cells and the header 2")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "question,answer\nIs it far away?,It is a mile\n",
            {},
            "a.csv:1: which of 'question', 'answer' holds the text?",
        ),
        ("question,answer\na,b\n", {"text_column": "answers"}, "Did you mean 'answer'?"),
        ("ham,See you at the station at six or so\nspam,Win\n", {}, "a.csv:1: expected a header"),
        ("ham,See you\nspam,Win a prize now\nham,Me too I think\n", {}, "a.csv:1: expected a header"),
        ("Ann left the firm,Ann\nBo joined it last week,Bo\n", {}, "a.csv:1: expected a header"),
    ],
)
def test_what_is_not_plain_is_asked(content, options, message, write, read):
    found = read(write("a.csv", content), **options)
    assert not found.documents
    assert message in found.errors[0]


def test_other_columns_stay_out_of_the_text_until_named(write, read):
    [document] = read(
        write("a.csv", "text,Mail Subject,answer\nHello,Bill due,secret\n"), labels=False
    ).documents
    assert document.text == "Hello"
    joined = document.with_fields({"mail_subject"})
    assert joined.text == "Hello\n\nBill due"
    assert [(zone.label, zone.start, zone.end) for zone in joined.zones] == [("mail_subject", 7, 15)]


def test_columns_of_flags_lists_and_details(write, read):
    write("a.csv", 'text,urgent,tags,agent\nFix it now,yes,"bug, ui",Kim\nThanks a lot,no,,Lee\n')
    found = read("a.csv")
    assert (found.categories, found.slots) == ([["bug", "ui", "urgent"], []], [None, None])
    assert 'a.csv:1: the column "agent" is not taken as labels' in found.notices[0]
    assert read("a.csv", category_columns=["agent"]).categories == [["Kim"], ["Lee"]]
    found = read("a.csv", slot_columns="agent")
    assert found.notices[1] == 'a.csv:3: the "agent" value "Lee" is not in the text'


def test_a_lone_column_of_a_few_words_is_a_category(write, read):
    assert read(write("a.csv", "review,mood\nI loved it,good\nDull,bad\n")).categories == [["good"], ["bad"]]


def book(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def test_a_workbook_with_values_that_it_retyped(write, read):
    text = "Paid 1,233.90 on 3/4/24 at 3:30 pm,\r\nbox 007"
    bills = [
        ["Bills of 2024"],
        [],
        ["ID", "Text", "Total", "Date", "Time", "Box"],
        [1, text.replace("\r", "_x000D_"), 1233.9, datetime.datetime(2024, 3, 4), datetime.time(15, 30), 7],
    ]
    found = read(write("a.xlsx", book(Help=[["Fill in the next sheet."]], Bills=bills)))
    assert (found.ids, found.texts) == (["1"], [text])
    assert found.slots == [{"total": ["1,233.90"], "date": ["3/4/24"], "time": ["3:30 pm"], "box": ["007"]}]
    assert found.notices == ["a.xlsx[Help]: skipped this sheet: none of its columns is named as the text"]


def test_the_fullest_sheet_is_read_when_none_names_its_text(write, read):
    sheets = {"Help": [["Fill it in."]], "Bills": [["Receipt", "Total"], ["Paid 5 at the till", 5]]}
    assert read(write("a.xlsx", book(**sheets))).slots == [{"total": ["5"]}]


def test_damaged_and_oversized_workbooks_are_refused(write, read, monkeypatch):
    assert "not an .xlsx workbook" in read(write("a.xlsx", "id,text")).errors[0]
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 2**20)
    with zipfile.ZipFile("b.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    assert "unpacks to 2 MB, and the limit is 1 MB" in read("b.xlsx").errors[0]


def test_what_is_quoted_from_the_text_is_a_slot_whatever_it_looks_like(write, read):
    found = read(
        write("a.csv", "text,topic,room\nOn the life of bees in room 1,the life of bees,1\nNone today,,\n")
    )
    assert (found.slots[0], found.categories[0]) == ({"topic": ["the life of bees"], "room": ["1"]}, None)

"""`rapier run` and `rapier convert`, and the forms that they write."""

import csv
import io
import json
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from rapier_dsl.cli import main
from rapier_dsl.parallel import extraction

RULES = """template bill { who, total as number }
extract in line: "who:" <who: until($)>
extract: "total" <total: [is: number]>
record paid: <payer: [is: capitalized]> "paid" <sum: [is: number]>
classify late: "overdue"
"""
BILL = "😀 Who: Zoë Li\ntotal 1,250.50 overdue. Al paid 5 and Bo paid 6"
COMMAND = [sys.executable, "-m", "rapier_dsl", "run", "a.rule"]


@pytest.fixture
def rapier(write):
    write("a.rule", RULES)
    write("a.txt", BILL)
    return lambda *arguments, input=None: CliRunner().invoke(main, arguments, input, catch_exceptions=False)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_json_lines_from_a_file_or_standard_input(rapier):
    [result] = lines(rapier("run", "a.rule", "a.txt").stdout)
    assert list(result) == ["id", "slots", "spans", "records", "categories"]
    assert (result["id"], result["slots"]) == ("a.txt", {"who": ["Zoë Li"], "total": ["1,250.50"]})
    assert lines(rapier("run", "a.rule", input=BILL).stdout) == [result | {"id": "stdin"}]


def test_labels_in_the_input_are_neither_copied_nor_checked(rapier, write):
    done = rapier("run", "a.rule", write("a.jsonl", [{"text": "a", "slots": {"who": ["b"]}, "spans": 3}]))
    assert (done.exit_code, done.stderr, lines(done.stdout)[0]["slots"]) == (0, "", {})


def test_all_keeps_overlapping_matches(rapier, write):
    write("b.rule", "extract: <x: [is: letters]{1,2}>")
    assert lines(rapier("run", "b.rule", input="a b").stdout)[0]["slots"] == {"x": ["a b"]}
    assert sorted(lines(rapier("run", "b.rule", "--all", input="a b").stdout)[0]["slots"]["x"]) == [
        "a",
        "a b",
        "b",
    ]


def test_a_rule_may_name_a_column_as_its_zone(rapier, write):
    write("b.rule", "extract in subject: <n: [is: number]>")
    write("a.csv", "text,Subject,answer\nroom 1,bill 2,3\n")
    assert lines(rapier("run", "b.rule", "a.csv").stdout)[0]["slots"] == {"n": ["2"]}


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.csv"])
def test_results_with_text_read_back_as_labels(name, rapier, read):
    assert rapier("run", "a.rule", "a.txt", "--with-text", "-o", name).exit_code == 0
    found = read(name)
    assert (found.ids, found.texts, found.notices) == (["a.txt"], [BILL], [])
    assert found.slots == [{"who": ["Zoë Li"], "total": ["1,250.50"]}]
    assert found.records == [
        [("paid", {"payer": ["Al"], "sum": ["5"]}), ("paid", {"payer": ["Bo"], "sum": ["6"]})]
    ]
    assert found.categories == [["late"]]


def test_doccano_counts_as_doccano_does_and_reads_back(rapier, read):
    rapier("run", "a.rule", "a.txt", "--format", "doccano", "-o", "out.jsonl")
    assert lines(Path("out.jsonl").read_text())[0]["entities"][0] == [8, 14, "who"]
    found = read("out.jsonl")
    assert (found.spans, found.categories) == ([[("who", "Zoë Li"), ("total", "1,250.50")]], [["late"]])


@pytest.mark.parametrize("value", ["=1+1", "+1 555", "-2", "@SUM(A1)", "'=1"])
def test_csv_keeps_formulas_text_and_reads_them_back(value, rapier, write, read):
    write("a.jsonl", [{"id": value, "text": f"who: {value}\ntotal 1,250"}])
    rapier("run", "a.rule", "a.jsonl", "--with-text", "-o", "out.csv")
    data = Path("out.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfid,text,who,total,total (value),paid.payer,paid.sum,categories\r\n")
    [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (row["id"], row["who"], row["total (value)"]) == (f"'{value}", f"'{value}", "1250")
    assert read("out.csv").slots[0]["who"] == [value]


def test_csv_quotes_what_a_spreadsheet_may_cut_at(rapier, write):
    write("a.txt", "who: a;=1+1")
    assert '"a;=1+1"' in rapier("run", "a.rule", "a.txt", "--format", "csv").stdout


def test_the_table_shows_controls_as_text(rapier, write):
    write("a.jsonl", [{"id": "\x1b[2J", "text": "total 1,250 overdue"}, {"id": 2, "text": ""}])
    assert rapier("run", "a.rule", "a.jsonl", "--format", "table").stdout.splitlines() == [
        "document  label  where     text",
        "--------  -----  --------  ---------------",
        "\\x1b[2J   total  6-11      1,250  = 1250",
        "          late   category",
        "2                          (nothing found)",
    ]


def test_a_page_is_the_same_from_workers_and_keeps_text_as_text(rapier, write):
    write("b.txt", "who: <script>alert(1)</script>")
    assert rapier("run", "a.rule", "a.txt", "b.txt", "-o", "out.html", "-j2").exit_code == 0
    page = Path("out.html").read_text()
    assert page == rapier("run", "a.rule", "a.txt", "b.txt", "--format", "html").stdout
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert page.rstrip().endswith("</html>")


def test_any_text_is_written_as_one_valid_line(rapier, write):
    text = "a\u2028b\x9b\ud83d\x7f"
    rapier("run", "a.rule", write("a.jsonl", json.dumps({"text": text})), "--with-text", "-o", "out.jsonl")
    written = Path("out.jsonl").read_text()
    assert written.isascii()
    assert json.loads(written)["text"] == text


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bad_document_is_reported_and_the_rest_done_in_order(jobs, rapier, write, monkeypatch):
    monkeypatch.setattr(extraction, "CHUNK_BYTES", 1)
    good = "".join(json.dumps({"id": n, "text": f"total {n}" + " " * 2000}) + "\n" for n in range(100))
    done = rapier("run", "a.rule", write("a.jsonl", good + "{oops\n" + good), "--jobs", jobs)
    assert [result["slots"]["total"] for result in lines(done.stdout)] == [[str(n)] for n in range(100)] * 2
    assert done.exit_code == 1
    assert done.stderr.startswith("a.jsonl:101: not valid JSON")


def test_a_document_past_an_engine_limit_is_skipped(rapier, write):
    write("b.rule", 'record r in document: <a: "x">, <b: "x">, <c: "x">')
    write("a.jsonl", [{"text": "x"}, {"text": "x " * 3000}, {"text": "y"}])
    done = rapier("run", "b.rule", "a.jsonl")
    assert [result["id"] for result in lines(done.stdout)] == ["a.jsonl:1", "a.jsonl:3"]
    assert done.exit_code == 1
    assert "a.jsonl:2" in done.stderr


@pytest.mark.parametrize("output", ["in/a.txt", "link", "in/a.template", "b.rule", "words.txt"])
def test_no_input_is_overwritten(output, rapier, write):
    write("b.rule", 'class w = file "words.txt"\nextract: <w: w>')
    for name in ("words.txt", "in/a.txt", "in/a.template"):
        write(name, "mine")
    Path("link").symlink_to("in/a.txt")
    before = Path(output).read_bytes()
    done = rapier("run", "b.rule", "in", "-o", output, "--format", "jsonl")
    assert (done.exit_code, Path(output).read_bytes()) == (2, before)
    assert "is also an input" in done.stderr


def test_a_run_that_read_nothing_replaces_nothing(rapier, write):
    done = rapier("run", "a.rule", write("a.pdf", "%PDF"), "-o", write("out.jsonl", "good"))
    assert (done.exit_code, Path("out.jsonl").read_text()) == (2, "good")


def test_output_redirected_into_the_input_folder_is_not_read(rapier, write):
    write("in/a.txt", BILL)
    with Path("in/z.jsonl").open("w") as out:
        subprocess.run([*COMMAND, "in", "-o", "/dev/stdout"], stdout=out, check=True)
    assert [result["id"] for result in lines(Path("in/z.jsonl").read_text())] == ["a.txt"]


def test_a_full_disk_leaves_the_old_file(rapier, write):
    write("a.jsonl", [{"text": BILL}] * 100)
    done = subprocess.run(
        [*COMMAND, "a.jsonl", "-o", write("out/r.jsonl", "good")],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, done.stderr) == (2, "out/r.jsonl: File too large\n")
    assert [path.read_text() for path in Path("out").iterdir()] == ["good"]


def test_a_closed_pipe_ends_quietly(rapier, write):
    write("a.jsonl", [{"text": BILL}] * 2000)
    with subprocess.Popen(
        [*COMMAND, "a.jsonl", "-j2"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 141


def test_ctrl_c_leaves_the_old_file(rapier, write):
    command = [*COMMAND, "-j2", "-o", write("out/r.jsonl", "good")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        # More than a pipe holds, so the run is reading by the time that this returns.
        run.stdin.write('{"text": "total 5"}\n' * 20_000)
        run.stdin.flush()
        time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert run.stderr.read().strip() == "rapier: interrupted"
    assert run.returncode == 130
    assert [path.read_text() for path in Path("out").iterdir()] == ["good"]


def test_convert_gives_our_form_and_every_notice(rapier, write):
    write("a.csv", "text,who\n" + "Ann spoke,Ann\n" * 30 + "".join(f"Ann spoke,Bo{n}\n" for n in range(30)))
    done = rapier("convert", "a.csv")
    assert lines(done.stdout)[0] == {"id": "a.csv#1", "text": "Ann spoke", "slots": {"who": ["Ann"]}}
    assert (done.exit_code, done.stderr.count("is not in the text")) == (0, 30)


def test_convert_to_other_forms(rapier, write):
    write("a.conll", "Ann B-PER\nspoke O\n")
    assert rapier("convert", "a.conll", "--to", "csv").stdout.lstrip("\ufeff").splitlines() == [
        "id,text,PER",
        "a.conll#1,Ann spoke,Ann",
    ]
    assert lines(rapier("convert", "a.conll", "--to", "doccano").stdout)[0]["label"] == [[0, 3, "PER"]]
    assert "cannot be written as .xlsx" in rapier("convert", "a.conll", "-o", "a.xlsx").stderr


def test_convert_rules_to_prolog_and_back(rapier, write):
    write("b.rule", 'extract: "total" <total: [is: number]>')
    assert rapier("convert", "b.rule", "-o", "b.pl").exit_code == 0
    assert rapier("convert", "b.rule", "--to", "prolog").stdout == Path("b.pl").read_text()
    assert rapier("convert", "b.pl", "-o", "c.rule").exit_code == 0
    assert lines(rapier("run", "c.rule", "a.txt").stdout)[0]["slots"] == {"total": ["1,250.50"]}

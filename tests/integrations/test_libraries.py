import subprocess
import sys

import pytest

import rapier_dsl

RULES = """template job { tool, pay as number }
class tool = file "lists/tools.txt"
extract: <tool: tool>
extract: "pays" <pay: [is: number]>
record hire: <firm: [is: capitalized]> "hires"
classify remote: "from home"
classify urgent: "today"
"""
TEXT = "Acme hires: C++ or Perl from home, pays 38K"


@pytest.fixture
def rule_file(tmp_path):
    (tmp_path / "mine" / "lists").mkdir(parents=True)
    (tmp_path / "mine" / "lists" / "tools.txt").write_text("C++\nPerl\n")
    (tmp_path / "mine" / "jobs.rule").write_text(RULES)
    return tmp_path / "mine" / "jobs.rule"


def test_a_dataframe_of_spans(rule_file):
    pytest.importorskip("pandas")
    frame = rapier_dsl.to_dataframe(rapier_dsl.load(rule_file).pipe(["nothing", TEXT]))
    assert frame[["id", "label", "text"]].to_numpy().tolist() == [
        [1, "tool", "C++"],
        [1, "tool", "Perl"],
        [1, "pay", "38"],
    ]
    assert frame["value"].iloc[2] == 38
    assert list(rapier_dsl.to_dataframe([]).columns) == list(frame.columns)


def test_a_dataframe_of_documents(rule_file):
    pytest.importorskip("pandas")
    frame = rapier_dsl.to_dataframe(
        rapier_dsl.load(rule_file).pipe([{"id": "a", "text": TEXT}, ""]), "documents"
    )
    filled = {
        "tool": ["C++", "Perl"],
        "pay": ["38"],
        "pay (value)": [38],
        "hire.firm": ["Acme"],
        "categories": ["remote"],
    }
    assert frame.to_dict("records") == [{"id": "a"} | filled, {"id": 1} | {column: [] for column in filled}]


def test_the_spacy_component(rule_file):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("rapier", config={"rules": str(rule_file)})
    for doc in (nlp(TEXT), list(nlp.pipe(["", TEXT]))[1]):
        spans = doc.spans["rapier"]
        assert [(span.label_, span.text) for span in spans] == [
            ("tool", "C++"),
            ("tool", "Perl"),
            ("pay", "38"),
            ("hire.firm", "Acme"),
        ]
        assert spans.attrs["result"]["slots"]["pay"] == ["38"]
        assert doc.cats == {"remote": 1.0, "urgent": 0.0}


def test_a_saved_pipeline_loads_by_itself(rule_file, tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("rapier", config={"rules": str(rule_file), "spans_key": "sc"})
    nlp.to_disk(tmp_path / "model")
    rule_file.parent.rename(tmp_path / "gone")
    script = "import spacy; doc = spacy.load('model')('Perl'); print(*doc.spans['sc'])"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "Perl\n"

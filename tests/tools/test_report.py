import json
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import rapier_dsl

AWKWARD = 'in </div><script>document.title="ran"</script><img src=x onerror="document.title=1"> & "x", end'
# A page around the report, since the report itself lets no script of ours in. It acts as a reader would.
READER = """<iframe src="report.html" onload="read(this.contentDocument)"></iframe><pre></pre><script>
function read(page) {
  const visible = (selector) => [...page.querySelectorAll(selector)]
    .filter((each) => each.checkVisibility()).map((each) => each.textContent);
  const seen = STEPS.map((selector) => {
    if (selector) page.querySelector(selector).click();
    return {documents: visible("h3"), marks: visible("mark:not(.off)"), rules: visible("li code"),
            status: page.querySelector("#shown").textContent, title: page.title};
  });
  document.querySelector("pre").textContent = JSON.stringify(seen);
}</script>"""


def page_of(rapier, *arguments):
    assert rapier(*arguments, "-o", "report.html").exit_code == 0
    return BeautifulSoup(Path("report.html").read_text("utf-8"), "lxml")


def after_clicks(folder, *selectors):
    """What headless Chromium shows at first, and after each click."""
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    Path("reader.html").write_text(READER.replace("STEPS", json.dumps([None, *selectors])))
    options = (
        "--headless --no-sandbox --disable-background-networking --allow-file-access-from-files --dump-dom"
    )
    command = [
        "chromium",
        *options.split(),
        f"--user-data-dir={folder / 'profile'}",
        (folder / "reader.html").as_uri(),
    ]
    dumped = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(BeautifulSoup(dumped, "lxml").pre.text)


def test_filters_and_the_rule_behind_an_answer(rapier, folder):
    page_of(rapier, "eval", "jobs.rule", "jobs.jsonl")
    whole, missed, missed_pay, cleared, chosen, by_rule = after_clicks(
        folder, "[data-verdict=missed]", "[data-name=pay]", "#clear", "mark.wrong", "[data-rule='1']"
    )
    assert whole["marks"] == cleared["marks"] == ["Austin", "$50", "San Jose", "$70", "Python", "Oslo"]
    assert (missed["documents"], missed["marks"]) == (["b", "c"], ["$70", "Oslo"])
    assert (missed_pay["status"], missed_pay["marks"]) == ("1 of 3 documents", ["$70"])
    assert chosen["rules"] == ['extract: "in" <city: [is: capitalized]{1,2}> ","']
    assert by_rule["marks"] == ["$50"]


def test_texts_names_and_rules_stay_text(rapier, folder):
    Path("r.rule").write_text('extract: "in" <"<b>\\"": until(",")>  # </code><script>alert(1)</script>')
    Path("d.jsonl").write_text(json.dumps({"id": "<i>&", "text": AWKWARD}))
    page = page_of(rapier, "run", "r.rule", "d.jsonl")
    assert page.select_one(".text").text == AWKWARD
    assert page.mark["data-label"] == '<b>"'
    assert len(page.select("script")) == 1
    assert not page.select("[src], link, [href]:not([href^='#'])")
    [shown] = after_clicks(folder)
    assert (shown["title"], shown["documents"], shown["status"]) == ("r.rule", ["<i>&"], "1 of 1 document")


def test_answers_that_overlap_leave_the_text_whole(rapier):
    Path("r.rule").write_text(
        'extract: <a: "x y">\nextract: <b: "y z">\nrecord r: <c: "x"> "y" <d: "z">\nclassify k: "x"'
    )
    Path("d.txt").write_text("😀 x y z!", "utf-8")
    page = page_of(rapier, "run", "r.rule", "d.txt")
    assert page.select_one(".text").text == "😀 x y z!"
    for item in page.select("li[data-answer]"):
        marked = "".join(mark.text for mark in page.select(f"mark[data-answer='{item['data-answer']}']"))
        assert marked == {"a": "x y", "b": "y z", "r": "xz", "k": ""}[item.select_one(".name").text]
    assert len(page.select("li[data-answer]")) == 4


def test_a_comparison_marks_what_was_fixed_and_broken(rapier):
    Path("new.rule").write_text('extract: "in" <city: [is: capitalized]{1,2}> ","\nextract: "pay" <pay: _ _>')
    page = page_of(rapier, "eval", "new.rule", "jobs.jsonl", "--against", "jobs.rule")
    assert [each.text for each in page.select("li.fixed .value")] == ["$70"]
    assert [each.text for each in page.select("li.broken .value")] == ["$50"]


def test_a_result_displays_in_a_notebook():
    shown = BeautifulSoup(rapier_dsl.load("jobs.rule")("<script> in Oslo, now")._repr_html_(), "lxml")
    assert (shown.mark.text, shown.mark["title"]) == ("Oslo", "city\njobs.rule:1")
    assert shown.select_one(".text").text == "<script> in Oslo, now"
    assert not shown.script

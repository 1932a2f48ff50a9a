"""The speed of each reader and writer, at a usual size and at ten times that.

python benchmarks/formats.py [--documents N]

The same generated, labelled sentences are saved in every format: as many short documents where the format
allows, and as one long one. Growth is the larger input's time over the smaller's, so 10 is linear.
"""

import argparse
import csv
import gc
import gzip
import io
import json
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl

import rapier_dsl
from rapier_dsl.formats.writers import FORMATS, Writer
from rapier_dsl.parallel.extraction import layout_of

WORDS = "the board said that its café will close after a year of losses and higher rents in town"
FIRMS = ("Acme", "Bolt", "Corvid", "Dunlin")
RULES = 'extract: <firm: [is: capitalized]> "said"'

# A document's sentences, each a firm's name and the words that follow it.
Sentences = list[tuple[str, str]]
Corpus = list[Sentences]
Files = dict[str, str | bytes]


def sentences(count: int, chance: random.Random) -> Sentences:
    return [
        (chance.choice(FIRMS), " ".join(["said", *chance.choices(WORDS.split(), k=18), "."]))
        for _ in range(count)
    ]


def text(document: Sentences, firm: str = "{}", line: str = "{}\n") -> str:
    return "".join(line.format(f"{firm.format(name)} {rest}") for name, rest in document)


def spans(document: Sentences) -> list[dict[str, Any]]:
    found, start = [], 0
    for name, rest in document:
        found.append({"start": start, "end": start + len(name), "label": "firm", "text": name})
        start += len(name) + len(rest) + 2
    return found


def json_lines(labels: Callable[[Sentences], dict[str, Any]], corpus: Corpus) -> Files:
    return {"a.jsonl": "".join(json.dumps({"text": text(each), **labels(each)}) + "\n" for each in corpus)}


def ours(corpus: Corpus) -> Files:
    return json_lines(lambda each: {"spans": spans(each)}, corpus)


def label_studio(corpus: Corpus) -> Files:
    def task(document: Sentences) -> dict[str, Any]:
        results = [{"type": "labels", "value": span | {"labels": ["firm"]}} for span in spans(document)]
        return {"data": {"text": text(document)}, "annotations": [{"result": results}]}

    return {"a.json": json.dumps(list(map(task, corpus)))}


def rows(corpus: Corpus) -> list[list[str]]:
    return [["text", "firm"], *([text(each), each[0][0]] for each in corpus)]


def comma_separated(corpus: Corpus) -> Files:
    saved = io.StringIO()
    csv.writer(saved).writerows(rows(corpus))
    return {"a.csv": saved.getvalue()}


def workbook(corpus: Corpus) -> Files:
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows(corpus):
        sheet.append(row)
    book.save(saved)
    return {"a.xlsx": saved.getvalue()}


def conll(corpus: Corpus) -> Files:
    def lines(document: Sentences) -> str:
        return "".join(f"{name} B-firm\n" + rest.replace(" ", " O\n") + " O\n\n" for name, rest in document)

    return {"a.conll": "".join(f"-DOCSTART- O\n\n{lines(each)}" for each in corpus)}


def standoff(document: Sentences) -> str:
    return "".join(
        f"T{n}\tfirm {span['start']} {span['end']}\t{span['text']}\n"
        for n, span in enumerate(spans(document))
    )


def a_file_each(corpus: Corpus, **kinds: Callable[[Sentences], str]) -> Files:
    return {f"{n}.{suffix}": save(each) for n, each in enumerate(corpus) for suffix, save in kinds.items()}


SAVERS: dict[str, Callable[[Corpus], Files]] = {
    "text": partial(a_file_each, txt=text),
    "templates": partial(
        a_file_each, txt=text, template=lambda each: "".join(f"firm: {name}\n" for name, _ in each)
    ),
    "brat": partial(a_file_each, txt=text, ann=standoff),
    "inline tags": partial(a_file_each, txt=partial(text, firm="<firm>{}</firm>")),
    "HTML": partial(a_file_each, html=partial(text, firm="<b>{}</b>", line="<p>{}\n")),
    "XML": partial(a_file_each, xml=lambda each: f"<doc>{text(each, '<firm>{}</firm>', '<s>{}</s>')}</doc>"),
    "mail": partial(a_file_each, eml=lambda each: f"From: a@example.org\nSubject: News\n\n{text(each)}"),
    "JSON Lines": ours,
    "JSON Lines, gzipped": lambda corpus: {
        "a.jsonl.gz": gzip.compress(str(ours(corpus)["a.jsonl"]).encode(), 1)
    },
    "doccano": partial(
        json_lines, lambda each: {"label": [[span["start"], span["end"], "firm"] for span in spans(each)]}
    ),
    "Prodigy": partial(json_lines, lambda each: {"spans": spans(each), "answer": "accept"}),
    "spaCy": partial(json_lines, lambda each: {"ents": spans(each)}),
    "Label Studio": label_studio,
    "CSV": comma_separated,
    "xlsx": workbook,
    "CoNLL": conll,
}


def seconds(work: Callable[[], object]) -> float:
    """The quicker of two tries, since the first pays for imports."""
    taken = []
    # The command's setting. By default the collector would spend the time on this script's own data.
    gc.set_threshold(100_000)
    for _ in range(2):
        gc.collect()
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def reading(name: str, corpus: Corpus, labels: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for file, content in SAVERS[name](corpus).items():
            Path(folder, file).write_bytes(content if isinstance(content, bytes) else content.encode())

        def read() -> None:
            counts = [each.text.count(" .") for each in rapier_dsl.read(folder, labels=labels)]
            if counts != list(map(len, corpus)):
                raise SystemExit(f"{name}: the documents read are not those that were saved")

        return seconds(read)


def writing(name: str, corpus: Corpus) -> float:
    rules = rapier_dsl.compile(RULES)
    results = list(rules.pipe({"id": n, "text": text(each)} for n, each in enumerate(corpus)))
    writer = Writer(name, layout_of(rules))
    return seconds(lambda: writer.encode([result.to_dict(writer.needs_text) for result in results]))


def figures(measure: Callable[[Corpus], float], small: Corpus, large: Corpus) -> str:
    megabytes = sum(len(text(each).encode()) for each in large) / 1e6
    quick, slow = measure(small), measure(large)
    return f"{megabytes / slow:.0f} | {slow / quick:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1000, help="the usual size, in documents of 1 KB")
    count, chance = parser.parse_args().documents, random.Random(0)
    large = [sentences(10, chance) for _ in range(10 * count)]
    short = large[:count], large
    long = [[[sentence for each in corpus for sentence in each]] for corpus in short]
    print("| Reader, MB/s of text | Text alone | Growth | With labels | Growth | As one document | Growth |")
    print("|---|---|---|---|---|---|---|")
    for name in SAVERS:
        plain, labelled = (partial(reading, name, labels=labels) for labels in (False, True))
        # A spreadsheet's cell holds 32,767 characters.
        as_one = "- | -" if name == "xlsx" else figures(labelled, *long)
        print(f"| {name} | {figures(plain, *short)} | {figures(labelled, *short)} | {as_one} |", flush=True)
    print("\n| Writer, MB/s of text | Short documents | Growth | As one | Growth |\n|---|---|---|---|---|")
    for name in FORMATS:
        print(f"| {name} |", *(f"{figures(partial(writing, name), *sizes)} |" for sizes in (short, long)))


if __name__ == "__main__":
    main()

"""The standard library's accuracy where a corpus has a slot that fits a pattern, and each module's speed.

python benchmarks/stdlib.py CORPORA [--split train|test]
"""

import argparse
import logging
import time
from importlib.resources import files
from pathlib import Path

from attrs import evolve

import rapier_dsl
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.text.documents import Document, Filler

# A module, a pattern, a corpus, and the corpus's slots whose fillers are things of that kind.
PAIRS = [
    ("times", "time", "seminars", ["stime", "etime"]),
    ("people", "person", "seminars", ["speaker"]),
    ("organizations", "organization", "acquisitions", ["purchaser", "acquired", "seller"]),
    ("organizations", "organization", "receipts", ["company"]),
    ("money", "money", "acquisitions", ["dlramt"]),
    ("money", "money | decimal_amount", "receipts", ["total"]),
    ("dates", "date", "receipts", ["date"]),
    ("dates, times, durations", "date | relative_date | time | relative_time", "weather", ["timerange"]),
    ("places", "country", "weather", ["country"]),
    ("places", "us_state_or_code", "weather", ["state"]),
    ("places", "city", "weather", ["city"]),
    ("places", "place", "acquisitions", ["acqloc"]),
    ("noun_phrases", "noun_phrase", "acquisitions", ["acqbus"]),
]


def with_one_slot(document: Document, slots: list[str]) -> Document:
    """The document with the fillers of these slots gathered in the slot `found`."""
    fillers: list[Filler]
    if document.slots is not None:
        fillers = [filler for slot in slots for filler in document.slots.get(slot, [])]
    else:
        fillers = [span.text for span in document.spans or [] if span.label in slots]
    return evolve(document, slots={"found": fillers}, spans=None)


def report_accuracy(corpora: Path, split: str) -> None:
    print("| Pattern | Corpus: slots | Fillers | Precision | Recall | Recall of all matches |")
    print("|---|---|---|---|---|---|")
    for modules, pattern, corpus, slots in PAIRS:
        documents = [
            with_one_slot(each, slots) for each in rapier_dsl.read(corpora / f"{corpus}.{split}.jsonl.gz")
        ]
        rules = rapier_dsl.compile(f"use {modules}\nextract: <found: {pattern}>")
        taken = score(documents, rules.pipe(documents)).total()
        offered = score(documents, rules.pipe(documents, all=True)).micro()
        names = ", ".join(f"`{name}`" for name in pattern.split(" | "))
        print(
            f"| {names} | {corpus}: {', '.join(slots)} | {taken.right + taken.missed} "
            f"| {taken.figures.precision:.1f} | {taken.figures.recall:.1f} | {offered.recall:.1f} |"
        )


def report_speed(corpora: Path, split: str) -> None:
    texts = [document.text for document in rapier_dsl.read(corpora / f"seminars.{split}.jsonl.gz")] * 5
    print(f"\nCPU time; the batch is {len(texts)} documents, {sum(map(len, texts)):,} characters.\n")
    print("| Module | Load, ms | Batch, ms | One sentence, ms |")
    print("|---|---|---|---|")
    for path in sorted(Path(str(files("rapier_dsl.stdlib"))).glob("*.rule")):
        start = time.process_time()
        rules = rapier_dsl.load(path)
        sentence = rules.tests[0].text
        rules(sentence)
        loaded = time.process_time()
        list(rules.pipe(texts))
        piped = time.process_time()
        for _ in range(20):
            rules(sentence)
        seconds = [loaded - start, piped - loaded, (time.process_time() - piped) / 20]
        print(f"| {path.stem} |", " | ".join(f"{1000 * each:.1f}" for each in seconds), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=["train", "test"], default="train")
    arguments = parser.parse_args()
    # Remarks on the corpora's own labels are beside the point here.
    logging.getLogger("rapier_dsl").setLevel(logging.ERROR)
    report_accuracy(arguments.corpora, arguments.split)
    report_speed(arguments.corpora, arguments.split)

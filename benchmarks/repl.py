"""How long the REPL takes to answer on a million loaded tokens: python benchmarks/repl.py CORPORA

Each pattern is timed the first time that it is typed, from its text to its page of matches and counts.
"""

import io
import sys
import time
from contextlib import redirect_stdout
from itertools import cycle
from pathlib import Path
from statistics import median

from attrs import evolve

import rapier_dsl
from rapier_dsl.text.documents import Document
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.tools.repl.dispatch import execute
from rapier_dsl.tools.repl.session import Session

TOKENS = 1_000_000
TARGET_MS = 100
PATTERNS = {
    "reuters": [
        '"said"',
        '"net profit"',
        '"acquire" _{0,3} <target: [is: capitalized]{1,4}>',
        '<amount: [is: number]> ("mln" | "billion") "dlrs"',
        '<firm: [tag: NNP]{1,3}> ("inc" | "corp")',
        "[tag: JJ] [tag: NN | NNS]",
        "[is: capitalized]+",
        '"agreed"@a, "buy"@b, next(a, 1, 5, b)',
        r"/\d+\.\d+/",
        '"in" [class: country.n.02]',
        "money",
        'in sentence: "dividend", <paid: [is: number]> "cts"',
    ],
    "seminars": [
        '^ "who:" <speaker: until($)>',
        '"time:" <stime: time>',
        'in line: ^ "place:" <location: until($)>',
        '<location: [is: capitalized] "hall" [is: number]>',
        "<speaker: [tag: NNP]{2}>",
    ],
}


def a_million_tokens(path: Path) -> list[Document]:
    """The corpus, repeated as often as it takes."""
    documents: list[Document] = []
    size = 0
    for document in cycle(rapier_dsl.read(path)):
        documents.append(evolve(document, id=len(documents)))
        size += len(tokenize(document.text))
        if size >= TOKENS:
            break
    return documents


def answer(session: Session, entry: str) -> tuple[float, str]:
    """Milliseconds of processor time, and the count of matches."""
    with redirect_stdout(io.StringIO()) as printed:
        start = time.process_time()
        execute(session, entry)
        spent = time.process_time() - start
    counts = next(line for line in printed.getvalue().splitlines() if line.endswith(" texts."))
    return 1000 * spent, counts


def main(corpora: Path) -> None:
    times = []
    for corpus, patterns in PATTERNS.items():
        documents = a_million_tokens(corpora / f"{corpus}.train.jsonl.gz")
        session = Session(read=lambda _: [], ask_for_text=str)
        start = time.process_time()
        session.texts.load(documents)
        print(f"{corpus}: {session.texts.tokens.size:,} tokens, ready in {time.process_time() - start:.1f} s")
        for pattern in patterns:
            spent, counts = answer(session, pattern)
            times.append(spent)
            print(f"{spent:7.1f} ms  {pattern:62} {counts}")
    within = sum(spent < TARGET_MS for spent in times)
    print(f"Median {median(times):.1f} ms; {within} of {len(times)} are under {TARGET_MS} ms.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

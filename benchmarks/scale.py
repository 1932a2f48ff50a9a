"""`rapier run` on a large file of JSON Lines: the peak memory of a process, and two jobs against one.

python benchmarks/scale.py CORPORA [--megabytes 1024] [--rules FILE]

The file is the Reuters training set, repeated. It and the results go to the folder for temporary files.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import rapier_dsl

MOST_MEGABYTES = 500
LEAST_SPEEDUP = 1.6
RULES = """template news { firm, amount as number, month }
class month = "january" | "february" | "march" | "april" | "june" | "july" | "august" | "september"
extract: <firm: [is: capitalized]{1,3} ("inc" | "corp" | "co" | "ltd")>
extract: <amount: [is: number]> ("mln" | "billion")? ("dlrs" | "tonnes")
extract: "in" <month: month>
record result: <item: "net" | "revs" | "shr"> _? <now: [is: number]> _? "vs" _? <before: [is: number]>
classify deal: "acquire" | "merger" | "takeover"
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    results: int
    digest: str


def write_input(corpus: Path, path: Path, megabytes: int) -> int:
    """Returns the number of documents."""
    texts = [json.dumps(document.text) for document in rapier_dsl.read(corpus, labels=False)]
    size = count = 0
    with path.open("w") as file:
        for text in cycle(texts):
            size += file.write(f'{{"id": {count}, "text": {text}}}\n')
            count += 1
            if size >= megabytes * 2**20:
                break
    return count


def run(rules: Path, documents: Path, output: Path, jobs: int) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "rapier_dsl", "run", rules, documents, "-o", output, f"-j{jobs}"]
    )
    # The peak is that of the largest among the process and the workers that it waited for.
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"rapier run ended with {process.returncode}")
    digest, count = hashlib.sha256(), 0
    with output.open("rb") as lines:
        for line in lines:
            digest.update(line)
            count += 1
    output.unlink()
    return Run(
        seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), count, digest.hexdigest()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--rules", type=Path, help="in place of five rules about company news")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "news.rule").write_text(RULES)
        count = write_input(
            arguments.corpora / "reuters.train.jsonl.gz", folder / "in.jsonl", arguments.megabytes
        )
        rules = arguments.rules or folder / "news.rule"
        one, two = (run(rules, folder / "in.jsonl", folder / "out.jsonl", jobs) for jobs in (1, 2))
    if one.results != count or one.digest != two.digest:
        raise SystemExit("the runs did not give the same results, one for each document")
    print(f"{arguments.megabytes:,} MB, {count:,} documents\n")
    print("| Jobs | Seconds | MB/s | Largest process, MB |\n|---|---|---|---|")
    for jobs, each in enumerate((one, two), 1):
        speed = arguments.megabytes / each.seconds
        print(f"| {jobs} | {each.seconds:.1f} | {speed:.1f} | {each.megabytes:.0f} |")
    speedup = one.seconds / two.seconds
    print(f"\nTwo jobs are {speedup:.2f} times as fast as one.")
    if speedup < LEAST_SPEEDUP or max(one.megabytes, two.megabytes) >= MOST_MEGABYTES:
        raise SystemExit(f"Missed: the targets are {LEAST_SPEEDUP} times, and under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()

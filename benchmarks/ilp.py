"""The ILP learner beside RIPPER, in one run: `python benchmarks/ilp.py CORPORA BASELINES`.

CORPORA holds NAME.train.jsonl.gz and NAME.test.jsonl.gz; BASELINES holds categories.py. Both run on one core.
"""

import argparse
import resource
import sys
import tempfile
from collections import Counter
from pathlib import Path

from accuracy import run_baseline, run_learner

import rapier_dsl
from rapier_dsl.learners.names import targets

CORPORA = ("seminars", "deals", "reuters")


def peak_megabytes() -> float:
    """Of this process so far. macOS counts bytes, and Linux kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(corpus: str, arguments: argparse.Namespace, folder: Path) -> None:
    train, test = (
        list(rapier_dsl.read(arguments.folder / f"{corpus}.{part}.jsonl.gz", on_notice=lambda _: None))
        for part in ("train", "test")
    )
    ours = run_learner(arguments.method, train, test, folder)
    statements = rapier_dsl.load(folder / "learned.rule").tree.statements
    rules = Counter(target for statement in statements for target in targets(statement))
    # RIPPER's seconds include its predictions, so ours do too.
    seconds = ours.learning + (ours.applying or 0)
    print_row(corpus, arguments.method, *ours.scores.micro(), max(rules.values()), seconds, peak_megabytes())
    if corpus == "reuters" and arguments.baselines:
        ripper = run_baseline("ripper", train, test, folder, arguments.baselines)
        print_row(corpus, "RIPPER", *ripper.scores.micro(), "", ripper.learning, "")
        print(f"\nRIPPER takes {ripper.learning / seconds:.1f} times as long.")


def print_row(*cells: object) -> None:
    print(
        f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in cells)} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="CORPORA")
    parser.add_argument("baselines", type=Path, metavar="BASELINES", nargs="?", help="Without it, no RIPPER.")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA)
    parser.add_argument("--method", choices=("ilp", "weighted"), default="ilp")
    arguments = parser.parse_args()
    print_row(
        "Corpus", "Learner", "Precision", "Recall", "F1", "Most rules a target", "Seconds", "Peak MB so far"
    )
    print_row(*["---"] * 2, *["---:"] * 6)
    for corpus in sorted(arguments.corpora, key=CORPORA.index):
        with tempfile.TemporaryDirectory() as folder:
            measure(corpus, arguments, Path(folder))


if __name__ == "__main__":
    main()

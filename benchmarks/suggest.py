"""`rapier suggest` against random choice: `python benchmarks/suggest.py CORPORA [NAME ...]`.

Both begin with the same few random training documents, and add a few more in each round, whose true
labels then stand for a person's corrections. The table gives F1 on the test file, as a mean over
trials, and the characters that had to be read.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import rapier_dsl
from rapier_dsl.evaluate.scoring import score
from rapier_dsl.learners.suggestions import suggest
from rapier_dsl.text.documents import Document


def trial(
    train: list[Document], test: list[Document], seed: int, guided: bool, step: int, rounds: int
) -> Iterator[tuple[float, int]]:
    """The F1 and the characters labelled after each round."""
    shuffled = Random(seed).sample(train, len(train))
    labelled = shuffled[:step]
    rules = rapier_dsl.learn(labelled)
    for _ in range(rounds):
        if guided:
            labelled += [each.result.document for each in suggest(rules, shuffled, step, known=labelled)]
        else:
            labelled = shuffled[: len(labelled) + step]
        rules = rapier_dsl.learn(labelled)
        yield score(test, rules.pipe(test)).micro().f1, sum(len(document.text) for document in labelled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="CORPORA")
    parser.add_argument("names", nargs="*", metavar="NAME", default=["seminars", "weather"])
    parser.add_argument("--trials", type=int, choices=range(2, 101), metavar="N", default=5)
    parser.add_argument("--step", type=int, default=10, help="Documents at the start, and in each round.")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Corpus | Documents | Random | Suggested | Gain (standard error) | Text read, against random |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in arguments.names:
        train, test = (
            list(rapier_dsl.read(arguments.folder / f"{name}.{part}.jsonl.gz", on_notice=lambda _: None))
            for part in ("train", "test")
        )
        random, guided = (
            [
                list(trial(train, test, seed, guided, arguments.step, arguments.rounds))
                for seed in range(arguments.trials)
            ]
            for guided in (False, True)
        )
        for index in range(arguments.rounds):
            (plain, plain_read), (chosen, read) = (
                zip(*(each[index] for each in trials), strict=True) for trials in (random, guided)
            )
            gains = [ours - theirs for ours, theirs in zip(chosen, plain, strict=True)]
            print(
                f"| {name} | {(index + 2) * arguments.step} | {fmean(plain):.1f} | {fmean(chosen):.1f} "
                f"| {fmean(gains):+.1f} ({stdev(gains) / len(gains) ** 0.5:.1f}) "
                f"| {sum(read) / sum(plain_read):.2f}x |",
                flush=True,
            )


if __name__ == "__main__":
    main()

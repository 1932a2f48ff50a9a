"""Scores and times the learners and the baselines: `python benchmarks/accuracy.py CORPORA BASELINES`.

CORPORA holds NAME.train.jsonl.gz and NAME.test.jsonl.gz; BASELINES holds crf.py and categories.py.
Everything runs on one core. Learned files are saved and loaded again before they are applied.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

import rapier_dsl
from rapier_dsl.evaluate.scoring import Scores, score
from rapier_dsl.formats import from_dict, to_dict
from rapier_dsl.learners.options import METHODS
from rapier_dsl.text.documents import Document, Record

EXTRACTION = ("seminars", "acquisitions", "receipts", "weather", "jobskills")
BASELINES = {**dict.fromkeys((*EXTRACTION, "deals"), ("crf",)), "reuters": ("svm", "ripper")}
SYSTEMS = (*METHODS, "crf", "svm", "ripper")
FEW = 20
RESAMPLES = 2000


class Run(NamedTuple):
    """Seconds. A baseline for categories reports only its whole time, which stands under `learning`."""

    scores: Scores
    learning: float
    applying: float | None


def run_learner(method: str, train: list[Document], test: list[Document], folder: Path) -> Run:
    started = time.perf_counter()
    rules = rapier_dsl.learn(train, method)
    learning = time.perf_counter() - started
    rules = rapier_dsl.load(rapier_dsl.save(rules, folder / "learned.rule")[0])
    started = time.perf_counter()
    results = list(rules.pipe([document.text for document in test]))
    for result in results:
        json.dumps(result.to_dict())
    applying = time.perf_counter() - started
    return Run(score(test, results), learning, applying)


def run_baseline(name: str, train: list[Document], test: list[Document], folder: Path, scripts: Path) -> Run:
    """The CRF knows no records: it learns their fields as slots, and its answers are paired into one."""
    kinds = sorted({record.type for document in train for record in document.records or ()})
    if kinds:
        train = [Document(each.text, each.id, slots=each.records[0].slots) for each in train if each.records]
    files = [folder / "train.jsonl", folder / "test.jsonl"]
    for file, documents in zip(files, (train, test), strict=True):
        file.write_text("".join(json.dumps(to_dict(document)) + "\n" for document in documents))
    script = [scripts / "crf.py"] if name == "crf" else [scripts / "categories.py", name]
    done = subprocess.run([sys.executable, *script, *files], capture_output=True, text=True, check=True)
    answers = [from_dict({"text": "", **json.loads(line)}) for line in done.stdout.splitlines()]
    if kinds:
        fields = {field for document in train for field in document.slots or ()}
        for answer in answers:
            slots = answer.slots or {}
            answer.records = [Record(kinds[0], slots)] if fields <= slots.keys() else []
    seconds = [float(each) for each in re.findall(r"([\d.]+) s\b", done.stderr.splitlines()[-1])]
    return Run(score(test, answers), seconds[0], seconds[1] if len(seconds) > 1 else None)


def evenly_spaced(documents: list[Document]) -> list[Document]:
    return documents[:: max(len(documents) // FEW, 1)][:FEW]


def can_learn(system: str, corpus: str) -> bool:
    if system in METHODS:
        return system != "rapier" or corpus in EXTRACTION
    return system in BASELINES[corpus]


def measure(arguments: argparse.Namespace, few: bool) -> dict[str, dict[str, Run]]:
    """Each system's runs, by corpus."""
    runs: dict[str, dict[str, Run]] = {}
    for corpus in (name for name in arguments.corpora if name in EXTRACTION or not few):
        train, test = (
            list(rapier_dsl.read(arguments.folder / f"{corpus}.{part}.jsonl.gz", on_notice=lambda _: None))
            for part in ("train", "test")
        )
        train = evenly_spaced(train) if few else train
        for system in (name for name in arguments.systems if can_learn(name, corpus)):
            with tempfile.TemporaryDirectory() as folder:
                if system in METHODS:
                    run = run_learner(system, train, test, Path(folder))
                else:
                    run = run_baseline(system, train, test, Path(folder), arguments.baselines)
            runs.setdefault(system, {})[corpus] = run
            print(f"{corpus}, {len(train)} documents, {system}: {run.scores.micro().f1:.1f}", file=sys.stderr)
    return runs


def resampled_f1(scores: Scores, draws: np.ndarray) -> np.ndarray:
    """The F1 of each row of document indexes."""
    right, errors = np.zeros((2, scores.documents))
    for judgement in scores.judgements:
        (right if judgement.verdict == "right" else errors)[judgement.document] += 1
    hits = 2 * right[draws].sum(axis=1)
    return 100 * hits / np.maximum(hits + errors[draws].sum(axis=1), 1)


def against_crf(ours: dict[str, Run], crf: dict[str, Run]) -> str:
    """The difference in mean F1, with a 95% interval from resampling both systems' documents alike."""
    random = np.random.default_rng(0)
    corpora = [corpus for corpus in EXTRACTION if corpus in ours and corpus in crf]
    differences = []
    for corpus in corpora:
        size = crf[corpus].scores.documents
        draws = random.integers(size, size=(RESAMPLES, size))
        differences.append(resampled_f1(ours[corpus].scores, draws) - resampled_f1(crf[corpus].scores, draws))
    if not corpora or ours is crf:
        return ""
    low, high = np.percentile(np.mean(differences, axis=0), (2.5, 97.5))
    mean = fmean(ours[corpus].scores.micro().f1 - crf[corpus].scores.micro().f1 for corpus in corpora)
    return f"{mean:+.1f} ({low:+.1f} to {high:+.1f})"


def print_table(title: str, runs: dict[str, dict[str, Run]], figure, total: str, places: int = 1) -> None:
    """`total` names the row that sums up the extraction corpora: "mean" or "sum"."""
    figures = {
        system: {corpus: value for corpus, run in own.items() if (value := figure(run)) is not None}
        for system, own in runs.items()
    }
    summary = f"{total} of the extraction corpora"
    for own in figures.values():
        if values := [own[corpus] for corpus in EXTRACTION if corpus in own]:
            own[summary] = fmean(values) if total == "mean" else sum(values)
    print(f"\n| {title} | {' | '.join(runs)} |\n|---|{'---:|' * len(runs)}")
    for row in (*EXTRACTION, summary, "deals", "reuters"):
        cells = [f"{own[row]:.{places}f}" if row in own else "" for own in figures.values()]
        if any(cells):
            print(f"| {row} | {' | '.join(cells)} |")
    if total == "mean" and "crf" in runs:
        print(f"| against the CRF | {' | '.join(against_crf(own, runs['crf']) for own in runs.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="CORPORA")
    parser.add_argument("baselines", type=Path, metavar="BASELINES")
    parser.add_argument("--corpora", nargs="+", choices=BASELINES, default=list(BASELINES))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--only", choices=("full", "few"), help=f"All training documents, or {FEW} of them.")
    arguments = parser.parse_args()
    if arguments.only != "few":
        runs = measure(arguments, few=False)
        print_table("F1", runs, lambda run: run.scores.micro().f1, "mean")
        print_table("Seconds to learn", runs, lambda run: run.learning, "sum")
        print_table("Seconds to apply", runs, lambda run: run.applying, "sum", places=3)
    if arguments.only != "full":
        print_table(
            f"F1 from {FEW} documents",
            measure(arguments, few=True),
            lambda run: run.scores.micro().f1,
            "mean",
        )


if __name__ == "__main__":
    main()

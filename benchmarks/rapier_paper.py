"""RAPIER beside its published figures: `python benchmarks/rapier_paper.py CORPORA`.

Five-fold cross-validation on all the seminar announcements in the folder, scoring every distinct string.
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean

import rapier_dsl
from rapier_dsl.evaluate.answers import Target
from rapier_dsl.evaluate.folds import cross_validate

SLOTS = ("stime", "etime", "location", "speaker")
# Califf and Mooney, Journal of Machine Learning Research 4 (2003), on 485 announcements.
PUBLISHED = {
    "published, words and tags": (95.9, 94.6, 73.4, 53.1),
    "published, with WordNet": (93.4, 95.2, 72.7, 53.0),
}
VARIANTS = {
    "default": {},
    "2003-words": {"preset": "2003", "features": "words"},
    "2003-tags": {"preset": "2003", "features": "tags"},
    "2003-layout": {"preset": "2003", "features": "layout"},
    "2003-wordnet": {"preset": "2003", "features": "wordnet"},
    "1997-tags": {"preset": "1997", "features": "tags"},
}


def print_row(name: str, figures: list[float] | tuple[float, ...]) -> None:
    print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="CORPORA")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seeds", type=int, default=1, help="Average over this many folds and searches.")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    files = [arguments.folder / f"seminars.{part}.jsonl.gz" for part in ("train", "test")]
    documents = list(rapier_dsl.read(*files, on_notice=lambda _: None))
    parallel = rapier_dsl.Parallel(arguments.jobs)
    print(f"| F1 | {' | '.join(SLOTS)} |\n|---|{'---:|' * len(SLOTS)}")
    for name, figures in PUBLISHED.items():
        print_row(name, figures)
    for name in arguments.variants:
        runs = []
        for seed in range(arguments.seeds):
            learner = partial(rapier_dsl.learn, method="rapier", seed=seed, **VARIANTS[name])
            runs.append(
                cross_validate(documents, learner, seed=seed, protocol="strings", parallel=parallel).tallies
            )
        print_row(name, [fmean(run[Target("slot", slot)].figures.f1 for run in runs) for slot in SLOTS])


if __name__ == "__main__":
    main()

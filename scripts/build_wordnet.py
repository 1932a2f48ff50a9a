"""Build rapier_dsl/text/data/wordnet.npz from WordNet 3.0's database files, through NLTK's reader.

python scripts/build_wordnet.py /usr/share/wordnet     (from Debian's wordnet-base)
"""

import argparse
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from itertools import chain, takewhile
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from rapier_dsl.text.tokenizer import fold
from rapier_dsl.text.wordnet import PARTS_OF_SPEECH, capitals_of, lemma_words

DATA = Path(__file__).resolve().parent.parent / "rapier_dsl" / "text" / "data"
FILE_NAMES = dict(zip(PARTS_OF_SPEECH, ("noun", "verb", "adj", "adv"), strict=True))
LEXICOGRAPHER_FILES = 45


class Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """NLTK would map another copy of WordNet onto this one, for languages that we do not use."""


def open_copy(source: Path, folder: Path) -> Reader:
    """NLTK reads only from its data path, and wants a list of topics that Debian omits and we ignore."""
    for name in FILE_NAMES.values():
        for file in (f"data.{name}", f"index.{name}", f"{name}.exc"):
            shutil.copyfile(source / file, folder / file)
    (folder / "lexnames").write_text("".join(f"{number} topic 0\n" for number in range(LEXICOGRAPHER_FILES)))
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)


def lemma_senses(reader: Reader) -> dict[str, dict[tuple[str, int], None]]:
    """For each lemma its synsets in WordNet's order, each with the capitals that one spelling needs."""
    senses = {}
    for part in PARTS_OF_SPEECH:
        for name in sorted(reader.all_lemma_names(part)):
            for lemma in reader.lemmas(name, part):
                words = lemma_words(lemma.name())
                key = " ".join(map(fold, words))
                senses.setdefault(key, {})[lemma.synset().name(), capitals_of(words)] = None
    return dict(sorted(senses.items()))


def irregular_forms(source: Path) -> Iterable[str]:
    for part, name in FILE_NAMES.items():
        bases = {}
        for form, *more in map(str.split, (source / f"{name}.exc").read_text().splitlines()):
            # Phrases are inflected word by word.
            if form.isalpha():
                bases.setdefault(form, []).extend(more)
        yield from (" ".join([part, form, *more]) for form, more in bases.items())


def lines(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def tabulate(reader: Reader, source: Path) -> dict[str, np.ndarray]:
    synsets = sorted(reader.all_synsets(), key=lambda synset: synset.name())
    numbers = {synset.name(): number for number, synset in enumerate(synsets)}
    parents = [
        sorted(numbers[parent.name()] for parent in synset.hypernyms() + synset.instance_hypernyms())
        for synset in synsets
    ]
    senses = lemma_senses(reader)
    rows = list(chain.from_iterable(senses.values()))
    later = {part: set() for part in PARTS_OF_SPEECH}
    for lemma, own in senses.items():
        for name, _ in own:
            later[name[-4].replace("s", "a")].update(lemma.split()[1:])
    return {
        "names": lines(numbers),
        "parent_counts": np.array(list(map(len, parents)), np.uint8),
        "parents": np.array(list(chain.from_iterable(parents)), np.uint32),
        "lemmas": lines(senses),
        "sense_counts": np.array(list(map(len, senses.values())), np.uint8),
        "senses": np.array([numbers[name] for name, _ in rows], np.uint32),
        "capitals": np.array([capitals for _, capitals in rows], np.uint32),
        "irregular": lines(irregular_forms(source)),
    } | {f"later_{part}": lines(sorted(words)) for part, words in later.items()}


def licence(source: Path) -> str:
    """The numbered lines with which every data file opens."""
    header = takewhile(lambda line: line.startswith("  "), (source / "data.adv").read_text().splitlines())
    return "".join(line.strip().partition(" ")[2] + "\n" for line in header)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that holds data.noun and its kin")
    source = parser.parse_args().source
    with tempfile.TemporaryDirectory() as folder:
        np.savez_compressed(DATA / "wordnet.npz", **tabulate(open_copy(source, Path(folder)), source))
    (DATA / "WordNet-LICENSE.txt").write_text(licence(source))


if __name__ == "__main__":
    main()

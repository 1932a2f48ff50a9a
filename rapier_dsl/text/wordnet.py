"""WordNet 3.0's lemmas and hypernyms, from the table that scripts/build_wordnet.py makes.

Names and lemmas are sorted lists that are searched by bisection: building dictionaries of them would take
longer than most runs.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.text.arrays import Mask
from rapier_dsl.text.tokenizer import fold, pieces

PARTS_OF_SPEECH = "nvar"
_PART_OF_TAG = {"NN": "n", "CD": "n", "VB": "v", "JJ": "a", "RB": "r"}

# The endings of regular inflections, and what stands in their place in the lemma.
_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_DETACHMENTS = {part: [pair.split(":") for pair in pairs.split()] for part, pairs in _ENDINGS.items()}
_SHORTEST_STEM = 3


class WordNet:
    """Synsets are numbered in the order of their names. A lemma is its folded words with spaces between."""

    def __init__(self) -> None:
        with resources.files(__package__).joinpath("data/wordnet.npz").open("rb") as file:
            table = dict(np.load(file))
        self.names = _lines(table["names"])
        self.lemmas = _lines(table["lemmas"])
        # Link i makes `_children[i]`, which are sorted, a kind or an instance of `_parents[i]`.
        self._children = np.arange(len(self.names)).repeat(table["parent_counts"])
        self._parents = table["parents"].astype(np.intp)
        self._sense_bounds = np.concatenate(([0], table["sense_counts"].cumsum(dtype=np.intp)))
        self._senses, self._capitals = table["senses"], table["capitals"]
        # The words that stand after the first in some phrase.
        self.later_words = {part: set(_lines(table[f"later_{part}"])) for part in PARTS_OF_SPEECH}
        irregular = map(str.split, _lines(table["irregular"]))
        self._irregular = {(part, form): bases for part, form, *bases in irregular}

    def number(self, name: str) -> int | None:
        return _index(self.names, name)

    def part(self, synset: int) -> str:
        """Its part of speech. WordNet's satellites are adjectives."""
        return self.names[synset][-4].replace("s", "a")

    def parents(self, synset: int) -> list[int]:
        low, high = self._children.searchsorted((synset, synset + 1))
        parents: list[int] = self._parents[low:high].tolist()
        return parents

    def below(self, synset: int) -> Mask:
        """Which synsets are this one or lie below it."""
        found = np.zeros(len(self.names), np.bool_)
        found[synset] = True
        while len(fresh := self._children[found[self._parents] & ~found[self._children]]):
            found[fresh] = True
        return found

    def senses(self, lemma: str, part: str, capitals: int) -> list[int]:
        """A lemma's synsets, commonest first, that need no more capitals than these."""
        index = _index(self.lemmas, lemma)
        if index is None:
            return []
        rows = slice(*self._sense_bounds[index : index + 2])
        return [
            synset
            for synset, needed in zip(self._senses[rows].tolist(), self._capitals[rows].tolist(), strict=True)
            if not needed & ~capitals and self.part(synset) == part
        ]

    def continues(self, words: str) -> bool:
        """Whether some longer lemma opens with these words."""
        index = bisect_left(self.lemmas, words + " ")
        return index < len(self.lemmas) and self.lemmas[index].startswith(words + " ")

    def bases(self, word: str, part: str) -> list[str]:
        """A folded word, and the words of which it could be an inflection."""
        if (part, word) in self._irregular:
            return list(dict.fromkeys([word, *self._irregular[part, word]]))
        bases = [word[: -len(ending)] + base for ending, base in _DETACHMENTS[part] if word.endswith(ending)]
        # "Boss" is no plural, nor is "gas" that of "Ga".
        if word.endswith("ss"):
            return [word]
        if bases and len(word) <= _SHORTEST_STEM and self.senses(word, part, -1):
            return [word]
        return [word, *bases]


wordnet = cache(WordNet)


def _lines(data: NDArray[np.uint8]) -> list[str]:
    return data.tobytes().decode().split("\n")


def _index(ordered: list[str], text: str) -> int | None:
    index = bisect_left(ordered, text)
    return index if index < len(ordered) and ordered[index] == text else None


def part_of_tag(tag: str) -> str | None:
    return _PART_OF_TAG.get(tag[:2])


def lemma_words(text: str) -> list[str]:
    """The tokens by which a phrase is looked up. Whether it is hyphenated makes no difference."""
    return [piece for piece in pieces(text.replace("_", " ")) if fold(piece) != "-"]


def capitals_of(words: Sequence[str]) -> int:
    """Two bits a word: whether it has a capital, and whether it has nothing else, a plural s aside."""
    bits = 0
    for place, word in enumerate(words):
        if word != word.lower():
            is_all = len(word) > 1 and word.removesuffix("s").isupper() and (len(word) > 2 or word.isupper())
            bits |= (3 if is_all else 1) << 2 * place
    return bits


def extend(openings: Iterable[str], word: str, part: str) -> list[str]:
    """The lemmas that a phrase may be, given those that its earlier words may be. "" opens every phrase."""
    bases = wordnet().bases(fold(word), part)
    return [f"{opening} {base}" if opening else base for opening in openings for base in bases]


@lru_cache(maxsize=1 << 16)
def senses_of(words: tuple[str, ...], part: str) -> tuple[int, ...]:
    """The synsets of a word or phrase, as it is spelled and inflected."""
    table = wordnet()
    lemmas = [""]
    for place, word in enumerate(words):
        lemmas = extend(filter(table.continues, lemmas) if place else lemmas, word, part)
    capitals = capitals_of(words)
    return tuple(dict.fromkeys(synset for lemma in lemmas for synset in table.senses(lemma, part, capitals)))


def synsets(text: str, tag: str | None = None) -> list[str]:
    """The names of the senses of a word or phrase, commonest first. A tag picks the part of speech."""
    parts = PARTS_OF_SPEECH if tag is None else part_of_tag(tag) or ""
    words = tuple(lemma_words(text))
    return [wordnet().names[synset] for part in parts for synset in senses_of(words, part)]


@lru_cache(maxsize=1 << 14)
def ancestors(name: str) -> dict[str, int]:
    """A synset and all above it, nearest first, with the fewest links to each. Empty for an unknown name."""
    table = wordnet()
    synset = table.number(name)
    distances: dict[int, int] = {}
    level, distance = [] if synset is None else [synset], 0
    while level:
        distances |= dict.fromkeys(level, distance)
        level = [parent for each in level for parent in table.parents(each) if parent not in distances]
        distance += 1
    return {table.names[each]: distance for each, distance in distances.items()}


@lru_cache(maxsize=1 << 14)
def classes_of(text: str, tag: str | None = None) -> dict[str, int]:
    """Every class that holds of a word on its own, by sense and then nearest first, with the fewest links."""
    found: dict[str, int] = {}
    for sense in synsets(text, tag):
        for name, distance in ancestors(sense).items():
            found[name] = min(distance, found.get(name, distance))
    return found


def describe(name: str) -> str:
    """A synset's name with what it is a kind of, which is enough to tell most senses apart."""
    above = [
        each.rsplit(".", 2)[0].replace("_", " ") for each, links in ancestors(name).items() if links == 1
    ]
    return f"{name} ({', '.join(above)})" if above else name

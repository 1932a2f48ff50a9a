"""The words and stems that documents hold, anywhere or in a zone, as one table for the category learners."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, hstack

from rapier_dsl.learners.names import fresh_name
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import (
    Anchor,
    Item,
    Look,
    Pattern,
    Repeat,
    Test,
    Until,
    Wildcard,
    ZoneDef,
    sequence,
)
from rapier_dsl.text.arrays import Ints, Mask, Positions
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

TEXT_START = Item((Test("at", ("text_start",)),))
ZONES = {
    "first_line": sequence(Look("before", TEXT_START), Until(Anchor("$"))),
    "opening": sequence(TEXT_START, Repeat(Wildcard(), 0, 39)),
}
# A zone that holds more of the text than this says little that the whole text does not.
WIDEST_ZONE = 0.6


class Sign(NamedTuple):
    """Something of that kind stands in the zone, or anywhere. A `word` or `stem` is tested by that key."""

    kind: str
    zone: str | None
    value: str | Pattern


class Signs(NamedTuple):
    """`table` has a row a document and a column a sign."""

    signs: list[Sign]
    table: csc_array

    @staticmethod
    def joined(parts: Sequence[Signs]) -> Signs:
        signs = [sign for part in parts for sign in part.signs]
        return Signs(signs, hstack([part.table for part in parts], format="csc"))

    def only(self, numbers: Ints) -> Signs:
        return Signs([self.signs[number] for number in numbers.tolist()], self.table[:, numbers])


class Spelling:
    """The words of a batch that a rule can name: those that are read back as themselves."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.text = tokens.vocabulary.words
        present = np.flatnonzero(np.bincount(tokens.words)).tolist()
        self.words = sorted(
            (word for word in present if stands_alone(self.text[word])), key=self.text.__getitem__
        )
        self.usable: Mask = np.isin(tokens.words, self.words)

    @cached_property
    def stems(self) -> Ints:
        """For each token, the commonest word with its stem: how a rule will spell that stem."""
        tokens = self.tokens
        counts = np.bincount(tokens.words)
        stem_of = np.zeros(len(counts), np.intp)
        stem_of[tokens.words] = tokens.stems
        commonest: dict[int, int] = {}
        spelling = np.zeros(len(counts), np.intp)
        for word in sorted(self.words, key=lambda word: -counts[word]):
            spelling[word] = commonest.setdefault(int(stem_of[word]), word)
        return spelling[tokens.words]


def stands_alone(word: str) -> bool:
    """Whether the word, written in a rule, is read back as itself. A lone clitic, for one, may not be."""
    return word.isprintable() and words(word) == (word,)


def zones_beside(taken: set[str]) -> list[ZoneDef]:
    """The parts of a text that most often give its subject away, under names that are free."""
    return [ZoneDef(fresh_name(name, taken), pattern) for name, pattern in ZONES.items()]


def zone_masks(probe: Probe, declared: Sequence[str]) -> dict[str | None, Mask]:
    """The tokens of the whole text, and of each declared or built-in zone that is worth telling from it."""
    tokens = probe.tokens
    own = sorted({zone.label.casefold() for document in tokens.documents for zone in document.zones})
    masks: dict[str | None, Mask] = {None: tokens.real}
    for name in dict.fromkeys([*declared, *own]):
        inside = probe.retreat(Item((Test("in", (name,)),)))
        if 0 < len(inside) <= WIDEST_ZONE * tokens.real.sum():
            masks[name] = np.bincount(inside, minlength=tokens.size) > 0
    return masks


def word_signs(spelling: Spelling, zones: Mapping[str | None, Mask]) -> Signs:
    """Words anywhere, then stems in each zone."""
    tokens, text_of = spelling.tokens, spelling.text.__getitem__
    parts = [counted(tokens, "word", None, tokens.words, np.flatnonzero(spelling.usable), text_of)]
    for zone, inside in zones.items():
        at = np.flatnonzero(inside & spelling.usable)
        parts.append(counted(tokens, "stem", zone, spelling.stems, at, text_of))
    return Signs.joined(parts)


def counted(
    tokens: Tokens, kind: str, zone: str | None, ids: Ints, at: Positions, text_of: Callable[[int], str]
) -> Signs:
    """A sign for each id of the tokens `at`, in alphabetical order. Among many documents, one is too few."""
    present, column = np.unique(ids[at], return_inverse=True)
    documents = len(tokens.documents)
    table = csc_array(
        (np.ones(len(at), np.float32), (tokens.document[at], column)), shape=(documents, len(present))
    )
    table.data[:] = 1
    kept = np.flatnonzero(np.diff(table.indptr) > (documents > 50))
    values = sorted(zip(map(text_of, present[kept].tolist()), kept.tolist(), strict=True))
    return Signs([Sign(kind, zone, value) for value, _ in values], table[:, [number for _, number in values]])

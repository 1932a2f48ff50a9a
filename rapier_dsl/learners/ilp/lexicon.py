"""What a clause may ask of the text, as columns: each token's word and properties, and each run's phrases."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from rapier_dsl.learners.library import Library
from rapier_dsl.learners.names import defined
from rapier_dsl.learners.signs import Signs, Spelling, word_signs, zone_masks, zones_beside
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import ClassDef, Item, Module, Pattern, Ref, Test
from rapier_dsl.text.arrays import Ints, Mask, Spans, distinct
from rapier_dsl.text.tokens import Tokens

# One bit a property, or a phrase.
Bits = NDArray[np.uint64]
WIDTH = 64


def _tests(key: str, *alternatives: str) -> list[Test]:
    return [Test(key, tuple(values.split())) for values in alternatives]


# Earlier properties win ties, so the plainest come first.
KINDS = _tests("is", "number", "capitalized", "upper", "lower", "letters", "punct")
# What helps to find where a filler starts and ends.
FINER = [
    *_tests("is", "capitalized number"),
    *_tests("at", "text_start", "paragraph_start"),
    *_tests("tag", "NNP", "NN NNS", "IN TO"),
    *(evolve(test, negated=True) for test in _tests("is", "capitalized", "lower", "punct")),
]
BORDERS = _tests("is", "capitalized", "number", "joined")


class Lexicon:
    """Words are numbered alphabetically, from 1. Number 0 is for boundaries and what no literal can spell.

    `own` holds the user's definitions. Only a lexicon `for_fields` has tags and standard phrases.
    """

    def __init__(
        self, tokens: Tokens, own: Module, base: Path | None = None, for_fields: bool = True
    ) -> None:
        self.tokens = tokens
        self.zones = zones_beside(defined(own.statements))
        library = Library.beside(own, base)
        definitions = library.definitions if for_fields else own
        self.probe = Probe(tokens, Module((*definitions.statements, *self.zones)), base)
        self._zone_names = [*library.zones, *(zone.name for zone in self.zones)]
        classes = [Test("class", (each.name,)) for each in own.statements if isinstance(each, ClassDef)]
        self.properties = [*KINDS, *(FINER if for_fields else []), *classes][:WIDTH]
        names = sorted(
            library.patterns + library.classes, key=lambda name: name not in defined(own.statements)
        )
        self.phrases = [Ref(name) for name in names][:WIDTH]
        self.plain_bits = np.uint64(
            sum(1 << bit for bit, test in enumerate(self.properties) if not test.negated)
        )
        self._spelling = Spelling(tokens)
        self.words = ["", *(self._spelling.text[word] for word in self._spelling.words)]
        numbers = np.zeros(tokens.words.max() + 1, np.intp)
        numbers[self._spelling.words] = np.arange(1, len(self.words))
        self.word_at: Ints = numbers[tokens.words]
        self._places: dict[Pattern, Mask] = {}
        self._divisions: dict[str, Ints] = {}

    @cached_property
    def signs(self) -> Signs:
        """The words of each document."""
        return word_signs(self._spelling, zone_masks(self.probe, self._zone_names))

    @cached_property
    def bits_at(self) -> Bits:
        return _bits(self.tokens.size, [self.probe.retreat(Item((test,))) for test in self.properties])

    def starts_at(self, pattern: Pattern) -> Mask:
        """The places where the pattern matches."""
        if pattern not in self._places:
            self._places[pattern] = np.bincount(self.probe.retreat(pattern), minlength=self.tokens.size) > 0
        return self._places[pattern]

    def within(self, scope: str, runs: Spans) -> Mask:
        """The runs that lie in one line, or in one sentence."""
        if scope not in self._divisions:
            self._divisions[scope] = self.starts_at(Item((Test("at", (f"{scope}_start",)),))).cumsum()
        found: Mask = self._divisions[scope][runs.starts] == self._divisions[scope][runs.ends - 1]
        return found

    def shared_bits(self, runs: Spans) -> Bits:
        """The properties that every token of each run has. An empty run has them all."""
        bits = np.full(runs.size, np.iinfo(np.uint64).max, np.uint64)
        lengths = runs.ends - runs.starts
        for offset in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > offset)
            bits[rows] &= self.bits_at[runs.starts[rows] + offset]
        return bits

    def phrase_bits(self, runs: Spans) -> Bits:
        """The phrases that each run is."""
        keys, bits = self._phrase_runs
        at = keys.searchsorted(runs.keys()).clip(max=len(keys) - 1)
        return np.where(keys[at] == runs.keys(), bits[at], np.uint64(0))

    @cached_property
    def _phrase_runs(self) -> tuple[Ints, Bits]:
        found = [self.probe.spans(phrase).keys() for phrase in self.phrases]
        keys = distinct(np.concatenate([[0], *found]))
        return keys, _bits(len(keys), [keys.searchsorted(matched) for matched in found])


def _bits(size: int, holders: Sequence[Ints]) -> Bits:
    bits = np.zeros(size, np.uint64)
    for number, rows in enumerate(holders):
        bits[rows] |= np.uint64(1 << number)
    return bits

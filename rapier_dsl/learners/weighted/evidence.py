"""All that is counted once and then shared by the slots: cues, phrases and word lists."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rapier_dsl.learners.examples import Examples, Fillers
from rapier_dsl.learners.names import fresh_name
from rapier_dsl.learners.weighted.cues import Cue, Cues, plain_cues
from rapier_dsl.learners.weighted.library import Library
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.traits import traits
from rapier_dsl.learners.weighted.word_lists import WordList, filler_lists, parts_of, word_lists
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Item, Module, Pattern, Ref, Test
from rapier_dsl.text.arrays import Mask, Spans
from rapier_dsl.text.tokens import Tokens


class Evidence:
    """`labels` gives each slot's filler spans, and the tokens whose documents say all there is on it."""

    def __init__(
        self, tokens: Tokens, labels: Mapping[str, tuple[Spans, Mask]], own: Module, base: Path | None
    ) -> None:
        self.tokens, self.base = tokens, base
        self.library = Library.beside(own)
        probe, parts = Probe(tokens, self.library.definitions, base), parts_of(tokens)
        zones = self.library.zones + sorted({z.label for each in tokens.documents for z in each.zones})
        named = [Cue("class", (name,)) for name in self.library.classes] + [Cue("in", (zone,)) for zone in zones]
        found = {cue: probe.retreat(Item((Test(cue.key, cue.values),))) for cue in named}
        self._cues = Cues.joined([plain_cues(tokens, parts), Cues.at(found, tokens.size)])
        self._phrases = {
            name: probe.spans(Ref(name)) for name in self.library.classes + self.library.patterns
        }

        self.stems: dict[str, str] = {}
        self._words: dict[str, list[WordList]] = {}
        self._fillers: dict[str, list[WordList]] = {}
        for slot, (spans, usable) in labels.items():
            stem = self.stems[slot] = fresh_name(_identifier(slot), set(self.stems.values()))
            self._words[slot] = word_lists(tokens, stem, spans, np.flatnonzero(usable), parts)
            self._fillers[slot] = filler_lists(tokens, stem, spans, usable, parts)

    def probe(self, *classes) -> Probe:
        return Probe(self.tokens, Module(self.library.definitions.statements + classes), self.base)

    def lists(self, slot: str) -> list[WordList]:
        """The lists that the slot's rules may use."""
        return self._offered(self._words, slot) + self._offered(self._fillers, slot)

    def cues(self, slot: str) -> Cues:
        found = {Cue("class", (each.name,)): each.found.starts for each in self._offered(self._words, slot)}
        return Cues.joined([self._cues, Cues.at(found, self.tokens.size)])

    def tests(self, slot: str, cues: Cues, spans: Spans) -> SpanTests:
        listed = {each.name: each.found for each in self._offered(self._fillers, slot)}
        phrases: dict[Pattern, Spans] = {Ref(name): found for name, found in (self._phrases | listed).items()}
        return SpanTests(self.tokens, cues, spans, traits(self.tokens, spans, phrases))

    @staticmethod
    def _offered(lists: dict[str, list[WordList]], slot: str) -> list[WordList]:
        """All of the slot's own, and the main one of each other slot."""
        return [each for owner in lists for each in lists[owner][: None if owner == slot else 1]]


def usable_tokens(examples: Examples, fillers: Fillers) -> Mask:
    """The tokens of the documents that are labelled for the slot, and whose fillers were all located."""
    usable = examples.labelled["slot"].copy()
    usable[fillers.document[np.setdiff1d(np.arange(fillers.count), fillers.filler)]] = False
    return usable[examples.tokens.document] & examples.tokens.real


def _identifier(slot: str) -> str:
    """The slot's name as it can stand in the name of a class."""
    plain = re.sub(r"[^a-z0-9]+", "_", slot.lower()).strip("_")
    return plain if plain[:1].isalpha() else f"slot_{plain}".rstrip("_")

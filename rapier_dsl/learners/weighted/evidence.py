"""All that is counted once and then shared by the slots: cues, phrases and word lists."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rapier_dsl.learners.library import MODULES, Library
from rapier_dsl.learners.names import fresh_name, mentioned
from rapier_dsl.learners.weighted.cues import LIST, Cue, Cues, Leanings, plain_cues
from rapier_dsl.learners.weighted.span_tests import SpanTests
from rapier_dsl.learners.weighted.traits import Phrase, traits
from rapier_dsl.learners.weighted.word_lists import WordList, filler_lists, parts_of, word_lists
from rapier_dsl.learners.weighted.writing import word_class
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import ClassDef, Item, Module, Ref, Rule, Test
from rapier_dsl.text.arrays import Mask, Spans, among, distinct
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokens import Tokens

# Another slot's words are a landmark nearby, and a sign against a candidate that holds them.
NEIGHBOUR = Leanings(before=0, after=0, earlier=0, later=0, some=-1)
# A wider list must be this many times the size of the narrower one.
NEAR_COPY = 1.2
# A standard name is offered if its matches share an edge with, or else touch, these shares of the fillers.
INSIDE_SHARE = 0.05
BESIDE_SHARE = 0.15


class Evidence:
    """`labels` gives each slot's filler spans, and the tokens whose documents say all there is on it.

    `own` holds the user's imports, classes, patterns and zones.
    """

    def __init__(
        self, tokens: Tokens, labels: Mapping[str, tuple[Spans, Mask]], own: Module, base: Path | None
    ) -> None:
        self.tokens, self._base = tokens, base
        self._library = library = Library.beside(own, base)
        probe, parts = self.probe(), parts_of(tokens)
        zones = library.zones + sorted({zone.label for each in tokens.documents for zone in each.zones})
        named = [Cue("class", (name,)) for name in library.classes] + [Cue("in", (zone,)) for zone in zones]
        found = {cue: probe.retreat(Item((Test(cue.key, cue.values),))) for cue in named}
        self._cues, self._named_cues = plain_cues(tokens, parts), found
        self._phrases = {
            name: Phrase(name, probe.spans(Ref(name))) for name in library.classes + library.patterns
        }

        self._labelled = {slot: spans for slot, (spans, _) in labels.items()}
        self._taken = {*library.classes, *library.patterns, *library.zones}
        self._words: dict[str, list[WordList]] = {}
        self._fillers: dict[str, list[WordList]] = {}
        for slot, (spans, usable) in labels.items():
            name, spans = identifier(slot), spans.take(usable[spans.starts])
            self._words[slot] = self._named(word_lists(tokens, name, spans, np.flatnonzero(usable), parts))
            self._fillers[slot] = self._named(filler_lists(tokens, name, spans, usable, parts))

    def probe(self, *classes: ClassDef) -> Probe:
        """A probe that knows the library, the user's names and these classes."""
        return Probe(self.tokens, Module(self._library.definitions.statements + classes), self._base)

    def cues(self, slot: str) -> Cues:
        lists = self._words[slot] + [each._replace(leanings=NEIGHBOUR) for each in _others(self._words, slot)]
        found = {Cue(LIST, (each.name,), each.leanings): distinct(each.found.starts) for each in lists}
        relevant = {phrase.name for phrase in self._relevant(slot)}
        found |= {
            cue: at for cue, at in self._named_cues.items() if cue.key == "in" or cue.values[0] in relevant
        }
        return Cues.joined([self._cues, Cues.at(found, self.tokens.size)])

    def tests(self, slot: str, cues: Cues, spans: Spans) -> SpanTests:
        own = [Phrase(each.name, each.found, leaning=1) for each in self._fillers[slot]]
        others = [Phrase(each.name, each.found, leaning=-1) for each in _others(self._fillers, slot)]
        return SpanTests(
            self.tokens, cues, spans, traits(self.tokens, spans, self._relevant(slot) + own + others)
        )

    def known(self, slot: str) -> WordList | None:
        """The main list of the slot's whole fillers."""
        return next(iter(self._fillers[slot]), None)

    def classes(self, rules: list[Rule]) -> list[ClassDef]:
        """The word lists that the rules name."""
        names = mentioned(rules) - set(self._library.classes)
        lists = (each for slot in self._words for each in self._fillers[slot] + self._words[slot])
        return [word_class(each.name, each.members, each.summary) for each in lists if each.name in names]

    def _relevant(self, slot: str) -> list[Phrase]:
        """The user's classes and patterns, and the standard ones that often line up with the slot's fillers.

        The others could only fit by chance, and each one that a file names takes time to load and match.
        """
        starts, ends = self._labelled[slot]

        def lines_up(phrase: Phrase) -> bool:
            firsts, lasts = map(distinct, phrase.matches)
            inside = among(starts, firsts) | among(ends, lasts)
            beside = among(starts, lasts) | among(ends, firsts)
            return bool(inside.mean() >= INSIDE_SHARE or beside.mean() >= BESIDE_SHARE)

        return [each for each in self._phrases.values() if each.name not in MODULES or lines_up(each)]

    def _named(self, lists: list[WordList]) -> list[WordList]:
        """The lists that have members and are not near copies of earlier ones, under names that are free."""
        kept: list[WordList] = []
        for each in lists:
            rivals = (other for other in kept if other.leanings == each.leanings)
            if Cue("class", (each.name,)) in self._named_cues and each.name not in MODULES:
                kept.append(self._as_edited(each))
            elif each.members and all(len(each.members) > NEAR_COPY * len(other.members) for other in rivals):
                kept.append(each._replace(name=fresh_name(each.name, self._taken)))
                self._taken.add(kept[-1].name)
        return kept

    def _as_edited(self, learned: WordList) -> WordList:
        """The user's version of a learned list. What it owes to these labels must still be held out."""
        theirs = self._phrases.pop(learned.name).matches
        del self._named_cues[Cue("class", (learned.name,))]
        counted = Phrases([(text, None) for text in learned.members], exact=False).spans(self.tokens)
        seen = among(theirs.keys(), learned.found.keys()) | ~among(theirs.keys(), counted.keys())
        return learned._replace(found=theirs.take(seen))


def _others(lists: dict[str, list[WordList]], slot: str) -> list[WordList]:
    """The main list of each other slot."""
    return [each for owner in lists if owner != slot for each in lists[owner][:1]]


def identifier(label: str) -> str:
    """A slot's or category's name as it can stand in the name of a class."""
    plain = re.sub(r"[^a-z0-9]+", "_", label.lower()).strip("_")
    return plain if plain[:1].isalpha() else f"label_{plain}".rstrip("_")

"""The signs of a category beyond single words: phrases, repeats, short texts, and learned word lists."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.signs import Sign, Signs, Spelling, counted
from rapier_dsl.learners.weighted.evidence import identifier
from rapier_dsl.learners.weighted.tables import columns
from rapier_dsl.learners.weighted.traits import ANY, TEXT_END, TEXT_START
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import Pattern, Ref, Repeat, sequence
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, distinct
from rapier_dsl.text.tokens import Tokens

# The most tokens between two mentions that count as a repeat. A rule cannot count over a whole text.
NEAR = 60
TIMES = (2, 3, 4, 6)
SHORT_TEXTS = (10, 25, 50, 100, 200)
# Each list's name and summary, and how far from the category's share of the documents towards all of
# them its share of a word's documents must lie.
LISTS = (("{}_word", "Words that mostly occur in", 0.6), ("maybe_{}_word", "Words that often occur in", 0.25))
# Each word is taken to have been seen in this many more documents, outside the category, if it is large.
DOUBT = 4.0
ZONE_DOUBT = 1.0
LARGE = 20


class WordList(NamedTuple):
    """`found` is where members stand, each judged as if its own document had not been seen."""

    name: str
    summary: str
    members: list[str]
    found: Positions
    # The zone whose words were counted, if not the whole text's.
    zone: str | None = None


class WordCounts:
    """How many labelled documents have each word among the tokens `inside` the zone."""

    def __init__(self, spelling: Spelling, labelled: Mask, zone: str | None, inside: Mask) -> None:
        self._zone = zone
        self._tokens, self._text, self._labelled = spelling.tokens, spelling.text, labelled
        tokens = self._tokens
        lettered = [word for word in spelling.words if self._text[word].isalpha()]
        self._at = np.flatnonzero(np.isin(tokens.words, lettered) & labelled[tokens.document] & inside)
        pairs = Spans(tokens.document[self._at], tokens.words[self._at].astype(np.intp))
        self._word_at, self._document_at = pairs.ends, pairs.starts
        self._documents, self._words = Spans.from_keys(distinct(pairs.keys()))
        self._seen = np.bincount(self._words)

    def lists(self, category: str, right: Mask) -> Iterator[WordList]:
        """A list made from every document would look perfect on those documents, hence `found`."""
        hits, seen = np.bincount(self._words, right[self._documents]), self._seen
        prior = right[self._labelled].mean()
        doubt = (ZONE_DOUBT if self._zone else DOUBT) * min(1, right.sum() / LARGE)
        name = f"{identifier(category)}_{identifier(self._zone)}" if self._zone else identifier(category)
        where = f"the {self._zone} of {category}" if self._zone else category
        for title, summary, lead in LISTS[:1] if self._zone else LISTS:
            share = prior + lead * (1 - prior)
            members = sorted(
                self._text[word] for word in np.flatnonzero(hits > share * (seen + doubt)).tolist()
            )
            needed = share * (seen - 1 + doubt)
            at = np.flatnonzero((hits > needed)[self._word_at])
            at = at[(hits - 1 > needed)[self._word_at[at]] | ~right[self._document_at[at]]]
            if members and len(at):
                yield WordList(title.format(name), f"{summary} {where}", members, self._at[at], self._zone)


def phrase_signs(spelling: Spelling) -> Signs:
    """Two words side by side."""
    words, usable = spelling.tokens.words.astype(np.intp), spelling.usable

    def text_of(pair: int) -> str:
        return f"{spelling.text[pair >> 32]} {spelling.text[pair & 0xFFFFFFFF]}"

    pairs = Spans(words, np.roll(words, -1)).keys()
    return counted(
        spelling.tokens, "phrase", None, pairs, np.flatnonzero(usable & np.roll(usable, -1)), text_of
    )


def repeat_signs(spelling: Spelling) -> Signs:
    """A stem that comes again soon after."""
    tokens, stems = spelling.tokens, spelling.stems
    at = np.flatnonzero(spelling.usable)
    at = at[np.argsort(stems[at], kind="stable")]
    again = at[:-1][(np.diff(stems[at]) == 0) & _are_near(tokens, at)]
    return counted(tokens, "twice", None, stems, again, spelling.text.__getitem__)


def pattern_signs(probe: Probe, names: Iterable[str]) -> Signs:
    """The text is short, or has a match of a class or pattern."""
    tokens = probe.tokens
    patterns: list[Pattern] = [sequence(TEXT_START, Repeat(ANY, 0, most), TEXT_END) for most in SHORT_TEXTS]
    patterns += map(Ref, names)
    return _signs(tokens, {Sign("pattern", None, each): probe.retreat(each) for each in patterns})


def list_signs(tokens: Tokens, zones: Mapping[str | None, Mask], listed: WordList) -> Signs:
    """A member stands in a zone, or several stand near each other."""
    at = listed.found
    if listed.zone:
        return _signs(tokens, {Sign("class", listed.zone, listed.name): at})
    found = {Sign("class", zone, listed.name): at[inside[at]] for zone, inside in zones.items()}
    links = np.append(0, _are_near(tokens, at).cumsum())
    for times in TIMES:
        firsts = np.arange(len(at) - times + 1)
        chained = links[firsts + times - 1] - links[firsts] == times - 1
        found[Sign("pattern", None, repeated(Ref(listed.name), times))] = at[firsts[chained]]
    return _signs(tokens, found)


def repeated(token: Pattern, times: int) -> Pattern:
    again = sequence(Repeat(ANY, 0, NEAR), token)
    return sequence(token, again if times == 2 else Repeat(again, times - 1, times - 1))


def _are_near(tokens: Tokens, at: Ints) -> Mask:
    """Whether each position is followed closely by the next."""
    near: Mask = (np.diff(at) <= NEAR + 1) & (np.diff(tokens.document[at]) == 0)
    return near


def _signs(tokens: Tokens, found: Mapping[Sign, Positions]) -> Signs:
    documents = [distinct(tokens.document[at]) for at in found.values()]
    return Signs(list(found), columns(documents, len(tokens.documents)))

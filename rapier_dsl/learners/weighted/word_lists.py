"""Word lists counted from the labels: a slot's known fillers, their words, and their neighbours.

A list made from every document would look perfect on those documents. So while rules are learned,
each part of the text sees the lists that the other parts would have made.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.signs import stands_alone
from rapier_dsl.learners.weighted.cues import Leanings
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, among, distinct, ranges
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

# With fewer documents than this, long ones are left out a stretch of tokens at a time.
FEWEST_DOCUMENTS = 8
STRETCH = 200
# The shares of its occurrences in which a word has a role.
USUALLY = 0.4
OFTEN = 0.15
SOMETIMES = 0.075
SELDOM = 0.03
# How many times likelier, or less likely, than the average word a listed one must be to have the role.
LIFT = 3
MOST_OUTSIDERS = 600
NEARBY = 4
# A word seen beside one filler only was most likely there by chance.
HABIT = 1
# Where the same few values recur, a list explains nearly everything, and no rule would be learned that
# can find a new value. Such a list is hidden from one part in BLIND.
FEW_NOVELTIES = 5
BLIND = 7

INSIDER = Leanings(first=1, last=1, some=1, every=1, before=-1, after=-1, earlier=0, later=0)
OUTSIDER = Leanings(first=-1, last=-1, some=-1, before=1, after=1)
OPENER = Leanings(first=1, before=-1)
CLOSER = Leanings(last=1, after=-1)
LEADER = Leanings(before=1, first=-1, earlier=1)
FOLLOWER = Leanings(after=1, last=-1, later=1)
EARLIER = Leanings(before=1, earlier=1)
LATER = Leanings(after=1, later=1)

# Decides membership from how many parts give a word the role and how many have the word at all.
Criterion = Callable[[Floats, Floats], Mask]


class WordList(NamedTuple):
    """`found` is where a member stands, judged without that part of the text."""

    name: str
    summary: str
    members: list[str]
    found: Spans
    leanings: Leanings = Leanings()


def parts_of(tokens: Tokens) -> Ints:
    """For each token, the part of the text that is left out along with it."""
    if len(tokens.documents) >= FEWEST_DOCUMENTS:
        return tokens.document
    return np.cumsum((np.arange(tokens.size) - tokens.firsts[tokens.document]) % STRETCH == 0)


class _Tally:
    """How often each key has a role. A part counts once for a key, however often it repeats it."""

    def __init__(self, keys: Ints, parts: Ints) -> None:
        pairs = keys << 32 | parts
        pairs, self._pair, self._repeats = np.unique(pairs, return_inverse=True, return_counts=True)
        self._key = pairs >> 32
        self._is_blind = parts % BLIND == BLIND - 1
        self.seen = np.bincount(self._key).astype(np.float64)

    def select(self, role: Mask, criterion: Criterion) -> tuple[Ints, Mask]:
        """The keys that meet the criterion, and the occurrences whose key does without their own part."""
        shares = np.bincount(self._pair, role) / self._repeats
        hits = np.bincount(self._key, shares).astype(np.float64)
        held_out = criterion(hits[self._key] - shares, self.seen[self._key] - 1)
        found = held_out[self._pair]
        if np.count_nonzero(role & ~found) < min(FEW_NOVELTIES, np.count_nonzero(role) / BLIND):
            found &= ~self._is_blind
        return np.flatnonzero(criterion(hits, self.seen)), found


def _at_least(share: float) -> Criterion:
    return lambda hits, seen: hits > share * (seen + 0.5)


def _notably(average: float, fewest: float = 0) -> Criterion:
    """Well above the share of all tokens that have the role."""
    often = _at_least(min(max(OFTEN, LIFT * average), USUALLY * (1 + average)))
    return lambda hits, seen: often(hits, seen) & (hits > fewest)


def _at_most(share: float, fewest: float) -> Criterion:
    return lambda hits, seen: (hits < share * seen) & (seen >= fewest)


def word_lists(tokens: Tokens, name: str, fillers: Spans, at: Positions, parts: Ints) -> list[WordList]:
    """Lists of single words, counted over the tokens `at`. The first is the main one."""
    tally = _Tally(tokens.words[at], parts[at])
    lists = []
    for title, summary, role, criterion, leanings in _kinds(fillers, tally.seen, len(at)):
        ids, found = tally.select(among(at, distinct(role)), criterion)
        members = sorted(filter(stands_alone, (tokens.vocabulary.words[word] for word in ids.tolist())))
        spans = Spans(at[found], at[found] + 1)
        lists.append(WordList(title.format(name), f"{summary} the {name}", members, spans, leanings))
    return lists


def _kinds(fillers: Spans, seen: Floats, size: int) -> Iterator[tuple[str, str, Ints, Criterion, Leanings]]:
    """Each kind of list: name, summary, the tokens that have its role, and how it is chosen and used."""
    starts, ends = fillers
    inside = distinct(ranges(starts, ends - starts))
    yield "{}_word", "Words that are usually part of", inside, _at_least(USUALLY), INSIDER
    yield "possible_{}_word", "Words that can be part of", inside, _at_least(SOMETIMES), INSIDER
    commonest = np.sort(seen)[::-1][MOST_OUTSIDERS:].max(initial=1) + 1
    hardly = _at_most(min(SELDOM, len(inside) / size / LIFT), commonest)
    yield "not_{}_word", "Common words that are hardly ever part of", inside, hardly, OUTSIDER
    often, beside = _notably(fillers.size / size), _notably(fillers.size / size, HABIT)
    yield "{}_first_word", "Words that often begin", starts, often, OPENER
    yield "{}_last_word", "Words that often end", ends - 1, often, CLOSER
    yield "word_before_{}", "Words that often stand just before", starts - 1, beside, LEADER
    yield "word_after_{}", "Words that often stand just after", ends, beside, FOLLOWER
    widths = np.full(fillers.size, NEARBY)
    earlier = np.setdiff1d(ranges(starts - NEARBY, widths), inside)
    later = np.setdiff1d(ranges(ends, widths), inside)
    yield (
        "cue_before_{}",
        "Words that often stand a little before",
        earlier,
        _notably(len(earlier) / size, HABIT),
        EARLIER,
    )
    yield (
        "cue_after_{}",
        "Words that often stand a little after",
        later,
        _notably(len(later) / size, HABIT),
        LATER,
    )


def filler_lists(tokens: Tokens, name: str, fillers: Spans, usable: Mask, parts: Ints) -> list[WordList]:
    """Lists of whole fillers, counted over the `usable` tokens. The first is the main one."""
    spellings = {_folded(tokens, *run): " ".join(tokens.text(*run).split()) for run in _runs(fillers)}
    spellings = {key: text for key, text in spellings.items() if words(text) == key and text.isprintable()}
    texts = list(spellings.values())
    if not texts:
        return []
    spans = Phrases([(text, None) for text in texts], exact=False).spans(tokens)
    spans = spans.take(usable[spans.starts])
    numbers = {key: number for number, key in enumerate(spellings)}
    keys = np.array([numbers[_folded(tokens, *run)] for run in _runs(spans)], np.intp)
    tally = _Tally(keys, parts[spans.starts])
    kinds = [("known_{}", "are usually", USUALLY), ("possible_{}", "can be", SOMETIMES)]
    lists = []
    for title, how_often, share in kinds:
        ids, found = tally.select(among(spans.keys(), fillers.keys()), _at_least(share))
        summary = f"Phrases that {how_often} the {name}"
        lists.append(
            WordList(title.format(name), summary, sorted(texts[key] for key in ids), spans.take(found))
        )
    return lists


def _runs(spans: Spans) -> list[tuple[int, int]]:
    return list(zip(spans.starts.tolist(), spans.ends.tolist(), strict=True))


def _folded(tokens: Tokens, start: int, end: int) -> tuple[str, ...]:
    return tuple(tokens.vocabulary.words[word] for word in tokens.words[start:end].tolist())

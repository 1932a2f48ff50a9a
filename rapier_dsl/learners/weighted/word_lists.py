"""Word lists counted from the labels: a slot's known fillers, their words, and their neighbours.

A list made from every document would look perfect on those documents. So while rules are learned,
each part of the text sees the lists that the other parts would have made.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rapier_dsl.learners.weighted.cues import stands_alone
from rapier_dsl.learners.weighted.tables import Floats
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans, among, distinct, ranges
from rapier_dsl.text.phrases import Phrases
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

# With fewer documents than this, sentences are left out in their place.
FEWEST_DOCUMENTS = 8
USUALLY = 0.4
OFTEN = 0.15
SELDOM = 0.03
LIFT = 3

# Decides membership from how many parts give a word the role and how many have the word at all.
Criterion = Callable[[Floats, Floats], Mask]


class WordList(NamedTuple):
    """`found` is where a member stands, judged without that part of the text."""

    name: str
    summary: str
    members: list[str]
    found: Spans


def parts_of(tokens: Tokens) -> Ints:
    """For each token, the part of the text that is left out along with it."""
    if len(tokens.documents) >= FEWEST_DOCUMENTS:
        return tokens.document.astype(np.intp)
    return np.cumsum(tokens.sentence_start | tokens.line_start)


class _Tally:
    """How often each key has a role. A part counts once for a key, however often it repeats it."""

    def __init__(self, keys: Ints, parts: Ints) -> None:
        pairs, self._pair, self._repeats = np.unique(
            keys << 32 | parts, return_inverse=True, return_counts=True
        )
        self._key = pairs >> 32
        self._seen = np.bincount(self._key).astype(np.float64)

    def select(self, role: Mask, criterion: Criterion) -> tuple[Ints, Mask]:
        """The keys that meet the criterion, and the occurrences whose key does without their own part."""
        shares = np.bincount(self._pair, role) / self._repeats
        hits = np.bincount(self._key, shares)
        held_out = criterion(hits[self._key] - shares, self._seen[self._key] - 1)
        return np.flatnonzero(criterion(hits, self._seen)), held_out[self._pair]


def _at_least(share: float) -> Criterion:
    return lambda hits, seen: hits > share * (seen + 0.5)


def _at_most(share: float, fewest: int) -> Criterion:
    return lambda hits, seen: (hits < share * seen) & (seen >= fewest)


def word_lists(tokens: Tokens, name: str, fillers: Spans, at: Positions, parts: Ints) -> list[WordList]:
    """Lists of single words, counted over the tokens `at`."""
    inside = distinct(ranges(fillers.starts, fillers.ends - fillers.starts))
    rare = min(SELDOM, len(inside) / max(len(at), 1) / LIFT)
    often = max(OFTEN, min(USUALLY, LIFT * len(fillers.starts) / max(len(at), 1)))
    kinds = [
        ("{}_word", "Words that are usually part of", inside, _at_least(USUALLY)),
        ("maybe_{}_word", "Words that are sometimes part of", inside, _at_least(OFTEN / 2)),
        ("not_{}_word", "Words that are hardly ever part of", inside, _at_most(rare, 2)),
        ("common_not_{}_word", "Common words that are hardly ever part of", inside, _at_most(rare, 8)),
        ("{}_first_word", "Words that often begin", fillers.starts, _at_least(often)),
        ("{}_last_word", "Words that often end", fillers.ends - 1, _at_least(often)),
        ("word_before_{}", "Words that often come just before", fillers.starts - 1, _at_least(often)),
        ("word_after_{}", "Words that often come just after", fillers.ends, _at_least(often)),
    ]
    tally = _Tally(tokens.words[at].astype(np.intp), parts[at])
    lists = []
    for title, summary, role, criterion in kinds:
        ids, found = tally.select(among(at, distinct(role)), criterion)
        members = sorted(filter(stands_alone, (tokens.vocabulary.words[word] for word in ids.tolist())))
        lists.append(WordList(title.format(name), summary, members, Spans(at[found], at[found] + 1)))
    return [listed for listed in lists if listed.members and listed.found.size]


def filler_lists(tokens: Tokens, name: str, fillers: Spans, usable: Mask, parts: Ints) -> list[WordList]:
    """Lists of whole fillers, counted over the `usable` tokens."""
    spellings = {_folded(tokens, *run): " ".join(tokens.text(*run).split()) for run in _runs(fillers)}
    spellings = {key: text for key, text in spellings.items() if words(text) == key and text.isprintable()}
    if not spellings:
        return []
    texts = list(spellings.values())
    spans = Phrases([(text, None) for text in texts], exact=False).spans(tokens)
    spans = spans.take(usable[spans.starts])
    numbers = {key: number for number, key in enumerate(spellings)}
    keys = np.array([numbers[_folded(tokens, *run)] for run in _runs(spans)], np.intp)
    tally = _Tally(keys, parts[spans.starts])
    kinds = [
        ("known_{}", "Phrases that are usually", _at_least(USUALLY)),
        ("possible_{}", "Phrases that are sometimes", _at_least(OFTEN / 2)),
    ]
    lists = []
    for title, summary, criterion in kinds:
        ids, found = tally.select(among(spans.keys(), fillers.keys()), criterion)
        lists.append(
            WordList(title.format(name), summary, sorted(texts[key] for key in ids), spans.take(found))
        )
    return [listed for listed in lists if listed.members]


def _runs(spans: Spans) -> list[tuple[int, int]]:
    return list(zip(spans.starts.tolist(), spans.ends.tolist(), strict=True))


def _folded(tokens: Tokens, start: int, end: int) -> tuple[str, ...]:
    return tuple(tokens.vocabulary.words[word] for word in tokens.words[start:end].tolist())

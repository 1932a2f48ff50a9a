"""The test `class: person.n.01`. A batch is looked up in WordNet once, and then serves every class."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from attrs import frozen

from rapier_dsl.errors import did_you_mean
from rapier_dsl.text.arrays import Ints, Mask, Spans
from rapier_dsl.text.check import BadValue, Check, ContextCheck, covered
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import fold
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.wordnet import (
    PARTS_OF_SPEECH,
    describe,
    extend,
    part_of_tag,
    senses_of,
    synsets,
    wordnet,
)

_FITS = {part: np.array([part_of_tag(tag) == part for tag in TAGS]) for part in PARTS_OF_SPEECH}
_MOST_SUGGESTIONS = 6
_MANY_PAIRS = 2000


class _Lookups(NamedTuple):
    """The runs of tokens that WordNet knows. Run i has the spelling `spellings[i]`, of `total` in all.

    Spelling `owners[j]` has the sense `senses[j]`.
    """

    runs: Spans
    spellings: Ints
    total: int
    owners: Ints
    senses: Ints


@frozen(cache_hash=True)
class InSynset(ContextCheck):
    """The token is a word, or lies in a phrase, with some sense at or below this synset."""

    synset: int

    def _mask(self, tokens: Tokens) -> Mask:
        part = wordnet().part(self.synset)
        found = tokens.cached((_Lookups, part), lambda _: _look_up(tokens, part))
        passes = np.zeros(found.total, np.bool_)
        passes[found.owners[_below(self.synset)[found.senses]]] = True
        return covered(found.runs.take(passes[found.spellings]), tokens.size)


def synset_check(name: str) -> Check:
    synset = wordnet().number(name)
    if synset is None:
        raise BadValue(f"unknown class {name!r}", _suggestions(name))
    return InSynset(synset)


def _suggestions(name: str) -> str:
    word, part = re.sub(r"(\.[a-z])?(\.\d+)?$", "", name, count=1), re.search(r"\.([nvr])(\.\d+)?$", name)
    senses = [sense for sense in synsets(word.upper()) if not part or sense[-4] == part[1]]
    if senses:
        return f"WordNet's senses of {word!r} include {', '.join(map(describe, senses[:_MOST_SUGGESTIONS]))}."
    names, initial = wordnet().names, name[:2].lower()
    similar = names[bisect_left(names, initial) : bisect_left(names, initial + "~")] if initial else []
    advice = "Declare it with 'class', or name a WordNet synset such as person.n.01."
    return f"{did_you_mean(name, similar)} {advice}".strip()


@lru_cache(maxsize=512)
def _below(synset: int) -> Mask:
    return wordnet().below(synset)


def _look_up(tokens: Tokens, part: str) -> _Lookups:
    fits = _FITS[part].take(tokens.tags)
    texts = tokens.vocabulary.texts
    starts = fits.nonzero()[0]
    ids, spellings = np.unique(tokens.ids[starts], return_inverse=True)
    senses = [senses_of((texts[number],), part) for number in ids.tolist()]

    phrases = _phrases(tokens, fits, part)
    if phrases:
        lows, highs, more = zip(*phrases, strict=True)
        runs = Spans(np.append(starts, lows), np.append(starts + 1, highs))
        spellings = np.append(spellings, np.arange(len(more)) + len(senses))
        senses += more
    else:
        runs = Spans(starts, starts + 1)
    owners = np.arange(len(senses)).repeat(np.fromiter(map(len, senses), np.intp))
    return _Lookups(runs, spellings, len(senses), owners, np.fromiter(chain.from_iterable(senses), np.intp))


def _phrases(tokens: Tokens, fits: Mask, part: str) -> list[tuple[int, int, tuple[int, ...]]]:
    """The start, end and senses of each phrase. Some word of it must have the part of speech."""
    texts = tokens.vocabulary.texts
    found = []
    numbers, fitting, is_apart = tokens.ids.data, fits.data, tokens.paragraph_start.data
    for start in _phrase_starts(tokens, part).tolist():
        words = [texts[numbers[start]]]
        openings, _ = _openings(("",), words[0], part)
        at = start + 1
        while openings and numbers[at] and not is_apart[at]:
            word = texts[numbers[at]]
            at += 1
            if fold(word) == "-" and tokens.joined[at - 1]:
                continue
            words.append(word)
            openings, is_lemma = _openings(openings, word, part)
            if is_lemma and any(fitting[start:at]) and (senses := senses_of(tuple(words), part)):
                found.append((start, at, senses))
    return found


def _phrase_starts(tokens: Tokens, part: str) -> Ints:
    """The tokens that, with the next one, open some lemma."""
    vocabulary, ids = tokens.vocabulary, tokens.ids
    opens = vocabulary.passes((_openings, part), lambda text: _openings(("",), text, part)[0], ids)
    opens[:-1] &= vocabulary.passes((_can_follow, part), lambda text: _can_follow(text, part), ids)[1:]
    starts = opens.nonzero()[0]
    if len(starts) < _MANY_PAIRS:
        return starts
    pairs, which = np.unique(ids[starts] << 32 | ids[starts + 1], return_inverse=True)
    texts = vocabulary.texts
    are_open = [_is_opening(texts[pair >> 32], texts[pair & 0xFFFFFFFF], part) for pair in pairs.tolist()]
    return starts.compress(np.take(are_open, which))


def _is_opening(first: str, second: str, part: str) -> bool:
    return fold(second) == "-" or any(_openings(_openings(("",), first, part)[0], second, part))


def _can_follow(text: str, part: str) -> bool:
    table = wordnet()
    return fold(text) == "-" or not table.later_words[part].isdisjoint(table.bases(fold(text), part))


@lru_cache(maxsize=1 << 17)
def _openings(openings: tuple[str, ...], word: str, part: str) -> tuple[tuple[str, ...], bool]:
    """After one more word: the openings of lemmas that remain, and whether a lemma is complete."""
    table = wordnet()
    lemmas = extend(openings, word, part)
    return tuple(filter(table.continues, lemmas)), any(table.senses(lemma, part, -1) for lemma in lemmas)

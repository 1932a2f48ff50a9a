"""A class of words and phrases, found in a batch by walking a trie one level at a time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from rapier_dsl.text.arrays import NO_SPANS, Ints, Mask, Positions, Spans
from rapier_dsl.text.predicates import WordIn
from rapier_dsl.text.tokenizer import fold, pieces, simplified, words
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.vocabulary import Vocabulary


class _Level(NamedTuple):
    """The nodes at one depth. A node's key is its parent's number and its word; its number is its rank."""

    keys: Positions
    is_member: Mask
    has_children: Mask


class Phrases:
    """Members are (text, canonical form or None). An `exact` class heeds case, and folds all else."""

    def __init__(self, members: Iterable[tuple[str, str | None]], exact: bool = False) -> None:
        self.exact = exact
        cut = _cased_words if exact else words
        self._canonical: dict[tuple[str, ...], str] = {}
        named: dict[tuple[str, ...], str] = {}
        for text, canonical in members:
            if canonical is None:
                self._canonical.setdefault(cut(text), text)
            else:
                named.setdefault(cut(text), canonical)
        self._canonical |= named
        self._canonical.pop((), None)
        self.shortest = min(map(len, self._canonical), default=0)
        self.longest = max(map(len, self._canonical), default=0)

    def __len__(self) -> int:
        return len(self._canonical)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Each member's tokens, as they are compared."""
        return iter(self._canonical)

    def canonical(self, text: str) -> str | None:
        """A member's canonical form, or else its spelling in the class. None for a text that is no member."""
        return self._canonical.get(_cased_words(text) if self.exact else words(text))

    @cached_property
    def first(self) -> WordIn:
        """A check that the first token of every occurrence passes."""
        firsts = {member[0] for member in self._canonical}
        return WordIn(map(fold, firsts) if self.exact else firsts)

    def spans(self, tokens: Tokens) -> Spans:
        """Every occurrence of every member, ordered by start and then by end."""
        return tokens.cached(self, self._find)

    def _find(self, tokens: Tokens) -> Spans:
        starts = self.first.where(tokens)
        if not len(starts):
            return NO_SPANS
        if self.longest == 1 and not self.exact:
            return Spans(starts, starts + 1)
        found = []
        nodes = np.zeros(len(starts), np.intp)
        # No member holds a boundary, so a walk ends there at the latest.
        for depth, level in enumerate(self._trie(tokens.vocabulary)):
            at = starts + depth
            following = tokens.forms(simplified, tokens.ids[at]) if self.exact else tokens.words[at]
            keys = (nodes << 32) | following
            nodes = level.keys.searchsorted(keys)
            alive = level.keys.take(nodes, mode="clip") == keys
            starts, nodes = starts[alive], nodes[alive]
            complete = starts[level.is_member[nodes]]
            found.append(Spans(complete, complete + (depth + 1)).keys())
            onward = level.has_children[nodes]
            starts, nodes = starts[onward], nodes[onward]
            if not len(starts):
                break
        return Spans.from_keys(np.sort(np.concatenate(found), kind="stable"))

    def _trie(self, vocabulary: Vocabulary) -> list[_Level]:
        levels: list[_Level] | None = vocabulary.tables.get(self)
        if levels is None:
            numbers = np.array(vocabulary.number(chain.from_iterable(self._canonical)), np.intp)
            levels = _levels(numbers, np.fromiter(map(len, self._canonical), np.intp))
            vocabulary.keep(self, levels, numbers.nbytes)
        return levels


def _cased_words(text: str) -> tuple[str, ...]:
    return tuple(pieces(text) if text.isascii() else map(simplified, pieces(text)))


def _levels(numbers: Ints, lengths: Ints) -> list[_Level]:
    """The trie of members whose words stand end to end in `numbers`."""
    ends = lengths.cumsum()
    at = ends - lengths
    nodes = np.zeros(len(lengths), np.intp)
    levels = []
    while len(at):
        keys, nodes = np.unique((nodes << 32) | numbers[at], return_inverse=True)
        level = _Level(keys, np.zeros(len(keys), np.bool_), np.zeros(len(keys), np.bool_))
        onward = at + 1 < ends
        level.is_member[nodes[~onward]] = True
        level.has_children[nodes[onward]] = True
        levels.append(level)
        at, ends, nodes = at[onward] + 1, ends[onward], nodes[onward]
    return levels

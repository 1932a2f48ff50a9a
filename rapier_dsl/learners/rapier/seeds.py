"""The most specific rule for a filler: the word and the tag of each of its tokens, and of those around it."""

from functools import cache, lru_cache

import numpy as np

from rapier_dsl.learners.rapier.coverage import HIGH, LOW
from rapier_dsl.learners.rapier.elements import (
    ANY,
    LINE_END,
    LINE_START,
    SPACED,
    WITHIN_LINE,
    Draft,
    Element,
    Pattern,
)
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

# The search goes deeper only while it improves, and stalls long before this.
CONTEXT = 20
# A token's places are held as a bit for each of these.
_PLACES = (LINE_START, WITHIN_LINE, LINE_END, SPACED)


class Seeds:
    """`seed` builds the rule when it is drawn, from the key of its span."""

    def __init__(self, tokens: Tokens, with_tags: bool, with_lines: bool, with_spaces: bool = False) -> None:
        self._tokens = tokens
        nothing = np.zeros(tokens.size, np.intp)
        self._columns = (
            tokens.words,
            tokens.tags if with_tags else nothing,
            _place_bits(tokens, with_spaces) if with_lines else nothing,
        )
        self._item = cache(self._new_item)
        self.seed = lru_cache(maxsize=2**14)(self._new_seed)

    def _new_seed(self, key: int) -> Draft:
        start, end = key >> HIGH, key & LOW
        document = self._tokens.document[start]
        first, following = self._tokens.firsts[document : document + 2].tolist()
        before = self._items(max(first, start - CONTEXT), start)
        return Draft(
            before[::-1], self._items(start, end), self._items(end, min(following - 1, end + CONTEXT))
        )

    def _items(self, start: int, end: int) -> Pattern:
        return tuple(map(self._item, *(column[start:end].tolist() for column in self._columns), strict=True))

    def _new_item(self, word_id: int, tag: int, bits: int) -> Element:
        word = self._tokens.vocabulary.words[word_id]
        # A token that the caller cut in their own way may be one that no `word:` test can name.
        named = frozenset([word]) if words(word) == (word,) else ANY
        places = frozenset(place for bit, place in enumerate(_PLACES) if bits >> bit & 1)
        return Element(named, frozenset([TAGS[tag]]) if tag else ANY, places=places)


def _place_bits(tokens: Tokens, with_spaces: bool) -> Ints:
    masks = (tokens.line_start, ~tokens.line_start, tokens.line_end, ~tokens.joined & with_spaces)
    bits: Ints = np.packbits(masks, axis=0, bitorder="little")[0].astype(np.intp)
    return bits

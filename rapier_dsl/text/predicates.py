"""The checks that the keys of a token test build."""

from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np
from attrs import field, frozen
lazy from rapidfuzz.distance import Levenshtein

from rapier_dsl.text import forms
from rapier_dsl.text.arrays import NOWHERE, Ints, Mask, Positions
from rapier_dsl.text.check import Check, ContextCheck, TextCheck, covered
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.lexicon import is_known
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import fold
from rapier_dsl.text.tokens import Tokens

# Up to this many words are found one by one; more are found in one pass over a large batch.
_FEW_WORDS = 16
_TOKENS_A_LOOKUP = 2048


@frozen
class Near:
    """A word and an edit distance."""

    word: str
    distance: int


@frozen
class Between:
    """A range, both ends included."""

    low: int
    high: int


def _as_set(words: Iterable[str]) -> frozenset[str]:
    return frozenset(words)


@frozen(cache_hash=True)
class WordIn(Check):
    """The folded token is one of these."""

    members: frozenset[str] = field(converter=_as_set)

    @property
    def words(self) -> frozenset[str]:
        return self.members

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return self.among(tokens, tokens.words.take(at, mode="clip"))

    def _mask(self, tokens: Tokens) -> Mask:
        return self.among(tokens, tokens.words)

    def among(self, tokens: Tokens, words: Ints) -> Mask:
        """Which of these word ids are members."""
        vocabulary = tokens.vocabulary
        if len(self.members) == 1:
            (member,) = self.members
            found: Mask = words == (vocabulary.word_ids.get(member) or -1)
            return found
        table: Mask | None = vocabulary.tables.get(self)
        if table is None:
            # Numbering the members now keeps the table right as the vocabulary grows past its end.
            numbers = vocabulary.number(self.members - {""})
            table = np.zeros(max(numbers, default=0) + 2, np.bool_)
            table[numbers] = True
            vocabulary.keep(self, table, table.nbytes)
        return table.take(words, mode="clip")

    def _where(self, tokens: Tokens) -> Positions:
        if len(self.members) > min(_FEW_WORDS, 1 + tokens.size // _TOKENS_A_LOOKUP):
            return self._mask(tokens).nonzero()[0]
        numbers = map(tokens.vocabulary.word_ids.get, self.members)
        found = [tokens.find(number) for number in numbers if number]
        if len(found) == 1:
            return found[0]
        return np.sort(np.concatenate(found), kind="stable") if found else NOWHERE


@frozen(cache_hash=True)
class TextIn(TextCheck):
    """The token is spelled exactly as one of these."""

    texts: frozenset[str]
    _folded: WordIn = field(init=False, eq=False, repr=False)

    @_folded.default
    def _fold_texts(self) -> WordIn:
        return WordIn(map(fold, self.texts))

    @property
    def words(self) -> frozenset[str]:
        return self._folded.members

    def accepts(self, text: str) -> bool:
        return text in self.texts

    def _where(self, tokens: Tokens) -> Positions:
        found = self._folded.where(tokens)
        return found[self.holds(tokens, found)]

    def _mask(self, tokens: Tokens) -> Mask:
        found = np.zeros(tokens.size, np.bool_)
        found[self.where(tokens)] = True
        return found


@frozen(cache_hash=True)
class Is(TextCheck):
    """A function of the token's outline is true."""

    outlined = True
    test: Callable[[str], bool]

    def accepts(self, text: str) -> bool:
        return self.test(text)


@frozen(cache_hash=True)
class Unknown(TextCheck):
    """The tagger's lexicon lacks the token."""

    def accepts(self, text: str) -> bool:
        return not is_known(text)


@frozen(cache_hash=True)
class FormIn(Check):
    """A function of the token's text, such as its stem or shape, gives one of these."""

    form: Callable[[str], str]
    values: WordIn

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return self.values.among(tokens, tokens.forms(self.form, tokens.ids.take(at, mode="clip")))

    def _mask(self, tokens: Tokens) -> Mask:
        return self.values.among(tokens, tokens.forms(self.form, tokens.ids))


@frozen(cache_hash=True)
class LengthIn(TextCheck):
    outlined = True
    ranges: tuple[Between, ...]

    def accepts(self, text: str) -> bool:
        length = forms.length(text)
        return any(each.low <= length <= each.high for each in self.ranges)


@frozen(cache_hash=True)
class Like(TextCheck):
    """The folded token is within an edit distance of a word."""

    near: Near

    def accepts(self, text: str) -> bool:
        word, most = fold(text), self.near.distance
        if abs(len(word) - len(self.near.word)) > most:
            return False
        return Levenshtein.distance(word, self.near.word) <= most


@frozen(cache_hash=True)
class Matches(TextCheck):
    """A regular expression matches the whole token."""

    expression: Expression

    def accepts(self, text: str) -> bool:
        return self.expression.matches(text)


@frozen(cache_hash=True)
class TagIn(Check):
    tags: frozenset[str]
    _table: Mask = field(init=False, eq=False, repr=False)

    @_table.default
    def _tabulate(self) -> Mask:
        return np.array([tag in self.tags for tag in TAGS])

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return self._table.take(tokens.tags.take(at, mode="clip"))

    def _mask(self, tokens: Tokens) -> Mask:
        return self._table.take(tokens.tags)


@frozen(cache_hash=True)
class Column(ContextCheck):
    """One of the batch's own masks, such as `line_start`."""

    name: str

    def _mask(self, tokens: Tokens) -> Mask:
        found: Mask = getattr(tokens, self.name)
        return found


@frozen(cache_hash=True)
class InZone(ContextCheck):
    """The token lies in one of its document's own zones of this name."""

    name: str

    def _mask(self, tokens: Tokens) -> Mask:
        return covered(tokens.zone(self.name), tokens.size)


@frozen(cache_hash=True)
class AnyOf(Check):
    checks: tuple[Check, ...]

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return reduce(np.logical_or, [check.holds(tokens, at) for check in self.checks])

    def _mask(self, tokens: Tokens) -> Mask:
        return reduce(np.logical_or, [check.mask(tokens) for check in self.checks])

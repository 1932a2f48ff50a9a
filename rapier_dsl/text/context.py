"""Brill's contextual rules, such as "NN becomes VB after TO", applied to all words at once.

The rules that change one tag are the bits of one integer. Each neighbour's tag and spelling looks up the
rules that it allows; the AND of those is the rules that hold, and the first of them fires.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.lexicon import read_data
from rapier_dsl.text.tagset import TAG_IDS, TAGS

REACH = 3
_TAG_OFFSETS = np.array([-3, -2, -1, 1, 2])
_WORD_OFFSETS = np.array([-2, -1, 1, 2])
_EDGE = "STAART"
_BITS = 64
_PASSES = 2
_WORDS_AT_ONCE = 8192

# For each template, its alternatives: where its arguments must stand, and whether each is a tag or a word.
_TEMPLATES = {
    "PREVTAG": "t-1",
    "NEXTTAG": "t1",
    "PREV2TAG": "t-2",
    "NEXT2TAG": "t2",
    "PREV1OR2TAG": "t-1 | t-2",
    "NEXT1OR2TAG": "t1 | t2",
    "PREV1OR2OR3TAG": "t-1 | t-2 | t-3",
    "SURROUNDTAG": "t-1 t1",
    "PREVBIGRAM": "t-2 t-1",
    "NEXTBIGRAM": "t1 t2",
    "CURWD": "w0",
    "PREVWD": "w-1",
    "NEXTWD": "w1",
    "PREV1OR2WD": "w-1 | w-2",
    "LBIGRAM": "w-1 w0",
    "RBIGRAM": "w0 w1",
    "WDAND2AFT": "w0 w2",
    "WDPREVTAG": "t-1 w0",
    "WDNEXTTAG": "w0 t1",
    "WDAND2TAGBFR": "t-2 w0",
    "WDAND2TAGAFT": "w0 t2",
}


# Our own rules, in Brill's notation. The first keep nouns from becoming verbs where a verb follows; the last
# make up for the rules that he applied to another rule's result.
_FIRST_RULES = (
    "NN NN NEXTTAG VBZ",
    "NN NN NEXTTAG VBD",
    "NN NN PREVTAG DT",
    "NNS NNS NEXTTAG VBD",
    "NNS NNS NEXTTAG MD",
    "VB VB PREV1OR2TAG MD",
    "VB VB PREV1OR2WD n't",
    "VB VB PREVTAG TO",
)
# These apply whatever tags a word is known to take: the lexicon has "call" and "calls" only as verbs.
_SURE_RULES = (
    *(
        f"{change} PREVWD {word}"
        for change in ("VB NN", "VBP NN", "VBZ NNS")
        for word in ("The", "the", "a", "an", "my", "your", "its", "our", "their")
    ),
    "VB NN PREVBIGRAM DT JJ",
)
_LAST_RULES = (
    "IN DT WDNEXTTAG that NN",
    "IN DT WDNEXTTAG that .",
    "IN DT WDPREVTAG IN that",
    "IN RP WDPREVTAG VB up",
    "IN RP WDPREVTAG VBD up",
    "IN RP WDPREVTAG VBG up",
    "IN RP WDPREVTAG VBN up",
    "NN VB PREVWD please",
    "VBP VB PREVWD please",
    "VBN VBD SURROUNDTAG NNS .",
    "JJ NNP PREVTAG NNP",
    "NN NNP PREVTAG NNP",
)


class _Rule(NamedTuple):
    new: str
    tags: dict[int, str]
    words: dict[int, str]
    is_sure: bool


def _read_rules() -> Iterator[tuple[str, _Rule]]:
    for line in [*_SURE_RULES, *_FIRST_RULES, *read_data("context").splitlines(), *_LAST_RULES]:
        old, new, template, *arguments = line.split()
        for alternative in _TEMPLATES[template].split("|"):
            rule = _Rule(new, {}, {}, line in _SURE_RULES)
            for place, argument in zip(alternative.split(), arguments, strict=False):
                wanted = rule.tags if place[0] == "t" or argument == _EDGE else rule.words
                wanted[int(place[1:])] = "" if argument == _EDGE else argument
            yield old, rule


class ContextRules:
    def __init__(self) -> None:
        self._rules: dict[str, list[_Rule]] = {tag: [] for tag in TAGS}
        for old, rule in _read_rules():
            # A few rules are for any tag, and restate the lexicon.
            if old in self._rules and rule not in self._rules[old]:
                self._rules[old].append(rule)
        named = {word for rules in self._rules.values() for rule in rules for word in rule.words.values()}
        self._word_numbers = {word: number for number, word in enumerate(sorted(named), 1)}
        self._open: dict[tuple[str, str, tuple[str, ...]], int] = {}
        self._new = np.arange(len(TAGS)).repeat(_BITS + 1).reshape(len(TAGS), -1)
        self._by_tag = np.full((len(_TAG_OFFSETS), len(TAGS), len(TAGS)), -1)
        self._by_word = np.full((len(_WORD_OFFSETS), len(TAGS), len(named) + 1), -1)
        for old, rules in self._rules.items():
            for bit, rule in enumerate(rules):
                self._enter(TAG_IDS[old], bit, rule)

    def _enter(self, old: int, bit: int, rule: _Rule) -> None:
        self._new[old, bit] = TAG_IDS[rule.new]
        for table, offsets, wanted, numbers in (
            (self._by_tag, _TAG_OFFSETS, rule.tags, TAG_IDS),
            (self._by_word, _WORD_OFFSETS, rule.words, self._word_numbers),
        ):
            for row, offset in zip(table[:, old], offsets.tolist(), strict=True):
                if offset in wanted:
                    row &= ~(1 << bit)
                    row[numbers[wanted[offset]]] |= 1 << bit

    def word_number(self, word: str) -> int:
        """A number for each word that a rule names, and 0 for all others."""
        return self._word_numbers.get(word, 0)

    def open_to(self, word: str, tag: str, possible: tuple[str, ...]) -> int:
        """The rules that can change this word's tag to one of the possible ones."""
        key = (word if word in self._word_numbers else "", tag, possible)
        if key not in self._open:
            self._open[key] = sum(
                1 << bit
                for bit, rule in enumerate(self._rules[tag])
                if (rule.is_sure or rule.new in possible) and rule.words.get(0, word) == word
            )
        return self._open[key]

    def apply(self, tags: Ints, words: Ints, rules: Ints) -> Ints:
        """The tags after the rules. Sentences have `REACH` zeros on each side.

        A later pass decides afresh from each word's own first tag, but sees its neighbours' corrected ones.
        """
        doubtful = rules.nonzero()[0]
        parts = [
            doubtful[first : first + _WORDS_AT_ONCE] for first in range(0, len(doubtful), _WORDS_AT_ONCE)
        ]
        allowed = [rules[at] & _allowed(self._by_word, _WORD_OFFSETS, tags[at], words, at) for at in parts]
        current = tags
        for _ in range(_PASSES):
            changed = tags.copy()
            for at, candidates in zip(parts, allowed, strict=True):
                old = tags[at]
                holding = candidates & _allowed(self._by_tag, _TAG_OFFSETS, old, current, at)
                # This counts the zeros below the lowest bit: 64, and so no change, when no rule holds.
                changed[at] = self._new[old, np.bitwise_count((~holding & (holding - 1)).view(np.uint64))]
            current = changed
        return current


def _allowed(table: Ints, offsets: Ints, old: Ints, values: Ints, at: Ints) -> Ints:
    places, tags, width = table.shape
    cells = values.take(offsets[:, None] + at)
    cells += old * width
    cells += np.arange(0, places * tags * width, tags * width)[:, None]
    allowed: Ints = np.bitwise_and.reduce(table.take(cells))
    return allowed


context_rules = cache(ContextRules)

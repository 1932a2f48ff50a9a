"""What the learner may ask of one token, each question defined by the test that prints it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from attrs import evolve
from scipy.sparse import csc_array, hstack

from rapier_dsl.learners.signs import stands_alone
from rapier_dsl.learners.weighted.tables import columns, union
from rapier_dsl.syntax.nodes import Item, Literal, Pattern, Ref, Test, Wildcard, choice
from rapier_dsl.text.arrays import Ints, Mask, Positions, distinct
from rapier_dsl.text.checks import KEYS, shape
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokens import Tokens

# A word that opens a line, as "Place" does in a form. It prints as `^ "place"`.
HEADING = "heading"
# A learned class of single words. It prints as the class's name.
LIST = "list"
FLAGS = {
    "is": ("number", "letters", "capitalized", "upper", "lower", "punct", "joined", "unknown"),
    "length": ("1", "2", "3", "4", "5"),
}
OPENINGS = ("line_start", "sentence_start", "paragraph_start")
CLOSINGS = ("line_end", "sentence_end")
# A word without its usual endings. A stemmer would do this better, but takes a second to import.
ROOT = re.compile(r"([a-z]{3,}?)(?:e|s|es|ed|er|ing|ion|ions|ment)?")
MOST_INFLECTIONS = 5
TAG_GROUPS = (
    "NN NNS NNP NNPS",
    "NN NNS",
    "VB VBD VBP VBZ MD",
    "DT IN TO CC",
    "IN TO",
    "JJ NN NNS NNP NNPS VBG",
)


class Leanings(NamedTuple):
    """Which way a cue may count at each kind of place: 1 for the candidate, -1 against, 0 either way.

    Where it has None it is not tried. `earlier` and `later` are the places beyond the next token.
    """

    first: int | None = None
    last: int | None = None
    some: int | None = None
    every: int | None = None
    before: int | None = None
    after: int | None = None
    earlier: int | None = None
    later: int | None = None


class Cue(NamedTuple):
    """The test `key: value | value`."""

    key: str
    values: tuple[str, ...]
    leanings: Leanings = Leanings(*[0] * len(Leanings._fields))


def item(tests: Sequence[Test]) -> Pattern:
    """One token that passes the tests, written as plainly as can be."""
    match tests:
        case []:
            return Wildcard()
        case [Test("word", values, False)]:
            return choice(*(Literal(str(value)) for value in values))
        case [Test(key, [str(name)], False)] if key == LIST:
            return Ref(name)
    merged: dict[object, Test] = {}
    for test in sorted(tests, key=lambda test: test.negated):
        test = evolve(test, key="class") if test.key == LIST else test
        # Negated tests of one key are written as one.
        earlier = merged.setdefault(test.key if test.negated else test, test)
        merged[test.key if test.negated else test] = evolve(
            test, values=tuple(dict.fromkeys(earlier.values + test.values))
        )
    return Item(tuple(merged.values()))


class Cues:
    """Cues, and the tokens at which each holds."""

    def __init__(self, cues: list[Cue], table: csc_array) -> None:
        self.cues = cues
        self.keys = np.array([cue.key for cue in cues], np.str_)
        self.leanings = np.array([cue.leanings for cue in cues], np.float64).reshape(
            -1, len(Leanings._fields)
        )
        self.by_cue = table
        self.by_token = table.tocsr()

    @staticmethod
    def at(found: dict[Cue, Positions], size: int) -> Cues:
        return Cues(list(found), columns(list(found.values()), size))

    @staticmethod
    def joined(parts: Sequence[Cues]) -> Cues:
        cues = [cue for part in parts for cue in part.cues]
        return Cues(cues, hstack([part.by_cue for part in parts], format="csc"))

    def only(self, keys: Iterable[str]) -> Cues:
        numbers = np.flatnonzero(np.isin(self.keys, sorted(keys)))
        return Cues([self.cues[number] for number in numbers], self.by_cue[:, numbers])

    def mask(self, numbers: Iterable[int]) -> Mask:
        """The tokens at which any of these cues holds."""
        return union(self.by_cue, numbers)


def plain_cues(tokens: Tokens, parts: Ints) -> Cues:
    """The cues that need neither labels nor classes, less the values seen in only one part of the text."""
    flags = [Cue(key, (value,)) for key, values in FLAGS.items() for value in values]
    # That the token before ends a line says no more than that the filler opens one.
    flags += [Cue("at", (value,), Leanings(first=0, some=0, before=0, earlier=0)) for value in OPENINGS]
    flags += [Cue("at", (value,), Leanings(last=0, some=0, after=0, later=0)) for value in CLOSINGS]
    flags += [Cue("tag", tuple(group.split())) for group in TAG_GROUPS]
    found = {cue: KEYS[cue.key].build(cue.values).where(tokens) for cue in flags}
    real, texts, folded = np.flatnonzero(tokens.real), tokens.vocabulary.texts, tokens.vocabulary.words

    def word(number: int) -> str:
        return folded[number] if stands_alone(folded[number]) else ""

    spelled = _valued("word", tokens.words, word, real, parts)
    return Cues.joined(
        [
            Cues.at(found, tokens.size),
            spelled,
            _inflected(spelled),
            _valued(HEADING, tokens.words, word, np.flatnonzero(tokens.line_start), parts),
            _valued("tag", tokens.tags, _word_tag, real, parts),
            _valued("shape", tokens.ids, lambda number: _plain_shape(texts[number]), real, parts),
        ]
    )


def _inflected(spelled: Cues) -> Cues:
    """A cue for each set of words that differ only in their endings."""
    kin: defaultdict[str, list[int]] = defaultdict(list)
    for number, cue in enumerate(spelled.cues):
        if root := ROOT.fullmatch(cue.values[0]):
            kin[root[1]].append(number)
    groups = [numbers for numbers in kin.values() if 1 < len(numbers) <= MOST_INFLECTIONS]
    cues = [Cue("word", tuple(spelled.cues[number].values[0] for number in numbers)) for numbers in groups]
    return Cues(
        cues,
        csc_array(spelled.by_cue @ columns([np.array(numbers) for numbers in groups], len(spelled.cues))),
    )


def _word_tag(number: int) -> str:
    """Nothing for a mark, which reads better as itself."""
    return TAGS[number] if TAGS[number][:1].isalpha() else ""


def _plain_shape(text: str) -> str:
    """Nothing for a mark, whose shape is itself, nor for a shape that no rule could name."""
    found = shape(text)
    return found if text[0].isalnum() and stands_alone(found.replace("d", "0").lower()) else ""


def _valued(key: str, ids: Ints, value_of: Callable[[int], str], at: Positions, parts: Ints) -> Cues:
    """A cue for each value, other than the empty one, that the ids of the tokens `at` stand for."""
    present, index = np.unique(ids[at], return_inverse=True)
    named = [value_of(number) for number in present.tolist()]
    numbers = {value: number for number, value in enumerate(sorted(set(named)))}
    column = np.array([numbers[value] for value in named], np.int32)[index]
    spread = np.bincount(distinct(column.astype(np.intp) << 32 | parts[at]) >> 32)
    fewest = min(2, len(distinct(parts[at])))
    kept = [value for value, number in numbers.items() if value and spread[number] >= fewest]
    table = csc_array(
        (np.ones(len(at), np.float32), (at.astype(np.int32), column)), shape=(len(parts), len(numbers))
    )
    return Cues([Cue(key, (value,)) for value in kept], table[:, [numbers[value] for value in kept]])

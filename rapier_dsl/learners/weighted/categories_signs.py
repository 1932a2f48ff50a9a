"""The signs by which a document may show its category, each defined by the pattern that prints it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, hstack

from rapier_dsl.learners.weighted.cues import stands_alone
from rapier_dsl.learners.weighted.tables import columns
from rapier_dsl.learners.weighted.traits import ANY, TEXT_END, TEXT_START
from rapier_dsl.probe import Probe
from rapier_dsl.syntax.nodes import (
    Anchor,
    Item,
    Look,
    Pattern,
    Ref,
    Repeat,
    Rule,
    Test,
    Until,
    ZoneDef,
    sequence,
)
from rapier_dsl.text.arrays import Ints, Mask, Positions, distinct
from rapier_dsl.text.tokens import Tokens

ZONES = (
    ZoneDef("first_line", sequence(Look("before", TEXT_START), Until(Anchor("$")))),
    ZoneDef("opening", sequence(TEXT_START, Repeat(ANY, 0, 39))),
)
# A zone that holds more of the text than this says nothing that the whole text does not.
WIDEST_ZONE = 0.7
NEAR = 60
SHORT_TEXTS = (10, 25, 50, 100, 200, 400)
TIMES = (2, 3, 4, 6)
USE = {"stem", "word", "phrase", "twice", "short"}


class Sign(NamedTuple):
    """Somewhere in the zone, or the document, stands a `word`, `stem` or `phrase`, a stem `twice`,
    a member of a `class`, or a `pattern`. Signs that differ only in their value may be alternatives.
    """

    kind: str
    zone: str | None
    value: str | Pattern


class Signs(NamedTuple):
    """`table` has a row a document and a column a sign."""

    signs: list[Sign]
    table: csc_array

    @staticmethod
    def of(found: Mapping[Sign, Ints], documents: int) -> "Signs":
        return Signs(list(found), columns(list(found.values()), documents))

    @staticmethod
    def joined(parts: Sequence["Signs"]) -> "Signs":
        signs = [sign for part in parts for sign in part.signs]
        return Signs(signs, hstack([part.table for part in parts], format="csc"))

    def only(self, numbers: Ints) -> "Signs":
        return Signs([self.signs[number] for number in numbers.tolist()], self.table[:, numbers])


def zone_masks(tokens: Tokens, probe: Probe, names: Sequence[str]) -> dict[str | None, Mask]:
    """The tokens of the whole text, and of each zone that is worth telling from it."""
    masks: dict[str | None, Mask] = {None: tokens.real}
    for name in names:
        inside = probe.retreat(Item((Test("in", (name,)),)))
        if 0 < len(inside) <= WIDEST_ZONE * tokens.real.sum():
            masks[name] = np.bincount(inside, minlength=tokens.size) > 0
    return masks


def plain_signs(
    tokens: Tokens, probe: Probe, zones: Mapping[str | None, Mask], named: Sequence[str]
) -> Signs:
    """The signs that need no labels. `named` are the classes and patterns to try."""
    spelled = tokens.vocabulary.words
    usable = [
        word for word in np.flatnonzero(np.bincount(tokens.words)).tolist() if stands_alone(spelled[word])
    ]
    is_usable = np.isin(tokens.words, usable)
    words, stems = tokens.words.astype(np.intp), tokens.stems.astype(np.intp)
    commonest = _commonest(stems[is_usable], words[is_usable])

    def stem_of(stem: int) -> str:
        return spelled[commonest[stem]]

    def phrase_of(pair: int) -> str:
        return f"{spelled[pair >> 32]} {spelled[pair & 0xFFFFFFFF]}"

    parts = []
    for zone, inside in zones.items():
        parts.append(_valued(tokens, "stem", zone, stems, np.flatnonzero(inside & is_usable), stem_of))
        if "word" in USE:
            parts.append(
                _valued(tokens, "word", zone, words, np.flatnonzero(inside & is_usable), spelled.__getitem__)
            )
    pairs = words << 32 | np.roll(words, -1)
    parts.append(
        _valued(tokens, "phrase", None, pairs, np.flatnonzero(is_usable & np.roll(is_usable, -1)), phrase_of)
    )
    parts.append(
        _valued(tokens, "twice", None, stems, _repeated(tokens, stems, np.flatnonzero(is_usable)), stem_of)
    )
    patterns: list[Pattern] = [sequence(TEXT_START, Repeat(ANY, 0, most), TEXT_END) for most in SHORT_TEXTS]
    patterns += map(Ref, named)
    found = {
        Sign("pattern", None, each): probe.classifies(Rule("classify", (each,), "_")) for each in patterns
    }
    return Signs.joined([*parts, Signs.of(found, len(tokens.documents))])


def list_signs(
    tokens: Tokens, zones: Mapping[str | None, Mask], name: str, at: Positions
) -> Iterator[tuple[Sign, Ints]]:
    """The signs that a word list gives, from where its members stand: once in a zone, or several times."""
    document = tokens.document[at]
    for zone, inside in zones.items():
        yield Sign("class", zone, name), distinct(document[inside[at]])
    close = (np.diff(at) <= NEAR + 1) & (np.diff(document) == 0)
    links = np.append(0, close.cumsum())
    for times in TIMES:
        chained = np.flatnonzero(links[times - 1 :] - links[: max(len(links) - times + 1, 0)] == times - 1)
        yield Sign("pattern", None, repeated(Ref(name), times)), distinct(document[chained])


def repeated(token: Pattern, times: int) -> Pattern:
    again = sequence(Repeat(ANY, 0, NEAR), token)
    return sequence(token, again if times == 2 else Repeat(again, times - 1, times - 1))


def _commonest(stems: Ints, words: Ints) -> dict[int, int]:
    """Each stem's most frequent word, the earliest among equals."""
    pairs, firsts, counts = np.unique(stems << 32 | words, return_index=True, return_counts=True)
    pairs = pairs[np.lexsort((-firsts, counts))]
    return dict(zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True))


def _repeated(tokens: Tokens, stems: Ints, at: Positions) -> Ints:
    """The tokens whose stem comes again soon after."""
    at = at[np.argsort(stems[at], kind="stable")]
    again = (np.diff(stems[at]) == 0) & (np.diff(at) <= NEAR + 1) & (np.diff(tokens.document[at]) == 0)
    return at[:-1][again]


def _valued(
    tokens: Tokens, kind: str, zone: str | None, ids: Ints, at: Ints, value_of: Callable[[int], str]
) -> Signs:
    """A sign for each id that these tokens have in more than one document, in the order of their values."""
    present, column = np.unique(ids[at], return_inverse=True)
    shape = len(tokens.documents), len(present)
    table = csc_array((np.ones(len(at), np.float32), (tokens.document[at], column)), shape=shape)
    table.data[:] = 1
    kept = np.flatnonzero(np.diff(table.indptr) > 1)
    values = sorted(zip(map(value_of, present[kept].tolist()), kept.tolist(), strict=True))
    return Signs([Sign(kind, zone, value) for value, _ in values], table[:, [number for _, number in values]])

"""RAPIER's pattern items and lists, and what two of them generalize to."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapier_dsl.syntax.nodes import Test

ANY: frozenset[str] = frozenset()
LEFT, RIGHT = -1, 1

# Where a token stands in its line, and whether a space comes before it, which the paper's items cannot test.
LINE_START, WITHIN_LINE, LINE_END = "line_start", "within_line", "line_end"
SPACED = "spaced"
PLACES = {
    LINE_START: Test("at", (LINE_START,)),
    WITHIN_LINE: Test("at", (LINE_START,), negated=True),
    LINE_END: Test("at", (LINE_END,)),
    SPACED: Test("is", ("joined",), negated=True),
}


class Element(NamedTuple):
    """An item, or with a `length` a list of up to that many tokens. An empty constraint allows anything.

    A token must have one of the words, one of the tags, the class, and all of the places.
    """

    words: frozenset[str] = ANY
    tags: frozenset[str] = ANY
    semantic_class: str | None = None
    places: frozenset[str] = ANY
    length: int = 0

    @property
    def width(self) -> int:
        """The most tokens that it matches."""
        return self.length or 1


Pattern = tuple[Element, ...]
# The nearest class that takes in every token that the elements match, if there is one.
SharedClass = Callable[[Pattern], str | None]


class Draft(NamedTuple):
    """A rule. Both contexts run outwards from the filler, so `before` is in reverse text order."""

    before: Pattern
    filler: Pattern
    after: Pattern

    @property
    def size(self) -> float:
        return sum(map(size, self))

    def context(self, side: int) -> Pattern:
        return self.before if side == LEFT else self.after

    def extended(self, side: int, piece: Pattern) -> Draft:
        if side == LEFT:
            return Draft(self.before + piece, self.filler, self.after)
        return Draft(self.before, self.filler, self.after + piece)


def no_class(elements: Pattern) -> None:
    return None


@lru_cache(maxsize=4096)
def size(pattern: Pattern) -> float:
    """The paper's measure, in hundredths: 2 an item, 3 a list, 2 a word, and 1 any other constraint."""
    hundredths = sum(
        (3 if length else 2) + 2 * len(words) + len(tags) + (semantic_class is not None) + len(places)
        for words, tags, semantic_class, places, length in pattern
    )
    return hundredths / 100


def generalize_constraints(constraints: list[frozenset[str]]) -> list[frozenset[str]]:
    """The widest, if it contains the others. Otherwise both their union and no constraint at all."""
    if not all(constraints):
        return [ANY]
    union = ANY.union(*constraints)
    return [union] if union in constraints else [union, ANY]


def generalize_elements(ours: Pattern, theirs: Pattern, shared_class: SharedClass = no_class) -> Pattern:
    """The single elements, at most four, that match whatever either run of elements does.

    Only two items give an item. A semantic class stands in for words that were given up.
    """
    both = ours + theirs
    is_item = len(ours) == len(theirs) == 1 and not any(element.length for element in both)
    length = 0 if is_item else max(sum(element.width for element in run) for run in (ours, theirs))
    words = generalize_constraints([element.words for element in both])
    tags = generalize_constraints([element.tags for element in both])
    semantic_class = shared_class(both) if ANY in words else None
    places = frozenset.intersection(*(element.places for element in both))
    return tuple(
        Element(some_words, some_tags, None if some_words else semantic_class, places, length)
        for some_words, some_tags in product(words, tags)
    )

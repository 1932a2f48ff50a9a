"""Semantic classes: the nearest one that different words share, among the user's own and in WordNet."""

from functools import cache, reduce

from rapier_dsl.learners.rapier.coverage import Coverage
from rapier_dsl.learners.rapier.elements import Element, Pattern
from rapier_dsl.text.arrays import among
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.text.wordnet import ancestors, classes_of

# Each class that takes something in, with the number of links up to it, commoner senses first.
Distances = dict[str, int]


class Classes:
    """A declared class comes before any in WordNet, since the user wrote it for this task."""

    def __init__(self, tokens: Tokens, coverage: Coverage, declared: list[str], with_wordnet: bool) -> None:
        self._tokens = tokens
        self._coverage = coverage
        self._declared = declared
        self._with_wordnet = with_wordnet
        self._of_word = cache(self._find_of_word)

    def __call__(self, elements: Pattern) -> str | None:
        shared = reduce(_shared, map(self._of_element, elements))
        return min(shared, key=lambda name: (name not in self._declared, shared[name]), default=None)

    def _of_element(self, element: Element) -> Distances:
        if element.words:
            return reduce(_shared, (self._of_word(word, element.tags) for word in sorted(element.words)))
        if element.semantic_class is None:
            return {}
        if element.semantic_class in self._declared:
            return {element.semantic_class: 0}
        return ancestors(element.semantic_class)

    def _find_of_word(self, word: str, tags: frozenset[str]) -> Distances:
        """What holds of the word however the documents spell it, under any of these tags."""
        places = self._coverage.where("word", word)
        found = {
            name: 0 for name in self._declared if among(places, self._coverage.where("class", name)).any()
        }
        if not self._with_wordnet:
            return found
        ids, numbers = self._tokens.ids[places].tolist(), self._tokens.tags[places].tolist()
        uses = {(self._tokens.vocabulary.texts[id], TAGS[tag]) for id, tag in zip(ids, numbers, strict=True)}
        senses = [classes_of(text, tag) for text, tag in sorted(uses) if not tags or tag in tags]
        return found | (reduce(_shared, senses) if senses else {})


def _shared(ours: Distances, theirs: Distances) -> Distances:
    return {name: links + theirs[name] for name, links in ours.items() if name in theirs}

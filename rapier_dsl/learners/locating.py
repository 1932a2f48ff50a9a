"""Finds labels among a document's tokens: marked spans by their offsets, values by their spelling."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate

from rapier_dsl.text.documents import Span
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

# Token positions in the batch, the end excluded.
Run = tuple[int, int]
CLOSING = ".,"


class Unusable(Exception):
    """A label that no rule could reproduce. The message says why."""


class Locator:
    """One document of a batch."""

    def __init__(self, tokens: Tokens, index: int) -> None:
        self.tokens = tokens
        self.text = tokens.documents[index].text
        self.first = int(tokens.firsts[index])
        self.positions = slice(self.first, int(tokens.firsts[index + 1]) - 1)

    def marked(self, span: Span) -> Run:
        """The tokens of a span. White space at its edges does not matter."""
        if not 0 <= span.start < span.end <= len(self.text):
            raise Unusable(f"has the offsets {span.start} to {span.end}, which are no stretch of the text")
        text = self.text[span.start : span.end]
        if span.text and span.text.split() != text.split():
            raise Unusable("is not what the text has at its offsets")
        starts, ends = self._offsets
        low, high = bisect_right(ends, span.start), bisect_left(starts, span.end)
        if low >= high:
            raise Unusable("is only white space")
        if starts[low] < span.start or ends[high - 1] > span.end:
            raise Unusable("starts or ends inside a token")
        return self.first + low, self.first + high

    def occurrences(self, value: str) -> list[Run]:
        """Where the value stands, whatever the case and spacing; failing that, without its closing stop."""
        squeezed = "".join(words(value))
        bare = squeezed.rstrip(CLOSING)
        if runs := self._find(squeezed) or self._find(bare):
            return runs
        if bare and bare in self._squeezed:
            raise Unusable("starts or ends inside a token")
        raise Unusable("is not in the text")

    def equivalents(self, value: str) -> list[Run]:
        """Every run that scoring takes for this value: with a closing stop or comma, and without."""
        runs = []
        for start, end in self._find("".join(words(value)).rstrip(CLOSING)):
            runs.append((start, end))
            while end < self.positions.stop and not self._words[end - self.first].strip(CLOSING):
                end += 1
                runs.append((start, end))
        return runs

    def _find(self, squeezed: str) -> list[Run]:
        runs = []
        at = self._squeezed.find(squeezed) if squeezed else -1
        while at >= 0:
            if at in self._edges and at + len(squeezed) in self._edges:
                runs.append((self._edges[at], self._edges[at + len(squeezed)]))
            at = self._squeezed.find(squeezed, at + 1)
        return runs

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        return self.tokens.starts[self.positions].tolist(), self.tokens.ends[self.positions].tolist()

    @cached_property
    def _words(self) -> list[str]:
        spelled = self.tokens.vocabulary.words
        return [spelled[word] for word in self.tokens.words[self.positions].tolist()]

    @cached_property
    def _squeezed(self) -> str:
        return "".join(self._words)

    @cached_property
    def _edges(self) -> dict[int, int]:
        """The position at each offset of the squeezed text where tokens meet."""
        offsets = accumulate(map(len, self._words), initial=0)
        return {offset: position for position, offset in enumerate(offsets, self.first)}

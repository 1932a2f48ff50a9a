"""What every token test can do, and the two ways in which most are written."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from rapier_dsl.errors import RapierError
from rapier_dsl.text.arrays import Ints, Mask, Positions, Spans
from rapier_dsl.text.tokens import Tokens


class BadValue(RapierError):
    """A value with which a test cannot work."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message}. {self.remedy}".strip()


class Check(ABC):
    """A test of one token. Checks are frozen and hold no ids, so they can be compared, hashed and pickled."""

    __slots__ = ()

    @property
    def words(self) -> frozenset[str] | None:
        """Folded words, one of which a token must be to pass, if such are known."""
        return None

    @abstractmethod
    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        """Whether the token at each position passes. Nothing does at a boundary or outside the batch."""

    @abstractmethod
    def _mask(self, tokens: Tokens) -> Mask: ...

    def _where(self, tokens: Tokens) -> Positions:
        return self.mask(tokens).nonzero()[0]

    def mask(self, tokens: Tokens) -> Mask:
        """Whether each token of the batch passes."""
        return tokens.cached(self, self._mask)

    def where(self, tokens: Tokens) -> Positions:
        """The tokens of the batch that pass."""
        return tokens.cached((self, "where"), self._where)


class TextCheck(Check):
    """A test of a token's text alone. It runs once for each text that it is asked about."""

    __slots__ = ()
    # Whether a text's outline decides it.
    outlined: ClassVar[bool] = False

    @abstractmethod
    def accepts(self, text: str) -> object: ...

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return tokens.vocabulary.passes(self, self.accepts, tokens.ids.take(at, mode="clip"), self.outlined)

    def _mask(self, tokens: Tokens) -> Mask:
        return tokens.vocabulary.passes(self, self.accepts, tokens.ids, self.outlined)


class ContextCheck(Check):
    """A test that looks at a token's neighbours, and so runs over the whole batch."""

    __slots__ = ()

    def holds(self, tokens: Tokens, at: Ints) -> Mask:
        return self.mask(tokens).take(at, mode="clip")


def covered(spans: Spans, size: int) -> Mask:
    """Which of `size` positions lie inside some span."""
    depth = np.bincount(spans.starts, minlength=size) - np.bincount(spans.ends, minlength=size)
    return depth.cumsum() > 0

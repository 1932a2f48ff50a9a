"""One slot's labels as the search uses them: which matches are right, and how many answers they give."""

from typing import NamedTuple

import numpy as np

from rapier_dsl.evaluate.answers import value_key
from rapier_dsl.learners.examples import Fillers
from rapier_dsl.text.arrays import Ints, Positions, among
from rapier_dsl.text.tokens import Tokens


class Judged(NamedTuple):
    right: Ints
    wrong: Ints


class Labels:
    """`positives` are the matches to learn: those of the fillers that the user's rules have not `found`.

    The rest of what scoring accepts, such as an unmarked mention of a filler, is neither right nor wrong.
    """

    def __init__(self, tokens: Tokens, fillers: Fillers, found: Positions) -> None:
        filled = fillers.accepted_filler[among(fillers.accepted.keys(), found)]
        wanted = ~np.isin(fillers.filler, filled)
        spans = fillers.spans.take(wanted)
        self.positives = spans.keys()
        self._accepted = fillers.accepted.keys()
        numbers: dict[tuple[int, str], int] = {}
        answers = zip(
            fillers.filler[wanted].tolist(),
            map(value_key, map(tokens.text, *spans, strict=True)),
            strict=True,
        )
        self._answers = np.array([numbers.setdefault(answer, len(numbers)) for answer in answers], np.intp)

    def judge(self, matches: Ints) -> Judged:
        is_accepted = among(matches, self._accepted)
        accepted = matches[is_accepted]
        return Judged(accepted[among(accepted, self.positives)], matches[~is_accepted])

    def answers(self, right: Ints) -> Ints:
        """A number for each match. One string in one document has one, so finding it twice earns nothing."""
        numbers: Ints = self._answers[self.positives.searchsorted(right)]
        return numbers

    def count(self, right: Ints) -> int:
        return len(set(self.answers(right).tolist()))

"""Step 1 of turning matches into answers: each proposal's score, and whether it stands."""

from collections.abc import Callable

import numpy as np

from rapier_dsl.engine.rules import Heading
from rapier_dsl.text.arrays import Ints, Mask


class Tally:
    """The rules that matched each proposal of one slot, record type or category."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.score = np.zeros(size, np.intp)
        self.certain = np.zeros(size, np.bool_)
        self.rejected = np.zeros(size, np.bool_)
        self.hits: list[tuple[Heading, Ints]] = []

    def add(self, rule: Heading, rows: Ints) -> None:
        """The rows are distinct: a rule counts once, however often it matches."""
        if not len(rows):
            return
        self.hits.append((rule, rows))
        if rule.kind == "reject":
            self.rejected[rows] = True
        elif rule.weight is None:
            self.certain[rows] = True
        else:
            np.add.at(self.score, rows, rule.weight)

    def can_stand(self, rows: Ints | slice, to_gain: int) -> Mask:
        """Whether each row would stand if its score rose by that much."""
        found: Mask = (self.certain[rows] | (self.score[rows] > -to_gain)) & ~self.rejected[rows]
        return found

    def standing(self) -> Mask:
        return self.can_stand(slice(None), 0)

    def standing_rows(self) -> Ints:
        return self.standing().nonzero()[0]

    def first_rules(self, rows: Ints) -> Ints:
        """The number of the earliest rule that proposed each row."""
        numbers = np.zeros(self.size, np.intp)
        for rule, matched in reversed(self.hits):
            if rule.kind not in ("weigh", "reject"):
                numbers[matched] = rule.number
        return numbers[rows]

    def rules(self, rows: Ints) -> list[tuple[Heading, ...]]:
        """The rules that matched each row, in the program's order."""
        return self._gathered(rows, lambda rule: rule)

    def origins(self, rows: Ints) -> list[tuple[str, ...]]:
        return self._gathered(rows, lambda rule: rule.origin)

    def _gathered[T](self, rows: Ints, describe: Callable[[Heading], T]) -> list[tuple[T, ...]]:
        if len(self.hits) == 1:
            return [(describe(self.hits[0][0]),)] * len(rows)
        places = np.full(self.size, -1, np.int32)
        places[rows] = np.arange(len(rows))
        found: list[tuple[T, ...]] = [()] * len(rows)
        for rule, matched in sorted(self.hits, key=lambda hit: hit[0].number):
            wanted, described = places[matched], (describe(rule),)
            for place in wanted[wanted >= 0].tolist():
                found[place] += described
        return found

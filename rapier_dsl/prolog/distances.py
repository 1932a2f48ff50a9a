"""Bounds on the distances between positions, and all that follows from them."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, product
from math import inf

from attrs import frozen

from rapier_dsl.prolog.terms import Variable
from rapier_dsl.syntax.spelling import MAX_DIGITS

# Further than any document reaches, and still a number that a rule may hold.
FAR: int = 10**MAX_DIGITS - 1


@frozen
class Distance:
    """least <= second - first <= most"""

    first: Variable
    least: int
    most: int
    second: Variable

    def starting_at(self, position: Variable) -> Distance:
        return self if self.first == position else Distance(self.second, -self.most, -self.least, self.first)

    def touches(self, position: Variable) -> bool:
        return position in (self.first, self.second)


def ends(distances: Iterable[Distance]) -> list[Variable]:
    return list(dict.fromkeys(end for each in distances for end in (each.first, each.second)))


def among(kept: Collection[Variable], distances: list[Distance]) -> list[Distance]:
    """What distances that can hold say of these positions, when the others may be any numbers."""
    distances = [each for each in distances if each.first != each.second]
    for position in ends(distances):
        if position not in kept:
            own = _tightest(each.starting_at(position) for each in distances if each.touches(position))
            distances = [each for each in distances if not each.touches(position)]
            distances += [
                Distance(a.second, _bound(b.least - a.most), _bound(b.most - a.least), b.second)
                for a, b in combinations(own, 2)
            ]
    bounded = [each for each in _tightest(distances) if (each.least, each.most) != (-FAR, FAR)]
    return [each.starting_at(each.second) if each.most < 0 else each for each in bounded]


def _bound(distance: int) -> int:
    return distance if abs(distance) < FAR // 2 else FAR if distance > 0 else -FAR


def _tightest(distances: Iterable[Distance]) -> Iterator[Distance]:
    """One distance for each pair of positions."""
    pairs: dict[frozenset[Variable], Distance] = {}
    for each in distances:
        pair = frozenset((each.first, each.second))
        known = pairs.get(pair, each)
        same_way = each.starting_at(known.first)
        pairs[pair] = Distance(
            known.first, max(known.least, same_way.least), min(known.most, same_way.most), known.second
        )
    return iter(pairs.values())


def can_hold(distances: list[Distance]) -> bool:
    """Floyd and Warshall's shortest paths: the bounds conflict if a position must come before itself."""
    index = {position: number for number, position in enumerate(ends(distances))}
    most = [[0 if a == b else inf for b in index] for a in index]
    for each in distances:
        a, b = index[each.first], index[each.second]
        most[a][b], most[b][a] = min(most[a][b], each.most), min(most[b][a], -each.least)
    for via, a in product(range(len(index)), repeat=2):
        most[a] = [
            min(direct, most[a][via] + onward) for direct, onward in zip(most[a], most[via], strict=True)
        ]
    return all(row[a] >= 0 for a, row in enumerate(most))


def reached(start: Variable, links: list[tuple[Variable, Variable]]) -> set[Variable]:
    found = {start}
    while more := {b for pair in links for a, b in (pair, pair[::-1]) if a in found and b not in found}:
        found |= more
    return found

"""A hypothesis: chains of neighbouring words, and words that must be absent.

In the paper's terms a step is a `wordpos` with its properties, a gap is a `next` with a range,
and the steps of a field are a `fragment`.
"""

from typing import Literal, NamedTuple

from rapier_dsl.syntax.nodes import Anchor, Item, Look, Pattern, Ref, Repeat, Test, Wildcard


class Step(NamedTuple):
    """From `least` to `most` tokens that pass the tests; or a named `phrase`; or a place, the `anchor`."""

    tests: tuple[Test, ...] = ()
    least: int = 1
    most: int = 1
    field: str | None = None
    anchor: Anchor | Look | None = None
    phrase: Ref | None = None

    @property
    def is_token(self) -> bool:
        return self.least == self.most == 1 and not self.phrase

    @property
    def is_gap(self) -> bool:
        return not (self.tests or self.field or self.anchor or self.phrase)

    @property
    def word(self) -> str | None:
        """The one word that the step asks for."""
        named = (test for test in self.tests if test.key == "word" and not test.negated)
        return next((str(test.values[0]) for test in named), None)

    @property
    def pattern(self) -> Pattern:
        token = Item(self.tests) if self.tests else Wildcard()
        return (
            self.anchor or self.phrase or (token if self.is_token else Repeat(token, self.least, self.most))
        )

    def testing(self, test: Test) -> Step:
        """The step with one test more. Tests are kept in one order, so that equal steps compare equal."""
        return self._replace(tests=tuple(sorted({*self.tests, test}, key=_test_order)))

    def without(self, test: Test) -> Step:
        return self._replace(tests=tuple(other for other in self.tests if other != test))

    def between(self, least: int, most: int) -> Step:
        return self._replace(least=least, most=most)


Chain = tuple[Step, ...]
LINE_START = Step(least=0, most=0, anchor=Anchor("^"))
LINE_END = Step(least=0, most=0, anchor=Anchor("$"))


class Clause(NamedTuple):
    """All the chains match in one document, which lacks the `absent` tokens. Only the first has fields.

    A clause with a `scope`, a line or a sentence, has that one chain and nothing else.
    """

    chains: tuple[Chain, ...] = ()
    absent: tuple[Step, ...] = ()
    scope: str | None = None

    @property
    def size(self) -> int:
        """How many things the clause asks."""
        steps = (step for chain in (*self.chains, self.absent) for step in chain)
        return bool(self.scope) + sum(len(step.tests) + bool(step.anchor or step.phrase) for step in steps)

    def spliced(self, chain: int, start: int, end: int, *steps: Step) -> Clause:
        """The clause with these steps in place of one chain's from `start` to `end`."""
        old = self.chains[chain]
        new = tidy((*old[:start], *steps, *old[end:]))
        return self._replace(
            chains=(*self.chains[:chain], *([new] if new else []), *self.chains[chain + 1 :])
        )

    def replaced(self, chain: int, number: int, *steps: Step) -> Clause:
        return self.spliced(chain, number, number + 1, *steps)


def word_test(word: str, negated: bool = False) -> Test:
    return Test("word", (word,), negated)


def gap(least: int, most: int) -> Step:
    return Step(least=least, most=most)


def border(side: Literal["after", "before"], test: Test) -> Step:
    """A place that is not after, or not before, a token that passes the test."""
    return Step(least=0, most=0, anchor=Look(side, Item((test,)), negated=True))


def field_edges(chain: Chain) -> list[int]:
    """The edges where each field starts and ends, in order. Edge i lies before step i."""
    fields = [None, *(step.field for step in chain), None]
    edges = []
    for edge in range(len(chain) + 1):
        before, after = fields[edge : edge + 2]
        if before != after:
            edges += [edge] * (bool(before) + bool(after))
    return edges


def layout_of(chain: Chain) -> tuple[str, ...]:
    """The chain's fields, in text order."""
    return tuple(str(chain[edge].field) for edge in field_edges(chain)[::2])


def tidy(chain: Chain) -> Chain:
    """Without empty steps and loose gaps at the ends, and with like neighbours as one run."""
    steps: list[Step] = []
    for step in chain:
        if steps and steps[-1].between(step.least, step.most) == step and not (step.word or step.phrase):
            steps[-1] = step.between(steps[-1].least + step.least, steps[-1].most + step.most)
        elif (step.most or step.anchor) and (steps or not step.is_gap):
            steps.append(step)
    return tuple(steps[:-1] if steps and steps[-1].is_gap else steps)


def _test_order(test: Test) -> tuple[bool, bool, str, str]:
    return test.negated, test.key not in ("word", "stem"), test.key, repr(test.values)

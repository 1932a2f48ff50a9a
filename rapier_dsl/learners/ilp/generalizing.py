"""The operators that make a clause looser. The search tries them on its best hypothesis only."""

from collections.abc import Iterable, Iterator

from rapier_dsl.learners.ilp.clauses import Chain, Clause, Step, field_edges, gap, layout_of, word_test
from rapier_dsl.learners.ilp.tasks import LONGEST_GAP
from rapier_dsl.syntax.nodes import Test
from rapier_dsl.text import forms

Clauses = Iterator[Clause]


def widen(clause: Clause) -> Clauses:
    """Two neighbours may lie one token further apart, or a run may be one token longer or shorter."""
    for chain, number, step in _steps(clause):
        if step.is_gap or step.least < step.most:
            if step.most < LONGEST_GAP:
                yield clause.replaced(chain, number, step.between(step.least, step.most + 1))
            if step.least > bool(step.field):
                yield clause.replaced(chain, number, step.between(step.least - 1, step.most))
        elif number and _are_neighbours(clause.chains[chain][number - 1], step):
            yield clause.replaced(chain, number, gap(0, 1), step)


def word_to_property(clause: Clause) -> Clauses:
    """A word gives way to its stem, or to any number, capitalized word and so on."""
    for chain, number, step in _steps(clause):
        if step.word:
            for test in _properties_of(step.word):
                yield clause.replaced(chain, number, step.without(word_test(step.word)).testing(test))


def drop_condition(clause: Clause) -> Clauses:
    """A scope, a negated word, an anchor or a test goes: later conditions may have made it needless."""
    if clause.scope:
        yield clause._replace(scope=None)
    for absent in clause.absent:
        yield clause._replace(absent=tuple(other for other in clause.absent if other != absent))
    for chain, number, step in _steps(clause):
        if step.anchor or (len(step.tests) > 1 and not step.field):
            yield clause.replaced(chain, number)
        for test in step.tests:
            yield clause.replaced(chain, number, step.without(test))


def free_field(clause: Clause, initial: Iterable[Clause]) -> Clauses:
    """One field of a record goes back to what it was in the initial clause."""
    chain = clause.chains[0]
    marks = field_edges(chain)
    for first in initial:
        if len(marks) > 2 and layout_of(first.chains[0]) == layout_of(chain):
            free = [step for step in first.chains[0] if step.field]
            for step, start, end in zip(free, marks[::2], marks[1::2], strict=True):
                yield clause.spliced(0, start, end, step)


def generalizations(clause: Clause) -> Clauses:
    for operator in (drop_condition, word_to_property, widen):
        yield from (
            found for found in operator(clause) if found.chains and all(map(_says_much, found.chains))
        )


def _are_neighbours(first: Step, second: Step) -> bool:
    return bool(first.most and second.most) and not (first.is_gap or (first.field and second.field))


def _properties_of(word: str) -> list[Test]:
    if forms.is_letters(word):
        return [Test("stem", (word,)), Test("is", ("capitalized",)), Test("is", ("upper",))]
    return [Test("is", ("number" if forms.is_number(word) else "punct",))]


def _says_much(chain: Chain) -> bool:
    """A chain with no field and no word matches nearly every document, at great cost."""
    keys = {test.key for step in chain for test in step.tests if not test.negated}
    return any(step.field for step in chain) or not keys.isdisjoint(("word", "stem", "class"))


def _steps(clause: Clause) -> Iterator[tuple[int, int, Step]]:
    for chain, steps in enumerate(clause.chains):
        for number, step in enumerate(steps):
            yield chain, number, step

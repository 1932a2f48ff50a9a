"""What the variables of a clause stand for, and the token that it asks for at each position."""

import re

from attrs import evolve

from rapier_dsl.prolog.distances import Distance, ends
from rapier_dsl.prolog.goals import Agreement, Goals
from rapier_dsl.prolog.terms import Variable
from rapier_dsl.syntax import nodes


class Places:
    """The places of a conjunction. Inside a negation, `outer` holds those of the rest of the clause."""

    def __init__(self, goals: Goals, outer: Places | None = None) -> None:
        self.outer = outer
        self.words: dict[Variable, Variable] = dict(outer.words) if outer else {}
        self.fragments = {words: (first, last) for first, last, words in goals.fragments}
        # The positions at which a token must stand. Any other may lie outside the text.
        self.tokens: dict[Variable, list[nodes.Literal | nodes.Test]] = {}
        self.agreements: list[Agreement] = []
        self.distances = list(goals.distances)
        for position, literal in goals.literals:
            self.tokens.setdefault(position, []).append(literal)
        for position, word in goals.words:
            self.tokens.setdefault(position, [])
            if self.words.setdefault(word, position) != position:
                self.agreements.append(Agreement("same_word", self.words[word], position))
        for first, last, _ in goals.fragments:
            self.tokens |= {position: self.tokens.get(position, []) for position in (first, last)}
        for subject, test in goals.tests:
            is_about_place = test.key in ("in", "at") and subject not in self.words
            self.tokens.setdefault(subject if is_about_place else self._word(subject), []).append(test)
        for each in goals.agreements:
            self.agreements.append(evolve(each, first=self._word(each.first), second=self._word(each.second)))
        for first, second in goals.equalities:
            if first in self.words or second in self.words:
                self.agreements.append(Agreement("same_word", self._word(first), self._word(second)))
            else:
                self.distances.append(Distance(first, 0, 0, second))
        self._check_roles(goals)

    def element(self, position: Variable) -> nodes.Pattern:
        """What matches the token at a position."""
        wanted = self.tokens.get(position, [])
        if not wanted:
            return self.outer.element(position) if self.outer else nodes.Wildcard()
        if len(wanted) == 1 and isinstance(wanted[0], nodes.Literal):
            return wanted[0]
        tests = [
            nodes.Test("word", (each.text,), place=each.place) if isinstance(each, nodes.Literal) else each
            for each in wanted
        ]
        return nodes.Item(tuple(tests))

    def _word(self, variable: Variable) -> Variable:
        if variable not in self.words:
            remedy = f"Take it from the text first: {variable.name}@Doc:P. Only single words have properties."
            raise variable.error(f"'{variable.name}' does not stand for a word", remedy)
        return self.words[variable]

    def _check_roles(self, goals: Goals) -> None:
        positions = dict.fromkeys([*self.tokens, *ends(self.distances)])
        taken = {goals.document}
        outer_fragments = self.outer.fragments if self.outer else {}
        for variable in [
            *outer_fragments,
            *positions,
            *self.words,
            *(words for _, _, words in goals.fragments),
        ]:
            if variable in taken:
                remedy = "Give each document, position, word and fragment a variable of its own."
                raise variable.error(f"'{variable.name}' stands for two different things", remedy)
            taken.add(variable)


def unused_name(variable: Variable, taken: set[str]) -> str:
    """The variable's name as rules spell names: `DueDate` gives `due_date`. It is added to those taken."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|'", "_", variable.name).lower().replace("_ ", "p")
    while name in taken:
        name += "_"
    taken.add(name)
    return name

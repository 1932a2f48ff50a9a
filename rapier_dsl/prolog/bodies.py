"""The body of a clause in the paper's notation, as the conditions of one or more rules."""

from collections.abc import Iterator
from itertools import product
from math import prod

from rapier_dsl.prolog.distances import FAR, Distance, among, can_hold, ends, reached
from rapier_dsl.prolog.goals import Agreement, Goals, Vocabulary, named_apart
from rapier_dsl.prolog.places import Places, unused_name
from rapier_dsl.prolog.terms import Clause, Compound, Term, Variable
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import RuleError, rule_error

MAX_GOALS = 100
MAX_RULES = 64


def bodies(clause: Clause, document: Variable, vocabulary: Vocabulary) -> list[Body]:
    """A body for each way in which the clause can hold: a rule has no `;`."""
    found: list[Body] = []
    for branch in _branches(named_apart(Compound(",", clause.goals or (Compound("true"),))), clause):
        goals, negations = Goals(document, vocabulary), []
        for goal in branch:
            if isinstance(goal, Compound) and goal.signature == "\\+/1":
                negations += [(goal, inner) for inner in _branches(goal.arguments[0], clause)]
            else:
                goals.add(goal)
        negated: list[tuple[Term, Goals]] = [
            (goal, Goals(document, vocabulary).with_all(inner)) for goal, inner in negations
        ]
        found += _ways(goals, negated, clause)
        _check_count(len(found), clause)
    if not found:
        remedy = "Check the bounds of each next(...) against the others."
        raise rule_error("this clause can never hold: its distances conflict", clause.place, remedy)
    return found


def _branches(term: Term, clause: Clause) -> list[list[Term]]:
    match term:
        case Compound(";", options) if options:
            branches = [branch for option in options for branch in _branches(option, clause)]
        case Compound(",", goals) if goals:
            parts = [_branches(goal, clause) for goal in goals]
            _check_count(prod(map(len, parts)), clause)
            branches = [[goal for part in chosen for goal in part] for chosen in product(*parts)]
        case _:
            return [[term]]
    if max(map(len, branches)) > MAX_GOALS:
        raise rule_error(
            f"this clause has more than the limit of {MAX_GOALS} goals", clause.place, "Split it."
        )
    return branches


def _check_count(ways: int, clause: Clause) -> None:
    if ways > MAX_RULES:
        message = f"this clause would become more than the limit of {MAX_RULES} rules"
        raise rule_error(message, clause.place, "For a choice of words, write W@Doc:P, member(W, [a, b]).")


def _ways(goals: Goals, negations: list[tuple[Term, Goals]], clause: Clause) -> Iterator[Body]:
    """Two words agree if they are at different places and agree there, or if they are one and the same."""
    places = Places(goals)
    distances = places.distances + [Distance(first, 0, FAR, last) for first, last, _ in goals.fragments]
    options: list[list[Agreement | Distance]] = []
    for each in places.agreements:
        same = Distance(each.first, 0, 0, each.second)
        if each.first != each.second:
            options.append([each, same] if can_hold([*distances, same]) else [each])
    _check_count(prod(map(len, options)), clause)
    for chosen in product(*options):
        added = [each for each in chosen if isinstance(each, Distance)]
        if can_hold(distances + added):
            agreements = [each for each in chosen if isinstance(each, Agreement)]
            yield Body(goals, places, places.distances + added, agreements, negations)


class Body:
    def __init__(
        self,
        goals: Goals,
        places: Places,
        distances: list[Distance],
        agreements: list[Agreement],
        negations: list[tuple[Term, Goals]],
    ) -> None:
        self._categories, self._places, self._distances = goals.categories, places, distances
        self._agreements, self._negations = agreements, negations
        self._labels: dict[Variable, str] = {}
        self._taken: set[str] = set()

    def captured(self, outputs: list[Variable]) -> list[Variable]:
        """The head's variables, less the positions that only say where the others lie."""
        places = self._places
        edges = {edge for each in outputs if each not in places.tokens for edge in self._edges(each)}
        return [output for output in outputs if output not in edges]

    def links(self, outputs: list[Variable]) -> bool:
        """Whether distances and fragments tie all of these together."""
        ties = [(each.first, each.second) for each in among(self._places.tokens, self._distances)]
        ties += map(self._edges, outputs)
        return reached(self._edges(outputs[0])[0], ties) >= {self._edges(output)[0] for output in outputs}

    def conditions(self, slots: dict[Variable, str]) -> tuple[nodes.Condition, ...]:
        self._taken = set(slots.values())
        spans = {slot: self._edges(output) for output, slot in slots.items()}
        # A slot of one token is captured where it stands, and its name serves as that place's label.
        captures = {first: slot for slot, (first, last) in spans.items() if first == last}
        self._labels = dict(captures)
        unused = [
            Distance(a, 0, FAR, b) for words, (a, b) in self._places.fragments.items() if words not in slots
        ]
        links: list[nodes.Condition] = [
            *map(self._next, among(self._places.tokens, self._distances + unused)),
            *map(self._agree, self._agreements),
            *(
                nodes.Fragment(self._label(first), self._label(last), slot)
                for slot, (first, last) in spans.items()
                if slot not in captures.values()
            ),
            *self._categories,
            *(nodes.Not(each) for goal, goals in self._negations for each in self._forbidden(goal, goals)),
        ]
        tokens = [
            nodes.Capture(captures[position], self._places.element(position))
            if position in captures
            else self._labelled(self._places, position, position in self._labels)
            for position in self._places.tokens
        ]
        return (*tokens, *links)

    def _edges(self, output: Variable) -> tuple[Variable, Variable]:
        places = self._places
        position = places.words.get(output, output)
        if output not in places.fragments and position not in places.tokens:
            remedy = f"Take it from the text: fragment(Doc, P, Q, {output.name})."
            raise output.error(f"no goal gives '{output.name}' a value", remedy)
        return places.fragments.get(output, (position, position))

    def _label(self, position: Variable) -> str:
        if position not in self._labels:
            self._labels[position] = unused_name(position, self._taken)
        return self._labels[position]

    def _labelled(self, places: Places, position: Variable, wanted: bool) -> nodes.Pattern:
        element = places.element(position)
        return nodes.Labelled(element, self._label(position)) if wanted else element

    def _next(self, distance: Distance) -> nodes.Next:
        return nodes.Next(
            self._label(distance.first), distance.least, distance.most, self._label(distance.second)
        )

    def _agree(self, agreement: Agreement) -> nodes.Agree:
        first, second = self._label(agreement.first), self._label(agreement.second)
        return nodes.Agree(agreement.kind, first, second, agreement.edits)

    def _forbidden(self, negation: Term, goals: Goals) -> list[nodes.Condition]:
        """Conditions of which none may hold."""
        outer, inner = self._places, Places(goals, self._places)
        distances = [*inner.distances, *self._pinned(negation, [*inner.tokens, *ends(inner.distances)])]
        if not can_hold(distances):
            return []
        distances = among([*outer.tokens, *inner.tokens], distances)
        match [*goals.categories, *inner.agreements, *goals.fragments], list(inner.tokens), distances:
            case [nodes.Category() as category], [], []:
                return [category]
            case [Agreement() as each], [], [] if each.first != each.second:
                return [self._agree(each), self._next(Distance(each.first, 0, 0, each.second))]
            case [], [], [distance]:
                return [self._next(distance)]
            case [], [_, *_], _:
                return [self._row(negation, inner, distances)]
        raise _not_negatable(negation)

    def _pinned(self, negation: Term, mentioned: list[Variable]) -> Iterator[Distance]:
        """A position that has no token of its own is known to a negation only by its offset from one."""
        tokens = self._places.tokens
        for position in dict.fromkeys(mentioned):
            if position not in tokens and any(each.touches(position) for each in self._distances):
                known = among([*tokens, position], self._distances)
                exact = [each for each in known if each.touches(position) and each.least == each.most]
                if not exact:
                    raise _not_negatable(negation)
                yield exact[0]

    def _row(self, negation: Term, inner: Places, distances: list[Distance]) -> nodes.Pattern:
        """Tokens that follow one another, with gaps, as one pattern."""
        onward = {each.first: each for each in distances if each.least > 0}
        positions = {*inner.tokens, *ends(distances)}
        firsts = positions - {each.second for each in distances}
        if len(firsts) != 1 or not len(onward) == len(distances) == len(positions) - 1:
            raise _not_negatable(negation)
        position = firsts.pop()
        parts = [self._labelled(inner, position, position in self._places.tokens)]
        while step := onward.get(position):
            if step.most > 1:
                parts.append(nodes.Repeat(nodes.Wildcard(), step.least - 1, step.most - 1))
            position = step.second
            parts.append(self._labelled(inner, position, position in self._places.tokens))
        return nodes.sequence(*parts)


def _not_negatable(negation: Term) -> RuleError:
    remedy = (
        r"Negate one goal, or words in a fixed order with their next(...) goals: \+ (no@Doc:Q, next(Q, P))."
    )
    return negation.error("cannot convert this negation", remedy)

"""A regular expression as a finite automaton whose states are made when a text first reaches them.

A backtracking matcher gives one match from a start, and may take exponential time. Rules need every match,
and an automaton finds them all in one pass. Python's own parser reads the expression and Python's own
matcher tests single characters, so the syntax and the character classes are exactly those of `re`.
"""

import re
import threading
from collections.abc import Callable, Iterable
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from rapier_dsl.errors import LimitError

MAX_STATE_NODES = 2_000_000
_MAX_REMEMBERED_STEPS = 200_000
_LONGEST_REMEMBERED_TEXT = 64
_MAX_COPIES = 300

# A parsed expression: a sequence of operators, each with its argument.
Tree = Any
_ANYTHING = _parser.parse("(?s:.*)")
_ACCEPT = 0


def parse(source: str, flags: int) -> Tree:
    return _parser.parse(source, flags)


class Graph:
    """Thompson's construction: a node tests one character, or has no test and only branches.

    What an automaton cannot do (look around, refer back, refuse to give back, count very far) is loosened.
    The graph then accepts too much, and `is_exact` is false.
    """

    def __init__(self, tree: Tree) -> None:
        self.tests: list[Callable[[str], object] | None] = [None]
        self.onward: list[list[int]] = [[]]
        self.is_exact = True
        self._compiled: dict[str, Callable[[str], object]] = {}
        self._groups = dict(_groups(tree, tree.state.flags))
        self.start = self._sequence(tree, tree.state.flags, 1, _ACCEPT)

    def _node(self, onward: list[int], test: Callable[[str], object] | None = None) -> int:
        self.tests.append(test)
        self.onward.append(onward)
        return len(self.tests) - 1

    def _sequence(self, tree: Tree, flags: int, copies: int, after: int) -> int:
        """The first node of a path through `tree` to `after`. Repeats around it build it `copies` times."""
        for operator, argument in reversed(list(tree)):
            after = self._element(operator, argument, flags, copies, after)
        return after

    def _element(self, operator: Any, argument: Any, flags: int, copies: int, after: int) -> int:
        def path(tree: Tree) -> int:
            return self._sequence(tree, flags, copies, after)

        match operator.name:
            case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                return self._node([after], self._test(operator, argument, flags))
            case "BRANCH":
                return self._node([path(branch) for branch in argument[1]])
            case "SUBPATTERN":
                return self._sequence(argument[3], _flags_inside(argument, flags), copies, after)
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self._repeat(argument, flags, copies, after)
        self.is_exact = False
        match operator.name:
            case "POSSESSIVE_REPEAT":
                return self._repeat(argument, flags, copies, after)
            case "ATOMIC_GROUP":
                return path(argument)
            case "GROUPREF_EXISTS":
                return self._node([path(argument[1]), path(argument[2] or ())])
            case "GROUPREF":
                return self._reference(argument, flags, copies, after)
        return after

    def _test(self, operator: Any, argument: Any, flags: int) -> Callable[[str], object]:
        key = f"{operator} {argument} {flags}"
        if key not in self._compiled:
            state = _parser.State()
            state.flags = flags
            self._compiled[key] = _compiler.compile(_parser.SubPattern(state, [(operator, argument)])).match
        return self._compiled[key]

    def _repeat(self, argument: Any, flags: int, copies: int, after: int) -> int:
        low, high, body = argument
        is_open = high == _parser.MAXREPEAT
        count = max(low if is_open else high, 1)
        if count > 1 and copies * count > _MAX_COPIES:
            self.is_exact = False
            low, is_open, count = min(low, 1), True, 1
        copies *= count
        first = after
        if is_open:
            loop = self._node([after])
            again = self._sequence(body, flags, copies, loop)
            self.onward[loop].append(again)
            first, low = (again, low - 1) if low else (loop, 0)
        else:
            for _ in range(high - low):
                first = self._node([self._sequence(body, flags, copies, first), after])
        for _ in range(low):
            first = self._sequence(body, flags, copies, first)
        return first

    def _reference(self, group: int, flags: int, copies: int, after: int) -> int:
        """What a group matched matches the group's pattern again, unless case is ignored only here."""
        groups, self._groups = self._groups, {}
        tree, own_flags = groups.get(group, (_ANYTHING, flags))
        if flags & ~own_flags & re.IGNORECASE:
            tree = _ANYTHING
        first = self._sequence(tree, own_flags, copies, after)
        self._groups = groups
        return first


def _flags_inside(group: Any, flags: int) -> int:
    _, added, removed, _ = group
    if added & (re.ASCII | re.UNICODE):
        flags &= ~int(re.ASCII | re.UNICODE)
    return int((flags | added) & ~removed)


def _groups(tree: Tree, flags: int) -> Iterable[tuple[int, tuple[Tree, int]]]:
    """The groups that stand outside any repeat or choice, with their patterns and flags."""
    for operator, argument in tree:
        if operator.name == "SUBPATTERN":
            inside = _flags_inside(argument, flags)
            yield argument[0], (argument[3], inside)
            yield from _groups(argument[3], inside)


class State(dict[str, "State"]):
    """`state[text]` is the state after reading that text. Number 0 is dead: nothing can match from it."""

    __slots__ = ("accepts", "automaton", "nodes", "number")

    def __init__(self, automaton: Automaton, nodes: frozenset[int]) -> None:
        self.automaton = automaton
        self.nodes = nodes
        self.number = len(automaton.states)
        self.accepts = _ACCEPT in nodes

    def __missing__(self, text: str) -> State:
        automaton = self.automaton
        if len(text) == 1:
            state = automaton.step(self.nodes, text)
        else:
            state = self
            for character in text:
                state = state[character]
                if not state.number:
                    break
            if len(text) > _LONGEST_REMEMBERED_TEXT or automaton.steps > _MAX_REMEMBERED_STEPS:
                return state
        automaton.steps += 1
        self[text] = state
        return state


class Automaton:
    """The subset construction over a graph, done lazily."""

    def __init__(self, graph: Graph, name: str) -> None:
        self.states: list[State] = []
        self.steps = 0
        self._graph = graph
        self._name = name
        self._by_nodes: dict[frozenset[int], State] = {}
        self._size = 0
        self._lock = threading.Lock()
        self._state([])
        self.start = self._state([graph.start])

    @property
    def is_full(self) -> bool:
        """Whether it has grown so that the next batch should start on a fresh one."""
        return self.steps > _MAX_REMEMBERED_STEPS or self._size > MAX_STATE_NODES // 4

    def step(self, nodes: frozenset[int], character: str) -> State:
        tests, onward = self._graph.tests, self._graph.onward
        return self._state([onward[node][0] for node in nodes if (test := tests[node]) and test(character)])

    def _state(self, waiting: list[int]) -> State:
        """The state of all the nodes that these reach without reading."""
        tests, onward = self._graph.tests, self._graph.onward
        reached = set()
        while waiting:
            node = waiting.pop()
            if node not in reached:
                reached.add(node)
                if tests[node] is None:
                    waiting.extend(onward[node])
        nodes = frozenset(node for node in reached if tests[node] or node == _ACCEPT)
        with self._lock:
            if nodes not in self._by_nodes:
                self._add(nodes)
            return self._by_nodes[nodes]

    def _add(self, nodes: frozenset[int]) -> None:
        # A state takes about as much room as ten of its nodes.
        self._size += len(nodes) + 10
        if self._size > MAX_STATE_NODES:
            raise LimitError(
                f"the regular expression {self._name} has too many ways to match this text: its automaton "
                f"passed the limit of {MAX_STATE_NODES:,} nodes. Use smaller counts after an open repeat."
            )
        self._by_nodes[nodes] = State(self, nodes)
        self.states.append(self._by_nodes[nodes])

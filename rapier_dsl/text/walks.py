"""Running an automaton from many tokens to the ends of their lines.

Many walks take their first steps together, in arrays. The rest go one by one, and a walk that reaches a
token in the same state as an earlier one takes over that one's findings, so a long line is read only once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.errors import LimitError
from rapier_dsl.text.arrays import NO_SPANS, Ints, Positions, Spans
from rapier_dsl.text.automaton import Automaton
from rapier_dsl.text.tokens import Tokens

MAX_STEPS = 5_000_000
MAX_STEPS_A_TOKEN = 10

MANY = 200
_STEPS_TOGETHER = 8


class _Walks(NamedTuple):
    """Each walk's start, the last token that it has read, and its state's number after that."""

    starts: Ints
    at: Ints
    states: Ints

    def take(self, rows: NDArray[np.bool_]) -> _Walks:
        return _Walks(self.starts[rows], self.at[rows], self.states[rows])


def accepted_runs(automaton: Automaton, tokens: Tokens, starts: Positions, name: str) -> Spans:
    """The runs of tokens from those starts, each within a line, that the automaton accepts, sorted."""
    if len(starts) > MANY:
        keys, walks = _together(automaton, tokens, starts[tokens.real.take(starts, mode="clip")])
        keys += _one_by_one(
            automaton, tokens, list(zip(*[each.tolist() for each in walks], strict=True)), name
        )
        return Spans.from_keys(np.sort(np.concatenate(keys), kind="stable"))
    first, texts = automaton.start, tokens.vocabulary.texts
    begun = [
        (start, start, state)
        for start, number in zip(starts.tolist(), tokens.ids.take(starts, mode="clip").tolist(), strict=True)
        if number and (state := first[texts[number]].number)
    ]
    return Spans.from_keys(_one_by_one(automaton, tokens, begun, name)[0]) if begun else NO_SPANS


def ascii_codes(tokens: Tokens) -> NDArray[np.uint8]:
    """The batch's source, with a question mark for each character outside ASCII."""
    return tokens.cached(
        ascii_codes, lambda _: np.frombuffer(tokens.source.encode("ascii", "replace"), np.uint8)
    )


def _together(automaton: Automaton, tokens: Tokens, starts: Positions) -> tuple[list[Ints], _Walks]:
    """The keys of the runs found, and the walks that are left, whose last token is not yet reported."""
    lefts, rights = tokens.extents
    begin = np.full(len(starts), automaton.start.number)
    walks = _Walks(starts, starts, _read(automaton, tokens, begin, starts, np.zeros_like(starts)))
    keys, left = [], []
    for _ in range(_STEPS_TOGETHER):
        walks = walks.take(walks.states > 0)
        if len(walks.at) <= MANY:
            break
        edges = rights[walks.at]
        gaps = lefts[walks.at + 1] - edges
        is_last = tokens.line_end[walks.at]
        is_plain = is_last | (gaps == 0) | ((gaps == 1) & (ascii_codes(tokens)[edges] == ord(" ")))
        left.append(walks.take(~is_plain))
        accepts = np.array([state.accepts for state in automaton.states])
        complete = walks.take(is_plain & accepts[walks.states])
        keys.append(Spans(complete.starts, complete.at + 1).keys())
        onward = is_plain & ~is_last
        starts, at, states = walks.take(onward)
        walks = _Walks(starts, at + 1, _read(automaton, tokens, states, at + 1, gaps[onward]))
    left.append(walks.take(walks.states > 0))
    walks = _Walks(*map(np.concatenate, zip(*left, strict=True)))
    order = walks.at.argsort(kind="stable")
    return keys, _Walks(*(column[order] for column in walks))


def _read(automaton: Automaton, tokens: Tokens, states: Ints, at: Ints, spaces: Ints) -> Ints:
    """The state after each token, which has 0 or 1 spaces before it. Equal steps are taken once."""
    steps, which = np.unique((states << 33) | (spaces << 32) | tokens.ids[at], return_inverse=True)
    known, texts = automaton.states, tokens.vocabulary.texts
    reached = [
        (known[step >> 33][" "] if step >> 32 & 1 else known[step >> 33])[texts[step & 0xFFFFFFFF]].number
        for step in steps.tolist()
    ]
    return np.array(reached, np.intp)[which]


def _one_by_one(
    automaton: Automaton, tokens: Tokens, walks: list[tuple[int, int, int]], name: str
) -> list[Ints]:
    """The keys of the runs that these walks find, in the order of the walks."""
    source, rights, is_last = tokens.source, tokens.extents[1].data, tokens.line_end.data
    limit = budget = MAX_STEPS + MAX_STEPS_A_TOKEN * tokens.size
    # For a token and a state: the ends that the first walk to be there found, and how many it had by then.
    trodden: dict[int, tuple[list[int], int]] = {}
    furthest = 0
    all_ends, counts = [], []
    for _, first, number in walks:
        if first > furthest:
            trodden.clear()
        at, state = first, automaton.states[number]
        ends: list[int] = []
        while state.number:
            place = at << 32 | state.number
            if place in trodden:
                earlier, passed = trodden[place]
                ends += earlier[passed:]
                break
            trodden[place] = ends, len(ends)
            if state.accepts:
                ends.append(at + 1)
            if is_last[at]:
                break
            state = state[source[rights[at] : rights[at + 1]]]
            at += 1
        furthest = max(furthest, at)
        # A step costs many times what a match that is taken over does.
        budget -= len(ends) + 3 * (at - first)
        if budget < 0:
            raise LimitError(
                f"the regular expression {name} has too many matches, or long near misses, in this text: the "
                f"limit is {limit:,} steps. Bound its repeats, or put a word or ^ before it."
            )
        all_ends += ends
        counts.append(len(ends))
    starts = np.array([walk[0] for walk in walks], np.intp)
    return [Spans(starts.repeat(counts), np.array(all_ends, np.intp)).keys()]

"""Finds one rule: generalizes the fillers of a few pairs, then specializes them outwards in a beam."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from rapier_dsl.learners.rapier.beam import Candidate, Pair, kept
from rapier_dsl.learners.rapier.coverage import HIGH, Coverage
from rapier_dsl.learners.rapier.elements import LEFT, RIGHT, Draft, Pattern, SharedClass, size
from rapier_dsl.learners.rapier.labels import Judged, Labels
from rapier_dsl.learners.rapier.patterns import generalize_patterns
from rapier_dsl.learners.rapier.presets import Preset
from rapier_dsl.text.arrays import Ints, distinct

# Context is added this many elements at a time at most: longer pieces fit by accident.
LONGEST_PIECE = 3
# A filler pattern with more matches than this is too loose to lead anywhere, and is not counted.
MOST_MATCHES = 1_000_000


class Search:
    """For one slot."""

    def __init__(self, coverage: Coverage, labels: Labels, preset: Preset, shared_class: SharedClass) -> None:
        self.coverage, self.labels, self.preset = coverage, labels, preset
        self.judged = lru_cache(maxsize=4 * preset.beam)(self._judged)
        self._generalized = lru_cache(maxsize=256)(partial(generalize_patterns, shared_class=shared_class))
        self._many = max(2, labels.count(labels.positives) // 2)
        self._counts: dict[Pattern, tuple[int, int]] = {}

    def find_rule(self, pairs: list[Pair]) -> Candidate | None:
        """The best-valued acceptable rule, once no errors are left to mend or the search has stalled."""
        preset = self.preset
        beam = kept([candidate for pair in pairs for candidate in self._fillers(pair)], preset)
        depth = stalled = 0
        while self._has_errors(beam) and stalled < preset.stalled_rounds:
            depth += 1
            best = beam[0].value
            for side in (LEFT, RIGHT):
                grown = [new for old in beam if old.wrong for new in self._specialized(old, side, depth)]
                beam = kept(beam + grown, preset)
            stalled = 0 if beam[0].value < best else stalled + 1
            if depth >= preset.near_depth and not self._needs_far_context(beam):
                break
        return next((each for each in beam if preset.accepts(each.right, each.wrong)), None)

    def _has_errors(self, beam: list[Candidate]) -> bool:
        """The papers ask this of the best rule alone, which would give the promising ones no time."""
        return any(candidate.wrong for candidate in (beam if self.preset.promising else beam[:1]))

    def _needs_far_context(self, beam: list[Candidate]) -> bool:
        """Whether some rule has many answers, and none such is acceptable yet."""
        wide = [each for each in beam if each.right >= self._many]
        return bool(wide) and not any(self.preset.accepts(each.right, each.wrong) for each in wide)

    def _judged(self, draft: Draft) -> Judged:
        return self.labels.judge(self.coverage.of_rule(draft))

    def _fillers(self, pair: Pair) -> Iterator[Candidate]:
        known: dict[Pattern, Ints] = {}
        for filler in self._generalized(pair[0].filler, pair[1].filler):
            if filler not in self._counts:
                self._counts[filler] = self._counted(filler, known)
            right, wrong = self._counts[filler]
            if right:
                unused = {LEFT: (0, 0), RIGHT: (0, 0)}
                yield Candidate(
                    self.preset.value(right, wrong, size(filler)),
                    right,
                    wrong,
                    Draft((), filler, ()),
                    pair,
                    unused,
                )

    def _counted(self, filler: Pattern, known: dict[Pattern, Ints]) -> tuple[int, int]:
        # Several lists and no item could match nothing at all, which the language refuses.
        can_be_empty = len(filler) > 1 and all(element.length for element in filler)
        if can_be_empty or self.coverage.effort(filler) > MOST_MATCHES:
            return 0, 0
        right, wrong = self.labels.judge(self.coverage.of_filler(filler, known))
        return self.labels.count(right), len(wrong)

    def _specialized(self, old: Candidate, side: int, depth: int) -> Iterator[Candidate]:
        """The rule with more of its parents' context on one side, wherever that removes an error."""
        fewest = 1 if depth <= self.preset.near_depth else self._many
        pieces = list(self._pieces(old, side, depth)) if old.right >= fewest else []
        if not pieces:
            return
        judged = self.judged(old.draft)
        answers, old_size = self.labels.answers(judged.right), old.draft.size
        known: dict[Pattern, Ints] = {
            (): self.coverage.reach(np.concatenate(judged), old.draft.context(side), side)
        }
        for used, piece in pieces:
            rows = self._walk(piece, side, known) >> HIGH
            if any(element.length for element in old.draft.context(side) + piece):
                rows = distinct(rows)
            # The right matches come first.
            hits = int(rows.searchsorted(len(answers)))
            wrong = len(rows) - hits
            if wrong < old.wrong and (right := len(set(answers[rows[:hits]].tolist()))) >= fewest:
                worth = self.preset.value(right, wrong, old_size + size(piece))
                yield Candidate(
                    worth, right, wrong, old.draft.extended(side, piece), old.parents, old.used | {side: used}
                )

    def _pieces(self, old: Candidate, side: int, depth: int) -> Iterator[tuple[tuple[int, int], Pattern]]:
        """The generalizations of the parents' unused context, with the depths that each leaves used."""
        for depths in ((depth, depth), (depth, depth - 1), (depth - 1, depth)):
            ours, theirs = (
                parent.context(side)[used:wanted]
                for parent, used, wanted in zip(old.parents, old.used[side], depths, strict=True)
            )
            if max(len(ours), len(theirs)) <= LONGEST_PIECE:
                for piece in self._generalized(ours, theirs):
                    # A list at the outer edge may match nothing, and so rules nothing out.
                    if piece and not piece[-1].length:
                        yield depths, piece

    def _walk(self, piece: Pattern, side: int, known: dict[Pattern, Ints]) -> Ints:
        if piece not in known:
            known[piece] = self.coverage.beyond(self._walk(piece[:-1], side, known), piece[-1], side)
        return known[piece]

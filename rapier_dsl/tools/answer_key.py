"""The labels of a batch, indexed so that many spans can be judged without making a result of each."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from rapier_dsl.evaluate.answers import Kind, Spellings, Target, answers, labelled_kinds, value_key
from rapier_dsl.evaluate.scoring import Tally
from rapier_dsl.text.arrays import Ints, Mask, Spans, among, distinct
from rapier_dsl.text.tokens import Tokens

# In place of a filler's number: an answer that fills none, and one in a document without such labels.
WRONG, UNKNOWN = -1, -2


class Wanted(NamedTuple):
    """One target's fillers with their documents, and each one's number by document and comparison key."""

    fillers: list[tuple[int, Spellings]]
    numbers: dict[tuple[int, str], int]


class Judged(NamedTuple):
    """For each span its filler's number, WRONG or UNKNOWN; and the numbers of the fillers that none gave."""

    fillers: Ints
    missed: Ints
    tally: Tally


class AnswerKey:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens

    @cached_property
    def wanted(self) -> dict[Target, Wanted]:
        found: dict[Target, Wanted] = {}
        for index, document in enumerate(self.tokens.documents):
            for target, fillers in answers(document).items():
                listed, numbers = found.setdefault(target, Wanted([], {}))
                for spellings in fillers:
                    numbers.update(dict.fromkeys(((index, key) for key in spellings), len(listed)))
                    listed.append((index, spellings))
        return found

    @cached_property
    def labelled(self) -> dict[Kind, Mask]:
        known = [labelled_kinds(document) for document in self.tokens.documents]
        kinds: tuple[Kind, ...] = ("slot", "record", "category")
        return {kind: np.array([kind in each for each in known], np.bool_) for kind in kinds}

    def numbers(self, target: Target, answered: list[tuple[int, str]]) -> Ints:
        """The filler that each pair of a document and a key gives."""
        known = self.wanted[target].numbers if target in self.wanted else {}
        found = np.array([known.get(answer, WRONG) for answer in answered], np.intp)
        found[~self.labelled[target.kind][[document for document, _ in answered]]] = UNKNOWN
        return found

    def _keyed(self, spans: Spans) -> list[tuple[int, str]]:
        source, (starts, ends) = self.tokens.source, self.tokens.extents
        edges = zip(starts[spans.starts].tolist(), ends[spans.ends - 1].tolist(), strict=True)
        texts = [source[start:end] for start, end in edges]
        keys = {text: value_key(text) for text in set(texts)}
        return list(
            zip(self.tokens.document[spans.starts].tolist(), map(keys.__getitem__, texts), strict=True)
        )

    def fillers(self, slot: str, spans: Spans) -> Ints:
        """`numbers` for a flood of spans, most of which their first character shows to be wrong."""
        target, documents = Target("slot", slot), self.tokens.document[spans.starts]
        wanted = self.wanted[target].numbers if target in self.wanted else {}
        openings = distinct(
            np.array([document << 32 | ord(key[:1] or ".") for document, key in wanted], np.intp)
        )
        hopeful = among(documents << 32 | self._initials[spans.starts], openings)
        found: Ints = np.where(self.labelled["slot"][documents], WRONG, UNKNOWN)
        found[hopeful] = self.numbers(target, self._keyed(spans.take(hopeful)))
        return found

    @cached_property
    def _initials(self) -> Ints:
        """Each token's first character, as it stands in a comparison key."""
        ids, which = np.unique(self.tokens.ids, return_inverse=True)
        texts = self.tokens.vocabulary.texts
        return np.array([ord(texts[each].casefold()[:1] or ".") for each in ids.tolist()], np.intp)[which]

    def judged(self, slot: str, spans: Spans) -> Judged:
        """As in scoring, a value counts once a document."""
        target, answered = Target("slot", slot), self._keyed(spans)
        fillers = self.numbers(target, answered)
        found = np.zeros(len(self.wanted[target].fillers), np.bool_)
        found[fillers[fillers >= 0]] = True
        wrong = set(map(answered.__getitem__, np.flatnonzero(fillers == WRONG).tolist()))
        missed = np.flatnonzero(~found)
        return Judged(fillers, missed, Tally(len(found) - len(missed), len(wrong), len(missed)))

"""Numbers for the texts of tokens, and answers remembered by number.

Batches share one vocabulary, so that a chunk is cut and a text is tested once, not once a batch. When it is
full, later batches get a fresh one. The numbers depend on what came before, so no result may depend on them.
"""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Reversible, Sequence
from functools import cached_property
from itertools import count, islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.text.arrays import Ints, Mask, distinct
from rapier_dsl.text.bulk import BulkCache
from rapier_dsl.text.chunks import BOUNDARY, Chunks, pack
from rapier_dsl.text.forms import outline
from rapier_dsl.text.tokenizer import fold

MAX_ENTRIES = 300_000
MAX_CHARACTERS = 10_000_000
MAX_TABLE_BYTES = 100_000_000
# Less text than this is quicker through a dictionary.
BULK_CHARACTERS = 30_000

# Turns answers into what a table can hold.
type Numbering[T] = Callable[[Iterable[T]], Any]

_UNASKED = 2
_BYTES_A_KEY = 1000
# Fewer new texts than this are quicker to test one by one than by their outlines.
_MANY_TEXTS = 200


class Vocabulary:
    """`texts[id]` is a token as spelled and `words[word_id]` one as folded. 0 is a boundary in both."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        # Asking for a key that these two lack gives it the next number.
        self._packed_ids = defaultdict(map(pack, count(1)).__next__, {"": BOUNDARY})
        self.word_ids = defaultdict(count(1).__next__, {"": 0})
        self._chunks = Chunks(self._packed_ids.__getitem__)
        self.texts = [""]
        self.words = [""]
        # By text id, with room to grow. A boundary takes one character in a batch's joined text.
        self.word_of: Ints = np.zeros(1024, np.intp)
        self.lengths: Ints = np.ones(1024, np.intp)
        # Whatever others derive from these numbers, dropped with them.
        self.tables: dict[Hashable, Any] = {}
        self._table_bytes = 0
        self._characters = 0

    @property
    def is_full(self) -> bool:
        entries = len(self._chunks) + len(self.texts)
        return entries > MAX_ENTRIES or self._characters > MAX_CHARACTERS

    @property
    def has_gaps(self) -> bool:
        """Whether any text so far had invisible characters outside its tokens."""
        return self._chunks.has_gaps

    def encode(self, texts: Sequence[str | list[str]]) -> Ints:
        """The ids of the tokens of texts, or of ready lists of tokens, with a 0 around each text."""
        with self.lock:
            if sum(map(len, texts)) >= BULK_CHARACTERS and all(isinstance(text, str) for text in texts):
                ids = self._bulk.encode(cast("Sequence[str]", texts))
            else:
                ids = np.frombuffer(BOUNDARY.join([b"", *map(self._packed, texts), b""]), np.intp)
            if len(self.texts) < len(self._packed_ids):
                self._settle()
        return ids

    def _packed(self, text: str | list[str]) -> bytes:
        if isinstance(text, str):
            return self._chunks.packed(text)
        return b"".join(map(self._packed_ids.__getitem__, text))

    @cached_property
    def _bulk(self) -> BulkCache:
        return BulkCache(self._chunks.each_packed)

    def _settle(self) -> None:
        """Give the newest texts their words and lengths."""
        first, size = len(self.texts), len(self._packed_ids)
        if size > len(self.word_of):
            self.word_of = np.resize(self.word_of, 2 * size)
            self.lengths = np.resize(self.lengths, 2 * size)
        fresh = _newest(self._packed_ids, size - first)
        lengths = list(map(len, fresh))
        self.word_of[first:size] = self.number(map(fold, fresh))
        self.lengths[first:size] = lengths
        self._characters += sum(lengths)
        self.texts += fresh

    def number(self, words: Iterable[str]) -> list[int]:
        """The id of each folded word, new or not."""
        with self.lock:
            numbers = list(map(self.word_ids.__getitem__, words))
            self.words += _newest(self.word_ids, len(self.word_ids) - len(self.words))
        return numbers

    def number_texts(self, texts: Iterable[str]) -> Ints:
        """The id of each text, new or not."""
        return self.encode([list(texts)])[1:-1]

    def passes(self, key: Hashable, test: Callable[[str], object], ids: Ints, outlined: bool = False) -> Mask:
        """Whether each text passes a test, which `key` names. Only texts not yet asked about are tested.

        An `outlined` function gives a text and its outline the same answer.
        """
        table = self.tables.get(key)
        if table is None or len(table) < len(self.texts):
            table = self._grown(key, np.int8, _UNASKED)
        answers: NDArray[np.int8] = table.take(ids)
        if _UNASKED in answers.tobytes():
            self._fill(table, ids[answers == _UNASKED], test, _truths, outlined)
            answers = table.take(ids)
        return answers.view(np.bool_)

    def measure(self, function: Callable[[str], int], ids: Ints) -> Ints:
        """What a function, which is never negative, makes of each text. A boundary gets 0."""
        return self._column(function, list, ids)

    def derive(self, form: Callable[[str], str], ids: Ints, outlined: bool = False) -> Ints:
        """What a function, such as `shape`, makes of each text, as an index into `words`."""
        return self._column(form, self.number, ids, outlined)

    def respell(self, spelling: Callable[[str], str], ids: Ints) -> Ints:
        """What a function makes of each text, as an index into `texts`."""
        return self._column(spelling, self.number_texts, ids)

    def _column[T](
        self, function: Callable[[str], T], number: Numbering[T], ids: Ints, outlined: bool = False
    ) -> Ints:
        table = self.tables.get(function)
        if table is None or len(table) < len(self.texts):
            table = self._grown(function, np.intp, -1)
        values: Ints = table.take(ids)
        unasked = ids[values < 0]
        if len(unasked):
            self._fill(table, unasked, function, number, outlined)
            values = table.take(ids)
        return values

    def _fill[T](
        self,
        table: NDArray[Any],
        ids: Ints,
        function: Callable[[str], T],
        number: Numbering[T],
        outlined: bool,
    ) -> None:
        asked = fresh = self._each_once(ids)
        rows: Ints | slice = slice(None)
        if outlined and len(fresh) >= _MANY_TEXTS:
            outlines = self.respell(outline, fresh)
            asked = self._each_once(outlines)
            rows = asked.searchsorted(outlines)
        table[fresh] = np.asarray(number(map(function, map(self.texts.__getitem__, asked.tolist()))))[rows]

    def keep(self, key: Hashable, table: object, size: int) -> None:
        """Remember a table of `size` bytes, forgetting all others when they take too much room."""
        self._table_bytes += size + _BYTES_A_KEY
        if self._table_bytes > MAX_TABLE_BYTES:
            self.tables.clear()
            self._table_bytes = size
        self.tables[key] = table

    def _grown(self, key: Hashable, dtype: type, unasked: int) -> NDArray[Any]:
        table: NDArray[Any] = np.full(len(self.word_of), unasked, dtype)
        table[0] = 0
        with self.lock:
            if (old := self.tables.get(key)) is not None:
                table[: len(old)] = old[: len(table)]
                self._table_bytes -= old.nbytes
            self.keep(key, table, table.nbytes)
        return table

    def _each_once(self, ids: Ints) -> Ints:
        if len(ids) * 50 < len(self.texts):
            return distinct(ids)
        seen = np.zeros(len(self.texts), np.bool_)
        seen[ids] = True
        return seen.nonzero()[0]


def _truths(answers: Iterable[object]) -> list[bool]:
    return list(map(bool, answers))


def _newest(keys: Reversible[str], amount: int) -> list[str]:
    return list(islice(reversed(keys), amount))[::-1]


_shared = Vocabulary()


def shared_vocabulary() -> Vocabulary:
    """The vocabulary for a new batch."""
    global _shared
    if _shared.is_full:
        _shared = Vocabulary()
    return _shared


def _after_fork() -> None:
    """A thread that held the lock did not come along, and may have left its work half done."""
    global _shared
    if _shared.lock.acquire(blocking=False):
        _shared.lock.release()
    else:
        _shared.lock = threading.RLock()
        _shared = Vocabulary()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

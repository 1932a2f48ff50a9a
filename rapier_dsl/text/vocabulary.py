"""Numbers for the texts of tokens, and answers remembered by number.

Batches share one vocabulary, so that a chunk is cut and a text is tested once, not once a batch. When it is
full, later batches get a fresh one. The numbers depend on what came before, so no result may depend on them.
"""

import os
import struct
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rapier_dsl.text.arrays import Ints, Mask, distinct
from rapier_dsl.text.bulk import BulkCache
from rapier_dsl.text.tokenizer import cut, cut_plain, fold

MAX_ENTRIES = 300_000
MAX_CHARACTERS = 10_000_000
MAX_TABLE_BYTES = 100_000_000
# Less text than this is quicker through a dictionary.
BULK_CHARACTERS = 30_000

T = TypeVar("T")

_pack = struct.Struct("n").pack
_BOUNDARY = _pack(0)

_UNASKED = 2
_BYTES_A_KEY = 1000
_LONGEST_REMEMBERED_CHUNK = 200


class _Texts(dict[str, bytes]):
    """The packed id of each token text."""

    def __init__(self) -> None:
        self.listed = [""]

    def __missing__(self, text: str) -> bytes:
        packed = self[text] = _pack(len(self.listed))
        self.listed.append(text)
        return packed


class _Chunks(dict[str, bytes]):
    """The packed ids of each chunk's tokens. A negative number is that many characters outside any token."""

    def __init__(self, texts: _Texts) -> None:
        self.packed_id = texts.__getitem__
        self.has_gaps = False

    def packed(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, text.split()))

    def __missing__(self, chunk: str) -> bytes:
        if not (chunk.isascii() and chunk.isprintable()):
            packed = b"".join(self._with_gaps(chunk))
        elif chunk.isalpha():
            packed = self.packed_id(chunk)
        else:
            packed = b"".join(map(self.packed_id, cut_plain(chunk)))
        if len(chunk) <= _LONGEST_REMEMBERED_CHUNK:
            self[chunk] = packed
        return packed

    def _with_gaps(self, chunk: str) -> Iterator[bytes]:
        done = 0
        for start, end in [*cut(chunk), (len(chunk), len(chunk))]:
            if start > done:
                self.has_gaps = True
                yield _pack(done - start)
            if end > start:
                yield self.packed_id(chunk[start:end])
            done = end


class Vocabulary:
    """`texts[id]` is a token as spelled and `words[word_id]` one as folded. 0 is a boundary in both."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._texts = _Texts()
        self._chunks = _Chunks(self._texts)
        self.texts = self._texts.listed
        self.words = [""]
        self.word_ids = {"": 0}
        # By text id, with room to grow. A boundary takes one character in a batch's joined text.
        self.word_of: Ints = np.zeros(1024, np.intp)
        self.lengths: Ints = np.ones(1024, np.intp)
        # Whatever others derive from these numbers, dropped with them.
        self.tables: dict[Hashable, Any] = {}
        self._table_bytes = 0
        self._settled = 1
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
                ids = np.frombuffer(_BOUNDARY.join([b"", *map(self._packed, texts), b""]), np.intp)
            if self._settled < len(self.texts):
                self._settle()
        return ids

    def _packed(self, text: str | list[str]) -> bytes:
        if isinstance(text, str):
            return self._chunks.packed(text)
        return b"".join(map(self._texts.__getitem__, text))

    @cached_property
    def _bulk(self) -> BulkCache:
        return BulkCache(self._chunks.packed)

    def _settle(self) -> None:
        """Give the newest texts their words and lengths."""
        first, size = self._settled, len(self.texts)
        if size > len(self.word_of):
            self.word_of = np.resize(self.word_of, 2 * size)
            self.lengths = np.resize(self.lengths, 2 * size)
        fresh = self.texts[first:]
        lengths = list(map(len, fresh))
        self.word_of[first:size] = self.number(map(fold, fresh))
        self.lengths[first:size] = lengths
        self._characters += sum(lengths)
        self._settled = size

    def number(self, words: Iterable[str]) -> list[int]:
        """The id of each folded word, new or not."""
        known, listed = self.word_ids, self.words
        numbers = []
        with self.lock:
            for word in words:
                number = known.setdefault(word, len(listed))
                if number == len(listed):
                    listed.append(word)
                numbers.append(number)
        return numbers

    def number_texts(self, texts: Iterable[str]) -> Ints:
        """The id of each text, new or not."""
        return self.encode([list(texts)])[1:-1]

    def passes(self, key: Hashable, test: Callable[[str], object], ids: Ints) -> Mask:
        """Whether each text passes a test, which `key` names. Only texts not yet asked about are tested."""
        table = self.tables.get(key)
        if table is None or len(table) < self._settled:
            table = self._grown(key, np.int8, _UNASKED)
        answers: NDArray[np.int8] = table.take(ids)
        if _UNASKED in answers.tobytes():
            fresh = self._each_once(ids[answers == _UNASKED])
            table[fresh] = [bool(test(self.texts[number])) for number in fresh.tolist()]
            answers = table.take(ids)
        return answers.view(np.bool_)

    def measure(self, function: Callable[[str], int], ids: Ints) -> Ints:
        """What a function, which is never negative, makes of each text. A boundary gets 0."""
        return self._column(function, list, ids)

    def derive(self, form: Callable[[str], str], ids: Ints) -> Ints:
        """What a function, such as `shape`, makes of each text, as an index into `words`."""
        return self._column(form, self.number, ids)

    def respell(self, spelling: Callable[[str], str], ids: Ints) -> Ints:
        """What a function makes of each text, as an index into `texts`."""
        return self._column(spelling, self.number_texts, ids)

    def _column(self, function: Callable[[str], T], number: Callable[[list[T]], Any], ids: Ints) -> Ints:
        table = self.tables.get(function)
        if table is None or len(table) < self._settled:
            table = self._grown(function, np.intp, -1)
        values: Ints = table.take(ids)
        unasked = ids[values < 0]
        if len(unasked):
            fresh = self._each_once(unasked)
            table[fresh] = number([function(self.texts[each]) for each in fresh.tolist()])
            values = table.take(ids)
        return values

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
        if len(ids) * 50 < self._settled:
            return distinct(ids)
        seen = np.zeros(self._settled, np.bool_)
        seen[ids] = True
        return seen.nonzero()[0]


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

"""From chunks, the runs of text between white space, to the ids of their tokens.

Ids are packed as bytes, which join and become an array without a Python step for each.
"""

import struct
from collections.abc import Callable, Iterator
from itertools import groupby

from rapier_dsl.text.tokenizer import cut, cut_plain, cut_plain_chunks

pack = struct.Struct("n").pack
BOUNDARY = pack(0)

_LONGEST_REMEMBERED = 200


class Chunks(dict[str, bytes]):
    """The packed ids of each chunk's tokens. A negative number is that many characters outside any token."""

    def __init__(self, packed_id: Callable[[str], bytes]) -> None:
        self._packed_id = packed_id
        self.has_gaps = False

    def packed(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, text.split()))

    def each_packed(self, chunks: str) -> bytes:
        """The ids of chunks that are most likely new. Each has a space after it, and gets a 0 for that."""
        if _is_plain(chunks):
            return b"".join(map(self._packed_id, cut_plain_chunks(chunks)))
        packed: list[bytes] = []
        for is_plain, run in groupby(chunks.split(" ")[:-1], _is_plain):
            if is_plain:
                packed.append(self.each_packed(" ".join(run) + " "))
            else:
                packed += [self.packed(chunk) + BOUNDARY for chunk in run]
        return b"".join(packed)

    def __missing__(self, chunk: str) -> bytes:
        if not _is_plain(chunk):
            packed = b"".join(self._with_gaps(chunk))
        elif chunk.isalpha():
            packed = self._packed_id(chunk)
        else:
            packed = b"".join(map(self._packed_id, cut_plain(chunk)))
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = packed
        return packed

    def _with_gaps(self, chunk: str) -> Iterator[bytes]:
        done = 0
        for start, end in [*cut(chunk), (len(chunk), len(chunk))]:
            if start > done:
                self.has_gaps = True
                yield pack(done - start)
            if end > start:
                yield self._packed_id(chunk[start:end])
            done = end


def _is_plain(chunk: str) -> bool:
    return chunk.isascii() and chunk.isprintable()

"""Looking up the chunks of much text at once, without making a string of each.

A dictionary spends most of its time waiting for memory, one chunk after another. Here a chunk's bytes are
its key, two integers, in a table that NumPy reads for all chunks together. The table is only a cache: a chunk
that is new, too long, or was pushed out by another goes the ordinary way.
"""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rapier_dsl.text.arrays import Ints, ranges

_SLOT_BITS = 18
_KEY_BYTES = 16
_STORED_IDS = 1 << 20
_SECTION_BYTES = 1 << 17
# UTF-8 never holds this byte, so it can part one text from the next.
_BOUNDARY = b"\xfe"
_SPACE = re.compile(rb"\s")
_SPACES = b" \t\n\v\f\r"
_IS_INK = bytes(byte not in _SPACES for byte in range(256))
_AS_SPACE = bytes.maketrans(_SPACES, b" " * len(_SPACES))
# For each length of chunk, the bits of the key's two halves that it fills.
_FILLED = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view(np.int64).T.copy()
# Large odd numbers, by which every bit of a key reaches the top bits of the product.
_MIXERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D)


class BulkCache:
    """`look_up` is the ordinary way: it gives the packed ids of chunks, with a 0 for the space after each."""

    def __init__(self, look_up: Callable[[str], bytes]) -> None:
        self._look_up = look_up
        # A row holds the two halves of a key, where its ids start in the store, and how many they are.
        self._rows = np.zeros((1 << _SLOT_BITS, 4), np.int64)
        self._store = np.empty(_STORED_IDS, np.intp)
        self._stored = 0

    def encode(self, texts: Sequence[str]) -> Ints:
        """The ids of the texts' tokens, with a 0 around each text."""
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        data = (b" %s " % _BOUNDARY).join([b"", *encoded, b""])
        return np.concatenate([self._encode(section) for section in _sections(data)])

    def _encode(self, data: bytes) -> Ints:
        data = b" " + data + b" " * _KEY_BYTES
        is_ink = np.frombuffer(data.translate(_IS_INK), np.bool_)
        edges = (is_ink[1:] != is_ink[:-1]).nonzero()[0] + 1
        starts, ends = edges[::2], edges[1::2]
        lengths = ends - starts

        # The bytes are inverted, so that a key's unfilled zeros stand for 0xFF, which UTF-8 never holds.
        windows = np.ndarray(len(data) - 7, np.int64, data, strides=1)
        low = ~windows[starts] & _FILLED[0].take(lengths, mode="clip")
        high = ~windows[starts + 8] & _FILLED[1].take(lengths, mode="clip")
        hashes = low * _MIXERS[0] + high * _MIXERS[1]
        slots = hashes >> (64 - _SLOT_BITS)

        self._make_room(len(data))
        rows = self._rows.take(slots, axis=0)
        missed = ((rows[:, 0] != low) | (rows[:, 1] != high) | (lengths > _KEY_BYTES)).nonzero()[0]
        if len(missed):
            # Each chunk is looked up once, at one of its places.
            twins = missed[_one_of_each(hashes[missed])]
            is_same = (low[twins] == low[missed]) & (high[twins] == high[missed])
            is_same &= np.maximum(lengths[twins], lengths[missed]) <= _KEY_BYTES
            twins = np.where(is_same, twins, missed)
            fresh = missed[twins == missed]
            stored = self._add(data, starts[fresh], ends[fresh])
            rows[fresh] = np.column_stack((low[fresh], high[fresh], *stored))
            rows[missed] = rows.take(twins, axis=0)
            kept = fresh[lengths[fresh] <= _KEY_BYTES]
            self._rows[slots[kept]] = rows.take(kept, axis=0)
        return self._store.take(ranges(rows[:, 2], rows[:, 3]))

    def _make_room(self, most: int) -> None:
        if self._stored + most > len(self._store):
            self._rows[:] = 0
            self._store = np.empty(_STORED_IDS + most, np.intp)
            self._stored = 0

    def _add(self, data: bytes, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Store the ids of chunks. Returns where each chunk's start, and how many they are."""
        octets = np.frombuffer(data, np.uint8)
        spaced = octets.take(ranges(starts, ends - starts + 1)).tobytes().translate(_AS_SPACE, _BOUNDARY)
        ids = np.frombuffer(self._look_up(spaced.decode("utf-8", "surrogatepass")), np.intp)
        first, self._stored = self._stored, self._stored + len(ids)
        self._store[first : self._stored] = ids
        zeros = (ids == 0).nonzero()[0]
        lows = np.append(0, zeros[:-1] + 1)
        # A boundary has no token, and takes the 0 that follows for its id.
        return first + lows, zeros - lows + (octets[starts] == _BOUNDARY[0])


def _one_of_each(values: Ints) -> Ints:
    """For each value, the index of one that equals it, and the same for all that do."""
    kinds, kind = np.unique(values, return_inverse=True)
    chosen = np.empty(len(kinds), np.intp)
    chosen[kind] = np.arange(len(values))
    return chosen[kind]


def _sections(data: bytes) -> Iterator[bytes]:
    """The text cut at white space into parts whose arrays fit in the processor's cache."""
    start = 0
    while space := _SPACE.search(data, start + _SECTION_BYTES):
        yield data[start : space.start()]
        start = space.start()
    yield data[start:]

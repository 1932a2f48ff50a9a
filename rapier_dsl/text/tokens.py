"""A batch of documents as columns of tokens. Only the ids are computed at once; the rest wait to be read."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from rapier_dsl.text.arrays import NO_SPANS, NOWHERE, Ints, Mask, Positions, Spans, distinct
from rapier_dsl.text.documents import Document
from rapier_dsl.text.forms import shape, stem
from rapier_dsl.text.spacing import INK, LINE_BREAK, SPACE, Spacing, spacing
from rapier_dsl.text.supplied import stencil, supplied_texts
from rapier_dsl.text.vocabulary import shared_vocabulary
lazy from rapier_dsl.text.sentences import sentence_starts
lazy from rapier_dsl.text.tagger import tag_column

# Below this size a scan beats an index. Above it, an index costs about as much as that many scans.
_SMALL_BATCH = 4096
_SCANS_BEFORE_INDEXING = 24


class Tagger(Protocol):
    """NLTK's interface to a tagger. It is given one sentence at a time."""

    def tag(self, tokens: list[str], /) -> Iterable[tuple[str, str | None]]: ...


class Tokens:
    """Position 0 is a boundary; then come each document's tokens and a boundary after them.

    A boundary is no token and fails every test. Position p is both token p and the place just before it.
    Every column has `size` entries, and none may be written to.
    """

    def __init__(self, documents: Sequence[Document], tagger: Tagger | None = None) -> None:
        self.documents = documents
        self.tagger = tagger
        self.vocabulary = shared_vocabulary()
        self.cache: dict[Hashable, Any] = {}
        # The ids, and among them the gaps that invisible characters leave.
        self._pieces = self.vocabulary.encode(
            [each.text if each.tokens is None else supplied_texts(each) for each in documents]
        )
        self.ids: Ints = self._pieces[self._pieces >= 0] if self.vocabulary.has_gaps else self._pieces
        self.size = len(self.ids)
        self.words: Ints = self.vocabulary.word_of.take(self.ids)
        self._scans = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Ids mean nothing in another process, so the documents are cut again there."""
        return Tokens, (self.documents, self.tagger)

    def cached[T](self, key: Hashable, compute: Callable[[Tokens], T]) -> T:
        """What is computed once a batch."""
        found: T | None = self.cache.get(key)
        if found is None:
            found = self.cache[key] = compute(self)
        return found

    @cached_property
    def real(self) -> Mask:
        return self.ids.astype(np.bool_)

    @cached_property
    def firsts(self) -> Ints:
        """Document d holds the positions from `firsts[d]` to `firsts[d + 1] - 2`."""
        if len(self.documents) == 1:
            return np.array((1, self.size), np.intp)
        return np.flatnonzero(self.ids == 0) + 1

    @cached_property
    def document(self) -> Ints:
        """Each position's document. A boundary belongs to the one before it."""
        if len(self.documents) <= 1:
            return np.zeros(self.size, np.intp)
        counts = np.diff(self.firsts)
        counts[0] += 1
        return np.arange(len(counts)).repeat(counts)

    # Words

    @cached_property
    def folded(self) -> list[str]:
        """Each position's word. Only a small batch is worth spelling out."""
        return list(map(self.vocabulary.words.__getitem__, self.words.tolist()))

    @cached_property
    def present(self) -> set[str]:
        """The folded words of the batch."""
        if self.size < _SMALL_BATCH:
            found = set(self.folded)
        else:
            found = set(map(self.vocabulary.words.__getitem__, np.bincount(self.words).nonzero()[0].tolist()))
        found.discard("")
        return found

    def expect_searches(self, count: int) -> None:
        """Before many calls of `find`, so that the first of them already builds the index."""
        if count > _SCANS_BEFORE_INDEXING:
            self._scans += count

    def find(self, word: int) -> Positions:
        """Where the word of that id stands."""
        self._scans += 1
        if self.size < _SMALL_BATCH or self._scans <= _SCANS_BEFORE_INDEXING:
            found: Positions = (self.words == word).nonzero()[0]
            return found
        positions, bounds = self._index
        return positions[bounds[word] : bounds[word + 1]] if word + 1 < len(bounds) else NOWHERE

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The positions in the order of their words, and where each word's share of them begins."""
        keys = Spans(self.words, np.arange(self.size)).keys()
        keys.sort()
        keys &= 0xFFFFFFFF
        return keys, np.concatenate(([0], np.bincount(self.words).cumsum()))

    @cached_property
    def stems(self) -> Ints:
        """The id of each token's stem, whose text is `vocabulary.words[id]`."""
        return self.forms(stem, self.ids)

    def forms(self, form: Callable[[str], str], ids: Ints) -> Ints:
        """What a function, such as `shape`, makes of each text, as an index into `vocabulary.words`."""
        return self.vocabulary.derive(form, ids, outlined=form is shape)

    @cached_property
    def tags(self) -> Ints:
        """Indexes into `text.tagger.TAGS`."""
        return tag_column(self)

    # Offsets

    @cached_property
    def source(self) -> str:
        """All the texts as one, with a character for each boundary."""
        return _joined([document.text for document in self.documents])

    @cached_property
    def _spacing(self) -> Spacing:
        return spacing(self.source)

    @cached_property
    def _has_supplied_tokens(self) -> bool:
        return any(document.tokens is not None for document in self.documents)

    @cached_property
    def extents(self) -> tuple[Ints, Ints]:
        """Each position's start and end in `source`.

        Tokens and gaps use up all that is not white space, in order, so their lengths place them.
        """
        kinds = self._spacing
        if self._has_supplied_tokens:
            kinds = spacing(_joined([stencil(document) for document in self.documents]))
        lengths = self.vocabulary.lengths.take(self.ids)
        if len(self._pieces) == self.size:
            used = lengths.cumsum()
        else:
            is_gap = self._pieces < 0
            all_lengths = -self._pieces
            all_lengths[~is_gap] = lengths
            used = all_lengths.cumsum()[~is_gap]
        used -= lengths
        starts = (kinds == INK).nonzero()[0].take(used)
        lengths += starts
        return starts, lengths

    @cached_property
    def _origins(self) -> Ints | int:
        """Where each position's document begins in `source`."""
        if len(self.documents) <= 1:
            return 1
        return self.extents[1].take(self.firsts[:-1] - 1).take(self.document)

    @cached_property
    def starts(self) -> Ints:
        """Offsets in each token's own document. A boundary lies at the end of the text before it."""
        starts = self.extents[0] - self._origins
        starts[0] = 0
        return starts

    @cached_property
    def ends(self) -> Ints:
        ends = self.extents[1] - self._origins
        ends[self.firsts[1:] - 1] -= 1
        return ends

    def text(self, start: int, end: int) -> str:
        """The source text of the tokens from `start` up to, but without, `end`."""
        starts, ends = self.extents
        return self.source[starts[start] : ends[end - 1]] if start < end else ""

    # Layout

    @cached_property
    def _breaks(self) -> Ints:
        """How many line breaks stand before each position. The edge of a text counts as a blank line."""
        offsets = (self._spacing >= LINE_BREAK).nonzero()[0]
        offsets = offsets.repeat(self._spacing.take(offsets) - SPACE)
        breaks = np.bincount(self.extents[0].searchsorted(offsets), minlength=self.size)
        breaks[self.firsts[:-1]] = 2
        breaks[self.firsts - 1] = 2
        return breaks

    @cached_property
    def line_start(self) -> Mask:
        return (self._breaks > 0) & self.real

    @cached_property
    def line_end(self) -> Mask:
        return self._ends_before(self.line_start)

    @cached_property
    def paragraph_start(self) -> Mask:
        return (self._breaks > 1) & self.real

    @cached_property
    def sentence_start(self) -> Mask:
        return sentence_starts(self)

    @cached_property
    def sentence_end(self) -> Mask:
        return self._ends_before(self.sentence_start)

    @cached_property
    def text_start(self) -> Mask:
        found = np.zeros(self.size, np.bool_)
        found[self.firsts[:-1]] = True
        return found & self.real

    @cached_property
    def text_end(self) -> Mask:
        return self._ends_before(self.text_start)

    def _ends_before(self, starts: Mask) -> Mask:
        found = self.real.copy()
        found[:-1] &= starts[1:] | ~self.real[1:]
        return found

    @cached_property
    def joined(self) -> Mask:
        """The tokens that follow another with no white space between."""
        starts, ends = self.extents
        if len(self._pieces) > self.size or self._has_supplied_tokens:
            spaces = self._spacing.nonzero()[0]
            starts, ends = spaces.searchsorted(starts), spaces.searchsorted(ends)
        found = self.real.copy()
        found[1:] &= (starts[1:] == ends[:-1]) & self.real[:-1]
        return found

    # Zones

    def zone(self, name: str) -> Spans:
        """The documents' own zones of that name, in any case, as the runs of tokens that they touch."""
        name = name.casefold()
        return self.cached(("zone", name), lambda _: self._runs(self._zones.get(name, [])))

    @cached_property
    def _zones(self) -> dict[str, list[tuple[int, int]]]:
        """The start and end in `source` of each zone, by name."""
        zones: dict[str, list[tuple[int, int]]] = {}
        origin = 1
        for document in self.documents:
            length = len(document.text)
            for zone in document.zones:
                start, end = max(zone.start, 0), min(zone.end, length)
                if start < end:
                    zones.setdefault(zone.label.casefold(), []).append((origin + start, origin + end))
            origin += length + 1
        return zones

    def _runs(self, stretches: list[tuple[int, int]]) -> Spans:
        if not stretches:
            return NO_SPANS
        starts, ends = self.extents
        lows, highs = np.array(stretches, np.intp).T
        runs = Spans(ends.searchsorted(lows, "right"), starts.searchsorted(highs))
        return Spans.from_keys(distinct(runs.take(runs.starts < runs.ends).keys()))


def _joined(texts: list[str]) -> str:
    return "\0".join(["", *texts, ""])

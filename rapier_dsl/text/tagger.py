"""Penn Treebank tags for a batch: the caller's own, those of an NLTK tagger, or those of Brill's tagger."""

from collections.abc import Sequence

import numpy as np

from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.brill import brill_tags
from rapier_dsl.text.supplied import place_of
from rapier_dsl.text.tagset import TAG_IDS, TAGS
from rapier_dsl.text.tokens import Tagger, Tokens

__all__ = ["TAGS", "tag_column"]


def tag_column(tokens: Tokens) -> Ints:
    """Each position's index into TAGS."""
    untagged = [number for number, document in enumerate(tokens.documents) if document.tags is None]
    if untagged and tokens.tagger is None:
        tags = brill_tags(tokens)
        if len(untagged) == len(tokens.documents):
            return tags
    else:
        tags = np.zeros(tokens.size, np.intp)
    for number, document in enumerate(tokens.documents):
        first, end = tokens.firsts[number], tokens.firsts[number + 1] - 1
        if document.tags is not None:
            tags[first:end] = _numbered(document.tags, end - first, f"{place_of(document)} has")
        elif tokens.tagger is not None:
            given = _ask(tokens.tagger, tokens, first, end)
            tags[first:end] = _numbered(given, end - first, f"the tagger gave {place_of(document)}")
    return tags


def _ask(tagger: Tagger, tokens: Tokens, first: int, end: int) -> list[str | None]:
    texts = tokens.vocabulary.texts
    sentences = np.split(tokens.ids[first:end], tokens.sentence_start[first:end].nonzero()[0])[1:]
    return [tag for ids in sentences for _, tag in tagger.tag([texts[number] for number in ids.tolist()])]


def _numbered(tags: Sequence[str | None], count: int, subject: str) -> list[int]:
    if len(tags) != count:
        raise InputError(f"{subject} {len(tags)} tags for {count} tokens. Give one tag for each token.")
    for tag in tags:
        if tag is not None and not (isinstance(tag, str) and tag in TAG_IDS):
            raise InputError(
                f"{subject} the tag {tag!r}, which is no Penn Treebank tag. "
                + (did_you_mean(str(tag), TAGS) or "Convert the tags to that set.")
            )
    return [TAG_IDS[tag or ""] for tag in tags]

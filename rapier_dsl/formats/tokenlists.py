"""BIO tags in JSON: a list of `tokens`, and beside it a list of their tags."""

from collections.abc import Mapping
from typing import Any

from rapier_dsl.formats import conll
from rapier_dsl.formats.native import Malformed, excerpt
from rapier_dsl.text.documents import Document

TAG_KEYS = ("ner_tags", "ner", "labels", "tags")


def words(data: Mapping[str, Any]) -> list[str]:
    tokens = data.get("tokens")
    return tokens if isinstance(tokens, list) and all(isinstance(token, str) for token in tokens) else []


def tag_key(data: Mapping[str, Any]) -> str | None:
    """The key of a list as long as the tokens, unless it is one of names, such as categories."""
    count = len(words(data))
    for key in TAG_KEYS if count else ():
        tags = data.get(key)
        if (
            isinstance(tags, list)
            and len(tags) == count
            and all(type(tag) is int or _is_tag(tag) for tag in tags)
        ):
            return key
    return None


def _is_tag(tag: Any) -> bool:
    return isinstance(tag, str) and conll.is_tag(tag)


def add_labels(document: Document, data: Mapping[str, Any], key: str) -> None:
    if not all(map(_is_tag, data[key])):
        raise Malformed(f"'{key}' holds numbers. Put the tags' names there, such as B-name and O.")
    tagged = conll.Tagged()
    for word, tag in zip(words(data), data[key], strict=True):
        at = document.text.find(word, tagged.length)
        if at < 0:
            raise Malformed(f"the token {excerpt(word)} is not in the text after the tokens before it")
        tagged.add(word, tag, document.text[tagged.length : at])
    document.spans = tagged.spans

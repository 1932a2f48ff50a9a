"""Tokens that the caller supplies with a document, in place of the tokenizer's."""

from numbers import Integral

from rapier_dsl.errors import InputError
from rapier_dsl.text.documents import Document


def place_of(document: Document) -> str:
    """How a message names a document."""
    if document.origin:
        return document.origin
    return "the document" if document.id is None else f"document {document.id!r}"


def supplied_texts(document: Document) -> list[str]:
    """The text of each of a document's own tokens, once their offsets have been checked."""
    texts = []
    done = 0
    for number, token in enumerate(document.tokens or (), 1):
        if fault := _fault(token, done, document.text):
            raise InputError(
                f"{place_of(document)}: token {number}, {token!r}, {fault}. "
                "Give each token as (start, end) in characters, in text order, or leave the tokens out."
            )
        start, done = token
        texts.append(document.text[start:done])
    return texts


def _fault(token: object, done: int, text: str) -> str | None:
    match token:
        case (Integral(), Integral()):
            start, end = map(int, token)
        case _:
            return "is not a pair of offsets"
    if start < 0 or end > len(text):
        return f"lies outside the text, which has {len(text)} characters"
    if start < done:
        return "starts before the token before it ends"
    if not text[start:end].strip():
        return "holds no text"
    return None


def stencil(document: Document) -> str:
    """A text as long as the document's, with white space exactly where its tokens are not."""
    if document.tokens is None:
        return document.text
    parts = []
    done = 0
    for start, end in document.tokens:
        parts.append(" " * (start - done) + "x" * (end - start))
        done = end
    return "".join(parts).ljust(len(document.text))

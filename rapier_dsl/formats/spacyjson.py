"""spaCy's JSON: `Doc.to_json`, (text, annotations) pairs, and the training files of version 2."""

from collections.abc import Iterator, Mapping
from typing import Any

from rapier_dsl.formats import conll, native, tokenlists
from rapier_dsl.formats.native import Malformed, excerpt, expect
from rapier_dsl.text.documents import Document

# A category with at least this score is one of the document's.
LIKELY = 0.5


def is_doc(data: Mapping[str, Any]) -> bool:
    return "ents" in data or isinstance(data.get("spans"), dict) or isinstance(data.get("cats"), dict)


def add_labels(document: Document, data: Mapping[str, Any]) -> None:
    if "ents" in data or "spans" in data:
        groups = {**expect(data.get("spans") or {}, dict, "'spans'"), "ents": data.get("ents") or []}
        document.spans = [
            # A span in a group need not have a label of its own.
            native.span(span | {"label": span.get("label") or group} if isinstance(span, dict) else span)
            for group, spans in groups.items()
            for span in expect(spans, list, f"the spans of {excerpt(group)}")
        ]
    if data.get("cats"):
        scores = expect(data["cats"], dict, "'cats'")
        if not all(isinstance(score, int | float) for score in scores.values()):
            raise Malformed(f"'cats' should give each category a number, but is {excerpt(scores)}")
        document.categories = native.names([name for name, score in scores.items() if score >= LIKELY])


def is_pair(value: Any) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, dict]


def as_docs(value: Any) -> Iterator[Any]:
    """The two older forms in the form of `Doc.to_json`, and bare tokens with a text. Others stay the same."""
    if is_pair(value):
        text, labels = value
        yield {"text": text, **labels} | ({"ents": labels["entities"]} if "entities" in labels else {})
    elif isinstance(value, dict) and "paragraphs" in value and "text" not in value:
        yield from map(_paragraph, _objects(value, "paragraphs"))
    elif isinstance(value, dict) and "text" not in value and (words := tokenlists.words(value)):
        yield {"text": " ".join(words), **value}
    else:
        yield value


def _paragraph(paragraph: Mapping[str, Any]) -> dict[str, Any]:
    cats = {str(cat.get("label")): cat.get("value") for cat in _objects(paragraph, "cats")}
    if paragraph.get("raw") and paragraph.get("entities"):
        return {"text": paragraph["raw"], "ents": paragraph["entities"], "cats": cats}
    tagged, gap = conll.Tagged(), ""
    for token in (
        token for sentence in _objects(paragraph, "sentences") for token in _objects(sentence, "tokens")
    ):
        tag = str(token.get("ner"))
        tagged.add(expect(token.get("orth"), str, "a token's 'orth'"), tag if conll.is_tag(tag) else "O", gap)
        gap = " " if token.get("space", " ") else ""
    return {
        "text": tagged.text or paragraph.get("raw"),
        "ents": [span.to_dict() for span in tagged.spans],
        "cats": cats,
    }


def _objects(data: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [expect(item, dict, f"each of '{key}'") for item in expect(data.get(key) or [], list, f"'{key}'")]

"""Prodigy's annotated tasks. Only an accepted answer is a label."""

from collections.abc import Iterator, Mapping
from typing import Any

from rapier_dsl.formats import native, offsets
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import Malformed, excerpt, expect
from rapier_dsl.text.documents import Document, Record, Span

ANSWERS = ("accept", "reject", "ignore")


def is_task(data: Mapping[str, Any]) -> bool:
    return data.get("answer") in ANSWERS or "_task_hash" in data


def add_labels(document: Document, task: Mapping[str, Any], place: str) -> Iterator[Notice]:
    if task.get("answer") != "accept":
        yield Notice(place, f"the answer is {excerpt(task.get('answer'))}, so this task is unlabelled")
        return
    if "accept" in task or "label" in task:
        document.categories = native.names(task.get("accept", task.get("label")))
    # A task in which nothing was marked may have no "spans".
    if "spans" in task or document.categories is None:
        spans = [expect(span, dict, "a span") for span in expect(task.get("spans") or [], list, "'spans'")]
        document.spans = [_span(span, task) for span in spans if span.get("answer", "accept") == "accept"]
    if "relations" in task:
        document.records = [
            _record(relation, task) for relation in expect(task["relations"], list, "'relations'")
        ]
    offsets.recount(document)


def _span(span: Mapping[str, Any], task: Mapping[str, Any]) -> Span:
    if "start" in span or "token_start" not in span:
        return native.span(span)
    # The last token is included.
    first, last = (_token(task, span.get(key)) for key in ("token_start", "token_end"))
    return native.span({**span, "start": first.get("start"), "end": last.get("end")})


def _token(task: Mapping[str, Any], index: Any) -> dict[str, Any]:
    tokens = expect(task.get("tokens"), list, "'tokens'")
    if not 0 <= expect(index, int, "a token's number") < len(tokens):
        raise Malformed(f"a span names token {index}, and there are {len(tokens)}")
    return expect(tokens[index], dict, "a token")


def _record(relation: Any, task: Mapping[str, Any]) -> Record:
    kind = expect(expect(relation, dict, "a relation").get("label"), str, "a relation's 'label'")
    ends = {role: expect(relation.get(f"{role}_span"), dict, f"'{role}_span'") for role in ("head", "child")}
    return Record(kind, {}, [_span({**span, "label": role}, task) for role, span in ends.items()])

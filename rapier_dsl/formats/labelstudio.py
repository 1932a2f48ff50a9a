"""Label Studio's JSON and JSON-MIN exports."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from rapier_dsl.formats import native, offsets
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import Malformed, excerpt, expect
from rapier_dsl.text.documents import Document, Span

# What JSON-MIN adds to a task's data.
BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
# What an export holds in place of a text that was uploaded as a file.
STORED_FILE = re.compile(r"(/data/(upload|local-files)/|(s3|gs|azure-blob)://)\S*")


def is_task(data: Mapping[str, Any]) -> bool:
    return isinstance(data.get("data"), dict) and "text" not in data


def is_minimal(data: Mapping[str, Any]) -> bool:
    return "annotation_id" in data or any(map(_are_regions, data.values()))


def _are_regions(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict) and "labels" in value[0]


def add_labels(document: Document, task: Mapping[str, Any], place: str) -> Iterator[Notice]:
    """From the annotation marked as ground truth, or else the latest. Predictions are not labels."""
    if STORED_FILE.fullmatch(document.text):
        raise Malformed(
            f"this task has only its text's address, {excerpt(document.text)}. Put the text there."
        )
    listed = expect(task.get("annotations") or task.get("completions") or [], list, "'annotations'")
    annotations = [expect(annotation, dict, "an annotation") for annotation in listed]
    finished = [each for each in annotations if not each.get("was_cancelled") and not each.get("skipped")]
    if not finished:
        yield Notice(place, f"task {excerpt(document.id)} has no finished annotation, so it is unlabelled")
        return
    chosen = max(
        reversed(finished), key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at")))
    )
    if len(finished) > 1 and not chosen.get("ground_truth"):
        yield Notice(place, f"task {excerpt(document.id)} has {len(finished)} annotations; taking the latest")
    results = [expect(result, dict, "a result") for result in expect(chosen.get("result"), list, "'result'")]
    yield from _add_results(document, results, place)
    offsets.recount(document)


def _add_results(document: Document, results: list[dict[str, Any]], place: str) -> Iterator[Notice]:
    document.spans, document.records, document.categories = [], [], []
    by_id: dict[str, Span] = {}
    for result in results:
        value = expect(result.get("value") or {}, dict, "a result's 'value'")
        if "labels" in value:
            for span in _spans(value):
                document.spans.append(span)
                by_id[str(result.get("id"))] = span
        elif "choices" in value and "start" not in value:
            document.categories = sorted({*document.categories, *native.names(value["choices"])})
        elif result.get("type") != "relation":
            yield Notice(place, f"skipped a result of the type {excerpt(result.get('type'))}")
    for result in results:
        if result.get("type") == "relation":
            if result.get("direction") == "left":
                result = {**result, "from_id": result.get("to_id"), "to_id": result.get("from_id")}
            for kind in native.names(result.get("labels")) or ["relation"]:
                yield from native.add_relation(document, kind, result, by_id, place)


def add_minimal_labels(document: Document, data: Mapping[str, Any]) -> None:
    """JSON-MIN keeps each control's results under its name. Choices look like any other key."""
    if data.get("annotation_id") == "":
        return
    regions = [region for value in data.values() if _are_regions(value) for region in value]
    document.spans = [span for region in regions for span in _spans(expect(region, dict, "a region"))]
    offsets.recount(document)


def _spans(region: Mapping[str, Any]) -> list[Span]:
    spans = [native.span({**region, "label": label}) for label in native.names(region.get("labels"))]
    for span in spans:
        # The editor saves a line break in a region's text as a backslash and an n.
        span.text = span.text.replace("\\n", "\n")
    return spans

"""RAPIER's filled templates: an optional template name, then a `slot: value` line for each filler."""

import io
from collections.abc import Iterator
from pathlib import Path

from rapier_dsl import files
from rapier_dsl.formats.checks import Finder
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.names import slot_name
from rapier_dsl.formats.native import excerpt
from rapier_dsl.text.documents import Document


def add_labels(document: Document, path: Path) -> Iterator[Notice]:
    entries: list[list[str]] = []
    for number, line in enumerate(io.StringIO(files.read_text(path), newline=None), 1):
        place = f"{files.printable(str(path))}:{number}"
        name, colon, value = (part.strip() for part in line.partition(":"))
        if not line.strip() or name.startswith("#"):
            continue
        if colon and name:
            entries.append([slot_name(name), value, place])
        elif entries and line[0].isspace():
            entries[-1][1] = f"{entries[-1][1]} {line.strip()}".strip()
        elif entries:
            yield Notice(place, f"skipped {excerpt(line.strip())}: expected 'slot: value'")
    finder = Finder(document.text)
    document.slots = {}
    for slot, value, place in entries:
        fillers = document.slots.setdefault(slot, [])
        if value and value not in fillers:
            fillers.append(value)
            yield from finder.missing(slot, [value], place)

"""RAPIER's filled templates: an optional template name, then a `slot: value` line for each filler."""

import re
from collections.abc import Iterator
from pathlib import Path

from rapier_dsl import files
from rapier_dsl.formats.items import Notice
from rapier_dsl.formats.native import excerpt
from rapier_dsl.text.documents import Document, Filler

LINE_END = re.compile(r"\r\n?|\n")


def add_labels(document: Document, path: Path) -> Iterator[Notice]:
    slots: dict[str, list[Filler]] = {}
    fillers: list[Filler] = []
    for number, line in enumerate(LINE_END.split(files.read_text(path)), 1):
        name, colon, value = (part.strip() for part in line.partition(":"))
        if not line.strip() or name.startswith("#"):
            continue
        if colon and name:
            # People type `Title:` in one file and `title:` in the next.
            fillers = slots.setdefault(name.lower(), [])
            if value and value not in fillers:
                fillers.append(value)
        elif fillers and line[0].isspace():
            fillers[-1] = f"{fillers[-1]} {line.strip()}"
        elif slots:
            place = f"{files.printable(str(path))}:{number}"
            yield Notice(place, f"skipped {excerpt(line.strip())}: expected 'slot: value'")
    document.slots = slots

"""The one way in."""

import json
import os
from collections.abc import Callable, Iterator
from typing import Any

from rapier_dsl import files
from rapier_dsl.errors import RapierError
from rapier_dsl.formats import native, templates
from rapier_dsl.formats.sources import find, opening
from rapier_dsl.text.documents import Document


def read(
    *paths: str | os.PathLike[str],
    on_error: Callable[[RapierError], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
    **options: Any,
) -> Iterator[Document]:
    for source in find(paths):
        with opening(source) as opened:
            if source.suffix == ".jsonl" or (source.is_standard_input and opened.head.startswith(b"{")):
                for number, line in enumerate(opened.lines(), 1):
                    if isinstance(line, bytes) and line.strip():
                        data = json.loads(files.decode(line, source.name))
                        data.setdefault("id", f"{source.id}:{number}")
                        yield native.from_dict(data, f"{source.name}:{number}")
            else:
                document = Document(files.decode(opened.read(), source.name), source.id, origin=source.name)
                if source.sidecar:
                    list(templates.add_labels(document, source.sidecar))
                yield document

import json
from types import SimpleNamespace

import pytest

from rapier_dsl import formats


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes text, bytes or a list of JSON lines under a scratch working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def read():
    """Reads to the end, and returns the documents with all that was reported."""

    def read(*paths, **options):
        errors, notices = [], []
        documents = list(formats.read(*paths, on_error=errors.append, on_notice=notices.append, **options))

        def each(kind):
            return [
                [(span.label, d.text[span.start : span.end]) for span in getattr(d, kind) or ()]
                for d in documents
            ]

        return SimpleNamespace(
            documents=documents,
            ids=[document.id for document in documents],
            texts=[document.text for document in documents],
            spans=each("spans"),
            zones=each("zones"),
            slots=[document.slots for document in documents],
            records=[[(record.type, record.slots) for record in d.records or ()] for d in documents],
            categories=[document.categories for document in documents],
            errors=list(map(str, errors)),
            notices=notices,
        )

    return read

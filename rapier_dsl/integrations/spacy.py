"""The spaCy pipeline component `rapier`, which fills `doc.spans` and `doc.cats`."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

import rapier_dsl
lazy from rapier_dsl.results import Result
lazy from rapier_dsl.rules import Rules

# In a saved pipeline, this file names the main one among the copied rule files.
MAIN = "main.txt"


class Component:
    """Rules see their own tokens, so their answers are the same as outside spaCy."""

    def __init__(self, path: Path, spans_key: str, all: bool) -> None:
        self.path = path.absolute()
        self.spans_key = spans_key
        self.all = all

    @cached_property
    def rules(self) -> Rules:
        """Loaded at first use: a saved pipeline is built with the original path, then given its copy."""
        return rapier_dsl.load(self.path)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.rules(doc.text, all=self.all))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            yield from map(
                self._annotate,
                batch,
                self.rules.pipe([doc.text for doc in batch], all=self.all),
                strict=True,
            )

    def _annotate(self, doc: Doc, result: Result) -> Doc:
        """A span that lies inside one of spaCy's tokens is widened to it."""
        fields = [(f"{record.type}.{span.label}", span) for record in result.records for span in record.spans]
        labelled = [(span.label, span) for span in result.spans] + fields
        widened = (
            doc.char_span(span.start, span.end, label, alignment_mode="expand") for label, span in labelled
        )
        doc.spans[self.spans_key] = [span for span in widened if span is not None]
        doc.spans[self.spans_key].attrs["result"] = result.to_dict()
        doc.cats.update({name: float(name in result.categories) for name in self.rules.categories})
        return doc

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """Copies the rule files and word lists, in their places relative to each other."""
        files = [file.resolve() for file in (self.path, *self.rules.files)]
        root = Path(os.path.commonpath([file.parent for file in files]))
        for file in files:
            copy = path / "rules" / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not (copy.exists() and copy.samefile(file)):
                shutil.copyfile(file, copy)
        (path / MAIN).write_text(files[0].relative_to(root).as_posix(), "utf-8")

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Component:
        self.path = (path / "rules" / (path / MAIN).read_text("utf-8")).absolute()
        self.rules = rapier_dsl.load(self.path)
        return self


@Language.factory(
    "rapier", assigns=["doc.spans", "doc.cats"], default_config={"spans_key": "rapier", "all": False}
)
def make_component(nlp: Language, name: str, rules: str, spans_key: str, all: bool) -> Component:
    return Component(Path(rules), spans_key, all)

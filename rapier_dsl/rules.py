"""Compiled rules, as Python callers use them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import Any

from rapier_dsl.compiler.compilation import Compilation
from rapier_dsl.engine.interpreter import interpret
from rapier_dsl.errors import InputError, LimitError, RapierError
from rapier_dsl.files import read_text
from rapier_dsl.results import Result, results
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import rule_error
from rapier_dsl.syntax.parser import parse_partly
from rapier_dsl.text.documents import Document
from rapier_dsl.text.supplied import place_of
from rapier_dsl.text.tokens import Tagger, Tokens
from rapier_dsl.trace import Trace
lazy from rapier_dsl.formats import from_dict

Input = str | Document | Mapping[str, Any]

# A batch holds about this many characters. A stream's first is small, so that a result comes soon.
_FIRST_BATCH, _FULL_BATCH = 1 << 16, 1 << 21
_COST_OF_A_DOCUMENT = 64
# Each proposing rule has a fixed cost a batch, so a program of many gets larger batches.
_BATCH_FOR_A_RULE, _LARGEST_BATCH = 1 << 15, 1 << 22


class Rules:
    """A program, ready to run. It holds its word lists, so it can be pickled and sent elsewhere."""

    def __init__(self, source: str, name: str, base: Path, path: Path | None, tagger: Tagger | None) -> None:
        self.source, self.base, self.tagger = source, base, tagger
        self.tree, syntax_errors = parse_partly(source, name)
        self.compilation = Compilation(self.tree, path.name if path else name, base, path, syntax_errors)
        self.program = self.compilation.program()

    @property
    def slots(self) -> list[str]:
        return list(self.program.slots)

    @property
    def typed_slots(self) -> list[str]:
        return list(self.program.readers)

    @property
    def record_fields(self) -> dict[str, list[str]]:
        return {name: list(kind.fields) for name, kind in self.program.records.items()}

    @property
    def categories(self) -> list[str]:
        return sorted(self.program.categories)

    @property
    def zones(self) -> frozenset[str]:
        """The zones that the rules expect documents to bring."""
        return self.program.zones

    @property
    def files(self) -> list[Path]:
        """The rule files and word lists that the program was read from."""
        return self.compilation.files

    @property
    def tests(self) -> list[nodes.TestCase]:
        return [statement for statement in self.tree.statements if isinstance(statement, nodes.TestCase)]

    def __call__(self, text: Input, *, all: bool = False) -> Result:
        """With `all`, every proposal that stands, overlapping or not."""
        return next(self._results([self._document(text)], all, None))

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        all: bool = False,
        on_error: Callable[[RapierError], object] | None = None,
    ) -> Iterator[Result]:
        """A result for each text: lazy, batched and in order.

        A document that runs into a limit raises its error or, given `on_error`, is passed over.
        """
        if isinstance(texts, str | Document | Mapping):
            raise TypeError("pipe() takes many texts. For one, call the rules: rules(text).")
        if getattr(texts, "ndim", 1) != 1:
            raise TypeError("pipe() takes one column of a table, as in pipe(frame['text']).")
        full = min(max(_FULL_BATCH, _BATCH_FOR_A_RULE * len(self.program.extractions)), _LARGEST_BATCH)
        room = full if isinstance(texts, Sized) else _FIRST_BATCH
        batched = batches(
            map(self._document, texts, map("text {}".format, count(1)), strict=False), room, full
        )
        return chain.from_iterable(self._results(batch, all, on_error) for batch in batched)

    def tokenize(self, texts: Iterable[Input]) -> Tokens:
        """One batch, as these rules would see it, for `run` and `trace`."""
        return Tokens([self._document(text) for text in texts], self.tagger)

    def run(self, tokens: Tokens, *, all: bool = False) -> list[Result]:
        return results(self.program, interpret(self.program, tokens, all))

    def trace(self, tokens: Tokens, *, all: bool = False) -> Trace:
        return Trace(self.program, interpret(self.program, tokens, all, thorough=True))

    def _document(self, text: Input, origin: str | None = None) -> Document:
        if isinstance(text, str):
            return Document(text, origin=origin)
        if isinstance(text, Mapping):
            text = from_dict(dict(text), None if "id" in text else origin)
        if not isinstance(text, Document):
            found = f"{type(text).__name__}: {text!r:.60}"
            raise InputError(f"{origin or 'the text'} should be a str, a dict or a Document, but is {found}")
        return text.with_fields(self.program.zones)

    def _results(
        self, batch: list[Document], select_all: bool, on_error: Callable[[RapierError], object] | None
    ) -> Iterator[Result]:
        """A batch that fails is halved, until the document at fault stands alone."""
        try:
            found = self.run(Tokens(batch, self.tagger), all=select_all)
        except InputError as error:
            fault: RapierError = error
        except LimitError as error:
            fault = LimitError(f"{place_of(batch[0])}: {error}")
        except MemoryError:
            fault = LimitError(
                f"{place_of(batch[0])}: there is not enough memory for this document. Split it."
            )
        else:
            yield from found
            return
        if len(batch) > 1:
            yield from self._results(batch[: len(batch) // 2], select_all, on_error)
            yield from self._results(batch[len(batch) // 2 :], select_all, on_error)
        elif on_error is None:
            raise fault
        else:
            on_error(fault)

    def __repr__(self) -> str:
        return (
            f"<Rules: slots {self.slots}, records {list(self.record_fields)}, categories {self.categories}>"
        )


def batches(
    documents: Iterable[Document], room: int = _FULL_BATCH, full: int = _FULL_BATCH
) -> Iterator[list[Document]]:
    """The documents in lists of a size that suits the engine: `room` for the first, then `full`."""
    batch: list[Document] = []
    try:
        for document in documents:
            batch.append(document)
            room -= len(document.text) + _COST_OF_A_DOCUMENT
            if room <= 0:
                yield batch
                batch, room = [], full
    except Exception:
        # The documents read before a fault still get their results.
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def load(path: str | PathLike[str], *, tagger: Tagger | None = None) -> Rules:
    """Compile a rule file. `tagger` is any NLTK tagger, in place of the built-in one."""
    path = Path(path)
    try:
        source = read_text(path)
    except RapierError as error:
        raise rule_error(f"cannot read {error}", None) from None
    return Rules(source, str(path), path.parent, path, tagger)


def compile(
    source: str | nodes.Module,
    name: str = "<rules>",
    base: str | PathLike[str] | None = None,
    *,
    tagger: Tagger | None = None,
) -> Rules:
    """Compile source text, or a tree as it prints. Files that it names are sought from the folder `base`."""
    if not isinstance(source, str | nodes.Module):
        raise TypeError("compile() takes the text of the rules. To read a file, call load().")
    return Rules(str(source), name, Path(base or ""), None, tagger)

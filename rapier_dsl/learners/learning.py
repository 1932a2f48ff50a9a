"""The front door of learning: documents and settings in, compiled rules out."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from os import PathLike
from typing import Any

from attrs import evolve, frozen

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.formats import from_dict
from rapier_dsl.learners import names
from rapier_dsl.learners.assembly import assemble
from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.options import METHODS, Options, Progress, no_progress
from rapier_dsl.learners.start import Start
from rapier_dsl.learners.template import template_for
from rapier_dsl.parallel import Parallel
from rapier_dsl.rules import Rules, compile
from rapier_dsl.syntax.nodes import Module, Use
from rapier_dsl.text.documents import Document

Labelled = Document | Mapping[str, Any]

NAME = "<learned>"


@frozen
class Training:
    rules: Rules
    examples: Examples


def learn(
    documents: Iterable[Labelled],
    method: str = "weighted",
    *,
    start: str | PathLike[str] | Rules | Start | None = None,
    parallel: Parallel | None = None,
    progress: Progress = no_progress,
    **settings: Any,
) -> Rules:
    """Learn rules from labelled documents. `rules.source` is the rule file, and `rapier_dsl.save` writes it.

    `method` is "weighted", "rapier" or "ilp". `start` is a rule file, or loaded rules, to keep and add to.
    The settings are `seed`, `max_rules`, `beta` and, for RAPIER, `preset` and `features`.
    """
    if isinstance(start, Rules):
        start = Start(start.source, base=start.base)
    elif not isinstance(start, Start):
        start = Start() if start is None else Start.read(start)
    options = Options(progress=progress, map=(parallel or Parallel()).map, **settings)
    return train(_documents(documents), method, start, options).rules


def train(documents: Iterable[Document], method: str, start: Start, options: Options) -> Training:
    """As `learn`, with the examples too, which know the labels that could not be used."""
    if method not in METHODS:
        raise ValueError(
            f"There is no method '{method}'. {did_you_mean(method, METHODS)} Choose from {METHODS}."
        )
    own = start.edition.own + start.imported
    zones = names.mentioned(own) - names.defined(own)
    examples = Examples(document.with_fields(zones) for document in documents)
    if not examples.documents:
        raise InputError(
            "There is no labelled document to learn from. Labels are 'slots', 'spans', 'records' or "
            "'categories' in JSON Lines, a .template file beside a text, or columns of a table. "
            "For tags within the text, add --input-format inline."
        )
    template = template_for(examples, Module(tuple(own)))
    examples.keep_slots({slot.name for slot in template.slots})
    carried = start.carried(_learnable(examples, method))
    # A used file's definitions come in through its `use`, and must not be there twice.
    imported = [each for each in start.imported if not isinstance(each, Definition | Use)]
    options = evolve(
        options, start=Module((*start.edition.own, *carried, *imported)), base=start.edition.base
    )
    if options.start.statements or start.edition.lost:
        options = evolve(options, forbids=start.forbids)
    learned = import_module(f"{__package__}.{method}").learn(examples, options)
    source = assemble(start, carried, learned, template, _heading(method, len(examples.documents)))
    return Training(compile(source, NAME, start.edition.base), examples)


def _learnable(examples: Examples, method: str) -> list[str]:
    """The slots, record types and categories that the method has labels for."""
    others = [] if method == "rapier" else [*examples.records, *examples.categories]
    return [*examples.slots, *others]


def check_labels(examples: Examples, method: str) -> None:
    """Refuse labels of which the method can use none. One fold may have none, so `train` does not."""
    if any(fillers.spans.size for fillers in examples.slots.values()):
        return
    if examples.records or examples.categories:
        if method == "rapier":
            raise InputError("RAPIER learns slots, not records or categories. Use --method weighted or ilp.")
        return
    reasons = "".join(f"\n  {label}" for label in examples.unused[:3])
    raise InputError(f"These documents hold no label that could be learned from.{reasons}")


def _heading(method: str, documents: int) -> str:
    return (
        f"Learned by the {method} method from {documents:,} document{'s' * (documents != 1)}. "
        "Edit freely: `rapier learn --from` keeps your changes."
    )


def _documents(given: Iterable[Labelled]) -> Iterable[Document]:
    if isinstance(given, str | PathLike | Mapping | Document):
        raise TypeError("learn() takes many labelled documents. For a file, call learn(read(path)).")
    for number, document in enumerate(given, 1):
        if isinstance(document, Mapping):
            yield from_dict(document, f"document {number}")
        elif isinstance(document, Document):
            yield document
        else:
            raise InputError(f"document {number}: expected a dict or a Document, but got {document!r:.60}")

"""Infers the template from the labels: which slots there are, and which take one value."""

import numpy as np

from rapier_dsl.learners.examples import Examples, Fillers
from rapier_dsl.syntax.nodes import Module, Slot, Template

NAME = "facts"
# A few slips in the labels should not hide that a slot has one value, nor a few documents prove it.
MOST_EXCEPTIONS = 0.1
FEWEST_DOCUMENTS = 4


def template_for(examples: Examples, start: Module) -> Template:
    """The user's template if `start` has one, or else the one that the labels suggest."""
    for statement in start.statements:
        if isinstance(statement, Template):
            return statement
    slots = (Slot(name, "one" if _takes_one(fillers) else None) for name, fillers in examples.slots.items())
    return Template(NAME, tuple(slots))


def _takes_one(fillers: Fillers) -> bool:
    _, counts = np.unique(fillers.document, return_counts=True)
    return len(counts) >= FEWEST_DOCUMENTS and bool(np.mean(counts > 1) < MOST_EXCEPTIONS)

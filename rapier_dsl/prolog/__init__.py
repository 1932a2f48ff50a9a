"""Rules from the clauses of Junker, Sintek and Rinck, and rules as a standard logic program."""

from rapier_dsl.prolog.exporting import to_prolog
from rapier_dsl.prolog.facts import to_facts
from rapier_dsl.prolog.importing import from_prolog

__all__ = ["from_prolog", "to_facts", "to_prolog"]

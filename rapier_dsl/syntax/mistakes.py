"""Says in words why a token cannot stand where it does, and what to write instead."""

import difflib

from rapier_dsl.syntax.diagnostics import Diagnostic
from rapier_dsl.syntax.keywords import STATEMENTS
from rapier_dsl.syntax.reading import Reading, UnexpectedTokenError


def meant_keyword(word: str) -> str | None:
    nearest = difflib.get_close_matches(word.lower()[:20], STATEMENTS, n=1, cutoff=0.75)
    return nearest[0] if nearest else None


def explain(error: UnexpectedTokenError, reading: Reading) -> Diagnostic:
    return Diagnostic(f"unexpected '{error.token.text}'", error.token.place, " ".join(sorted(error.expected)))

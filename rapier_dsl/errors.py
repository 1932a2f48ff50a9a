"""The errors that users meet. The command line prints them; anything else is a bug."""

import difflib
from collections.abc import Iterable


class RapierError(Exception):
    """A fault in what the user gave us. The message names its place and the remedy."""


class InputError(RapierError):
    """A document, a label or a file that cannot be read."""


class LimitError(RapierError):
    """Input past a stated limit."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known name, or nothing when none is near."""
    spellings = {candidate.casefold(): candidate for candidate in sorted(known)}
    nearest = difflib.get_close_matches(name.casefold(), spellings, n=1)
    return f"Did you mean '{spellings[nearest[0]]}'?" if nearest else ""

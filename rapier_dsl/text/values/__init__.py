"""Typed values: what `as number`, `as money`, `as date` and `as time` make of a span's text."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from rapier_dsl.text.values.clock import ClockReader
from rapier_dsl.text.values.common import Unreadable, plain
from rapier_dsl.text.values.dates import DateReader
from rapier_dsl.text.values.money import MoneyReader
from rapier_dsl.text.values.numbers import NumberReader

Reading = tuple[Any, str | None]

LONGEST = 200

# Each builds its reader from the type's argument.
_READERS: dict[str, Callable[[str | None], Callable[[str], Any]]] = {
    "number": NumberReader.declared,
    "money": MoneyReader.declared,
    "date": DateReader.declared,
    "time": ClockReader.declared,
}
TYPES = tuple(_READERS)


def reader(type: str, argument: str | None = None) -> Callable[[str], Reading]:
    """A picklable function from text to `(value, None)` or `(None, reason)`.

    Raises ValueError, with the remedy, for an unknown type or argument.
    """
    if type not in _READERS:
        raise ValueError(f"'{type}' is not a value type. Use one of {', '.join(TYPES)}.")
    return partial(_read, _READERS[type](argument))


def _read(parse: Callable[[str], Any], text: str) -> Reading:
    if len(text) > LONGEST:
        return None, f"{len(text)} characters is too long for a value (the limit is {LONGEST}); capture less"
    value, reason = _remembered(parse, text)
    # Callers own what they get, so the cache keeps its own copy of an amount.
    return (dict(value) if isinstance(value, dict) else value), reason


@lru_cache(maxsize=16_384)
def _remembered(parse: Callable[[str], Any], text: str) -> Reading:
    try:
        return parse(plain(text)), None
    except Unreadable as error:
        return None, str(error)

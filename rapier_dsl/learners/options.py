"""The settings that every learner receives."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from attrs import field, frozen, validators

from rapier_dsl.syntax.nodes import ClassDef, Module, PatternDef, Rule, Use, ZoneDef

METHODS = ("weighted", "rapier", "ilp")
PRESETS = ("tuned", "1997", "2003")
# What RAPIER's items may test. Each level includes those before it.
FEATURES = ("words", "tags", "layout", "wordnet")

# Told what is being learned, how many steps are done, and how many there are.
Progress = Callable[[str, int, int], None]
# Like `map`, in order, but perhaps over processes: the function and its arguments must pickle.
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def no_progress(label: str, done: int, total: int) -> None:
    """The default progress callback."""


def no_notice(message: str) -> None:
    """The default callback for a line that belongs in the closing summary."""


def nothing_forbidden(rule: Rule) -> bool:
    return False


@frozen(kw_only=True)
class Options:
    """`start` holds the user's own statements, whose paths are relative to `base`. They need not compile
    alone: a `weigh` or `reject` may be waiting for learned proposals. `forbids` is true of a rule that
    the user already has, or changed or removed, whatever its weight.

    `max_rules` is for each slot, record type or category, and `None` leaves it to the learner.
    `beta` is the β of the F-measure to aim at: above 1 it favours recall, below 1 precision.
    """

    seed: int = field(default=0, validator=validators.ge(0))
    max_rules: int | None = field(default=None, validator=validators.optional(validators.ge(1)))
    beta: float = field(default=1.0, validator=[validators.gt(0.0), validators.lt(float("inf"))])
    preset: str = field(default="tuned", converter=str, validator=validators.in_(PRESETS))
    features: str = field(default="layout", validator=validators.in_(FEATURES))
    start: Module = field(factory=Module)
    base: Path | None = None
    forbids: Callable[[Rule], bool] = nothing_forbidden
    progress: Progress = no_progress
    notice: Callable[[str], None] = no_notice
    map: Map = map

    @property
    def definitions(self) -> Module:
        """The user's imports, classes, patterns and zones, as `Probe` takes them."""
        kinds = Use | ClassDef | PatternDef | ZoneDef
        return Module(tuple(statement for statement in self.start.statements if isinstance(statement, kinds)))

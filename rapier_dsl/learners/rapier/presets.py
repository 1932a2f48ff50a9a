"""The settings of RAPIER's search: the two that were published, and the default."""

from math import inf, log2

from attrs import evolve, frozen


@frozen(kw_only=True)
class Preset:
    beam: int
    pairs: int
    failures: int
    stalled_rounds: int
    # The share of errors that a rule must stay under once nothing improves it.
    error_rate: float
    # The rest are not in the papers, and these values switch them off.
    size_weight: float = 1
    # Further places in the beam, for general rules that still have many errors.
    promising: int = 0
    # A rule is paired with the most alike of this many others.
    suitors: int = 1
    # Context beyond this depth is only for rules with many answers, since few can be fitted by accident.
    near_depth: float = inf
    # Compression is run this often, and the best rules of all runs are kept.
    runs: int = 1
    # Fillers are tightened afterwards, and `reject` rules guard their edges.
    finishes: bool = False

    def value(self, right: int, wrong: int, size: float) -> float:
        """Lower is better: the information in a match, plus the size for each answer found."""
        return -log2((right + 1) / (right + wrong + 2)) + self.size_weight * size / right

    def accepts(self, right: int, wrong: int) -> bool:
        return not wrong or wrong < self.error_rate * (right + wrong)


PRESETS = {
    "1997": Preset(beam=10, pairs=1, failures=5, stalled_rounds=3, error_rate=0),
    "2003": Preset(beam=6, pairs=5, failures=3, stalled_rounds=3, error_rate=0.05),
}
PRESETS["tuned"] = evolve(
    PRESETS["2003"],
    error_rate=0.02,
    size_weight=7,
    promising=6,
    suitors=8,
    near_depth=2,
    runs=4,
    finishes=True,
)

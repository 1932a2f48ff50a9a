"""Times parsing and formatting: `python benchmarks/parsing.py`."""

import time
from collections.abc import Callable
from typing import TypeVar

from rapier_dsl.syntax.parser import parse

T = TypeVar("T")

RULE = 'weigh +1.5: ^ "who{0}:" _{{0,3}} <speaker: [is: capitalized, not tag: NN | NNS] _*> $  # {0} right\n'
SOURCES = {
    "1 rule, with loading the grammar": RULE.format(0),
    "100 rules": "".join(map(RULE.format, range(100))),
    "5,000 rules": "".join(map(RULE.format, range(5000))),
    "a class of 100,000 phrases": "class a = "
    + " | ".join(f'"phrase {number}"' for number in range(100_000)),
}


def timed(work: Callable[..., T], argument: object) -> tuple[T, float]:
    start = time.process_time()
    return work(argument), time.process_time() - start


if __name__ == "__main__":
    print(f"{'CPU seconds':34}{'parse':>8}{'format':>8}")
    for name, source in SOURCES.items():
        tree, parsing = timed(parse, source)
        _, formatting = timed(str, tree)
        print(f"{name:34}{parsing:8.3f}{formatting:8.3f}")

"""Time and memory of each feature, at one size and at ten times it, in short documents and in one long one.

python benchmarks/features.py CORPORA [--only WORD]
"""

import argparse
import tempfile
import time
import tracemalloc
from pathlib import Path

import rapier_dsl
from rapier_dsl.text import vocabulary
from rapier_dsl.tools.formatting import formatted
from rapier_dsl.tools.lint import warnings

FEATURES = {
    "a literal and a capture": 'extract: "shares of" <x: [is: letters]>',
    "`next` joins": 'extract: "said"@a, "will"@b, <x: [is: capitalized]>, next(x, 1, 3, a), next(a, 1, 9, b)',
    "`same_word`": 'extract in paragraph: <x: [is: capitalized]> "said", _@b "corp", same_word(x, b)',
    "records": 'record r: <item: "net" | "shr" | "revs"> _{0,2} <now: [is: number]> _{0,2} "vs" <then: _>',
    "sentence scope": 'extract in sentence: <x: [is: number]> "pct", "rose", not "fell"',
    "`until`": 'extract: "(" <x: until(")")> ")"',
    "regular expressions": r"extract: <x: /\d+\/\d+|[A-Z]{2,4}\.[A-Z]/>",
    "tags": "extract: <x: [tag: JJ] [tag: NN | NNS]+> [tag: VBD]",
    "WordNet classes": 'extract: <x: [class: person.n.01]> "said"',
    "`like`": 'extract: [like: "dividend"~2] <x: _>',
    "`stem`": "extract: [stem: acquire] <x: _>",
    "values": 'use dates template t { n as number, d as date } extract: <n: [is: number]> "mln" | <d: date>',
    "weights": 'extract -1: <x: [is: capitalized]{1,4}> weigh +2: <x: _* "inc"> weigh -1: "the" <x>',
}


def measured(work):
    """Processor seconds from empty word caches; then, in a run of its own, the peak of allocated memory."""
    vocabulary._shared = vocabulary.Vocabulary()
    started = time.process_time()
    work()
    seconds = time.process_time() - started
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak:.0f} MB"


def many_rules(count):
    rule = 'extract: "word{0}" _{{0,2}} <s{1}: [is: capitalized, not word: {0}]{{1,3}}> ("a" | "b")  # {0}'
    return "\n".join(rule.format(number, number % 50) for number in range(count))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    large = [document.text for document in rapier_dsl.read(options.corpora / "reuters.train.jsonl.gz")][:9000]
    small = large[::10]
    inputs = [small, large, ["\n\n".join(small)], ["\n\n".join(large)]]
    print("| Feature | 900 documents | 9,000 | 900 as one | 9,000 as one |\n|---|---|---|---|---|")
    for name, source in FEATURES.items():
        if options.only in name:
            rules = rapier_dsl.compile(source)
            rules(small[0])
            cells = [measured(lambda r=rules, t=texts: sum(1 for _ in r.pipe(t))) for texts in inputs]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print("\n| Command | 500 rules | 5,000 |\n|---|---|---|")
    commands = {
        "check": lambda path: warnings(rapier_dsl.load(path)),
        "fmt": lambda path: formatted(path.read_text(), path.name),
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{count}.rule") for count in (500, 5000)]
        for path in paths:
            path.write_text(many_rules(int(path.stem)))
        for name, command in commands.items():
            if options.only in name:
                cells = [measured(lambda c=command, p=path: c(p)) for path in paths]
                print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

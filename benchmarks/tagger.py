"""The tagger's accuracy on a treebank, and the speed of the text layer.

python benchmarks/tagger.py CORPORA [--errors]
"""

import argparse
import gzip
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from rapier_dsl.text.documents import Document
from rapier_dsl.text.tagset import TAGS
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.text.tokens import Tokens


class Sentence(NamedTuple):
    document: int
    text: str
    tokens: list[tuple[int, int]]
    tags: list[str]


def read_treebank(path: Path) -> Iterator[Sentence]:
    document = 0
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        document += "# newdoc" in block
        lines = block.splitlines()
        text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
        sentence = Sentence(document, text, [], [])
        end = 0
        for fields in (line.split("\t") for line in lines):
            if fields[0].isdigit():
                start = text.index(fields[1], end)
                end = start + len(fields[1])
                sentence.tokens.append((start, end))
                sentence.tags.append(fields[4])
        yield sentence


def merged(tag: str) -> str:
    """The treebank's brackets and hyphens under Penn's older names, and both quotation marks as one."""
    return {"``": "''", "HYPH": ":", "-LRB-": "(", "-RRB-": ")"}.get(tag, tag)


def mistakes(sentences: list[Sentence], documents: list[Document]) -> tuple[int, Counter[tuple[str, ...]]]:
    """How many of the treebank's words start where a token does, and those of them that are mistagged."""
    tokens = Tokens(documents)
    places = zip(tokens.document.tolist(), tokens.starts.tolist(), strict=True)
    given = {place: TAGS[tag] for place, tag in zip(places, tokens.tags.tolist(), strict=True) if tag}
    pairs = [
        (sentence.text[start:end], merged(tag), merged(given[number, start]))
        for number, sentence in enumerate(sentences)
        for (start, end), tag in zip(sentence.tokens, sentence.tags, strict=True)
        if (number, start) in given
    ]
    return len(pairs), Counter(pair for pair in pairs if pair[1] != pair[2])


def report_accuracy(sentences: list[Sentence], show_errors: bool) -> None:
    forms: dict[str, Callable[[Sentence], Document]] = {
        "treebank tokens": lambda sentence: Document(sentence.text, tokens=sentence.tokens),
        "raw text": lambda sentence: Document(sentence.text),
        "raw text in capitals": lambda sentence: Document(sentence.text.upper()),
    }
    # Only the errors of the odd-numbered documents are ever shown, so the even ones stay held out.
    studied = [sentence for sentence in sentences if sentence.document % 2]
    held_out = [sentence for sentence in sentences if not sentence.document % 2]
    for name, form in forms.items():
        for part, chosen in (("all", sentences), ("held out", held_out)):
            count, wrong = mistakes(chosen, list(map(form, chosen)))
            print(f"{name}, {part}: {1 - wrong.total() / count:.1%} of {count:,} words")
    if show_errors:
        _, wrong = mistakes(studied, list(map(forms["raw text"], studied)))
        for (word, right, given), count in wrong.most_common(60):
            print(f"{count:4} {word} is {right}, not {given}")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    began = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - began) / repeats


def report_speed(documents: list[Document]) -> None:
    """Each figure is for text in and that column out, so it includes tokenizing."""
    batches = [documents[first : first + 500] for first in range(0, len(documents), 500)]
    short = [min(documents[:500], key=lambda document: abs(len(tokenize(document.text)) - 200))]
    count = sum(len(tokenize(document.text)) for document in documents)
    for column in ("words", "starts", "sentence_start", "tags"):
        cold, warm = (
            seconds(lambda name=column: [len(getattr(Tokens(batch), name)) for batch in batches])
            for _ in range(2)
        )
        one = seconds(lambda name=column: getattr(Tokens(short), name), 1000)
        print(
            f"{column}: {count / cold / 1e6:.1f} M tokens/s at first, then {count / warm / 1e6:.1f}; "
            f"{one * 1e6:.0f} µs for one document of 200 tokens"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds ewt-dev.conllu.gz and reuters.train.jsonl.gz")
    parser.add_argument("--errors", action="store_true", help="list the commonest mistakes")
    arguments = parser.parse_args()
    with gzip.open(arguments.corpora / "reuters.train.jsonl.gz", "rt", encoding="utf-8") as lines:
        report_speed([Document(json.loads(line)["text"]) for line in lines])
    report_accuracy(list(read_treebank(arguments.corpora / "ewt-dev.conllu.gz")), arguments.errors)


if __name__ == "__main__":
    main()

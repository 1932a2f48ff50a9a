"""Our speed beside spaCy's and the CRF's: one core, text in and results out, in one run.

python benchmarks/speed.py CORPORA [--baselines FOLDER] [--model en_core_web_sm] [--only WORD]
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.matcher import Matcher, PhraseMatcher

import rapier_dsl
from rapier_dsl.text import vocabulary
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.text.tokens import Tokens

EXTRACTION_CORPORA = ("seminars", "acquisitions", "receipts", "weather", "jobskills")
LETTERS, NUMBER = {"IS_ALPHA": True}, {"TEXT": {"REGEX": r"^\d+([.,]\d+)*$"}}
# What follows a rule's two words: ours, spaCy's, and how many tokens from the match's end the capture lies.
TAILS = [
    ("<{}: [is: letters]>", [LETTERS], (1, 0)),
    ('"the"? <{}: [is: letters]> [is: letters]', [{"LOWER": "the", "OP": "?"}, LETTERS, LETTERS], (2, 1)),
    ("_{{0,2}} <{}: [is: number]>", [{"OP": "?"}, {"OP": "?"}, NUMBER], (1, 0)),
    (
        '<{}: [is: letters]{{2}}> ("," | "of" | "in")',
        [LETTERS, LETTERS, {"LOWER": {"IN": [",", "of", "in"]}}],
        (3, 1),
    ),
]
SPACY_SCRIPT = """
import json, sys, spacy
from spacy.matcher import Matcher
nlp = spacy.blank("en")
matcher = Matcher(nlp.vocab)
matcher.add("days", [[{"LOWER": "within"}, {"LIKE_NUM": True}, {"LOWER": "days"}]])
doc = nlp(open(sys.argv[1]).read())
print(json.dumps({"slots": {"days": [doc[start + 1].text for _, start, _ in matcher(doc)]}}))
"""


def timed(work, repeats=3, cold=True):
    """The least processor time of a few runs, and the result. A cold run finds the word caches empty."""
    best = float("inf")
    for _ in range(repeats):
        if cold:
            vocabulary._shared = vocabulary.Vocabulary()
        result = None
        started = time.process_time()
        result = work()
        best = min(best, time.process_time() - started)
    return best, result


def report(work, ours, theirs, target, note=""):
    print(f"| {work} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f} | {target} | {note} |", flush=True)


def our_spans(results):
    return {(number, s.label, s.start, s.end) for number, result in enumerate(results) for s in result.spans}


class Comparison:
    """The tokenizers cut some words differently ("U.S."). Elsewhere, the answers must be the same."""

    def __init__(self, texts):
        self.disputed = []
        for doc in spacy.blank("en").pipe(texts):
            theirs = {(token.idx, token.idx + len(token)) for token in doc}
            self.disputed.append(sorted(edge for token in theirs ^ set(tokenize(doc.text)) for edge in token))

    def check(self, ours, theirs, margin):
        def is_comparable(answer):
            document, _, start, end = answer
            edges = self.disputed[document]
            return bisect_left(edges, start - margin) == bisect_left(edges, end + margin + 1)

        if differences := sorted(filter(is_comparable, ours ^ theirs)):
            sys.exit(f"the answers differ, as in {differences[:3]}")
        return f"{len(ours):,} answers, {len(ours & theirs) / len(ours | theirs):.1%} the same"


def word_rules(pairs, count):
    chosen = random.Random(count).sample(pairs, count)
    lines, patterns = [], {}
    for number, (first, second) in enumerate(chosen):
        ours, theirs, capture = TAILS[number % len(TAILS)]
        lines.append(f'extract: "{first} {second}" {ours.format(f"s{number}")}')
        patterns[f"s{number}"] = [{"LOWER": first}, {"LOWER": second}, *theirs], capture
    return "\n".join(lines), patterns


def tag_rules(count):
    tests = [
        (f"[tag: {tag}]", {"TAG": tag})
        for tag in ("NNP", "NN", "NNS", "JJ", "DT", "IN", "CD", "VBD", "VBN", "CC")
    ]
    tests += [('[shape: "Xx"]', {"IS_TITLE": True}), ('[shape: "d"]', {"IS_DIGIT": True})]
    choose = random.Random(count)
    lines, patterns = [], {}
    for number in range(count):
        (a, first), (b, second), (c, third) = choose.choices(tests, k=3)
        lines.append(f"extract: {a} <s{number}: {b}> {c}")
        patterns[f"s{number}"] = [first, second, third], (2, 1)
    return "\n".join(lines), patterns


def in_turns(*runs, rounds=3):
    """The best seconds, and the answers, of each run. They take turns, so that a slow spell hits them all."""
    best = [run() for run in runs]
    for _ in range(rounds - 1):
        best = [(min(seconds, run()[0]), answers) for (seconds, answers), run in zip(best, runs, strict=True)]
    return best


def once(work):
    return partial(timed, work, repeats=1)


def run_matcher(make_nlp, patterns, texts):
    """Seconds and answers. Loading the pipeline and the patterns is not timed."""
    nlp = make_nlp()
    matcher = Matcher(nlp.vocab)
    for slot, (pattern, _) in patterns.items():
        matcher.add(slot, [pattern])
    slots = {nlp.vocab.strings[slot]: (slot, capture) for slot, (_, capture) in patterns.items()}

    def work():
        found = set()
        for number, doc in enumerate(nlp.pipe(texts)):
            for key, _, end in matcher(doc):
                slot, (first, last) = slots[key]
                span = doc[end - first : end - last]
                found.add((number, slot, span.start_char, span.end_char))
        return found

    return timed(work, repeats=1)


def with_words(texts, options):
    counts = Counter(
        pair for text in texts for pair in pairwise(text.lower().split()) if "".join(pair).isalpha()
    )
    pairs, comparison = [pair for pair, _ in counts.most_common(2000)], Comparison(texts)
    for count, target in ((10, 5), (100, 15), (1000, 50)):
        source, patterns = word_rules(pairs, count)
        rules = rapier_dsl.compile(source)
        title = f"{count:,} rules with captures"
        works = {(title, target): lambda rules=rules: list(rules.pipe(texts))}
        if count == 100:
            works["100 rules, one document a call", 3] = lambda rules=rules: [rules(text) for text in texts]
        peer = partial(run_matcher, partial(spacy.blank, "en"), patterns, texts)
        tokenizing = once(lambda: Tokens([rapier_dsl.Document(text) for text in texts]).starts)
        (theirs, expected), (floor, _), *ours = in_turns(
            peer, tokenizing, *map(once, works.values()), rounds=7
        )
        for (work, wanted), (seconds, results) in zip(works, ours, strict=True):
            note = comparison.check(our_spans(results), expected, 45)
            report(work, seconds, theirs, wanted, note)
        if count == 100:
            report("(tokenizing alone)", floor, theirs, "", f"{floor / ours[0][0]:.0%} of the batched run")


def with_tags(texts, options):
    source, patterns = tag_rules(100)
    rules = rapier_dsl.compile(source)
    load = partial(spacy.load, options.model, exclude=["parser", "ner", "lemmatizer", "attribute_ruler"])
    (theirs, expected), (ours, results) = in_turns(
        partial(run_matcher, load, patterns, texts), once(lambda: list(rules.pipe(texts)))
    )
    note = f"{len(our_spans(results)):,} answers and {len(expected):,}: the tags differ"
    report("100 rules of tags and shapes", ours, theirs, 30, note)


def with_phrases(texts, options):
    runs = (
        run.lower().split()
        for text in texts
        for run in re.findall(r"\b[A-Za-z]{3,}(?: [A-Za-z]{3,})+\b", text)
    )
    seen = sorted(
        {
            " ".join(run[at : at + size])
            for run in runs
            for size in (2, 3)
            for at in range(len(run) - size + 1)
        }
    )
    # spaCy splits a few words, such as "cannot", in a phrase but not in capitals.
    split = {word for word, parts in spacy.blank("en").tokenizer.rules.items() if len(parts) > 1}
    phrases = random.Random(0).sample([each for each in seen if split.isdisjoint(each.split())], 100_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "phrases.txt")
        path.write_text("\n".join(phrases))
        source = 'class known = file "phrases.txt"\nextract: <phrase: known>'

        def work(nlp):
            matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
            matcher.add("phrase", list(nlp.tokenizer.pipe(path.read_text().split("\n"))))
            matches = ((number, matcher(doc, as_spans=True)) for number, doc in enumerate(nlp.pipe(texts)))
            return {
                (number, "phrase", span.start_char, span.end_char)
                for number, spans in matches
                for span in spans
            }

        (theirs, expected), (ours, results) = in_turns(
            lambda: timed(partial(work, spacy.blank("en")), repeats=1),
            once(lambda: list(rapier_dsl.compile(source, base=folder).pipe(texts, all=True))),
        )
    note = Comparison(texts).check(our_spans(results), expected, 0)
    report("A class of 100,000 phrases, loading included", ours, theirs, 2, note)


def with_learned_files(texts, options):
    """Each corpus whole, since a test file alone is too short to time."""
    if options.baselines is None:
        return
    first, again, theirs = {}, {}, {}
    for corpus in EXTRACTION_CORPORA:
        train, test = (options.corpora / f"{corpus}.{part}.jsonl.gz" for part in ("train", "test"))
        rules = rapier_dsl.learn(rapier_dsl.read(train, on_notice=lambda _: None))
        documents = list(rapier_dsl.read(train, test, labels=False))

        def work(rules=rules, documents=documents):
            return [json.dumps(result.to_dict()) for result in rules.pipe(documents)]

        first[corpus], _ = timed(work)
        again[corpus], _ = timed(work, cold=False)
        with tempfile.TemporaryDirectory() as folder:
            whole = Path(folder, "whole.jsonl.gz")
            whole.write_bytes(train.read_bytes() + test.read_bytes())
            command = [sys.executable, options.baselines / "crf.py", train, whole]
            crf = subprocess.run(command, capture_output=True, text=True, check=True)
        theirs[corpus] = float(re.search(r"predict ([\d.]+)", crf.stderr)[1])
    for work_name, ours in (
        ("Learned files, applied", first),
        ("The same, with every word seen before", again),
    ):
        note = ", ".join(f"{corpus} {theirs[corpus] / ours[corpus]:.1f}" for corpus in ours)
        report(work_name, sum(ours.values()), sum(theirs.values()), 10, note)


def from_cold(texts, options):
    def launched(*command):
        started = time.perf_counter()
        output = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True).stdout
        if '"days": ["30"]' not in output:
            sys.exit(f"unexpected output: {output}")
        return time.perf_counter() - started, output

    with tempfile.TemporaryDirectory() as folder:
        rules, text = Path(folder, "terms.rule"), Path(folder, "letter.txt")
        rules.write_text('extract: "within" <days: [is: number]> "days"')
        text.write_text(f"{texts[0]} Payment is due within 30 days.")
        (ours, _), (theirs, _) = in_turns(
            partial(launched, "-m", "rapier_dsl", "run", rules, text),
            partial(launched, "-c", SPACY_SCRIPT, text),
            rounds=15,
        )
        report("`rapier run` from a cold process", ours, theirs, 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "--baselines", type=Path, help="the folder of crf.py; without it that row is left out"
    )
    parser.add_argument("--model", default="en_core_web_sm", help="the name or folder of spaCy's tagger")
    parser.add_argument("--only", default="", help="words, tags, phrases, learned or cold")
    options = parser.parse_args()
    # spaCy makes a token of a line break, which would stop its patterns there.
    texts = [
        " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", d.text).split())
        for d in rapier_dsl.read(options.corpora / "reuters.test.jsonl.gz")
    ]
    print(f"{len(texts):,} documents, {sum(len(tokenize(text)) for text in texts):,} tokens\n")
    print("| Work | Ours | Peer | Ratio | Target | |\n|---|---|---|---|---|---|")
    for row in (with_words, with_tags, with_phrases, with_learned_files, from_cold):
        if options.only in row.__name__:
            row(texts, options)


if __name__ == "__main__":
    main()

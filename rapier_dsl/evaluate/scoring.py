"""Results against labelled documents: every right, wrong and missed answer, and their figures."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Literal, NamedTuple

from attrs import frozen

from rapier_dsl.evaluate.answers import Kind, Labels, Spellings, Target, answers, labelled_kinds
from rapier_dsl.text.documents import Document

Verdict = Literal["right", "wrong", "missed"]

# Each protocol, with the words that name it under a table.
PROTOCOLS = {
    "fillers": "each filler counts once a document, in any accepted spelling",
    "strings": "every distinct string counts, as in Califf and Mooney's experiments",
}


class Figures(NamedTuple):
    """In percent."""

    precision: float
    recall: float
    f1: float


@frozen
class Tally:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.right + other.right, self.wrong + other.wrong, self.missed + other.missed)

    @property
    def figures(self) -> Figures:
        given, wanted = self.right + self.wrong, self.right + self.missed
        return Figures(
            100 * self.right / max(given, 1),
            100 * self.right / max(wanted, 1),
            200 * self.right / max(given + wanted, 1),
        )


@frozen
class Judgement:
    """One answer. `document` is its index among those scored, and `key` identifies it within its target."""

    document: int
    target: Target
    verdict: Verdict
    value: str
    key: str


@frozen
class Scores:
    """`documents` counts the labelled documents that were scored."""

    judgements: tuple[Judgement, ...]
    documents: int
    protocol: str = "fillers"

    @property
    def tallies(self) -> dict[Target, Tally]:
        """Slots, then records, then categories, each by name."""
        counts: dict[Target, Counter[str]] = {}
        for judgement in self.judgements:
            counts.setdefault(judgement.target, Counter())[judgement.verdict] += 1
        order = sorted(counts, key=lambda target: (target.kind != "slot", target.kind != "record", target))
        return {target: Tally(**counts[target]) for target in order}

    def total(self, kind: Kind | None = None) -> Tally:
        return sum(self._tallies_of(kind), Tally())

    def micro(self, kind: Kind | None = None) -> Figures:
        """Every answer weighs the same."""
        return self.total(kind).figures

    def macro(self, kind: Kind | None = None) -> Figures:
        """Every target weighs the same."""
        rows = [tally.figures for tally in self._tallies_of(kind) or [Tally()]]
        return Figures(*map(fmean, zip(*rows, strict=True)))

    def _tallies_of(self, kind: Kind | None) -> list[Tally]:
        return [tally for target, tally in self.tallies.items() if kind in (None, target.kind)]


def score(documents: Iterable[Document], results: Iterable[Labels], protocol: str = "fillers") -> Scores:
    """Judge each result against the document in the same position. Unlabelled documents are passed over."""
    if protocol not in PROTOCOLS:
        raise ValueError(f"There is no protocol '{protocol}'. Choose {' or '.join(PROTOCOLS)}.")
    judgements: list[Judgement] = []
    labelled = 0
    for index, (document, result) in enumerate(zip(documents, results, strict=True)):
        labelled += document.is_labelled
        judgements += judge(document, result, protocol, index)
    return Scores(tuple(judgements), labelled, protocol)


def judge(document: Document, result: Labels, protocol: str = "fillers", index: int = 0) -> list[Judgement]:
    """One document's answers, for the kinds of label that it carries."""
    wanted, given, kinds = answers(document), answers(result), labelled_kinds(document)
    judgements = []
    for target in sorted(target for target in wanted.keys() | given.keys() if target.kind in kinds):
        fillers = wanted.get(target, [])
        if protocol == "strings" and target.kind == "slot":
            fillers = [{key: spelling} for key, spelling in _merged(fillers).items()]
        for verdict, key, value in _verdicts(fillers, _merged(given.get(target, []))):
            judgements.append(Judgement(index, target, verdict, value, key))
    return judgements


def _merged(fillers: list[Spellings]) -> Spellings:
    return {key: spelling for filler in fillers for key, spelling in filler.items()}


def _verdicts(fillers: list[Spellings], given: Spellings) -> Iterator[tuple[Verdict, str, str]]:
    """An answer fills one filler. A second spelling of a filler is neither right nor wrong."""
    unspent = set(given)
    # Fillers with few spellings choose first, lest one with many take their only answer.
    for filler in sorted(fillers, key=lambda filler: (len(filler), sorted(filler))):
        answer = min(unspent.intersection(filler), default=None)
        if answer is None:
            yield "missed", min(filler), next(iter(filler.values()))
        else:
            unspent.remove(answer)
            yield "right", min(filler), given[answer]
    accepted = _merged(fillers)
    for key, value in given.items():
        if key not in accepted:
            yield "wrong", key, value

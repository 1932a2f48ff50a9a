"""The closing summary of learning: rules a target, estimated accuracy, and labels that were not used."""

from collections import Counter
from collections.abc import Iterator

from rapier_dsl.evaluate.estimate import Estimate
from rapier_dsl.evaluate.scoring import Tally
from rapier_dsl.files import printable
from rapier_dsl.learners import names
from rapier_dsl.learners.edition import Edition
from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.learning import Training
from rapier_dsl.syntax.nodes import Statement

UNUSED_SHOWN = 10


def summary(training: Training, estimate: Estimate | None) -> Iterator[str]:
    edition = Edition.of(training.rules.source, "<rules>", training.rules.base)
    learned, own = _rules_a_target(edition.learned), _rules_a_target(edition.own)
    labels = _labels_a_target(training.examples)
    yield from _table(labels, learned, own, estimate)
    if estimate:
        trial = "a held-out trial" if estimate.rounds == 1 else f"{estimate.rounds}-fold cross-validation"
        yield f"Accuracy is estimated by {trial}, with rules from {estimate.trained:,} documents."
        yield f"Rules from all {len(training.examples.documents):,} tend to do better."
        if own:
            yield "Your own rules took part, and flatter the trial if they were fitted to these documents."
    if bare := [printable(name) for name in labels if not learned[name] + own[name]]:
        yield f"No rule was learned for {', '.join(bare)}: label more examples, or try another --method."
    yield from _unused(training.examples)


def _rules_a_target(statements: list[Statement]) -> Counter[str]:
    return Counter(target for statement in statements for target in names.targets(statement))


def _labels_a_target(examples: Examples) -> Counter[str]:
    labels = Counter({slot: fillers.count for slot, fillers in examples.slots.items()})
    labels.update({kind: len(records) for kind, records in examples.records.items()})
    labels.update({name: len(documents) for name, documents in examples.categories.items()})
    return labels


def _table(
    labels: Counter[str], learned: Counter[str], own: Counter[str], estimate: Estimate | None
) -> Iterator[str]:
    counts = {"labels": labels, "rules": learned} | ({"yours": own} if own else {})
    tallies = {target.name: tally for target, tally in estimate.scores.tallies.items()} if estimate else {}
    rows = [["", *counts, *(("precision", "recall", "F1") if estimate else ())]]
    for name in {**labels, **learned, **own}:
        figures = _figures(tallies.get(name)) if estimate else []
        rows.append([printable(name), *(f"{column[name]:,}" for column in counts.values()), *figures])
    if len(rows) > 2:
        figures = _figures(estimate.scores.total()) if estimate else []
        rows.append(["all", *(f"{column.total():,}" for column in counts.values()), *figures])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)])


def _figures(tally: Tally | None) -> list[str]:
    return [f"{figure:.1f}" for figure in tally.figures] if tally else ["-"] * 3


def _unused(examples: Examples) -> Iterator[str]:
    unused = examples.unused
    if unused:
        yield f"{len(unused):,} label{'s' * (len(unused) != 1)} could not be used:"
    for label in unused[:UNUSED_SHOWN]:
        yield f"  {label}"
    rest = Counter((label.label, label.reason) for label in unused[UNUSED_SHOWN:])
    for (name, reason), number in rest.most_common():
        yield printable(f"  and {number:,} more where {name} {reason}")

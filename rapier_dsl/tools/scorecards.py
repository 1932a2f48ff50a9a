"""An assessment as text: a table a slot, counts a rule, errors in context, and what an edit changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import astuple

from rapier_dsl.evaluate.folds import Point
from rapier_dsl.evaluate.scoring import PROTOCOLS, Figures, Scores, Tally
from rapier_dsl.files import printable
from rapier_dsl.text.documents import Document
from rapier_dsl.tools.assessment import Assessment, Finding, changes
from rapier_dsl.tools.display import (
    Excerpt,
    counted,
    indented,
    line_number,
    name_of,
    paint,
    quoted,
    shortened,
    table,
)
from rapier_dsl.tools.rule_counts import RuleCount

FIGURES = ("precision", "recall", "F1")
CONTEXT = 28
SOURCE_WIDTH = 90
RULES_NAMED = 6


class Row(NamedTuple):
    """A target's row, or one of the averages, of which only the micro average has a tally."""

    name: str
    figures: Figures
    tally: Tally | None
    is_average: bool = False
    earlier_f1: float | None = None

    @property
    def percents(self) -> list[str]:
        return _percents(self.figures)

    @property
    def counts(self) -> list[str]:
        return list(map(str, astuple(self.tally))) if self.tally else [""] * 3

    @property
    def change(self) -> str:
        return (
            ""
            if self.earlier_f1 in (None, self.figures.f1)
            else f"{self.figures.f1 - (self.earlier_f1 or 0):+.1f}"
        )


def score_rows(scores: Scores, before: Scores | None = None) -> dict[str, list[Row]]:
    """By kind of label and, if there are several kinds, for all together."""
    rows: dict[str, list[Row]] = {}
    for (kind, name), tally in scores.tallies.items():
        rows.setdefault(kind, []).append(Row(name, tally.figures, tally))
    for kind in {target.kind for target in scores.tallies}:
        if len(rows[kind]) > 1 or kind == "category":
            rows[kind].append(Row("micro average", scores.micro(kind), scores.total(kind), True))
            rows[kind].append(Row("macro average", scores.macro(kind), None, True))
    if len(rows) > 1:
        rows["all kinds"] = [Row("micro average", scores.micro(), scores.total(), True)]
    if before:
        earlier = score_rows(before)
        for heading, own in rows.items():
            was = {(row.name, row.is_average): row.figures.f1 for row in earlier.get(heading, ())}
            own[:] = [row._replace(earlier_f1=was.get((row.name, row.is_average), 0)) for row in own]
    return rows


def caption(scores: Scores) -> str:
    protocol = f"Protocol '{scores.protocol}': {PROTOCOLS[scores.protocol]}."
    return f"{counted(scores.documents, 'labelled document')}. {protocol}"


def _percents(figures: Figures) -> list[str]:
    return [f"{figure:.1f}" for figure in figures]


def _strong(*cells: str) -> list[str]:
    return [paint(cell, "strong") for cell in cells]


def score_table(scores: Scores, before: Scores | None = None) -> list[str]:
    """With `before`, each row also says how its F1 moved."""
    lines = []
    for kind, rows in score_rows(scores, before).items():
        lines.append(
            _strong(kind, *FIGURES, "right", "wrong", "missed", *["F1 before", "change"] * bool(before))
        )
        for row in rows:
            cells = [printable(row.name), *row.percents, *row.counts]
            lines.append(_strong(*cells) if row.is_average else cells)
            if before:
                lines[-1] += [
                    f"{row.earlier_f1:.1f}",
                    paint(row.change, "right" if "+" in row.change else "wrong"),
                ]
        lines.append([""] * len(lines[0]))
    return [*(table(lines, "<>>>>>>>>") or ["There are no labels and no answers to score."]), caption(scores)]


def curve_table(curve: Sequence[Point]) -> list[str]:
    rows = [[str(point.documents), *_percents(point.scores.micro())] for point in curve]
    return table([_strong("documents", *FIGURES), *rows], ">>>>")


def rule_table(counts: Sequence[RuleCount]) -> list[str]:
    rows = [_strong("rule", "right", "wrong", "kept right", "kept wrong", "")]
    for count in counts:
        numbers = map(str, (count.right, count.wrong, count.kept_right, count.kept_wrong))
        source = count.rule.source
        source = source if len(source) <= SOURCE_WIDTH else f"{source[: SOURCE_WIDTH - 1]}…"
        rows.append([paint(printable(count.rule.origin), "place"), *numbers, source])
    return [
        *table(rows, "<>>>><"),
        "",
        "Counts are of the proposals that a rule matched. Those kept became answers.",
    ]


def error_list(assessment: Assessment, most: int | None = None) -> list[str]:
    """Each document's wrong and missed answers."""
    errors = [each for each in assessment.scores.judgements if each.verdict != "right"]
    shown = _findings(assessment, [assessment.finding(each) for each in errors[:most]], len(errors))
    return shown or ["No errors."]


def comparison(before: Assessment, after: Assessment, most: int | None = None) -> Iterator[str]:
    fixed, broken = changes(before, after)
    if fixed:
        yield paint(f"Fixed {len(fixed):,}:", "right")
        yield from indented(_findings(before, fixed[:most], len(fixed), "was "))
    if broken:
        yield paint(f"Broke {len(broken):,}:", "wrong")
        yield from indented(_findings(after, broken[:most], len(broken), "now "))
    was, now = before.scores.micro().f1, after.scores.micro().f1
    yield f"{len(fixed):,} fixed, {len(broken):,} broken. F1 {was:.1f} -> {now:.1f}"


def _findings(assessment: Assessment, findings: list[Finding], total: int, tense: str = "") -> list[str]:
    rows = []
    for finding in findings:
        judgement, spans, rules = finding
        document = assessment.results[judgement.document].document
        line = f":{line_number(document.text, spans[0].start)}" if spans else ""
        rows.append(
            [
                paint(name_of(document) + line, "place"),
                printable(judgement.target.name),
                paint(tense + judgement.verdict, judgement.verdict),
                f"{_in_context(document, finding)}  {paint(_origins(rules), 'faint')}",
            ]
        )
    return table(rows, "<<<<") + [f"… and {total - len(rows):,} more"] * (total > len(rows))


def _in_context(document: Document, finding: Finding) -> str:
    judgement, spans, _ = finding
    if judgement.target.kind == "category":
        return shortened(document.text.strip()[: 3 * CONTEXT]) + "…" * (len(document.text) > 3 * CONTEXT)
    if not spans:
        return f"{quoted(judgement.value)} (not in the text as whole tokens)"
    if judgement.target.kind == "slot":
        first = Excerpt.of(document.text, spans[0].start, spans[0].end, CONTEXT).marked(judgement.verdict)
        return first + paint(f" (1 of {len(spans)})", "faint") * (len(spans) > 1)
    extent = Excerpt.of(document.text, min(s.start for s in spans), max(s.end for s in spans), CONTEXT // 2)
    return f"({shortened(judgement.value)}) in {extent.marked(judgement.verdict)}"


def _origins(rules: Sequence[str]) -> str:
    """Such as "jobs.rule:5,9,12"."""
    lines: dict[str, list[str]] = {}
    for rule in rules[:RULES_NAMED]:
        file, _, line = rule.rpartition(":")
        lines.setdefault(file, []).append(line)
    named = " ".join(f"{file}:{','.join(numbers)}" for file, numbers in lines.items())
    return printable(named) + ",…" * (len(rules) > RULES_NAMED)

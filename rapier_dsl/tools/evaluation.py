"""Everything that `rapier eval` found, in each of the forms that it can be written in."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict, frozen

from rapier_dsl.evaluate.folds import Point
from rapier_dsl.evaluate.plots import text_plot
from rapier_dsl.evaluate.scoring import Scores
from rapier_dsl.tools import scorecards
from rapier_dsl.tools.assessment import Assessment, Finding, changes
from rapier_dsl.tools.rule_counts import RuleCount
lazy from rapier_dsl.tools.report.page import eval_report

FORMATS = ("table", "json", "html")


@frozen
class Evaluation:
    """`notes` say how the answers were got, and what may mislead."""

    title: str
    now: Assessment
    notes: Sequence[str] = ()
    before: Assessment | None = None
    counts: Sequence[RuleCount] = ()

    def text(self, with_errors: bool) -> Iterator[str]:
        """The scores come last, where a terminal still shows them."""
        if self.counts:
            yield from [*scorecards.rule_table(self.counts), ""]
        if with_errors:
            yield from [*scorecards.error_list(self.now), ""]
        if self.before:
            yield from [*scorecards.comparison(self.before, self.now), ""]
        yield from scorecards.score_table(self.now.scores, self.before.scores if self.before else None)
        yield from self.notes

    def html(self) -> Iterator[str]:
        return eval_report(self.title, self.notes, self.now, self.counts, self.before)

    def json(self, with_errors: bool) -> str:
        found = _scores(self.now.scores)
        if self.counts:
            found["rules"] = [
                asdict(count, recurse=False) | {"rule": count.rule.origin} for count in self.counts
            ]
        if with_errors:
            errors = (each for each in self.now.scores.judgements if each.verdict != "right")
            found["errors"] = [self._error(self.now.finding(each)) for each in errors]
        if self.before:
            fixed, broken = changes(self.before, self.now)
            found["before"] = _scores(self.before.scores)
            found |= {"fixed": list(map(self._error, fixed)), "broken": list(map(self._error, broken))}
        return json.dumps(found, indent=2)

    def _error(self, finding: Finding) -> dict[str, Any]:
        judgement, spans, rules = finding
        return {
            "id": self.now.results[judgement.document].id,
            **judgement.target._asdict(),
            "verdict": judgement.verdict,
            "value": judgement.value,
            "spans": [{"label": span.label, "start": span.start, "end": span.end} for span in spans],
            "rules": rules,
        }


def curve_text(curve: Sequence[Point], note: str) -> list[str]:
    return [
        text_plot(curve),
        "",
        *scorecards.curve_table(curve),
        "",
        scorecards.caption(curve[-1].scores),
        note,
    ]


def curve_json(curve: Sequence[Point]) -> str:
    return json.dumps([{"trained_on": point.documents, **_scores(point.scores)} for point in curve], indent=2)


def _scores(scores: Scores) -> dict[str, Any]:
    return {
        "protocol": scores.protocol,
        "documents": scores.documents,
        "micro": scores.micro()._asdict() | asdict(scores.total()),
        "macro": scores.macro()._asdict(),
        "targets": [
            target._asdict() | tally.figures._asdict() | asdict(tally)
            for target, tally in scores.tallies.items()
        ],
    }

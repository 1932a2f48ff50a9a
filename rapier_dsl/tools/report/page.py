"""The page around the documents: heading, filters, scores and rules. It fetches nothing."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence

from pygments import highlight
from pygments.formatters import HtmlFormatter

from rapier_dsl.evaluate.scoring import Scores
from rapier_dsl.files import printable
from rapier_dsl.formats.sheets import Data
from rapier_dsl.rules import Rules
from rapier_dsl.syntax.highlight import RuleLexer
from rapier_dsl.tools.assessment import Assessment, Finding, changes
from rapier_dsl.tools.display import name_of
from rapier_dsl.tools.listing import WrittenRule, targets, written_rules
from rapier_dsl.tools.report.cards import Answer, Cards, Mark, answers_in, asset, escaped, hue
from rapier_dsl.tools.rule_counts import RuleCount
from rapier_dsl.tools.scorecards import FIGURES, Row, caption, score_rows

VERDICTS = ("right", "wrong", "missed")
CHANGES = ("fixed", "broken")


class RunReport:
    """Writes a stream of results, as the writers of the other formats do."""

    needs_text = True

    def __init__(self, rules: Rules) -> None:
        listed = written_rules(rules)
        self._cards = Cards(_names(target.name for target in targets(rules)), _anchors(listed))
        self._opening = _opening(rules.compilation.main.title, "Results", self._cards.names, ())
        self._opening += _rule_list([(rule, ()) for rule in listed], ())

    def header(self, to_file: bool) -> str:
        return self._opening

    def encode(self, batch: Iterable[Data]) -> str:
        return "".join(
            self._cards.card(each.get("id"), each["text"], list(answers_in(each))) for each in batch
        )

    def footer(self) -> str:
        return _closing()


def eval_report(
    title: str, notes: Sequence[str], now: Assessment, counts: Sequence[RuleCount], before: Assessment | None
) -> Iterator[str]:
    names = _names(target.name for each in (now, before) if each for target in each.scores.tallies)
    cards = Cards(names, _anchors(count.rule for count in counts))
    yield _opening(
        title, " ".join([caption(now.scores), *notes]), names, VERDICTS + CHANGES if before else VERDICTS
    )
    yield _score_table(now.scores, before.scores if before else None)
    rows = [(each.rule, (each.right, each.wrong, each.kept_right, each.kept_wrong)) for each in counts]
    yield _rule_list(rows, ("right", "wrong", "kept right", "kept wrong"))
    fixed, broken = changes(before, now) if before else ([], [])
    newly_wrong = {finding.judgement for finding in broken}
    answers: dict[int, list[Answer]] = {}
    for judgement in now.scores.judgements:
        verdicts = [judgement.verdict, *["broken"] * (judgement in newly_wrong)]
        answers.setdefault(judgement.document, []).append(
            _answer(now.finding(judgement), verdicts, bool(counts))
        )
    for finding in fixed:
        answer = _answer(finding, ["fixed"], False)._replace(note=f"was {finding.judgement.verdict}")
        answers.setdefault(finding.judgement.document, []).append(answer)
    for index, result in enumerate(now.results):
        if result.document.is_labelled:
            yield cards.card(name_of(result.document), result.text, answers.get(index, []))
    yield _closing()


def _answer(finding: Finding, verdicts: list[str], with_rules: bool) -> Answer:
    judgement, spans, rules = finding
    marks = [Mark(span.label, span.start, span.end) for span in spans]
    if judgement.target.kind == "category":
        return Answer(judgement.target.name, "", (), rules, "category", verdicts)
    note = "" if marks else "not in the text as whole tokens"
    return Answer(judgement.target.name, judgement.value, marks, rules if with_rules else (), note, verdicts)


def _names(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _anchors(rules: Iterable[WrittenRule]) -> dict[str, int]:
    return {rule.origin: rule.number for rule in rules}


def _opening(title: str, subtitle: str, names: Sequence[str], verdicts: Sequence[str]) -> str:
    # Only our own script may run, whatever a document holds.
    digest = base64.b64encode(hashlib.sha256(asset("page.js").encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    by_verdict = "".join(_filter("verdict", each, f'class="{each}"') for each in verdicts)
    by_name = "".join(_filter("name", name, hue(index)) for index, name in enumerate(names))
    outcomes = f"<h2>Outcome</h2>{by_verdict}" if verdicts else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escaped(title)}</title>
<style>{asset("card.css")}{asset("page.css")}</style></head>
<body class="rapier{" judged" * bool(verdicts)}">
<nav aria-label="Filters">
<input id="search" type="search" placeholder="Search the documents" aria-label="Search">
<p id="shown" role="status"></p><button id="clear" hidden>Clear the filters</button>
{outcomes}<h2>Slots and labels</h2>{by_name}</nav>
<main><header><h1>{escaped(title)}</h1><p>{escaped(subtitle)}</p></header>
"""


def _closing() -> str:
    return f"</main><script>{asset('page.js')}</script></body></html>\n"


def _filter(group: str, value: str, look: str) -> str:
    name = escaped(value)
    content = f"<i></i><span>{name}</span><b></b>"
    return f'<button data-{group}="{name}" aria-pressed="false" {look}>{content}</button>'


def _cells(tag: str, cells: Iterable[object]) -> str:
    return "".join(f"<{tag}>{cell}</{tag}>" for cell in cells)


def _score_table(scores: Scores, before: Scores | None) -> str:
    lines = []
    for kind, rows in score_rows(scores, before).items():
        lines.append(f"<tr>{_cells('th', [kind, *FIGURES, '', *VERDICTS, *['change'] * bool(before)])}</tr>")
        lines += map(_score_row, rows)
    return f'<section class="panel"><table class="scores">{"".join(lines)}</table></section>\n'


def _score_row(row: Row) -> str:
    bar = f'<span class="bar"><span style="width:{row.figures.f1:.0f}%"></span></span>'
    cells = [escaped(row.name), *row.percents, bar, *row.counts, *[row.change] * (row.earlier_f1 is not None)]
    return f'<tr class="{"average" * row.is_average}">{_cells("td", cells)}</tr>'


def _rule_list(rows: Sequence[tuple[WrittenRule, Sequence[int]]], columns: Sequence[str]) -> str:
    if not rows:
        return ""
    lexer, formatter = RuleLexer(), HtmlFormatter[str](nowrap=True)
    lines = [f"<tr>{_cells('th', ['rule', '', *columns])}</tr>"]
    for rule, counts in rows:
        source = rule.source + printable(f"  # {rule.node.remark}" if rule.node.remark else "")
        pick = f'<button data-rule="{rule.number}" aria-pressed="false">{escaped(rule.origin)}</button>'
        code = f"<code>{highlight(source, lexer, formatter).rstrip()}</code>"
        lines.append(f'<tr id="rule-{rule.number}">{_cells("td", [pick, code, *counts])}</tr>')
    return (
        f'<details class="panel"><summary>Rules <span>{len(rows):,} · choose one to see its answers</span>'
        f'</summary><table class="rules">{"".join(lines)}</table></details>\n'
    )

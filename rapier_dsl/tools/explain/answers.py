"""Answers a question about one document: from its proposals where it has some, else by the nearest miss."""

from collections.abc import Sequence

from rapier_dsl.evaluate.answers import Target, answers, value_key
from rapier_dsl.files import printable
from rapier_dsl.text.documents import Span
from rapier_dsl.tools.assessment import Finding, occurrences
from rapier_dsl.tools.display import counted, paint, quoted
from rapier_dsl.tools.explain import nearest
from rapier_dsl.tools.explain.inquiry import Inquiry
from rapier_dsl.tools.explain.nearest import SHOWN, Paragraph
from rapier_dsl.tools.explain.proposals import account
from rapier_dsl.tools.explain.questions import Question
from rapier_dsl.tools.listing import WrittenRule, targets
from rapier_dsl.trace import Proposal

# The occurrences of a value at which rules are tried.
OCCURRENCES = 12


def answer(inquiry: Inquiry, question: Question) -> list[Paragraph]:
    """Nothing, if the question is about a value that the document lacks."""
    asked = question.targets(inquiry.rules)
    spans = occurrences(inquiry.document, "", [question.value]) if question.value else []
    if question.value and not spans:
        return []
    if question.rule:
        return _about_rule(inquiry, question.rule, spans)
    if spans:
        return _about_value(inquiry, asked if question.name else _likely(inquiry, asked, spans), spans)
    if question.name:
        return [each for target in asked for each in _answers(inquiry, target) or _no_answer(inquiry, target)]
    return _about_everything(inquiry, asked)


def _about_everything(inquiry: Inquiry, asked: Sequence[Target]) -> list[Paragraph]:
    given = {target: _answers(inquiry, target) for target in asked}
    found = [paragraph for paragraphs in given.values() for paragraph in paragraphs]
    empty = [target for target in asked if not given[target] and inquiry.proposers(target)]
    if not (found and empty) or (len(empty) <= SHOWN and not inquiry.document.is_labelled):
        return found + [paragraph for target in empty for paragraph in _no_answer(inquiry, target)]
    names = printable(", ".join(target.name for target in empty))
    return [*found, [f"Nothing was found for {names}. Name one to see how near the rules came."]]


def _answers(inquiry: Inquiry, target: Target) -> list[Paragraph]:
    """What was taken for the target, and why each label that was missed was missed."""
    alike: dict[object, Proposal] = {}
    for each in inquiry.proposed([target]):
        if each.fate == "taken":
            alike.setdefault((tuple(span.text for span in each.spans), each.rules), each)
    found = _accounts(inquiry, list(alike.values()))
    for finding in inquiry.findings:
        if (finding.judgement.target, finding.judgement.verdict) == (target, "missed"):
            first, *rest = _missed_label(inquiry, finding)
            found.append([f"{paint('missed label', 'missed')} {first}", *rest])
    return found


def _missed_label(inquiry: Inquiry, finding: Finding) -> Paragraph:
    target, spans = finding.judgement.target, finding.spans
    if target.kind == "category":
        return _no_answer(inquiry, target)[0]
    if not spans:
        return [
            f"{printable(target.name)}: {quoted(finding.judgement.value)} is not in the text as whole tokens"
        ]
    if target.kind == "slot":
        return _about_value(inquiry, [target], spans)[0]
    same = [each for each in inquiry.proposed([target]) if _fields(each.spans) == _fields(spans)]
    return _accounts(inquiry, same[:1])[0] if same else nearest.for_record(inquiry, target, spans)


def _fields(spans: Sequence[Span]) -> set[tuple[str, str]]:
    return {(span.label, value_key(span.text)) for span in spans}


def _no_answer(inquiry: Inquiry, target: Target) -> list[Paragraph]:
    return _accounts(inquiry, inquiry.proposed([target])[:SHOWN]) or [nearest.for_target(inquiry, target)]


def _likely(inquiry: Inquiry, asked: Sequence[Target], spans: Sequence[Span]) -> Sequence[Target]:
    """The targets that a value is probably meant for: by the labels, or by what was taken at its place."""
    key = value_key(spans[0].text)
    likely = {
        target
        for target, fillers in answers(inquiry.document).items()
        if any(key in each for each in fillers)
    }
    for span in spans[:OCCURRENCES]:
        likely.update(Target(each.kind, each.name) for each in inquiry.taken_over(asked, span))
    return [target for target in asked if target in likely] or asked


def _about_value(inquiry: Inquiry, asked: Sequence[Target], spans: Sequence[Span]) -> list[Paragraph]:
    proposed = inquiry.proposed(asked, spans)
    taken = [each for each in proposed if each.fate == "taken"]
    best_of_each = list({each.name: each for each in proposed[::-1]}.values())
    return _accounts(inquiry, (taken or [each for each in proposed if each in best_of_each])[:SHOWN]) or [
        nearest.for_value(inquiry, asked, spans[:OCCURRENCES])
    ]


def _about_rule(inquiry: Inquiry, rule: WrittenRule, spans: Sequence[Span]) -> list[Paragraph]:
    proposed = inquiry.proposed(targets(inquiry.rules), spans)
    if matched := [each for each in proposed if any(heading.number == rule.number for heading in each.rules)]:
        heading = f"{paint(printable(rule.origin), 'place')} matches {counted(len(matched), 'proposal')}"
        return [[heading], *_accounts(inquiry, matched[:SHOWN])]
    return [nearest.for_rule(inquiry, rule, spans[:OCCURRENCES])]


def _accounts(inquiry: Inquiry, proposals: Sequence[Proposal]) -> list[Paragraph]:
    return [[*account(inquiry, each), *nearest.for_score(inquiry, each)] for each in proposals]

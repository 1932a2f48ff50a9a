"""A proposal in words: its place, the rules and weights behind it, and what became of it."""

from collections.abc import Iterator, Sequence

from rapier_dsl.engine.rules import Heading
from rapier_dsl.files import printable
from rapier_dsl.formats.sheets import shown
from rapier_dsl.text.documents import Span
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.tools.display import Excerpt, indented, line_number, paint, quoted, table
from rapier_dsl.tools.explain.inquiry import Inquiry
from rapier_dsl.trace import Proposal

CONTEXT = 40


def title(kind: str, name: str, spans: Sequence[Span] = ()) -> str:
    label = paint(printable(name), "strong")
    if kind == "category":
        return f"category {label}"
    if kind == "slot":
        return f"{label}: {quoted(spans[0].text)}" if spans else label
    fields = ", ".join(f"{printable(span.label)}: {quoted(span.text)}" for span in spans)
    return f"record {label}({fields})" if spans else f"record {label}"


def place(text: str, spans: Sequence[Span], role: str) -> list[str]:
    if not spans:
        return []
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    return [f"line {line_number(text, start)}: {Excerpt.of(text, start, end, CONTEXT).marked(role)}"]


def strength(proposal: Proposal) -> str:
    return "certain" if proposal.certain else f"score {proposal.score:+g}"


def account(inquiry: Inquiry, proposal: Proposal) -> Iterator[str]:
    yield f"{title(proposal.kind, proposal.name, proposal.spans)} {_fate(inquiry, proposal)}"
    yield from indented(_evidence(inquiry, proposal))
    spans = proposal.rival if proposal.kind == "record" else proposal.rival[:1]
    rivals = (each for each in inquiry.proposals if (each.kind, each.spans) == (proposal.kind, spans))
    if spans and (rival := next(rivals, None)):
        yield f"  it lost to {title(rival.kind, rival.name, rival.spans)}, {_edge(rival, proposal)}"
        yield from indented(_evidence(inquiry, rival), 2)


def _fate(inquiry: Inquiry, proposal: Proposal) -> str:
    verb = "assigned" if proposal.kind == "category" else "extracted"
    if proposal.fate == "taken":
        verdict = inquiry.verdict(proposal)
        by_labels = f", and the labels say it is {paint(verdict, verdict)}" if verdict else ""
        return f"{paint(f'was {verb}', 'right')} ({strength(proposal)}){by_labels}"
    if proposal.fate == "rejected":
        rejects = (rule.origin for rule in proposal.rules if rule.kind == "reject")
        why = printable(f"rejected by {', '.join(rejects)}")
    elif proposal.fate == "too low":
        why = f"its {strength(proposal)} is not above 0"
    elif proposal.fate == "overlapped":
        why = f"it stands ({strength(proposal)}), but overlaps a rival"
    else:
        keep = inquiry.rules.program.slots[proposal.name]
        why = f"it stands ({strength(proposal)}), but a '{keep}' slot keeps a single value"
    return f"{paint(f'was not {verb}', 'missed')}: {why}"


def _evidence(inquiry: Inquiry, proposal: Proposal) -> Iterator[str]:
    is_taken = proposal.fate == "taken"
    yield from place(inquiry.document.text, proposal.spans, "right" if is_taken else "missed")
    rows = [
        [_effect(rule), paint(printable(rule.origin), "place"), inquiry.written[rule.number].source]
        for rule in proposal.rules
    ]
    yield from table(rows, "><<")
    if is_taken and proposal.kind == "slot" and (read := inquiry.rules.program.readers.get(proposal.name)):
        value, reason = read(proposal.spans[0].text)
        yield printable(f"it has no value: it {reason}" if reason else f"its value is {shown(value)}")


def _effect(rule: Heading) -> str:
    if rule.weight is None:
        return paint("reject", "wrong") if rule.kind == "reject" else "certain"
    return paint(f"{rule.weight / 1000:+g}", "right" if rule.weight > 0 else "wrong")


def _edge(winner: Proposal, loser: Proposal) -> str:
    """What decided between the two, in the order in which selection asks."""
    if winner.certain != loser.certain:
        return "which is certain"
    if winner.score != loser.score:
        return f"which has the higher score, {winner.score:+g}"
    sizes = [sum(len(tokenize(span.text)) for span in each.spans) for each in (winner, loser)]
    if loser.fate == "overlapped" and sizes[0] != sizes[1]:
        return "which is as strong and has more tokens"
    if winner.spans[0].start != loser.spans[0].start:
        order = "earlier" if winner.spans[0].start < loser.spans[0].start else "later"
        return f"which is as strong and comes {order}"
    return "which is as strong and has the earlier rule"

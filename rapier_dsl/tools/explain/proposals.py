"""A proposal in words: its place, the rules and weights behind it, and what became of it."""

from collections.abc import Iterator, Sequence

from rapier_dsl.engine.rules import Heading
from rapier_dsl.files import printable
from rapier_dsl.formats.sheets import shown
from rapier_dsl.rules import Rules
from rapier_dsl.text.documents import Span
from rapier_dsl.text.tokenizer import tokenize
from rapier_dsl.tools.display import Excerpt, indented, line_number, paint, quoted, table
from rapier_dsl.tools.listing import written_rules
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


class Accounts:
    """Of the proposals for one text."""

    def __init__(self, rules: Rules, text: str, proposals: list[Proposal]) -> None:
        self.rules, self.text, self.proposals = rules, text, proposals
        self.written = written_rules(rules)

    def of(self, proposal: Proposal, remark: str = "") -> Iterator[str]:
        yield f"{title(proposal.kind, proposal.name, proposal.spans)} {self._fate(proposal)}{remark}"
        yield from indented(self._evidence(proposal))
        if rival := self._rival(proposal):
            yield f"  it lost to {title(rival.kind, rival.name, rival.spans)}, {_edge(rival, proposal)}"
            yield from indented(self._evidence(rival), 2)

    def _fate(self, proposal: Proposal) -> str:
        verb = "assigned" if proposal.kind == "category" else "extracted"
        if proposal.fate == "taken":
            return f"{paint(f'was {verb}', 'right')} ({strength(proposal)})"
        if proposal.fate == "rejected":
            why = f"rejected by {next(printable(rule.origin) for rule in proposal.rules if rule.kind == 'reject')}"
        elif proposal.fate == "too low":
            why = f"its {strength(proposal)} is not above 0"
        elif proposal.fate == "overlapped":
            why = f"it overlaps a rival that was taken first (its own standing: {strength(proposal)})"
        else:
            keep = self.rules.program.slots[proposal.name]
            why = f"a '{keep}' slot keeps a single value (its own standing: {strength(proposal)})"
        return f"{paint(f'was not {verb}', 'missed')}: {why}"

    def _evidence(self, proposal: Proposal) -> list[str]:
        rows = [
            [_effect(rule), paint(printable(rule.origin), "place"), self.written[rule.number].source]
            for rule in proposal.rules
        ]
        role = "right" if proposal.fate == "taken" else "missed"
        return [*place(self.text, proposal.spans, role), *table(rows, "><<"), *self._value(proposal)]

    def _value(self, proposal: Proposal) -> Iterator[str]:
        read = self.rules.program.readers.get(proposal.name)
        if read and proposal.kind == "slot" and proposal.fate == "taken":
            value, reason = read(proposal.spans[0].text)
            yield printable(f"it has no value: it {reason}" if reason else f"its value is {shown(value)}")

    def _rival(self, proposal: Proposal) -> Proposal | None:
        spans = proposal.rival if proposal.kind == "record" else proposal.rival[:1]
        return next(
            (each for each in self.proposals if spans and each.spans == spans and each.kind == proposal.kind),
            None,
        )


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
        return f"which is as strong and comes {'earlier' if winner.spans[0].start < loser.spans[0].start else 'later'}"
    return "which is as strong and has the earlier rule"

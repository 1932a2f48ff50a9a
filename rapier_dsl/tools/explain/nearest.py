"""For what no rule proposes or matches: the rules that came nearest, and what stopped each."""

from collections.abc import Sequence

from rapier_dsl.evaluate.answers import Target
from rapier_dsl.files import printable
from rapier_dsl.text.documents import Span
from rapier_dsl.tools.display import indented, paint, quoted
from rapier_dsl.tools.explain.inquiry import Inquiry
from rapier_dsl.tools.explain.misses import OBSTACLE, Miss
from rapier_dsl.tools.explain.proposals import place, strength, title
from rapier_dsl.tools.listing import WrittenRule
from rapier_dsl.trace import Proposal

# How many rules or proposals an answer shows, and how many proposals a `weigh` is tried on.
SHOWN, TRIED = 3, 150
_UNPROPOSED = f"{paint('was not extracted', 'missed')}: no rule proposes it"
_FITS = "its patterns fit, but another condition fails, or what it acts on was not proposed"

Paragraph = list[str]


def for_target(inquiry: Inquiry, target: Target) -> Paragraph:
    misses = list(map(inquiry.miss_anywhere, inquiry.proposers(target)))
    return [f"{title(*target)}: {paint('no rule proposes it here', 'missed')}", *_listed(misses)]


def for_value(inquiry: Inquiry, asked: Sequence[Target], occurrences: Sequence[Span]) -> Paragraph:
    """At the occurrence that some rule comes nearest to."""
    rules = {rule.number: rule for target in asked for rule in inquiry.proposers(target)}
    capturing = [rule for rule in rules.values() if inquiry.captures(rule)]
    slots = {target.name for target in asked}
    tried = [(span, [inquiry.miss_at(rule, span, slots) for rule in capturing]) for span in occurrences]
    span, misses = max(tried, key=lambda pair: max((miss.nearness for miss in pair[1]), default=0))
    instead = [
        f"extracted there instead: {title(each.kind, each.name, each.spans)} ({strength(each)})"
        for each in inquiry.taken_over(asked, span)
    ]
    heading = title("slot", asked[0].name, [span]) if len(asked) == 1 else quoted(span.text)
    return [f"{heading} {_UNPROPOSED}", *_place(inquiry, [span]), *indented(instead), *_listed(misses)]


def for_record(inquiry: Inquiry, target: Target, spans: Sequence[Span]) -> Paragraph:
    misses = [_record_miss(inquiry, rule, spans) for rule in inquiry.proposers(target)]
    return [f"{title(*target, spans)} {_UNPROPOSED}", *_place(inquiry, spans), *_listed(misses)]


def _record_miss(inquiry: Inquiry, rule: WrittenRule, spans: Sequence[Span]) -> Miss:
    matched, obstacles = 0, []
    for span in spans:
        if span.label in inquiry.captures(rule):
            miss = inquiry.miss_at(rule, span, [span.label])
            matched += miss.matched
            obstacles += [f"{title('slot', span.label, [span])}: {each}" for each in miss.obstacles]
        else:
            obstacles.append(f"it has no field {quoted(span.label)}")
    return Miss(rule, matched, obstacles or ["it captures each of the values, but never just these together"])


def for_rule(inquiry: Inquiry, rule: WrittenRule, spans: Sequence[Span]) -> Paragraph:
    """At these spans, if there are any."""
    heading = f"{paint(printable(rule.origin), 'place')} does not match"
    captures = inquiry.captures(rule)
    if captures and rule.node.kind in ("weigh", "reject"):
        proposed = (span for each in inquiry.proposals for span in each.spans if span.label in captures)
        if not (spans := spans or list(proposed)[:TRIED]):
            return [f"{heading}: nothing was proposed for it to act on"]
    if not (spans and captures):
        return [heading, *_listed([inquiry.miss_anywhere(rule)])]
    tried = [(span, inquiry.miss_at(rule, span, [span.label])) for span in spans]
    span, miss = max(tried, key=lambda pair: pair[1].nearness)
    return [heading, *_place(inquiry, [span]), *_listed([miss])]


def for_score(inquiry: Inquiry, proposal: Proposal) -> Paragraph:
    """The rules that came nearest to raising a score that fell short."""
    if proposal.kind != "slot" or proposal.certain or proposal.fate in ("taken", "rejected"):
        return []
    matched = {heading.number for heading in proposal.rules}
    misses = (
        inquiry.miss_at(rule, proposal.spans[0], [proposal.name])
        for rule in inquiry.written
        if rule.node.kind == "weigh" and (rule.node.weight or 0) > 0
        if rule.number not in matched and proposal.name in inquiry.captures(rule)
    )
    near = [miss for miss in misses if miss.matched and miss.obstacles]
    return _listed([max(near, key=lambda miss: miss.nearness)], "nearly raised its score") if near else []


def _place(inquiry: Inquiry, spans: Sequence[Span]) -> Paragraph:
    return indented(place(inquiry.document.text, spans, "missed"))


def _listed(misses: Sequence[Miss], first: str = "nearest miss") -> Paragraph:
    ranked = sorted(misses, key=lambda miss: -miss.nearness)[:SHOWN]
    lines: Paragraph = []
    for miss in ranked:
        if miss.nearness >= ranked[0].nearness - OBSTACLE:
            where = paint(printable(miss.rule.origin), "place")
            lines.append(f"{'also near' if lines else first}: {where}  {miss.rule.source}")
            lines += indented(miss.obstacles or [_FITS])
    return indented(lines or ["no rule captures it: add one"])

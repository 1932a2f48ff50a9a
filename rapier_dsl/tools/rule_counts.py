"""How often each rule is right and wrong on labelled documents."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from attrs import define

from rapier_dsl.engine.interpreter import Outcome, RecordProposals
from rapier_dsl.engine.selection import record_fields
from rapier_dsl.engine.tally import Tally
from rapier_dsl.evaluate.answers import Target
from rapier_dsl.rules import Rules, batches
from rapier_dsl.text.arrays import Ints
from rapier_dsl.text.documents import Document, Record
from rapier_dsl.tools.answer_key import WRONG, AnswerKey
from rapier_dsl.tools.assessment import record_spellings
from rapier_dsl.tools.listing import WrittenRule, written_rules


@define
class RuleCount:
    """The proposals that a rule matched, and those of them that were kept as answers."""

    rule: WrittenRule
    right: int = 0
    wrong: int = 0
    kept_right: int = 0
    kept_wrong: int = 0


def rule_counts(
    rules: Rules, documents: Iterable[Document], only: Collection[str] = (), select_all: bool = False
) -> list[RuleCount]:
    """With `only`, just the rules that matched something for those slots, record types or categories."""
    counts = [RuleCount(rule) for rule in written_rules(rules)]
    for batch in batches(documents):
        outcome = rules.trace(rules.tokenize(batch), all=select_all).outcome
        for name, tally, fillers, taken in _judged(outcome):
            if only and name not in only:
                continue
            right, wrong, kept = fillers >= 0, fillers == WRONG, np.zeros(tally.size, np.bool_)
            kept[taken] = True
            for heading, rows in tally.hits:
                count, answers = counts[heading.number], rows[kept[rows]]
                count.right += int(right[rows].sum())
                count.wrong += int(wrong[rows].sum())
                count.kept_right += int(right[answers].sum())
                count.kept_wrong += int(wrong[answers].sum())
    return [count for count in counts if not only or count.right or count.wrong]


def _judged(outcome: Outcome) -> Iterator[tuple[str, Tally, Ints, Ints]]:
    """Each target's name and tally, the filler that each row gives, and the rows that were taken."""
    key = AnswerKey(outcome.tokens)
    for name, (spans, tally) in outcome.slots.items():
        yield name, tally, key.fillers(name, spans), outcome.taken[name]
    for name, proposals in outcome.records.items():
        answered = list(_record_keys(outcome, name, proposals))
        taken = np.array([row for row, rival in proposals.rivals.items() if rival is None], np.intp)
        yield name, proposals.tally, key.numbers(Target("record", name), answered), taken
    for name, tally in outcome.categories.items():
        answered = [(document, "") for document in range(tally.size)]
        yield name, tally, key.numbers(Target("category", name), answered), np.flatnonzero(tally.standing())


def _record_keys(outcome: Outcome, name: str, proposals: RecordProposals) -> Iterator[tuple[int, str]]:
    tokens = outcome.tokens
    for row, document in enumerate(tokens.document[proposals.records.extents.starts].tolist()):
        fields = record_fields(proposals.records, row, outcome.selecting)
        record = Record(
            name, {field: [tokens.text(*span) for span in spans] for field, spans in fields.items()}
        )
        yield document, min(record_spellings(record), default="")

"""Learns records: `record` rules propose the fields in each usual order, and `weigh` rules choose."""

import math
from collections import Counter
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from attrs import evolve

from rapier_dsl.learners import ilp
from rapier_dsl.learners.arrangements import Arrangement, Layout, arrangements, usual_layouts
from rapier_dsl.learners.examples import Examples
from rapier_dsl.learners.ilp.tasks import record_task
from rapier_dsl.learners.names import defined, fresh_name, renamed
from rapier_dsl.learners.options import Options, no_notice, no_progress
from rapier_dsl.learners.signs import Spelling
from rapier_dsl.learners.weighted.contests import WRONG, Contests
from rapier_dsl.learners.weighted.cues import Cues
from rapier_dsl.learners.weighted.evidence import Evidence
from rapier_dsl.learners.weighted.fitting import MOST_RULES, Fit, fit, lenience
from rapier_dsl.learners.weighted.records_gaps import GapTests
from rapier_dsl.learners.weighted.records_proposing import Outline, fit_outlines
from rapier_dsl.learners.weighted.records_rivalry import Proposals, contests
from rapier_dsl.learners.weighted.records_tests import FieldTests, RecordTests
from rapier_dsl.learners.weighted.records_writing import with_counts
from rapier_dsl.learners.weighted.tables import Conjunction
from rapier_dsl.learners.weighted.writing import decimal
from rapier_dsl.syntax.nodes import Rule, Statement
from rapier_dsl.text.arrays import Ints, Spans, distinct

# The examples always look easier than new text will be.
LENIENCE = 0.3
LEAST_F1 = 0.3
# An order of the fields that fewer of the records have is not worth its proposals.
RARE_LAYOUT = 0.02
# If more of the records than this give a field several values, they cannot be left out.
MOST_LISTS = 0.1
# Few records cannot pay the full price of a rule.
FEES = {20: 0.5, 200: 1.0}


def learn_records(examples: Examples, options: Options, taken: set[str]) -> list[Statement]:
    """`taken` are the names that the slots' word lists have."""
    portable = evolve(options, progress=no_progress, notice=no_notice, map=map)
    learned = options.map(partial(_learn_type, examples, portable), examples.records)
    statements: list[Statement] = []
    for done, (name, found) in enumerate(zip(examples.records, learned, strict=True), 1):
        if found is None:
            options.notice(
                f"{name}: its fields repeat or lie far apart, so its rules come from the ilp method."
            )
            found = ilp.learn_tasks(examples.tokens, [record_task(examples, name)], portable)
        used = taken | defined(statements)
        new_names = {old: fresh_name(old, used | defined(found)) for old in sorted(used & defined(found))}
        statements += [renamed(each, new_names) for each in found]
        options.progress(name, done, len(examples.records))
    return statements


def _learn_type(examples: Examples, options: Options, name: str) -> list[Statement] | None:
    """None if weighted rules cannot propose these records."""
    records = [found for found in map(arrangements, examples.records[name]) if found]
    plain = [found for found in records if len(set(found[0][0])) == len(found[0][0])]
    if not records:
        return []
    if len(plain) < (1 - MOST_LISTS) * len(records):
        return None
    return _RecordType(examples, options, name, plain).learn()


class _RecordType:
    def __init__(
        self, examples: Examples, options: Options, name: str, records: list[list[Arrangement]]
    ) -> None:
        self.tokens, self.options, self.name, self.records = examples.tokens, options, name, records
        self.budget = options.max_rules or MOST_RULES
        layouts = list(usual_layouts(records).items())[: max(1, self.budget // 4)]
        self.places = {
            layout: rows for layout, rows in layouts if len(rows) >= RARE_LAYOUT * len(layouts[0][1])
        }
        self.fillers = _fillers(self.places)
        self.given = [
            rule for rule in options.start.statements if isinstance(rule, Rule) and rule.name == name
        ]
        # A document with a record that is not among these would teach that a right answer is wrong.
        known = Counter(self.tokens.document[[found[0][1][0] for found in records]].tolist())
        wanted = (sum(record.type == name for record in each.records or ()) for each in examples.documents)
        is_whole = np.array([known[number] > 0 or count == 0 for number, count in enumerate(wanted)])
        self.usable = (examples.labelled["record"] & is_whole)[self.tokens.document] & self.tokens.real
        labels = {field: (spans, self.usable) for field, spans in self.fillers.items()}
        self.evidence = Evidence(self.tokens, labels, options.definitions, options.base)
        self.cues: dict[str, Cues] = {field: self.evidence.cues(field) for field in self.fillers}

    def learn(self) -> list[Statement] | None:
        outlines = fit_outlines(
            self.tokens, self.places, self.fillers, self.cues, self.usable, self.options.seed
        )
        if not outlines:
            return None
        is_replaced = any(rule.kind == "record" for rule in self.given)
        own = [each for each in outlines if not (is_replaced and self.options.forbids(self._proposing(each)))]
        found = [(each.proposals(self.tokens, self.usable), True, _rarity(each)) for each in own]
        proposals, rivalry = self._undecided(self._beside_given(found))
        if not len(rivalry.right_rows):
            return []
        tests = self._tests(proposals, outlines)
        model = fit(
            tests,
            rivalry,
            self.budget - len(own),
            self.options.seed,
            based=proposals.learned,
            forbidden=lambda terms: (
                not tests.can_write(terms) or self.options.forbids(self._weigh(tests, terms))
            ),
            fee=float(np.interp(math.log(len(self.records)), np.log(list(FEES)), list(FEES.values()))),
        )
        base = model.base + self._lenience(rivalry, model)
        rules = [self._proposing(each, base + _rarity(each)) for each in own]
        rules += [self._weigh(tests, *rule) for rule in model.rules]
        lists = [evolve(each, blank_before=True) for each in self.evidence.classes(rules)]
        return [*self._counted(rules), *lists]

    def _lenience(self, rivalry: Contests, model: Fit) -> float:
        """An answer raises F1 when its chance is above half the F1, so hard tasks should guess more."""
        found = rivalry.standing(model.scores).chances[rivalry.right_rows].sum()
        half = max(found / len(self.records), LEAST_F1) / 2
        return math.log((1 - half) / half) + LENIENCE + lenience(self.options.beta)

    @cached_property
    def _proposed_by_user(self) -> list[tuple[dict[str, Spans], bool, float]]:
        probe = self.evidence.probe()
        rules = (rule for rule in self.given if rule.kind == "record")
        return [
            (probe.records(rule), False, math.inf if rule.weight is None else float(rule.weight))
            for rule in rules
        ]

    def _beside_given(self, found: list[tuple[dict[str, Spans], bool, float]]) -> Proposals:
        """These proposals and those of the user's rules, as the user's rules leave them."""
        names = {field for record in self.records for field in record[0][0]}
        names.update(field for fields, _, _ in self._proposed_by_user for field in fields)
        proposals = Proposals.of(sorted(names), found + self._proposed_by_user)
        proposals = proposals.take(self.usable[proposals.anchors])
        adjusting = [rule for rule in self.given if rule.kind in ("weigh", "reject")]
        return proposals.weighed(self.evidence.probe(), adjusting) if adjusting else proposals

    def _undecided(self, proposals: Proposals) -> tuple[Proposals, Contests]:
        """No weight can change a contest that a certain proposal has won."""
        rivalry = contests(proposals, self.records, self.tokens.firsts)
        rows = ~np.isin(rivalry.contest, rivalry.contest[np.isinf(proposals.offset)])
        left = Contests(
            rivalry.contest[rows], rivalry.answer[rows], rivalry.weight[rows], rivalry.offset[rows]
        )
        return proposals.take(rows), left

    def _tests(self, proposals: Proposals, outlines: list[Outline]) -> RecordTests:
        widest: dict[tuple[str, str], int] = {}
        for outline in outlines:
            for pair, gap in zip(pairwise(outline.layout), outline.gaps, strict=True):
                widest[pair] = max(gap, widest.get(pair, 0))
        fields, probe, spelling = proposals.fields, self.evidence.probe(), Spelling(self.tokens)
        present = [field for field in self.cues if fields[field].ends.any()]
        return RecordTests(
            [
                *(FieldTests(self.evidence, field, self.cues[field], fields[field]) for field in present),
                *(GapTests(probe, spelling, *pair, gap, fields) for pair, gap in widest.items()),
            ]
        )

    def _proposing(self, outline: Outline, weight: float = 0) -> Rule:
        return Rule("record", (outline.pattern,), self.name, decimal(weight))

    def _weigh(self, tests: RecordTests, conjunction: Conjunction, weight: float = 0) -> Rule:
        return Rule("weigh", tests.conditions(conjunction), self.name, decimal(weight))

    def _counted(self, rules: list[Rule]) -> list[Rule]:
        """Counted by the engine, with the word lists as they are written."""
        probe = self.evidence.probe(*self.evidence.classes(rules))
        found = [
            (probe.records(rule), True, float(rule.weight or 0)) for rule in rules if rule.kind == "record"
        ]
        proposals = self._beside_given(found)
        right = contests(proposals, self.records, self.tokens.firsts).answer != WRONG
        counted = with_counts(probe, proposals, right, rules, [fields for fields, _, _ in found])
        return [evolve(rule, blank_before=not number) for number, rule in enumerate(counted)]


def _fillers(places: dict[Layout, Ints]) -> dict[str, Spans]:
    keys: dict[str, list[Ints]] = {}
    for layout, rows in places.items():
        for field, starts, ends in zip(layout, rows.T[::2], rows.T[1::2], strict=True):
            keys.setdefault(field, []).append(Spans(starts, ends).keys())
    return {field: Spans.from_keys(distinct(np.concatenate(keys[field]))) for field in sorted(keys)}


def _rarity(outline: Outline) -> float:
    """What an order's weight loses for being less than the only one."""
    return round(math.log(outline.share), 1)

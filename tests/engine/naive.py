"""The oracle: the language reference, read literally, on the syntax tree, one match at a time."""

import re
from collections import defaultdict
from itertools import product

from rapidfuzz.distance import Levenshtein

from rapier_dsl.syntax import nodes
from rapier_dsl.text.checks import KEYS, Between, Near
from rapier_dsl.text.expressions import Expression
from rapier_dsl.text.tokenizer import words
from rapier_dsl.text.tokens import Tokens

NOTHING = frozenset()


def plain(value):
    match value:
        case nodes.Regex(source, ignore_case):
            return Expression(source, ignore_case)
        case nodes.Fuzzy(word, distance):
            return Near(word, distance)
        case nodes.Range(low, high):
            return Between(low, high)
    return value


def overlap(one, other):
    return one[0] < other[1] and other[0] < one[1]


class Matcher:
    def __init__(self, module, document):
        self.tokens = Tokens([document])
        self.words = [self.tokens.vocabulary.words[word] for word in self.tokens.words]
        self.whole = (1, self.tokens.size - 1)
        kinds = nodes.ClassDef | nodes.PatternDef | nodes.ZoneDef
        self.defined = {node.name: node for node in module.statements if isinstance(node, kinds)}

    def instances(self, scope):
        if scope in (None, "document"):
            return [self.whole]
        if scope in ("paragraph", "sentence", "line"):
            starts = [at for at in range(*self.whole) if getattr(self.tokens, f"{scope}_start")[at]]
            return list(zip(starts, [*starts[1:], self.whole[1]], strict=False))
        if scope not in self.defined:
            return list(zip(*self.tokens.zone(scope), strict=True))
        body = (
            nodes.Ref(scope) if isinstance(self.defined[scope], nodes.ClassDef) else self.defined[scope].body
        )
        spans = {(start, end) for start, end, _ in self.matches(body, self.whole)}
        return [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]

    # In a `weigh` or `reject` a capture is a proposed span, and so never empty.
    is_testing = False

    def matches(self, node, unit):
        places = range(unit[0], unit[1] + 1)
        return {(start, end, bound) for start in places for end, bound in self.match(node, start, unit)}

    def passes(self, test, at):
        if test.key in ("class", "in"):
            held = any(start <= at < end for name in test.values for start, end in self.instances(name))
        else:
            held = KEYS[test.key].build([plain(value) for value in test.values]).mask(self.tokens)[at]
        return bool(held) != test.negated

    def match(self, node, at, unit, mute=None):
        """Each end, with the names bound on the way. A `$` does not count at the place `mute`."""
        first, last = unit
        later = range(at + 1, last + 1)
        match node:
            case nodes.Literal(text):
                ends = [end for end in later if tuple(self.words[at:end]) == words(text)]
            case nodes.Wildcard():
                ends = later[:1]
            case nodes.Item(tests):
                ends = [end for end in later[:1] if all(self.passes(test, at) for test in tests)]
            case nodes.Regex(source, ignore_case):
                in_line = [end for end in later if not self.tokens.line_start[at + 1 : end].any()]
                flags = re.IGNORECASE * ignore_case
                ends = [end for end in in_line if re.fullmatch(source, self.tokens.text(at, end), flags)]
            case nodes.Anchor("^"):
                ends = [at] if at < last and self.tokens.line_start[at] else []
            case nodes.Anchor():
                ends = [at] if first < at != mute and self.tokens.line_end[at - 1] else []
            case nodes.Look(side, body, negated):
                held = any(match[side == "after"] == at for match in self.matches(body, unit))
                ends = [at] if held != negated else []
            case nodes.Until(body):
                stops = [end for end in later if end == last or self.match(body, end, unit)]
                ends = [] if self.match(body, at, unit, mute=at) else stops[:1]
            case nodes.Ref(name) if isinstance(members := self.defined[name], nodes.ClassDef):
                ends = [end for end in later if self.is_member(members, at, end)]
            case nodes.Capture(slot, None):
                return {(end, frozenset({(slot, (at, end))})) for end in later}
            case _:
                return self.match_compound(node, at, unit, mute)
        return {(end, NOTHING) for end in ends}

    def is_member(self, members, start, end):
        text = self.tokens.text(start, end)
        if members.exact:
            return any(text.split() == member.text.split() for member in members.members)
        return any(tuple(self.words[start:end]) == words(member.text) for member in members.members)

    def match_compound(self, node, at, unit, mute):
        def onward(states, part):
            return {
                (end, bound | more) for at, bound in states for end, more in self.match(part, at, unit, mute)
            }

        states = {(at, NOTHING)}
        match node:
            case nodes.Ref(name):
                return onward(states, self.defined[name].body)
            case nodes.Choice(options):
                return set().union(*(onward(states, option) for option in options))
            case nodes.Sequence(parts):
                for part in parts:
                    states = onward(states, part)
                return states
            case nodes.Capture(name, body) | nodes.Labelled(body, name):
                found = onward(states, body)
                if self.is_testing and isinstance(node, nodes.Capture):
                    found = {(end, bound) for end, bound in found if end > at}
                return {(end, bound | ({(name, (at, end))} if end > at else NOTHING)) for end, bound in found}
            case nodes.Repeat(body, least, most):
                found = set()
                for rounds in range((least + unit[1] - at if most is None else most) + 1):
                    found |= states if rounds >= least else set()
                    states = onward(states, body)
                return found

    def written(self, node):
        """The node and all inside it, with named patterns written out."""
        for inner in nodes.walk(node):
            yield inner
            if isinstance(inner, nodes.Ref) and isinstance(self.defined[inner.name], nodes.PatternDef):
                yield from self.written(self.defined[inner.name].body)

    def names(self, condition):
        found = []
        for node in self.written(condition):
            found += [
                getattr(node, part) for part in ("slot", "label", "first", "second") if hasattr(node, part)
            ]
        return found

    def slots(self, conditions):
        return {node.slot for each in conditions for node in self.written(each) if hasattr(node, "slot")}

    def repeated(self, node):
        match node:
            case nodes.Repeat(body, _, most) if most != 1:
                return set(self.names(body))
            case nodes.Sequence(parts):
                names = [name for part in parts for name in set(self.names(part))]
                return {name for name in names if names.count(name) > 1}.union(*map(self.repeated, parts))
            case nodes.Choice(options):
                return set().union(*map(self.repeated, options))
        return self.repeated(node.body) if getattr(node, "body", None) else set()


def polarity(condition):
    positive = True
    while isinstance(condition, nodes.Not):
        condition, positive = condition.body, not positive
    return condition, positive


class Solver(Matcher):
    def __init__(self, module, document):
        super().__init__(module, document)
        self.categories = set()

    def solutions(self, rule, unit, given=None):
        """Every assignment of spans to names that meets the conditions. None is an absent place."""
        self.is_testing = rule.kind in ("weigh", "reject")
        split = [polarity(condition) for condition in rule.conditions]
        patterns = [node for node, positive in split if positive and isinstance(node, nodes.Pattern)]
        found = [dict(given or {})]
        for number, pattern in enumerate(patterns):
            found = [
                assigned | more
                for more in self.assignments(pattern, unit, number)
                for assigned in found
                if all(more[name] and more[name] == assigned[name] for name in more.keys() & assigned.keys())
            ]
        for node, positive in split:
            if positive and isinstance(node, nodes.Fragment):
                found = [each for each in found if each[node.first] and each[node.second]]
                found = [{node.slot: (each[node.first][0], each[node.second][1])} | each for each in found]
        for node, positive in split:
            if not isinstance(node, nodes.Pattern):
                found = [assigned for assigned in found if self.holds(node, assigned) == positive]
            elif not positive:
                names = self.names(node)
                forbidden = {tuple(map(more.get, names)) for more in self.assignments(node, unit, 0)}
                forbidden = {spans for spans in forbidden if all(spans)}
                found = [each for each in found if tuple(map(each.get, names)) not in forbidden]
        return found

    def assignments(self, pattern, unit, number):
        names = sorted(set(self.names(pattern)))
        for start, end, bound in self.matches(pattern, unit):
            options = [[span for name, span in bound if name == wanted] or [None] for wanted in names]
            for spans in product(*options):
                yield dict(zip(names, spans, strict=True)) | {number: (start, end)}

    def holds(self, node, assigned):
        if isinstance(node, nodes.Category):
            return node.name in self.categories
        first, second = assigned[node.first], assigned[node.second]
        if not (first and second):
            return False
        if isinstance(node, nodes.Next):
            return node.least <= second[0] - (first[1] - 1) <= node.most
        if isinstance(node, nodes.Fragment):
            return second[1] > first[0] and assigned[node.slot] == (first[0], second[1])
        column = self.tokens.stems.tolist() if node.kind == "same_stem" else self.words
        one, other = (" ".join(map(str, column[start:end])) for start, end in (first, second))
        return first != second and Levenshtein.distance(one, other) <= node.distance

    def anywhere(self, rule):
        return [found for unit in self.instances(rule.scope) for found in self.solutions(rule, unit)]

    def positive_slots(self, rule):
        return self.slots(node for node, positive in map(polarity, rule.conditions) if positive)


class Answers(Solver):
    """A proposal is (slot, span) or (type, sorted fields and spans); `hits` lists the rules behind each."""

    def __init__(self, module, document, select_all=False):
        super().__init__(module, document)
        self.rules = [node for node in module.statements if isinstance(node, nodes.Rule)]
        modes = {node.mode for node in module.statements if isinstance(node, nodes.Select)}
        self.exclusive, self.selecting = "exclusive" in modes, not (select_all or "all" in modes)
        templates = [node for node in module.statements if isinstance(node, nodes.Template)]
        self.keeps = {slot.name: slot.keep for template in templates for slot in template.slots}
        self.hits = defaultdict(set)
        # Generated programs name their categories in the order in which they depend on each other.
        for name in sorted({rule.name for rule in self.rules if rule.kind == "classify"}):
            self.categorize(name)
        self.spans, self.records = self.find_spans(), self.find_records()

    def numbered(self, *kinds):
        return [(number, rule) for number, rule in enumerate(self.rules) if rule.kind in kinds]

    def score(self, proposal):
        rules = [self.rules[number] for number in self.hits[proposal]]
        certain = any(rule.weight is None and rule.kind != "reject" for rule in rules)
        return certain, sum(rule.weight or 0 for rule in rules)

    def stands(self, proposal):
        certain, score = self.score(proposal)
        return (certain or score > 0) and all(self.rules[n].kind != "reject" for n in self.hits[proposal])

    def rank(self, proposal, spans):
        certain, score = self.score(proposal)
        first = min(n for n in self.hits[proposal] if self.rules[n].kind in ("extract", "record"))
        return not certain, -score, -sum(end - start for start, end in spans), [s for s, _ in spans], first

    def categorize(self, name):
        for number, rule in self.numbered("classify") + self.numbered("weigh", "reject"):
            if rule.name == name and (rule.kind == "classify" or self.hits[name]) and self.anywhere(rule):
                self.hits[name].add(number)
        if self.stands(name):
            self.categories.add(name)

    def find_spans(self):
        proposals = set()
        for number, rule in self.numbered("extract"):
            for found, slot in product(self.anywhere(rule), self.positive_slots(rule)):
                if found[slot]:
                    proposals.add((slot, found[slot]))
                    self.hits[slot, found[slot]].add(number)
        for number, rule in self.numbered("weigh", "reject"):
            if rule.name is None:
                for proposal in self.acted_on(rule, proposals):
                    self.hits[proposal].add(number)
        standing = [proposal for proposal in proposals if self.stands(proposal)]
        return self.selected(standing) if self.selecting else standing

    def acted_on(self, rule, proposals):
        named, found = sorted(self.slots(rule.conditions)), set()
        for unit in self.instances(rule.scope):
            inside = [(slot, span) for slot, span in proposals if unit[0] <= span[0] and span[1] <= unit[1]]
            unbound = [slot for slot in named if slot not in self.positive_slots(rule)]
            for given in product(*([each for each in inside if each[0] == slot] for slot in unbound)):
                for solution in self.solutions(rule, unit, dict(given)):
                    if all(solution[slot] is None or (slot, solution[slot]) in inside for slot in named):
                        found |= {(slot, solution[slot]) for slot in self.positive_slots(rule) or named}
        found &= proposals
        captures = [n for each in rule.conditions for n in self.written(each) if isinstance(n, nodes.Capture)]
        for slot, (start, end) in list(found):
            if rule.kind == "reject" and not any(node.slot == slot and node.body for node in captures):
                found |= {
                    (name, s) for name, s in proposals if name == slot and start <= s[0] and s[1] <= end
                }
        return found

    def selected(self, standing):
        taken = []
        for slot, span in sorted(standing, key=lambda each: (*self.rank(each, [each[1]]), each[0])):
            if not any(overlap(span, other) for name, other in taken if self.exclusive or name == slot):
                taken.append((slot, span))
        for slot, keep in self.keeps.items():
            own = sorted((each for each in taken if each[0] == slot), reverse=keep == "last")
            if keep and own:
                taken = [each for each in taken if each[0] != slot] + [max(own, key=self.score)]
        return taken

    def find_records(self):
        proposals = set()
        for number, rule in self.numbered("record"):
            for fields in self.records_of(rule):
                proposals.add((rule.name, fields))
                self.hits[rule.name, fields].add(number)
        for (number, rule), (name, fields) in product(self.numbered("weigh", "reject"), proposals):
            if rule.name == name and self.acts_on_record(rule, fields):
                self.hits[name, fields].add(number)
        standing = [proposal for proposal in proposals if self.stands(proposal)]
        return self.selected_records(standing) if self.selecting else [(each, each[1]) for each in standing]

    def records_of(self, rule):
        split = map(polarity, rule.conditions)
        patterns = [node for node, positive in split if positive and isinstance(node, nodes.Pattern)]
        repeated = set().union(*map(self.repeated, patterns))
        extents = [number for number, pattern in enumerate(patterns) if repeated & set(self.names(pattern))]
        fields, groups = self.positive_slots(rule), defaultdict(set)
        for unit in self.instances(rule.scope):
            for found in self.solutions(rule, unit):
                key = unit, *(found[name] for name in [*sorted(fields - repeated), *extents])
                groups[key] |= {(field, found[field]) for field in fields if found[field]}
        return {tuple(sorted(group)) for group in groups.values() if group}

    def acts_on_record(self, rule, fields):
        named = sorted(self.slots(rule.conditions))
        for start, end in self.instances(rule.scope):
            inside = [(field, span) for field, span in fields if start <= span[0] and span[1] <= end]
            if named or len(inside) == len(fields):
                choices = product(*([each for each in inside if each[0] == field] for field in named))
                if any(self.solutions(rule, (start, end), dict(given)) for given in choices):
                    return True
        return False

    def selected_records(self, standing):
        def thinned(fields):
            kept = []
            for field, span in sorted(fields, key=lambda each: (each[1][0] - each[1][1], each[1])):
                if not any(name == field and overlap(span, other) for name, other in kept):
                    kept.append((field, span))
            return kept

        def rank(proposal):
            spans = sorted((*span, field) for field, span in thinned(proposal[1]))
            return *self.rank(proposal, [span[:2] for span in spans]), spans, proposal[1]

        def clash(one, other):
            shared = {field for field, _ in one} & {field for field, _ in other}
            clashing = {f for (f, span), (g, rival) in product(one, other) if f == g and overlap(span, rival)}
            return shared and shared == clashing

        taken = []
        for proposal in sorted(standing, key=rank):
            fields = thinned(proposal[1])
            if not any(rival[0] == proposal[0] and clash(fields, kept) for rival, kept in taken):
                taken.append((proposal, fields))
        return taken

    def summary(self):
        """In the form of `summary` below."""

        def offsets(span):
            return int(self.tokens.starts[span[0]]), int(self.tokens.ends[span[1] - 1])

        def evidence(proposal):
            certain, score = self.score(proposal)
            lines = sorted(self.rules[number].place.line for number in self.hits[proposal])
            return lines, None if certain else float(score)

        return {
            "spans": sorted((slot, offsets(span), *evidence((slot, span))) for slot, span in self.spans),
            "records": sorted(
                (proposal[0], sorted((field, offsets(span)) for field, span in fields), evidence(proposal)[0])
                for proposal, fields in self.records
            ),
            "categories": sorted(self.categories),
        }


def summary(result):
    def lines(found):
        return [int(origin.rpartition(":")[2]) for origin in found.rules]

    return {
        "spans": sorted(
            (span.label, (span.start, span.end), lines(span), span.score) for span in result.spans
        ),
        "records": sorted(
            (
                record.type,
                sorted((span.label, (span.start, span.end)) for span in record.spans),
                lines(record),
            )
            for record in result.records
        ),
        "categories": result.categories,
    }

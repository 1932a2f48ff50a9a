"""What all compiled rules share, and those that propose spans or bear on a category."""

from collections.abc import Iterable

from attrs import frozen

from rapier_dsl.engine.bindings import Context, contexts
from rapier_dsl.engine.conditions import Condition, Match
from rapier_dsl.engine.patterns import union
from rapier_dsl.engine.query import Query
from rapier_dsl.engine.tables import ABSENT, UNIT
from rapier_dsl.engine.view import Scope, TooManyMatches, Views
from rapier_dsl.errors import LimitError
from rapier_dsl.text.arrays import Ints, Spans, distinct

# Weights and scores are whole thousandths, so that sums are exact.
WEIGHT_OF_ONE = 1000


@frozen
class Heading:
    """What stands before a rule's colon, and where. `number` is its place among the rules."""

    kind: str
    weight: int | None
    scope: Scope | None
    number: int
    origin: str


class Blame:
    """A context that puts a rule's place on any limit that is reached inside it."""

    def __init__(self, origin: str) -> None:
        self._origin = origin

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, TooManyMatches):
            remedy = "Bound its repeats and gaps, or give it a smaller scope such as 'in sentence'."
            raise LimitError(f"the rule at {self._origin} {error}. {remedy}") from None
        if isinstance(error, LimitError):
            raise LimitError(f"the rule at {self._origin}: {error}") from None


class Rule:
    def __init__(self, heading: Heading, conditions: list[Condition]) -> None:
        self.heading, self.scope, self.blamed = heading, heading.scope, Blame(heading.origin)
        patterns = [c.pattern for c in conditions if isinstance(c, Match) and not c.negated]
        needed = {words for pattern in patterns for words in pattern.words}
        # What a batch must hold for the rule to match.
        self.all_of = frozenset().union(*(words for words in needed if len(words) == 1))
        self.one_of_each = [words for words in needed if len(words) > 1]
        self.phrase = max((pattern.phrase for pattern in patterns), key=len, default="")


def possible[R: Rule](rules: list[R], views: Views) -> list[R]:
    """The rules whose words are all in the batch. In one short document, few are."""
    present = views.tokens.present
    return [
        rule
        for rule in rules
        if rule.all_of <= present
        and not (rule.one_of_each and any(map(present.isdisjoint, rule.one_of_each)))
        and (not rule.phrase or views.may_hold(rule.phrase))
    ]


class Extraction(Rule):
    def __init__(self, heading: Heading, conditions: list[Condition], slots: Iterable[str]) -> None:
        super().__init__(heading, conditions)
        self.queries = {slot: Query(conditions, [slot]) for slot in slots}

    def find(self, views: Views, slot: str) -> list[Context | Spans]:
        """The slot's spans in the rule's view; where one pattern decides them, not yet spelled out."""
        query, view = self.queries[slot], views[self.scope]
        if len(query.matches) != 1 or query.links:
            keys = query.solve(view, views.categories)[slot]
            return [Spans.from_keys(distinct(keys[keys != ABSENT]))]
        pattern = query.matches[0].pattern
        starts = pattern.openings(view)
        if len(starts) and (allowed := query.units(view, views.categories)) is not None:
            starts = starts[allowed[view.unit[starts]]]
        return list(contexts(pattern, view, starts, None)) if len(starts) else []

    def spans(self, views: Views, found: list[Context | Spans]) -> Spans:
        """What was found, sorted, as spans of the batch."""
        view = views[self.scope]
        spans = union(
            [view.restore(each.spans(view) if isinstance(each, Context) else each) for each in found]
        )
        return spans if self.scope is None else Spans.from_keys(distinct(spans.keys()))


class Classification(Rule):
    """Any rule about a category: `classify`, or a `weigh` or `reject` that names one."""

    def __init__(self, heading: Heading, conditions: list[Condition]) -> None:
        super().__init__(heading, conditions)
        self._query = Query(conditions, [])

    def documents(self, views: Views) -> Ints:
        view = views[self.scope]
        return distinct(view.unit_documents[self._query.solve(view, views.categories)[UNIT]])

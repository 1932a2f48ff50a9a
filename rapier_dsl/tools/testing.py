"""Runs a file's `test` statements. A test lists everything that the file should yield for its text."""

from collections.abc import Hashable, Iterator, Sequence

from attrs import frozen

from rapier_dsl.evaluate.answers import spellings_of
from rapier_dsl.files import printable
from rapier_dsl.results import Result
from rapier_dsl.rules import Rules
from rapier_dsl.syntax.nodes import ExpectCategory, ExpectRecord, ExpectSlot, TestCase
from rapier_dsl.text.tokenizer import words
from rapier_dsl.tools.display import counted, indented, name_of, paint, quoted, table
from rapier_dsl.tools.lint import unknown_names

Expectation = ExpectSlot | ExpectRecord | ExpectCategory


@frozen
class TestOutcome:
    test: TestCase
    actual: list[Expectation]

    @property
    def missing(self) -> list[Expectation]:
        given = set(map(_key, self.actual))
        return [each for each in self.test.expected if _key(each) not in given]

    @property
    def unexpected(self) -> list[Expectation]:
        wanted = set(map(_key, self.test.expected))
        return [each for each in self.actual if _key(each) not in wanted]

    @property
    def passed(self) -> bool:
        return not (self.missing or self.unexpected)


def run_tests(rules: Rules) -> list[TestOutcome]:
    results = rules.pipe(test.text for test in rules.tests)
    return [TestOutcome(test, yielded(result)) for test, result in zip(rules.tests, results, strict=True)]


def yielded(result: Result) -> list[Expectation]:
    """A result, as a test would state it."""
    found: list[Expectation] = [
        ExpectSlot(slot, value) for slot, values in result.slots.items() for value in values
    ]
    for record in result.records:
        fields = (
            ExpectSlot(field, spellings_of(filler)[0])
            for field, fillers in record.slots.items()
            for filler in fillers
        )
        found.append(ExpectRecord(record.type, tuple(fields)))
    return [*found, *map(ExpectCategory, result.categories)]


def answer_lines(results: Sequence[Result]) -> list[str]:
    """Each document's answers, in the form in which a test states them."""
    rows = [
        [
            paint(name_of(result.document), "place"),
            printable(", ".join(map(str, yielded(result)))) or "nothing",
        ]
        for result in results
    ]
    return table(rows, "<<")


def _key(expectation: Expectation) -> Hashable:
    """Values are compared as literals are, and order does not count."""
    match expectation:
        case ExpectSlot(slot, value):
            return slot, words(value)
        case ExpectRecord(kind, fields):
            return kind, frozenset(map(_key, fields))
        case ExpectCategory(name):
            return name


def report(rules: Rules, outcomes: list[TestOutcome], name: str) -> Iterator[str]:
    """Each failure, and then the counts."""
    failed = [outcome for outcome in outcomes if not outcome.passed]
    for outcome in failed:
        yield from _failure(outcome)
        for warning in (each for missing in outcome.missing for each in unknown_names(missing, rules)):
            yield printable(f"  Note: {warning.message}. {warning.remedy}")
        yield ""
    if not outcomes:
        yield f'{printable(name)}: no tests. Write one as: test "some text" -> slot: "value"'
    elif failed:
        counts = f"{paint(f'{len(failed)} failed', 'wrong')}, {len(outcomes) - len(failed)} passed"
        yield f"{printable(name)}: {counts}"
    else:
        yield f"{printable(name)}: {paint(counted(len(outcomes), 'test') + ' passed', 'right')}"


def _failure(outcome: TestOutcome) -> Iterator[str]:
    """The test's place and text, and what it expected beside what it got."""
    place = outcome.test.place
    where = f"{printable(place.source.name)}:{place.line}: " if place else ""
    yield f"{where}{paint('FAILED', 'wrong')} {quoted(outcome.test.text)}"
    missing, unexpected = outcome.missing, outcome.unexpected
    rows = [[paint("expected", "strong"), paint("actual", "strong"), ""]]
    rows += [[_shown(each), _shown(each), ""] for each in outcome.test.expected if each not in missing]
    for each in missing:
        instead = next((other for other in unexpected if name_in(other) == name_in(each)), None)
        if instead:
            unexpected.remove(instead)
        rows.append([_shown(each), _shown(instead), paint("differs" if instead else "missing", "missed")])
    rows += [[_shown(None), _shown(each), paint("unexpected", "wrong")] for each in unexpected]
    yield from indented(table(rows, "<<<"))


def name_in(expectation: Expectation) -> str:
    if isinstance(expectation, ExpectSlot):
        return expectation.slot
    return expectation.type if isinstance(expectation, ExpectRecord) else expectation.name


def _shown(expectation: Expectation | None) -> str:
    return printable(str(expectation)) if expectation else "nothing"

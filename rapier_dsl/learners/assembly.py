"""Puts a learned file together: the person's own text, the learned statements, and their fingerprints."""

from attrs import evolve

from rapier_dsl.compiler.loader import Definition
from rapier_dsl.learners import names
from rapier_dsl.learners.fingerprints import HALF, Footer, fingerprint, subject
from rapier_dsl.learners.start import Start
from rapier_dsl.syntax.nodes import (
    Comment,
    ExpectSlot,
    Module,
    Rule,
    Select,
    Slot,
    Statement,
    Template,
    TestCase,
    Use,
)
from rapier_dsl.syntax.parser import parse

CARRIED = "Learned earlier, and kept because your edits need it or the new labels say nothing of it."


def assemble(
    start: Start, carried: list[Statement], learned: Module, template: Template, heading: str
) -> str:
    """The source of the new file. `template` serves if neither the person nor the learner has one."""
    edition = start.edition
    fresh = _fitted(start, carried, list(learned.statements))
    template = next((each for each in fresh if isinstance(each, Template)), template)
    opening: list[Statement] = [
        Comment(comments=(heading,)),
        *_imports(edition.own, carried + fresh),
        *_widened(template, start, carried),
        *(each for each in fresh if isinstance(each, Select) and not start.is_changed_by(each)),
    ]
    sections: list[list[Statement]] = [
        [each for each in opening if isinstance(each, Use) or not start.forbids(each)],
        [each for each in fresh if not isinstance(each, Use | Template | Select)],
    ]
    if earlier := [each for each in carried if not isinstance(each, Use)]:
        sections.append([Comment(comments=(CARRIED,)), *earlier])
    text = "\n\n".join(str(Module(tuple(section))).strip() for section in sections if section)
    # Read back, since that is how they will be seen when their fingerprints are next compared.
    written = parse(text).statements
    subjects = set(map(subject, written))
    still_lost = {each for each in edition.lost if each[:HALF] not in subjects}
    footer = Footer(frozenset({*map(fingerprint, written), *still_lost}))
    return "\n\n".join(filter(None, [edition.own_source, text, str(footer)]))


def _fitted(start: Start, carried: list[Statement], fresh: list[Statement]) -> list[Statement]:
    """The learner's statements, without those that are forbidden, and with names that are free."""
    kept = start.edition.own + start.imported + carried
    fresh = [each for each in fresh if _is_welcome(each, start) and each not in carried]
    taken = names.defined(kept) | names.mentioned(kept)
    new_names: dict[str, str] = {}
    for name in sorted(names.defined(fresh) & taken):
        new_names[name] = names.fresh_name(name, {*taken, *names.defined(fresh), *new_names.values()})
    if new_names:
        fresh = [names.renamed(each, new_names) for each in fresh]
        fresh = [each for each in fresh if _is_welcome(each, start)]
    users: list[Statement] = [each for each in fresh if not isinstance(each, Definition)]
    needed = names.defined(names.needed(fresh, users))
    return [each for each in fresh if names.defined([each]) <= needed]


def _is_welcome(statement: Statement, start: Start) -> bool:
    """A weighted proposing rule always is, since the `weigh` rules beside it would have nothing to act on."""
    if not isinstance(statement, Rule) or (statement.weight is not None and statement.kind != "weigh"):
        return True
    return not start.forbids(statement)


def _imports(own: list[Statement], learned: list[Statement]) -> list[Use]:
    present = {used for each in own if isinstance(each, Use) for used in each.imports}
    wanted = {used for each in learned if isinstance(each, Use) for used in each.imports} - present
    return [Use(tuple(sorted(wanted, key=str)), blank_before=True)] if wanted else []


def _widened(template: Template, start: Start, carried: list[Statement]) -> list[Template]:
    """A template must also declare the slots that only the kept statements know."""
    edition = start.edition
    earlier = {
        slot.name: slot for each in edition.learned if isinstance(each, Template) for slot in each.slots
    }
    slots = {slot.name: slot for slot in template.slots}
    for statement in edition.own + start.imported + carried:
        for name in _slots_of(statement):
            slots.setdefault(name, earlier.get(name, Slot(name)))
    return [evolve(template, slots=tuple(slots.values()), blank_before=True)] if slots else []


def _slots_of(statement: Statement) -> list[str]:
    if isinstance(statement, Rule) and statement.kind == "extract":
        return names.targets(statement)
    if isinstance(statement, TestCase):
        return [expected.slot for expected in statement.expected if isinstance(expected, ExpectSlot)]
    return []

"""Compile a template: what each slot keeps, and how its value is read."""

from attrs import frozen

from rapier_dsl.compiler.loader import File
from rapier_dsl.compiler.lowering import Lowering
from rapier_dsl.engine.program import Program, ValueReader
from rapier_dsl.errors import did_you_mean
from rapier_dsl.syntax import nodes
from rapier_dsl.syntax.diagnostics import Diagnostic
from rapier_dsl.text.phrases import Phrases
lazy from rapier_dsl.text.values import TYPES, reader


@frozen
class Canonical:
    name: str
    phrases: Phrases

    def __call__(self, text: str) -> tuple[str | None, str | None]:
        value = self.phrases.canonical(text)
        return (None, f"is not a member of the class {self.name}") if value is None else (value, None)


def declare_slots(template: nodes.Template, file: File, lowering: Lowering, program: Program) -> None:
    seen: dict[str, nodes.Slot] = {}
    for slot in template.slots:
        if (earlier := seen.setdefault(slot.name, slot)) is not slot:
            message = f"the slot '{slot.name}' is declared twice"
            lowering.diagnostics.append(Diagnostic(message, slot.place, "Remove one.", earlier.place))
        program.slots[slot.name] = slot.keep
        if slot.type is not None and (read := _reader(slot, slot.type, file, lowering)):
            program.readers[slot.name] = read


def _reader(slot: nodes.Slot, name: str, file: File, lowering: Lowering) -> ValueReader | None:
    names = lowering.names
    is_class = name in names.of_kind("class") and (name in names.local or name not in TYPES)
    if is_class and slot.argument is None and (named := names.find(name, file)):
        return Canonical(name, lowering.classes.phrases(named))
    if name in TYPES:
        try:
            return reader(name, slot.argument)
        except ValueError as error:
            lowering.fail(f"the type {name} cannot take '{slot.argument}'", slot, str(error))
    elif is_class:
        lowering.fail(f"the class '{name}' takes no argument", slot, f"Write 'as {name}'.")
    else:
        hint = did_you_mean(name, TYPES) or names.hint(name, "class")
        lowering.fail(f"unknown type '{name}'", slot, f"{hint} A type is {', '.join(TYPES)} or a class.")
    return None

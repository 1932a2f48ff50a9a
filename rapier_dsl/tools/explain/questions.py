"""What someone asks to have explained, from the words that they type."""

from pathlib import Path
from typing import NamedTuple

from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.evaluate.answers import Target
from rapier_dsl.files import printable
from rapier_dsl.rules import Rules
from rapier_dsl.tools.listing import WrittenRule, holds_line, targets, written_rules


class Question(NamedTuple):
    """With nothing given, the question is about every answer and every missed label."""

    name: str | None = None
    value: str | None = None
    rule: WrittenRule | None = None

    def targets(self, rules: Rules) -> list[Target]:
        return [target for target in targets(rules) if self.name in (None, target.name)]


def askable(rules: Rules) -> dict[str, str]:
    """Each name that can be asked about, with its target. A record's field stands for its type."""
    fields = {field: kind for kind, own in rules.record_fields.items() for field in own}
    return fields | {target.name: target.name for target in targets(rules)}


def question_in(typed: str, rules: Rules) -> Question:
    """`city`, `Austin`, `city=Austin`, `city: "Austin"` or `city Austin`."""
    typed, names = typed.strip(), askable(rules)
    for name in sorted(names, key=len, reverse=True):
        rest = typed.removeprefix(name)
        if typed.startswith(name) and rest[:1] in ("", " ", ":", "="):
            return Question(names[name], unquoted(rest.strip().lstrip(":=")) or None)
    return Question(None, unquoted(typed) or None)


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def known_name(name: str, rules: Rules) -> str:
    known = askable(rules)
    if name not in known:
        hint = did_you_mean(name, known) or f"They have: {', '.join(known) or 'none'}."
        raise InputError(printable(f"The rules have no slot, record type or category '{name}'. {hint}"))
    return known[name]


def rule_at(where: str, rules: Rules) -> WrittenRule:
    """The rule on a line of the main file, or at `file:line` as results name it."""
    title, _, line = where.rpartition(":")
    for rule in written_rules(rules):
        is_in_file = Path(title).name == Path(rule.file.title).name if title else rule.file.is_main
        if is_in_file and holds_line(rule.node, line):
            return rule
    raise InputError(printable(f"There is no rule at {where}. Give the number of a line that holds one."))

"""Completes commands, their arguments, and the words of the language where each can stand."""

import re
from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document as Typed

from rapier_dsl.compiler.loader import Definition, standard_module, standard_modules
from rapier_dsl.syntax import scanner
from rapier_dsl.syntax.keywords import FUNCTIONS, STATEMENTS
from rapier_dsl.text.checks import KEYS
from rapier_dsl.text.wordnet import wordnet
from rapier_dsl.tools.display import name_of
from rapier_dsl.tools.repl.commands import COMMANDS
from rapier_dsl.tools.repl.session import Session

MOST = 200
# Each word that may follow, and a few words about it.
Words = dict[str, str]

_ITEM = re.compile(r"\[(?:[^\]]*,)?\s*(?:not\s+)?(?:(\w+)\s*:[^\],]*)?$")


class RuleCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Typed, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor.lstrip()
        if re.match(r":(load|save)\s", typed):
            return PathCompleter(expanduser=True).get_completions(Typed(typed.split(" ")[-1]), complete_event)
        word = re.findall(r"[^\s:]*$" if typed.startswith(":") else r"[\w.$]*$", typed)[0]
        before = typed[: len(typed) - len(word)]
        words = self._in_command(before) if typed.startswith(":") else self._in_rule(before, word)
        fitting = [(each, about) for each, about in words.items() if each.lower().startswith(word.lower())]
        return [Completion(each, -len(word), display_meta=about) for each, about in fitting[:MOST]]

    def _in_command(self, before: str) -> Words:
        commands = {name: command.summary for name, command in COMMANDS.items()}
        name = before[1:].split(" ")[0]
        if before == ":" or name == "help":
            return commands if before == ":" else {"language": ""} | commands
        arguments = COMMANDS[name].arguments if name in COMMANDS else ""
        texts = dict.fromkeys(map(name_of, self.session.texts.documents), "text")
        return (self._slots() if "SLOT" in arguments else {}) | (texts if "TEXT" in arguments else {})

    def _in_rule(self, before: str, word: str) -> Words:
        before = re.sub(scanner.STRING, "_", before)
        names = self.session.rules.compilation.names
        if '"' in before or "#" in before:
            return {}
        if item := _ITEM.search(before):
            return (
                self._values(item[1], word)
                if item[1]
                else {f"{key}: ": each.summary for key, each in KEYS.items()}
            )
        if before.endswith("<"):
            return self._slots()
        if re.fullmatch(r"use\s[\w\s,]*", before):
            return dict.fromkeys(standard_modules(), "standard library")
        if re.fullmatch(r"[^:]*\sin\s+", before):
            return dict.fromkeys(["line", "sentence", "paragraph", *names.of_kind("zone")], "scope")
        local = {name: named.kind for name, named in names.local.items()}
        functions = {f"{name}(": example for name, example in FUNCTIONS.items()}
        return ({} if before else STATEMENTS) | local | functions | dict(_standard_names())

    def _values(self, key: str, word: str) -> Words:
        names = self.session.rules.compilation.names
        if key == "class":
            synsets = (name for name in wordnet().names if name.startswith(word)) if word else ()
            return dict.fromkeys(names.of_kind("class"), "class") | dict.fromkeys(synsets, "WordNet")
        if key == "in":
            return dict.fromkeys(names.of_kind("zone"), "zone")
        return dict.fromkeys(KEYS[key].choices if key in KEYS else (), "")

    def _slots(self) -> Words:
        labelled = (target.name for target in self.session.texts.key.wanted if target.kind == "slot")
        return dict.fromkeys(self.session.rules.slots, "slot") | dict.fromkeys(labelled, "labelled slot")


def _standard_names() -> Iterator[tuple[str, str]]:
    for module in standard_modules():
        for statement in standard_module(module).statements:
            if isinstance(statement, Definition):
                yield statement.name, f"use {module}"

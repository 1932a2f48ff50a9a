"""The table of the REPL's commands, from which its help and its completion are made."""

from collections.abc import Callable
from typing import NamedTuple

import click

from rapier_dsl.errors import InputError, did_you_mean
from rapier_dsl.files import printable
from rapier_dsl.syntax.keywords import FUNCTIONS, STATEMENTS
from rapier_dsl.text.checks import KEYS
from rapier_dsl.tools.display import indented, paint, show, table
from rapier_dsl.tools.repl import editing, generalizing, judging, looking
from rapier_dsl.tools.repl.session import Session


class Command(NamedTuple):
    run: Callable[[Session, str], None]
    arguments: str
    summary: str


def _help(session: Session, topic: str) -> None:
    topic = topic.lstrip(":")
    if topic in ("language", "syntax", "patterns", "rules"):
        show(_language())
    elif topic in KEYS:
        show([f"[{topic}: ...] tests {KEYS[topic].summary}.", " ".join(KEYS[topic].choices)])
    elif topic in STATEMENTS | FUNCTIONS:
        show(f"For example: {(STATEMENTS | FUNCTIONS)[topic]}")
    elif topic:
        name, command = find(topic)
        show(f":{name} {command.arguments}".rstrip() + f"  {command.summary}")
    else:
        show([*_INTRODUCTION, *(line for title in GROUPS for line in _group(title))])


def _group(title: str) -> list[str]:
    rows = [
        [f"{paint(f':{name}', 'match')} {each.arguments}", each.summary]
        for name, each in GROUPS[title].items()
    ]
    return ["", paint(title, "strong"), *indented(table([[" " * _USAGE_WIDTH, ""], *rows], "<<")[1:])]


def _language() -> list[str]:
    tests = [[f"[{key}: ...]", each.summary] for key, each in KEYS.items()]
    return [
        paint("Patterns", "strong"),
        *indented(table(_PATTERNS, "<<")),
        paint("Token tests, as in [tag: NN | NNS, not is: upper]", "strong"),
        *indented(table(tests, "<<")),
        paint("Statements", "strong"),
        *indented(STATEMENTS.values()),
    ]


def _quit(session: Session, _: str) -> None:
    session.is_over = True


_USAGE_WIDTH = 31
_INTRODUCTION = (
    'Type a pattern to see its matches:      "salary" _{0,3} <pay: money>',
    'Type a statement to add it to the rules: extract: "salary:" <pay: money>',
    "An unfinished line goes on in the next, and Alt+Enter starts one. Tab completes.",
)
_PATTERNS = (
    ('"thank you"', "these words, in any case"),
    ("_", "any one token"),
    ("x?  x*  x+  x{1,3}", "repeats"),
    ("(a b | c)", "alternatives"),
    ("^  $", "the start and the end of a line"),
    ("until($)", "the tokens up to something"),
    (r"/\d{3}-\d{4}/", "a regular expression over whole tokens"),
    ("not_after(p)  before(p)", "a place where p does not end, or starts"),
    ("<slot: p>", "p, captured"),
    ("money  date  person", "a class or a pattern: your own, or the standard library's"),
)

GROUPS = {
    "Texts": {
        "load": Command(looking.load, "FILE...", "load documents, folders or a .rule file"),
        "text": Command(looking.text, "WORDS", "add a line of text"),
        "paste": Command(looking.paste, "", "add several lines; end with a line that is just ."),
        "texts": Command(looking.texts, "", "list the texts"),
        "show": Command(looking.show_text, "[TEXT]", "a text with its answers; it becomes the current one"),
        "tokens": Command(looking.tokens, "[TEXT | WORDS]", "tokens, with their tags, shapes and kinds"),
        "classes": Command(looking.classes, "WORD", "a word's WordNet classes, and yours"),
        "unload": Command(looking.unload, "", "drop all texts"),
    },
    "Matches": {
        "more": Command(judging.more, "", "the next page"),
        "right": Command(judging.only("right"), "", "the last pattern's right matches"),
        "wrong": Command(judging.only("wrong"), "", "its wrong matches"),
        "missed": Command(judging.only("missed"), "", "the labels that it missed"),
        "mark": Command(
            generalizing.mark, "SLOT [TEXT] VALUE", "mark an example, or type one: city Work in [Oslo] now"
        ),
        "unmark": Command(generalizing.unmark, "", "take back the last mark"),
        "generalize": Command(
            generalizing.generalize, "[SLOT [VALUE, ...]]", "offer rules that cover the marked examples"
        ),
    },
    "Rules": {
        "add": Command(
            editing.add, "[SLOT | NUMBER]", "make a rule of the last pattern, or take an offered one"
        ),
        "list": Command(editing.list_rules, "[WORD]", "the rules, or those with a word in them"),
        "delete": Command(editing.delete, "LINE | NAME ...", "remove statements"),
        "undo": Command(editing.undo, "", "take back the last change"),
        "save": Command(editing.save, "[FILE]", "write the rules"),
        "edit": Command(editing.edit, "", "save, and open the file in your editor"),
        "reload": Command(editing.reload, "", "read the file again; a change to it is also noticed"),
    },
    "Results": {
        "run": Command(judging.run, "", "each text's answers"),
        "eval": Command(judging.evaluate, "[SLOT]", "precision, recall and F1; with a slot, counts a rule"),
        "errors": Command(judging.errors, "[SLOT]", "wrong and missed answers in context"),
        "diff": Command(judging.diff, "", "what the last change fixed and broke"),
        "explain": Command(judging.explain, "[TEXT] [SLOT] [VALUE]", "why a value was extracted, or why not"),
        "test": Command(judging.test, "", "run the test statements"),
        "check": Command(judging.check, "", "unused names, duplicates, rules that never fire"),
    },
    "Session": {
        "help": Command(_help, "[language | WORD]", "this, the language in brief, or one command or keyword"),
        "clear": Command(lambda *_: click.clear(), "", "clear the screen"),
        "quit": Command(_quit, "", "leave; so does Ctrl-D"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
# What people type who have not read the help.
ALIASES = {
    "?": "help",
    "h": "help",
    "q": "quit",
    "exit": "quit",
    "w": "save",
    "write": "save",
    "open": "load",
    "ls": "list",
    "rules": "list",
    "docs": "texts",
    "tags": "tokens",
    "wordnet": "classes",
    "keep": "add",
    "rm": "delete",
    "remove": "delete",
    "why": "explain",
    "generalise": "generalize",
}


def find(typed: str) -> tuple[str, Command]:
    """By name, by alias, or by a start that only one name has."""
    name = ALIASES.get(typed.lower(), typed.lower())
    starting = [name] if name in COMMANDS else [each for each in COMMANDS if each.startswith(name)]
    if len(starting) != 1:
        hint = f"It could be :{', :'.join(starting)}." if starting and name else did_you_mean(name, COMMANDS)
        raise InputError(printable(f"There is no command :{typed}. {hint or 'See :help.'}"))
    return starting[0], COMMANDS[starting[0]]

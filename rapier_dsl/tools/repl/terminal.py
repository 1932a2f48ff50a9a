"""The prompt: highlighting, completion, history and multi-line entries. Unsaved rules outlive it."""

import os
import time
from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import DynamicLexer, PygmentsLexer
from prompt_toolkit.styles import Style

from rapier_dsl.files import printable, replacing
from rapier_dsl.syntax.highlight import RuleLexer
from rapier_dsl.tools.display import counted, paint, show
from rapier_dsl.tools.repl.completion import RuleCompleter
from rapier_dsl.tools.repl.dispatch import execute
from rapier_dsl.tools.repl.entries import END_OF_TEXT, entries_in, is_unfinished
from rapier_dsl.tools.repl.session import Session

PROMPT = "rapier> "
GREETING = 'Type a pattern such as "salary" _{0,3} <pay: money>, a rule, or :help.'
# The terminal's own colours, which suit its background whatever that is.
_STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "pygments.keyword": "ansimagenta bold",
        "pygments.operator.word": "ansimagenta",
        "pygments.name.builtin": "ansimagenta",
        "pygments.literal.string": "ansigreen",
        "pygments.literal.number": "ansiyellow",
        "pygments.name.attribute": "ansiyellow",
        "pygments.name.variable": "ansicyan bold",
        "pygments.name.class": "ansicyan",
        "pygments.comment": "ansibrightblack",
    }
)


def ask_for_text() -> str:
    show(paint("Paste the text. End it with Ctrl-D, or a line that is just a full stop.", "faint"))
    prompt: PromptSession[str] = PromptSession("| ", prompt_continuation="| ")
    lines: list[str] = []
    with suppress(EOFError):
        while not lines or lines[-1].strip() not in END_OF_TEXT:
            lines += prompt.prompt().split("\n")
        lines.pop()
    return "\n".join(lines)


def converse(session: Session) -> None:
    folder = Path(click.get_app_dir("rapier"))
    backup = Backup(folder / f"unsaved-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.rule")
    prompt = _prompt(session, _history(folder))
    show(paint(GREETING, "faint"))
    was_warned = False
    while True:
        try:
            for entry in entries_in(prompt.prompt()):
                execute(session, entry)
        except KeyboardInterrupt:
            show(paint("To leave, type :quit or Ctrl-D.", "faint"))
        except EOFError:
            session.is_over = True
        backup.update(session)
        if session.is_over and (was_warned or not session.draft.is_unsaved):
            break
        if was_warned := session.is_over:
            session.is_over = False
            show(paint("There are unsaved rules. Type :save, or quit again to leave.", "missed"))
    if backup.source:
        show(printable(f"A copy of the unsaved rules is in {backup.path}"))


class Backup:
    """A copy of the unsaved rules, renewed after each change, so that even a closed window loses nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.source = path, ""

    def update(self, session: Session) -> None:
        source = session.rules.source if session.draft.is_unsaved else ""
        if source == self.source:
            return
        # A home folder that cannot be written to is no reason to stop.
        with suppress(OSError):
            if source:
                with replacing(self.path) as out:
                    out.write(source)
            else:
                self.path.unlink(missing_ok=True)
            self.source = source


def _history(folder: Path) -> History:
    """Pasted texts end up in it, so the folder is private."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "history").touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(folder / "history")


def _prompt(session: Session, history: History) -> PromptSession[str]:
    keys, lexer = KeyBindings(), PygmentsLexer(RuleLexer)

    @keys.add("enter", filter=~is_searching)
    def accept_if_finished(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_unfinished(buffer.text):
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def start_a_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    prompt: PromptSession[str] = PromptSession(
        PROMPT,
        multiline=True,
        prompt_continuation="   ...  ",
        history=history,
        auto_suggest=AutoSuggestFromHistory(),
        completer=RuleCompleter(session),
        complete_while_typing=False,
        key_bindings=keys,
        lexer=DynamicLexer(lambda: None if prompt.default_buffer.text.startswith(":") else lexer),
        style=_STYLE,
        include_default_pygments_style=False,
        bottom_toolbar=lambda: _status(session, prompt.default_buffer.text),
    )
    return prompt


def _status(session: Session, typed: str) -> str:
    if "\n" in typed:
        return " An empty line ends the entry, and Ctrl-C drops it."
    draft = session.draft
    texts = counted(len(session.texts.documents), "text")
    name = draft.name if draft.path else "no file"
    return f" {name}{' (unsaved)' * draft.is_unsaved} | {texts} | Tab completes | :help"

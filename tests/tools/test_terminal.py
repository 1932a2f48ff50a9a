"""The REPL as a person meets it: through a pseudo-terminal."""

import os
from pathlib import Path

import pexpect
import pytest

UP, CYAN = "\x1b[A", "\x1b[36m"


class Terminal:
    def __init__(self, program):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": ""}
        command, *arguments = [*program, "repl", "jobs.rule", "jobs.jsonl"]
        self.child = pexpect.spawn(
            command, arguments, env=environment, encoding="utf-8", dimensions=(40, 120), timeout=60
        )
        self.await_prompt()

    def await_prompt(self):
        # The prompt asks for bracketed paste once it is ready for keys.
        self.child.expect_exact("\x1b[?2004h")

    def type(self, keys, answer):
        self.child.send(keys)
        self.child.expect_exact(answer)

    def enter(self, keys, answer):
        self.type(keys, answer)
        self.await_prompt()


@pytest.fixture
def terminal(program):
    terminal = Terminal(program)
    yield terminal
    terminal.child.close(force=True)


def test_a_session(terminal):
    terminal.type('"oslo"', '32m"oslo"')
    terminal.enter("\r", f"{CYAN}\x1b[1m[Oslo]")
    terminal.enter("[tag: NNN]\r", "unknown tag")
    terminal.enter('"half typed\x03', "To leave")
    terminal.type(UP, "NNN")
    terminal.enter("\x03", "To leave")
    terminal.type('extract: "at" <city: (\r[is: cap\t', "italized")
    terminal.enter("])>\r", "1 fixed, 0 broken")
    terminal.enter(":paste\r", "Paste the text")
    terminal.enter("Meet at Bern\r", "Bern")
    terminal.enter(".\r", 'city: "Bern"')
    terminal.enter("\x04", "There are unsaved rules")
    terminal.enter(":save\r", "Saved jobs.rule")
    terminal.type("\x04", pexpect.EOF)
    assert terminal.child.wait() == 0
    assert Path("jobs.rule").read_text().endswith('extract: "at" <city: [is: capitalized]>\n')
    assert [path.name for path in Path("config/rapier").iterdir()] == ["history"]


def test_unsaved_rules_and_history_outlive_a_closed_window(terminal, program):
    terminal.enter('extract: <a: "kept">\r', "0 matches")
    terminal.child.close(force=True)
    [backup] = Path("config/rapier").glob("unsaved-*.rule")
    assert '<a: "kept">' in backup.read_text()
    again = Terminal(program)
    again.type(UP, "kept")
    again.child.close(force=True)


def test_ctrl_c_stops_a_command_and_not_the_session(terminal):
    terminal.enter('extract: <a: "kept">\r', "0 matches")
    # Reading a named pipe waits until it is interrupted.
    os.mkfifo("slow.txt")
    terminal.child.send(":load slow.txt\r")
    with Path("slow.txt").open("w"):
        terminal.enter("\x03", "Interrupted")
    terminal.enter(":list\r", '3\x1b[0m  extract: <a: "kept">')

"""The `rapier` command: argument handling only. Each subcommand is a module, loaded when called."""

import atexit
import gc
import importlib
import os
import signal
import sys

import click

from rapier_dsl.errors import RapierError, did_you_mean

COMMANDS = ("run", "learn", "eval", "repl", "grep", "explain", "check", "fmt", "test", "suggest", "convert")
FAULT, INTERRUPTED, CLOSED_PIPE, SIGNALLED = 2, 130, 141, 128


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command '{cmd_name}'. {did_you_mean(cmd_name, COMMANDS)}")
        command: click.Command = importlib.import_module(f"rapier_dsl.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        # An orderly exit removes half-written drafts and stops workers.
        for ending in signal.Signals:
            if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
                signal.signal(ending, lambda number, _: sys.exit(SIGNALLED + number))
        # Imports and results make many objects and few cycles, and at exit none need be collected.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            ctx.exit(CLOSED_PIPE)
        except KeyboardInterrupt:
            click.echo("\nrapier: interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except RapierError as error:
            click.echo(str(error), err=True)
            ctx.exit(FAULT)
        except MemoryError:
            click.echo("rapier: out of memory", err=True)
            ctx.exit(FAULT)
        except OSError as error:
            click.echo(f"{error.filename or 'rapier'}: {error.strerror or error}", err=True)
            try:
                sys.stdout.flush()
            except OSError:
                _discard_output()
            ctx.exit(FAULT)


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="rapier-dsl")
def main() -> None:
    """Get facts out of text with rules that you write, or learn and then edit."""

"""`rapier grep`: a concordance of a pattern's matches."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

import rapier_dsl
from rapier_dsl.cli import FAULT
from rapier_dsl.cli.inputs import Inputs, input_options, tell
from rapier_dsl.engine.view import Views
from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.files import printable
from rapier_dsl.rules import batches
from rapier_dsl.text.documents import Document
from rapier_dsl.text.supplied import place_of
from rapier_dsl.text.tokens import Tokens
from rapier_dsl.tools.concordance import Hit, concordance, located
from rapier_dsl.tools.display import name_of, one_line, show, table
from rapier_dsl.tools.listing import is_rule_file
from rapier_dsl.tools.search import Hits, Search, absent_zones, search_for

NO_MATCH = 1


@click.command(short_help="Show a pattern's matches in context.")
@click.argument("pattern")
@click.argument("paths", metavar="[INPUT]...", nargs=-1)
@click.option("--rules", "rule_file", metavar="FILE", help="Know this file's classes, patterns and zones.")
@click.option("--in", "scope", metavar="SCOPE", help="Match within a line, sentence, paragraph or zone.")
@click.option("-c", "--count", "mode", flag_value="count", help="Print only the number of matches.")
@click.option(
    "-l", "--files-with-matches", "mode", flag_value="names", help="Print only the documents' names."
)
@click.option("-o", "--only-matching", "mode", flag_value="texts", help="Print only the matched texts.")
@click.option("--frequencies", "mode", flag_value="frequencies", help="Count each text, commonest first.")
@click.option("-q", "--quiet", "mode", flag_value="quiet", help="Print nothing, and stop at the first match.")
@click.option("-m", "--max-count", type=click.IntRange(1), metavar="N", help="Stop after N matches.")
@click.option("-C", "--context", type=click.IntRange(1), metavar="N", help="Characters on each side.")
@click.option("--all", "overlapping", is_flag=True, help="Show also the matches that overlap a longer one.")
# Fingers that know grep type these, and each is what happens anyway.
@click.option("-i", "-n", "-r", "-R", "-w", "-H", is_flag=True, hidden=True, expose_value=False)
@input_options
def command(
    pattern: str,
    paths: tuple[str, ...],
    rule_file: str | None,
    scope: str | None,
    mode: str | None,
    max_count: int | None,
    context: int | None,
    overlapping: bool,
    inputs: Inputs,
) -> None:
    """Find PATTERN in each INPUT: a file, a folder, or standard input if none is named.

    PATTERN is a pattern, a rule's conditions or a whole rule. If it has captures, they are what is shown.
    It may name anything in the standard library.

    \b
        rapier grep '"salary" _{0,3} <pay: money>' postings/
        rapier grep --frequencies '[class: city.n.01]+' postings/

    The exit code is 0 if something matched, 1 if nothing did, and 2 after an error.
    """
    if is_rule_file(pattern) and Path(pattern).is_file():
        raise click.UsageError("PATTERN is a rule file. Apply it with 'rapier run', or name it with --rules.")
    search = search_for(pattern, rapier_dsl.load(rule_file) if rule_file else rapier_dsl.compile(""), scope)
    for note in search.notes if mode != "quiet" else ():
        tell(printable(note))
    total, frequencies = 0, Counter[str]()
    absent = set(search.zones)
    for batch in batches(
        (each.with_fields(search.program.zones) for each in inputs.documents(paths)), 1 << 16
    ):
        for tokens, hits in _searched(search, batch, overlapping, inputs):
            absent = {zone for zone in absent if not tokens.zone(zone).size}
            wanted = min(hits.spans.size, max_count - total) if max_count else hits.spans.size
            total += wanted
            if mode == "frequencies":
                frequencies.update(one_line(hit.text) for hit in located(tokens, hits, slice(wanted)))
            elif mode not in ("count", "quiet"):
                show(_lines(list(located(tokens, hits, slice(wanted))), mode, context))
        if total and (mode == "quiet" or total == max_count):
            break
    if mode == "count":
        show(str(total))
    show(table([[str(count), text] for text, count in frequencies.most_common()], "><"))
    sys.stdout.flush()
    for note in absent_zones(absent):
        tell(note)
    sys.exit(FAULT if inputs.faults else 0 if total else NO_MATCH)


def _searched(
    search: Search, batch: list[Document], overlapping: bool, inputs: Inputs
) -> Iterator[tuple[Tokens, Hits]]:
    """One document that runs into a limit must not hide the matches of the others."""
    try:
        tokens = Tokens(batch)
        yield tokens, search.hits(Views(tokens), overlapping)
    except (LimitError, InputError) as error:
        if len(batch) == 1:
            inputs.fault(f"{place_of(batch[0])}: {error}")
            return
        for half in batch[: len(batch) // 2], batch[len(batch) // 2 :]:
            yield from _searched(search, half, overlapping, inputs)


def _lines(hits: list[Hit], mode: str | None, context: int | None) -> list[str]:
    if mode == "names":
        return list({id(hit.document): name_of(hit.document) for hit in hits}.values())
    if mode == "texts":
        return [one_line(hit.text) for hit in hits]
    return concordance(hits, context=context)

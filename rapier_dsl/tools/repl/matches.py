"""What a search found in the loaded texts: counts from its arrays, and lines for one page at a time."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from attrs import evolve

from rapier_dsl.evaluate.answers import Target
from rapier_dsl.files import printable
from rapier_dsl.text.arrays import Ints, distinct
from rapier_dsl.tools.answer_key import UNKNOWN, WRONG, Judged
from rapier_dsl.tools.assessment import occurrences
from rapier_dsl.tools.concordance import Hit, concordance, located
from rapier_dsl.tools.display import counted, line_number, paint
from rapier_dsl.tools.repl.texts import Texts
from rapier_dsl.tools.search import Search, absent_zones

PAGE = 12
Pages = Iterator[list[str]]


class Matches:
    def __init__(self, search: Search, texts: Texts) -> None:
        self.search, self.tokens, self.key = search, texts.batch(search.program.zones), texts.key
        self.hits = search.hits(texts.views())
        labels = {target.name.casefold(): target for target in self.key.wanted if target.kind == "slot"}
        self.judged: dict[Target, Judged] = {}
        self._fillers = np.full(self.hits.spans.size, UNKNOWN)
        for index, name in enumerate(self.hits.names):
            if (
                target := Target("slot", name)
                if ("slot", name) in self.key.wanted
                else labels.get(name.casefold())
            ):
                self.judged[target] = self.key.judged(target.name, self.hits.of(name))
                self._fillers[self.hits.slots == index] = self.judged[target].fillers

    def summary(self) -> list[str]:
        documents = len(distinct(self.tokens.document[self.hits.spans.starts]))
        found = counted(self.hits.spans.size, "match", "matches")
        lines = [f"{found} in {documents:,} of {counted(len(self.tokens.documents), 'text')}."]
        for target, (_, _, tally) in self.judged.items():
            counts = (
                paint(f"{getattr(tally, each):,} {each}", each) for each in ("right", "wrong", "missed")
            )
            precision, recall, f1 = tally.figures
            figures = f"precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}"
            lines.append(f"{printable(target.name)}: {', '.join(counts)} ({figures})")
        return lines + absent_zones([zone for zone in self.search.zones if not self.tokens.zone(zone).size])

    def pages(self, verdict: str | None = None) -> Pages:
        if verdict == "missed":
            return self._missed_pages()
        wanted = {
            None: np.ones_like(self._fillers),
            "right": self._fillers >= 0,
            "wrong": self._fillers == WRONG,
        }
        return self._pages(np.flatnonzero(wanted[verdict]))

    def _pages(self, rows: Ints) -> Pages:
        for first in range(0, len(rows), PAGE):
            page = rows[first : first + PAGE]
            verdicts = [
                "right" if each >= 0 else "wrong" * (each == WRONG) for each in self._fillers[page].tolist()
            ]
            lines = concordance(list(located(self.tokens, self.hits, page)), verdicts)
            yield lines + remainder(len(rows) - first - len(page))

    def _missed_pages(self) -> Pages:
        missed = (
            self._missed(target, number)
            for target, each in self.judged.items()
            for number in each.missed.tolist()
        )
        left = sum(len(each.missed) for each in self.judged.values())
        while page := list(islice(missed, PAGE)):
            left -= len(page)
            yield concordance(page, ["missed"] * len(page)) + remainder(left)

    def _missed(self, target: Target, number: int) -> Hit:
        index, spellings = self.key.wanted[target].fillers[number]
        document = self.tokens.documents[index]
        for span in occurrences(document, target.name, spellings.values()):
            return Hit(document, line_number(document.text, span.start), span.start, span.end, target.name)
        value = next(iter(spellings.values()))
        absent = evolve(document, text=f"{value} is not in the text as whole tokens")
        return Hit(absent, None, 0, len(value), target.name)


def remainder(count: int) -> list[str]:
    return [paint(f"… {count:,} more (:more)", "faint")] if count else []


def paged(lines: list[str], size: int = 3 * PAGE) -> Pages:
    for first in range(0, len(lines), size):
        yield lines[first : first + size] + remainder(max(len(lines) - first - size, 0))

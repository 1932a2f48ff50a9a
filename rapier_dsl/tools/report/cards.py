"""One document as HTML: its text with the answers marked, beside a list of them. All text is escaped here."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import NamedTuple

from rapier_dsl.files import printable
from rapier_dsl.formats.sheets import Data, shown

# Answers that overlap are marked inside one another, up to this depth.
DEEPEST = 5
# Successive multiples of the golden angle are hues that lie far apart.
_FIRST_HUE, _HUE_STEP = 210, 137.5
_NOT_LAYOUT = re.compile(r"[^\t\r\n]+")


class Mark(NamedTuple):
    label: str
    start: int
    end: int


class Answer(NamedTuple):
    """`verdicts` are the filters that it falls under, and the first gives its colour."""

    name: str
    text: str
    marks: Sequence[Mark] = ()
    rules: Sequence[str] = ()
    note: str = ""
    verdicts: Sequence[str] = ()


@cache
def asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def escaped(text: str) -> str:
    return html.escape(_NOT_LAYOUT.sub(lambda run: printable(run[0]), text))


def hue(index: int) -> str:
    return f'style="--hue:{round(_FIRST_HUE + index * _HUE_STEP) % 360}"'


def answers_in(result: Data) -> Iterator[Answer]:
    """From a result's JSON form."""
    for span in result["spans"]:
        yield Answer(span["label"], span["text"], [_mark(span)], span.get("rules", ()), _note(span))
    for record in result["records"]:
        fields = ", ".join(f"{span['label']}: {span['text']}" for span in record["spans"])
        yield Answer(
            record["type"], fields, list(map(_mark, record["spans"])), record.get("rules", ()), _note(record)
        )
    for category in result["categories"]:
        yield Answer(category, "", note="category")


def _mark(span: Data) -> Mark:
    return Mark(span["label"], span["start"], span["end"])


def _note(answer: Data) -> str:
    value = f"= {shown(answer['value'])}" if "value" in answer else answer.get("reason")
    return " · ".join(filter(None, [value, f"score {answer['score']:+g}" if "score" in answer else None]))


class Cards(NamedTuple):
    """`names` fixes each slot's colour, and `anchors` gives the number of each rule that the page lists."""

    names: Sequence[str]
    anchors: Mapping[str, int]

    def card(self, title: object, text: str, answers: Sequence[Answer]) -> str:
        answers = sorted(answers, key=lambda answer: min((mark.start for mark in answer.marks), default=-1))
        heading = "" if title is None else f"<h3>{escaped(str(title))}</h3>"
        items = "".join(self._item(number, answer) for number, answer in enumerate(answers))
        return (
            f'<article class="card">{heading}<div class="text" dir="auto">{self._marked(text, answers)}</div>'
            f'<ul class="answers">{items or "<li class=nothing>Nothing found</li>"}</ul></article>\n'
        )

    def _style(self, number: int, answer: Answer) -> str:
        colour = hue(self.names.index(answer.name) if answer.name in self.names else 0)
        return f'data-answer="{number}" class="{" ".join(answer.verdicts)}" {colour}'

    def _item(self, number: int, answer: Answer) -> str:
        verdicts = "".join(f'<span class="verdict">{verdict}</span>' for verdict in answer.verdicts)
        note = f'<span class="note">{escaped(answer.note)}</span>' if answer.note else ""
        return (
            f'<li {self._style(number, answer)}><span class="name">{escaped(answer.name)}</span>'
            f'<bdi class="value">{escaped(answer.text)}</bdi>{verdicts}'
            f'<span class="origins">{note}{"".join(map(self._link, answer.rules))}</span></li>'
        )

    def _link(self, origin: str) -> str:
        target = f' href="#rule-{self.anchors[origin]}"' if origin in self.anchors else ""
        return f"<a{target}>{escaped(origin)}</a>"

    def _marked(self, text: str, answers: Sequence[Answer]) -> str:
        """The text is cut wherever a mark starts or ends, and each piece is wrapped in those over it."""
        opening: defaultdict[int, list[tuple[int, Mark]]] = defaultdict(list)
        edges = {0, len(text)}
        for number, answer in enumerate(answers):
            for mark in answer.marks:
                opening[mark.start].append((number, mark))
                edges.update((mark.start, mark.end))
        pieces = []
        active: list[tuple[int, Mark]] = []
        for start, end in pairwise(sorted(edges)):
            active = [each for each in [*active, *opening.get(start, ())] if each[1].end > start]
            piece = escaped(text[start:end])
            for number, mark in sorted(active, key=lambda each: each[1].end)[:DEEPEST]:
                piece = self._wrapped(piece, number, answers[number], mark.label if mark.end == end else None)
            pieces.append(piece)
        return "".join(pieces)

    def _wrapped(self, piece: str, number: int, answer: Answer, label: str | None) -> str:
        tip = escaped("\n".join([" ".join([answer.name, *answer.verdicts]), *answer.rules]))
        tag = "" if label is None else f' data-label="{escaped(label)}"'
        return f'<mark {self._style(number, answer)} title="{tip}"{tag}>{piece}</mark>'


def notebook_card(result: Data) -> str:
    answers = list(answers_in(result))
    card = Cards(sorted({answer.name for answer in answers}), {}).card(
        result.get("id"), result["text"], answers
    )
    # Notebooks would take the text between two dollar signs for mathematics.
    return f'<style>{asset("card.css")}</style><div class="rapier tex2jax_ignore mathjax_ignore">{card}</div>'

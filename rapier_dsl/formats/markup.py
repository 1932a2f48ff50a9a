"""HTML and XML: the text that a reader would see, with each element as a zone."""

import re
from collections.abc import Iterator
from typing import Any

from bs4.dammit import EncodingDetector
from lxml import etree

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.formats.items import Item, Options
from rapier_dsl.formats.sources import Source
from rapier_dsl.text.documents import Document, Span

MAX_DEPTH = 1000

UNSEEN = frozenset(("script", "style", "template", "noscript"))
PARAGRAPHS = "p figure h1 h2 h3 h4 h5 h6 title ul ol dl table blockquote pre hr section article header footer"
LINES = "div li dt dd tr caption address aside nav main form fieldset legend figcaption option summary center"
# What sets an element apart from the text around it.
BREAKS = {
    **dict.fromkeys(PARAGRAPHS.split(), "\n\n"),
    **dict.fromkeys(LINES.split(), "\n"),
    **dict.fromkeys(("td", "th"), "\t"),
    **dict.fromkeys(("img", "input", "button", "select", "textarea"), " "),
}
GAPS = ("", " ", "\t", "\n", "\n\n")
HTML_SPACE = re.compile(r"[ \t\r\n\f]+")
# Files are often saved again in another encoding, and go on declaring one of these.
WESTERN = re.compile(r"(us-)?ascii|(iso-?)?8859-1|latin-?1|(windows-|cp)1252|utf-?(8|16|32)", re.IGNORECASE)


def decode_declared(data: bytes, name: str, declared: str | None) -> str:
    trusted = [declared] if declared and not WESTERN.fullmatch(declared) else []
    return files.decode(data, name, [*trusted, *files.USUAL_ENCODINGS])


def parse_html(data: bytes, source: Source, options: Options) -> Iterator[Item]:
    markup = decode_declared(data, source.name, EncodingDetector.find_declared_encoding(data, is_html=True))
    text, zones = html_text(markup, source.name)
    yield Document(text, source.id, zones, origin=source.name)


def html_text(markup: str, name: str) -> tuple[str, list[Span]]:
    layout = _Html(name)
    if markup.strip():
        parser = etree.HTMLParser(target=layout, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
        etree.fromstring(markup.encode(errors="replace"), parser)
    return layout.finished()


def parse_xml(data: bytes, source: Source, options: Options) -> Iterator[Item]:
    markup = decode_declared(data, source.name, EncodingDetector.find_declared_encoding(data))
    # Only the file's own entities are expanded, and libxml2 refuses those that multiply its size.
    safely: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "huge_tree": True}
    parser = etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, **safely)
    try:
        root = etree.fromstring(markup.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise _too_deep(source.name) from None
        if "amplification" in error.msg:
            raise LimitError(
                f"{source.name}: its entities multiply its size, which is past the limit"
            ) from None
        hint = "For text with tags as labels, use --input-format inline."
        raise InputError(
            f"{source.name}:{error.lineno}: cannot read this XML: {files.printable(error.msg)}. {hint}"
        ) from None
    text, zones = _xml_text(root, source.name)
    yield Document(text, source.id, zones, origin=source.name)


def _xml_text(root: Any, name: str) -> tuple[str, list[Span]]:
    """An element in running text stays in its line. One that stands among elements alone gets its own."""
    layout = _Layout(name)
    running = [False]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            layout.gap("" if running[-1] else "\n")
            layout.open(element.tag.rpartition("}")[2])
            texts = (element.text, *(child.tail for child in element))
            running.append(running[-1] or any(text and not text.isspace() for text in texts))
        else:
            running.pop()
            layout.shut()
            layout.gap("" if running[-1] else "\n")
        text = element.text if event == "start" else element.tail
        if text and running[-1]:
            layout.write(text)
    return layout.finished()


def _too_deep(name: str) -> LimitError:
    return LimitError(f"{name}: elements are nested deeper than the limit of {MAX_DEPTH:,}")


class _Layout:
    """Text and zones in the making. A gap is written only once text follows it, and the widest wins."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._pieces: list[str] = []
        self._length = 0
        self._gap = ""
        self._zones: list[Span] = []
        self._open: list[Span] = []
        # How many of the open zones have text already.
        self._begun = 0

    def open(self, label: str) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise _too_deep(self._name)
        self._open.append(Span(label, 0, 0))

    def shut(self) -> None:
        self._open.pop().end = self._length
        self._begun = min(self._begun, len(self._open))

    def gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=GAPS.index)

    def write(self, text: str) -> None:
        gap = self._gap if self._pieces else ""
        for zone in self._open[self._begun :]:
            zone.start = self._length + len(gap)
            self._zones.append(zone)
        self._pieces.append(gap + text)
        self._length += len(gap) + len(text)
        self._gap, self._begun = "", len(self._open)

    def finished(self) -> tuple[str, list[Span]]:
        while self._open:
            self.shut()
        return "".join(self._pieces), self._zones


class _Html(_Layout):
    """A target for lxml's parser, which supplies the end tags that HTML lets authors leave out."""

    _unseen = 0
    _preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        if tag == "br":
            self.gap("\n\n" if self._gap == "\n" else "\n")
        self._cross(tag, 1)
        self.open(tag)

    def end(self, tag: str) -> None:
        self.shut()
        self._cross(tag, -1)

    def _cross(self, tag: str, step: int) -> None:
        self.gap(BREAKS.get(tag, ""))
        self._unseen += step * (tag in UNSEEN)
        self._preformatted += step * (tag == "pre")

    def data(self, text: str) -> None:
        if self._unseen:
            return
        if self._preformatted:
            self.write(text)
            return
        text = HTML_SPACE.sub(" ", text)
        self.gap(" " if text.startswith(" ") else "")
        if words := text.strip(" "):
            self.write(words)
            self.gap(" " if text.endswith(" ") else "")

    def close(self) -> None:
        """lxml calls this last."""

"""Labels as tags in the text. It is seldom XML: whatever is not one of a pair of tags stays text."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator

from rapier_dsl import files
from rapier_dsl.formats import checks
from rapier_dsl.formats.items import Item, Notice, Options
from rapier_dsl.formats.sources import Source
from rapier_dsl.text.documents import Document, Span

TAG = re.compile(r"""<(/?)([^\W\d][\w.-]*)((?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w-]+))*)\s*>""")
# As in <ENAMEX TYPE="PERSON">.
LABEL_ATTRIBUTE = re.compile(r"""\s(?:type|label)=["']?([\w.-]+)""", re.IGNORECASE)
DECLARATION = re.compile(r"\A\s*<\?xml[^<>]*\?>\s*")
# Tags for layout, which become zones.
_DIVISIONS = "doc document root text body paragraph para p sentence sent s section html head div span"
_STYLES = "a b i u em strong font br ul ol li table tr td th pre code blockquote sub sup script style"
STRUCTURE = frozenset(f"{_DIVISIONS} {_STYLES} h1 h2 h3 h4 h5 h6".split())


def has_labels(text: str) -> bool:
    return "</" in text and bool(_paired_names(text) - STRUCTURE)


def _paired_names(text: str) -> set[str]:
    tags = {(match[1], match[2].casefold()) for match in TAG.finditer(text)}
    return {name for slash, name in tags if slash and ("", name) in tags}


def parse(data: bytes, source: Source, options: Options) -> Iterator[Item]:
    document = Document("", source.id, origin=source.name)
    notices = list(_untag(files.decode(data, source.name), document, source.name))
    yield from notices if options.labels else ()
    yield document


def _untag(source: str, document: Document, name: str) -> Iterator[Notice]:
    """Gives the document its text, zones and spans. Only a file that says it is XML has entities decoded."""
    declaration = DECLARATION.match(source)
    plain = html.unescape if declaration else str
    paired = _paired_names(source)
    pieces: list[str] = []
    opened: dict[str, list[tuple[str, int, str]]] = defaultdict(list)
    spans: list[tuple[Span, str]] = []
    read, length, line = declaration.end() if declaration else 0, 0, 1
    counted = 0
    spellings: dict[str, str] = {}
    for tag in TAG.finditer(source):
        line += source.count("\n", counted, tag.start())
        counted, key, place = tag.start(), tag[2].casefold(), f"{name}:{line}"
        if key not in paired:
            if key not in STRUCTURE:
                lack = "opened" if tag[1] else "closed"
                yield Notice(place, f"<{tag[1]}{tag[2]}> is never {lack}, and stays in the text")
            continue
        pieces.append(plain(source[read : tag.start()]))
        read, length = tag.end(), length + len(pieces[-1])
        if not tag[1]:
            opened[key].append((_label(tag, spellings.setdefault(key, tag[2])), length, place))
        elif opened[key]:
            label, start, place = opened[key].pop()
            if key in STRUCTURE and label.casefold() == key:
                document.zones.append(Span(key, start, length))
            else:
                spans.append((Span(label, start, length), place))
        elif key not in STRUCTURE:
            yield Notice(place, f"skipped </{tag[2]}>: it was never opened")
    for key in sorted(opened.keys() - STRUCTURE):
        yield from (
            Notice(place, f"skipped <{label}>: it is never closed") for label, _, place in opened[key]
        )
    document.text = "".join(pieces) + plain(source[read:])
    document.spans = yield from checks.sound_spans(document.text, spans)


def _label(tag: re.Match[str], name: str) -> str:
    attribute = LABEL_ATTRIBUTE.search(tag[3])
    return attribute[1] if attribute else name

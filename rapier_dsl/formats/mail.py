"""Mail messages: the headers that a mail program shows, then the body. Each is a zone."""

import codecs
import email
import email.policy
from collections.abc import Iterator
from email.message import Message

from rapier_dsl import files
from rapier_dsl.errors import InputError, LimitError
from rapier_dsl.formats import markup
from rapier_dsl.formats.items import Item, Options
from rapier_dsl.formats.sources import Source
from rapier_dsl.text.documents import Document, Span

SHOWN_HEADERS = ("from", "to", "cc", "reply-to", "date", "subject")
MAX_DEPTH = 50
# The library's time grows with the square of a header's length, and mail servers refuse longer ones.
LONGEST_HEADER = 2**15


def parse(data: bytes, source: Source, options: Options) -> Iterator[Item]:
    try:
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
    except RecursionError:
        raise _too_deep(source.name) from None
    if not message.keys():
        raise InputError(f"{source.name}: this is not a mail message: it does not begin with headers")
    document = Document("", source.id, origin=source.name)
    for name, raw in message.raw_items():
        value = _header(raw, source.name)
        if name.lower() in SHOWN_HEADERS:
            _append(document, f"{name}: ", name.lower(), value, [])
            document.text += "\n"
        else:
            document.fields.setdefault(name, value)
    for text, zones in _bodies(message, source.name, 0):
        _append(document, "\n" if document.text else "", "body", text, zones)
    yield document


def _append(document: Document, lead: str, label: str, text: str, inner: list[Span]) -> None:
    start = len(document.text) + len(lead)
    document.text += lead + text
    document.zones.append(Span(label, start, start + len(text)))
    document.zones += [
        Span(zone.label, start + zone.start, start + zone.end) for zone in inner if zone.label != label
    ]


def _header(raw: str, name: str) -> str:
    """Unfolded and decoded as free text, so that a malformed address is kept as it was written."""
    text = " ".join(files.decode(raw.encode("ascii", "surrogateescape"), name).split())
    if "=?" not in text or len(text) > LONGEST_HEADER:
        return text
    return str(email.policy.default.header_factory("subject", text))


def _bodies(part: Message, name: str, depth: int) -> Iterator[tuple[str, list[Span]]]:
    """The parts that are text and not attachments; of alternatives, the first that has any."""
    if depth > MAX_DEPTH:
        raise _too_deep(name)
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        for child in part.get_payload():
            bodies = list(_bodies(child, name, depth + 1)) if isinstance(child, Message) else []
            yield from bodies
            if bodies and part.get_content_subtype() == "alternative":
                return
    elif part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart":
        # A multipart body comes here when its boundaries are missing.
        payload = part.get_payload(decode=True)
        text = (
            markup.decode_declared(payload, name, part.get_content_charset())
            if isinstance(payload, bytes)
            else ""
        )
        if part.get_content_subtype() == "html":
            yield markup.html_text(text, name)
        elif text.strip():
            yield text.replace("\r\n", "\n"), []


def _too_deep(name: str) -> LimitError:
    return LimitError(f"{name}: the message's parts are nested deeper than the limit of {MAX_DEPTH}")

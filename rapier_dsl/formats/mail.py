"""Mail messages: the headers that a mail program shows, then the body. Each is a zone."""

import codecs
import email
import email.policy
import io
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
    text, zones, fields = io.StringIO(), [], {}
    for name, raw in message.raw_items():
        value = _header(raw, source.name)
        if name.lower() in SHOWN_HEADERS:
            text.write(f"{name}: ")
            zones += _append(text, name.lower(), value, [])
            text.write("\n")
        else:
            fields[name] = value
    for body, inner in _bodies(message, source.name, 0):
        text.write("\n" if text.tell() else "")
        zones += _append(text, "body", body, inner)
    yield Document(text.getvalue(), source.id, zones, origin=source.name, fields=fields)


def _append(text: io.StringIO, label: str, part: str, inner: list[Span]) -> list[Span]:
    """Writes the part, and returns its zone with those inside it."""
    start = text.tell()
    text.write(part)
    zones = [Span(label, 0, len(part)), *(zone for zone in inner if zone.label != label)]
    return [Span(zone.label, start + zone.start, start + zone.end) for zone in zones]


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
            yield text.replace("\r\n", "\n").replace("\r", "\n"), []


def _too_deep(name: str) -> LimitError:
    return LimitError(f"{name}: the message's parts are nested deeper than the limit of {MAX_DEPTH}")

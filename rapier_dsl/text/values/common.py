"""What the value readers share: their refusal, and text with its typography undone."""

import unicodedata


class Unreadable(Exception):
    """Text with no value of the wanted type, or with several. The message is the span's reason."""


def _compatible(first: int, last: int, prefix: str = "") -> dict[int, str]:
    return {code: prefix + unicodedata.normalize("NFKC", chr(code)) for code in range(first, last + 1)}


# NFKC as a whole would turn 10² into 102 and 2½ into 21/2.
_PLAIN = {
    **_compatible(0xFF01, 0xFF5E),
    **_compatible(0xFFE0, 0xFFE6),
    **_compatible(0x00BC, 0x00BE, prefix=" "),
    **_compatible(0x2150, 0x215E, prefix=" "),
    **dict.fromkeys(map(ord, "‐‑‒–—−"), "-"),
    # A lone surrogate cannot be passed to a compiled library.
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **dict.fromkeys(map(ord, "‘’"), "'"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"), ""),
}


def plain(text: str) -> str:
    """Lower case, single spaces, and plain dashes, quotes and fractions."""
    text = unicodedata.normalize("NFC", text).translate(_PLAIN).replace("\u2044", "/")
    return " ".join(text.lower().split())


def settings(argument: str | None) -> list[str]:
    """The parts of a type's argument, such as `EUR_comma`."""
    return argument.lower().split("_") if argument else []

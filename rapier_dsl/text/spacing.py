"""Where the white space and the line breaks of a text are, as an array with one entry a character."""

import numpy as np
from numpy.typing import NDArray

Spacing = NDArray[np.uint8]
INK, SPACE, LINE_BREAK, PARAGRAPH_BREAK = range(4)

_LAST_SPACE = 0x3000
_KINDS = np.zeros(_LAST_SPACE + 2, np.uint8)
_KINDS[[0x09, 0x1F, 0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, _LAST_SPACE]] = SPACE
_KINDS[[0x0A, 0x0B, 0x0D, 0x1C, 0x1D, 0x1E, 0x85, 0x2028]] = LINE_BREAK
_KINDS[[0x0C, 0x2029]] = PARAGRAPH_BREAK
_BYTE_KINDS = _KINDS[:256].tobytes()


def spacing(text: str) -> Spacing:
    """The kind of each character. White space is what `str.split` takes it to be; CR LF is one break."""
    if "\r" in text:
        text = text.replace("\r\n", " \n")
    if text.isascii():
        return np.frombuffer(text.encode().translate(_BYTE_KINDS), np.uint8)
    return _KINDS.take(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), mode="clip")

"""What the tokenizer knows of Unicode. Text that is all ASCII never needs this module."""

import unicodedata
from functools import lru_cache

import regex

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′´‹›", "'") | dict.fromkeys("“”„‟″«»", '"') | dict.fromkeys("‐‑‒–—―−﹘﹣", "-")
)
_APOSTROPHES = "'’‘ʼ´＇"

# Flags come first because \X counts back through a whole run of them at every step.
_GRAPHEME = regex.compile(r"\p{Regional_Indicator}{1,2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*|\X")
# The tag characters that spell a regional flag are invisible, but they tell one flag from another.
_IGNORABLE = regex.compile(r"(?V1)[\p{Default_Ignorable_Code_Point}--[\U000e0020-\U000e007f]]+")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
_UNSPACED = regex.compile(
    r"[\p{Line_Break=Complex_Context}\p{Ideographic}\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}"
    r"\p{Bopomofo}\p{Yi}\p{Tibetan}\p{Javanese}\p{Balinese}]"
)
_LETTER = regex.compile(r"\p{L}")

# A grapheme can be of any length, but its first few code points decide its kind.
_TELLING_LENGTH = 8
# Normalization takes quadratic time over a run of combining marks.
_NORMALIZED_AT_ONCE = 500

graphemes = _GRAPHEME.findall


def simplify(token: str) -> str:
    """A token in compatibility form, with plain quotes and dashes and no invisible characters."""
    visible = _IGNORABLE.sub("", token).translate(_TYPOGRAPHY)
    parts = [
        visible[start : start + _NORMALIZED_AT_ONCE] for start in range(0, len(visible), _NORMALIZED_AT_ONCE)
    ]
    return "".join([unicodedata.normalize("NFKC", part) for part in parts]).translate(_TYPOGRAPHY)


def stand_in(chunk: str) -> tuple[str, list[int], list[int]]:
    """ASCII that is cut as the chunk should be, and where each of its characters starts and ends there."""
    plain, starts, ends = [], [], []
    end = 0
    for grapheme in graphemes(chunk):
        start, end = end, end + len(grapheme)
        if character := _stand_in(grapheme[:_TELLING_LENGTH]):
            plain.append(character)
            starts.append(start)
            ends.append(end)
    return "".join(plain), starts, ends


@lru_cache(maxsize=1 << 14)
def _stand_in(grapheme: str) -> str:
    """A space for what parts words invisibly; nothing for what a word runs across, like a soft hyphen."""
    first = grapheme[0]
    if first == "\u200b" or unicodedata.category(first) == "Cc":
        return " "
    if _INVISIBLE.fullmatch(grapheme):
        return ""
    bare = _INVISIBLE.sub("", grapheme)
    if bare.isascii():
        return bare[0]
    if bare in _APOSTROPHES:
        return "'"
    if bare.isdecimal():
        return str(int(bare[0]))
    if bare in "．٫":
        return "."
    return "a" if _LETTER.match(first) and not _UNSPACED.match(first) else "#"

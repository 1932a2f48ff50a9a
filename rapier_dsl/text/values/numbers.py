"""Numbers in digits or English words, read exactly."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Self

from attrs import frozen
lazy from text_to_num import alpha2digit

from rapier_dsl.text.values.common import Unreadable

MARKS = {"point": ".", "comma": ","}

SCALES = {
    **dict.fromkeys(["hundred"], 10**2),
    **dict.fromkeys(["thousand", "k"], 10**3),
    **dict.fromkeys(["lakh", "lakhs"], 10**5),
    **dict.fromkeys(["million", "mn", "mln", "mil", "mio"], 10**6),
    **dict.fromkeys(["crore", "crores"], 10**7),
    **dict.fromkeys(["billion", "bn", "bln"], 10**9),
    **dict.fromkeys(["trillion", "tn", "trn"], 10**12),
    "dozen": 12,
}

_SIGN = re.compile(r"(-|minus |negative |\+|plus )? ?(.*)")
_UNIT = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th)| ?(?:%|percent|per[ -]cent|pct))$")
_SCALED = re.compile(r"(.*?[\d ])-?([a-z]+)\.?")
_FRACTION = re.compile(r"(?:(\d+)[ -])?(\d+)/(\d+)")
_EXPONENT = re.compile(r"\d+(?:\.\d+)?e[-+]?\d{1,2}")
_RANGE = re.compile(r"\d\D{0,8}(?:-| to | and )\D{0,5}\d")
# Thousands as most of the world groups them, or lakhs and crores as India does.
_WHOLE = r"(?:\d*|[1-9]\d{0,2}(?P<gap>[GAP' ])\d{3}(?:(?P=gap)\d{3})*|[1-9]\d?(?:[GAP]\d\d)+[GAP]\d{3})"
_DIGITS = {
    ".": re.compile(_WHOLE.replace("GAP", ",") + r"(?:\.\d+)?(?<=\d)"),
    ",": re.compile(_WHOLE.replace("GAP", ".") + r"(?:(?<=\d),\d+)?(?<=\d)"),
}
_WORDS = re.compile(r"[a-z]+(?:[ -][a-z]+)*")
# No scale may come first, since the half of "a million and a half" is half a million.
_AND_A_HALF = re.compile(
    rf"((?:(?!{'|'.join(SCALES)})[a-z]+[ -]){{1,2}}?)and a half(?: ({'|'.join(SCALES)}))?"
)
_VAGUE = re.compile(r"s\b|^o$|illion (?:and )?\w+illion")


@frozen
class NumberReader:
    """`mark` is the declared decimal mark."""

    mark: str | None = None

    @classmethod
    def declared(cls, argument: str | None) -> Self:
        if argument is not None and argument.lower() not in MARKS:
            raise ValueError(
                f"'{argument}' is not a decimal mark. "
                "Write number(point) for 1,234.5 or number(comma) for 1.234,5."
            )
        return cls(MARKS[argument.lower()] if argument else None)

    def __call__(self, text: str) -> int | float:
        sign, rest = signed(_UNIT.sub("", text))
        return for_json(sign * quantity(rest, self.mark, "number", SCALES))


def signed(text: str) -> tuple[int, str]:
    """1 or -1, and the text after its sign."""
    found = _SIGN.fullmatch(text)
    assert found, "plain text has no line breaks"
    return (-1 if found[1] in ("-", "minus ", "negative ") else 1), found[2]


def quantity(text: str, mark: str | None, type: str, scales: dict[str, int]) -> Fraction:
    """An unsigned number, with any scale word. `type` is what a reason tells the user to declare."""
    if _WORDS.fullmatch(text):
        return _spelled(text)
    scaled = _SCALED.fullmatch(text)
    if scaled and scaled[2] in scales:
        return _digits(scaled[1].strip(), mark, type, scaled=True) * scales[scaled[2]]
    return _digits(text, mark, type, scaled=False)


def for_json(amount: Fraction) -> int | float:
    """A JSON number whose printed digits are exactly the amount."""
    if amount.denominator == 1:
        return amount.numerator
    if Fraction(repr(float(amount))) != amount:
        raise Unreadable("has more digits than a JSON number keeps exactly; use the span's text")
    return float(amount)


def _digits(text: str, mark: str | None, type: str, scaled: bool) -> Fraction:
    if fraction := _FRACTION.fullmatch(text):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        if above >= below:
            raise Unreadable("is not a proper fraction; capture one number")
        return whole + Fraction(above, below)
    if _EXPONENT.fullmatch(text):
        return Fraction(Decimal(text))
    marks = [each for each in mark or ".," if _DIGITS[each].fullmatch(text)]
    if not marks:
        raise Unreadable(_fault(text, mark))
    # Three decimals are rare, so 1,234 is thousands. By the same token 1.234 may well be thousands too.
    if len(marks) == 2 and "." in text and not scaled:
        raise Unreadable(
            f"is ambiguous: the point may mark decimals or thousands; declare {type}(point) or {type}(comma)"
        )
    return Fraction(Decimal(re.sub(rf"[^\d{marks[0]}]", "", text).replace(",", ".")))


def _fault(text: str, mark: str | None) -> str:
    if _RANGE.search(text):
        return "is a range or several numbers; capture each in a slot of its own"
    if text.startswith("(") and text.endswith(")"):
        return "is ambiguous: brackets may mean a negative amount; capture what is inside them"
    if mark and any(digits.fullmatch(text) for digits in _DIGITS.values()):
        return f"does not use the declared decimal mark '{mark}'"
    return "is not a number; capture the number alone"


def _spelled(text: str) -> Fraction:
    # The library reads "millions" as one million, and knows no scale past a billion.
    if _VAGUE.search(text.replace("lakhs", "lakh").replace("crores", "crore")):
        raise Unreadable("is not one definite number")
    if text.startswith("half a "):
        return _spelled(text.removeprefix("half ")) / 2
    if half := _AND_A_HALF.fullmatch(text):
        return (_spelled(half[1].strip()) + Fraction(1, 2)) * SCALES.get(half[2], 1)
    words = re.sub(r"^an? ", "one ", text)
    head, _, last = words.rpartition(" ")
    scale = 1
    if head and (last in ("dozen", "trillion") or last.startswith(("lakh", "crore")) or " point " in head):
        words, scale = (head, SCALES[last]) if last in SCALES else (words, 1)
    digits = _UNIT.sub("", alpha2digit(words, "en", threshold=0))
    if not _DIGITS["."].fullmatch(digits) or " " in digits:
        raise Unreadable("is not a number; capture the number alone")
    return Fraction(digits) * scale

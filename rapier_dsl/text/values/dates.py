"""Calendar dates, as ISO 8601.

dateutil supplies the vocabulary. Its parser is not used here: it takes missing parts and the century
from today's date, and swaps day and month unasked.
"""

import re
from datetime import date
from functools import cache
from typing import Self

from attrs import frozen
lazy from dateutil.parser import parserinfo
lazy from text_to_num import alpha2digit

from rapier_dsl.text.values.common import Unreadable, settings

ORDERS = ("dmy", "mdy", "ymd")
CENTURIES = ("1900", "2000")

_CLOCK = re.compile(
    r"(?:(?<=\d)t|\bat |\b)"
    r"(?:\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]\.?m\b\.?)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\b\.?)"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,2}[sd]t)\b)?(?: ?[-+]\d\d:?\d\d)?(?: \([a-z]+\))?"
)
_PART = re.compile(r"'?\d+(?:st|nd|rd|th)?|[^\W\d]+|[^ ,./-]")
_FILLERS = frozenset(["the", "of", "on", "day", "this"])
_WEEKDAYS = {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
_SPELLED_DAY = re.compile(r"first|second|third|[a-z]th\b")
_SHAPES = {
    "d": re.compile(r"\d\d?(?:st|nd|rd|th)?"),
    "m": re.compile(r"\d\d?"),
    "y": re.compile(r"\d{4}|'?\d\d"),
}
# Without this, March 12-14 would be a day in 2014.
_DAY_RANGE = re.compile(
    r"[a-z]\.? \d\d?[a-z]{0,2} ?[-/] ?\d\d?(?![\d/:-])|^\d\d? ?[-/] ?\d\d?[a-z]{0,2} [a-z]"
)


@frozen
class DateReader:
    """`order` settles dates in digits alone; `century` is that of two-digit years."""

    order: str | None = None
    century: int | None = None

    @classmethod
    def declared(cls, argument: str | None) -> Self:
        match settings(argument):
            case []:
                return cls()
            case [order] if order in ORDERS:
                return cls(order)
            case [order, century] if order in ORDERS and century in CENTURIES:
                return cls(order, int(century))
        raise ValueError(
            f"'{argument}' is not a date order. Write date(dmy), date(mdy) or date(ymd); "
            "date(dmy_1900) and the like also give the century of two-digit years."
        )

    def __call__(self, text: str) -> str:
        parts, weekday = _parts(text)
        if _DAY_RANGE.search(text) and any(_vocabulary().month(part) for part in parts):
            raise Unreadable("is a range of days; capture each date in a slot of its own")
        readings = {order: fields for order in self._orders(parts) if (fields := _fields(parts, order))}
        days = {order: day for order, fields in readings.items() if (day := self._day(fields))}
        if not days:
            raise Unreadable(self._fault(parts))
        days = {order: day for order, day in days.items() if weekday in (None, day.weekday())}
        if not days:
            raise Unreadable("names a weekday on which that date does not fall")
        if len(set(days.values())) > 1:
            choices = " or ".join(f"date({order}) for {day}" for order, day in days.items())
            raise Unreadable(f"is ambiguous; declare the order: {choices}")
        order, day = days.popitem()
        self._check_century(readings[order]["y"], order)
        return day.isoformat()

    def _orders(self, parts: list[str]) -> tuple[str, ...]:
        if parts and re.fullmatch(r"\d{4}", parts[0]):
            return ("ymd",)
        if not any(_vocabulary().month(part) for part in parts):
            return (self.order,) if self.order else ORDERS
        # Beside a month's name the day comes before the year, as in 3-Mar-20, unless declared otherwise.
        if self.order == "ymd" and _fields(parts, "ymd"):
            return ("ymd",)
        return ("dmy", "mdy")

    def _day(self, fields: dict[str, str]) -> date | None:
        year = int(fields["y"])
        if len(fields["y"]) == 2:
            year += self.century or (1900 if year >= 69 else 2000)
        try:
            return date(year, int(fields["m"]), int(fields["d"]))
        except ValueError:
            return None

    def _check_century(self, year: str, order: str) -> None:
        # Spreadsheets start the 1900s at 30 and POSIX at 69; between them there is no convention.
        if len(year) == 2 and self.century is None and 30 <= int(year) < 69:
            raise Unreadable(
                f"is ambiguous: the year may be 19{year} or 20{year}; "
                f"declare date({order}_1900) or date({order}_2000)"
            )

    def _fault(self, parts: list[str]) -> str:
        if any(_fields(parts, order) for order in ORDERS):
            if self.order and self._orders(parts) == (self.order,):
                return f"is no day of the calendar in the declared order, {self.order}"
            return "is no day of the calendar"
        if len(parts) == 2 and len(parts[1]) == 4 and _fields(["1", *parts], "dmy"):
            return "has no day; capture a day, a month and a year"
        if len(parts) == 2 and any(_fields([*parts, "2000"], order) for order in ("dmy", "mdy")):
            return "has no year; capture a day, a month and a year"
        return "is not a date; capture a day, a month and a year"


@cache
def _vocabulary() -> parserinfo:
    return parserinfo()


def _parts(text: str) -> tuple[list[str], int | None]:
    """The numbers and names that make up the date, and its weekday. A time of day is left out."""
    if _SPELLED_DAY.search(text):
        text = alpha2digit(text, "en", threshold=0)
    parts = [part for part in _PART.findall(_CLOCK.sub(" ", text, count=1)) if part not in _FILLERS]
    for part in parts:
        weekday = _WEEKDAYS.get(part, _vocabulary().weekday(part))
        if weekday is not None:
            parts.remove(part)
            return parts, weekday
    return parts, None


def _fields(parts: list[str], order: str) -> dict[str, str] | None:
    """The digits of `d`, `m` and `y`, if the parts have the shapes that this order calls for."""
    if len(parts) == 1 and re.fullmatch(r"\d{8}", parts[0]):
        first = 4 if order == "ymd" else 2
        parts = [parts[0][:first], parts[0][first : first + 2], parts[0][first + 2 :]]
        if not parts[order.index("y")].startswith(("19", "20")):
            return None
    if len(parts) != 3:
        return None
    fields = dict(zip(order, parts, strict=True))
    fields["m"] = str(_vocabulary().month(fields["m"]) or fields["m"])
    if not all(_SHAPES[name].fullmatch(part) for name, part in fields.items()):
        return None
    return {name: re.sub(r"\D", "", part) for name, part in fields.items()}

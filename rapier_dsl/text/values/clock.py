"""Times of day, as ISO 8601."""

import re
from datetime import time
from typing import Self

from attrs import frozen
lazy from dateutil.parser import isoparser
lazy from text_to_num import alpha2digit

from rapier_dsl.text.values.common import Unreadable

# The first of the twelve hours in which each argument places a time that has no am or pm.
WINDOWS = {"am": 0, "daytime": 7, "pm": 12}
CLOCK_24 = "h24"

_NAMED = [
    (re.compile(r"^(?:12(?::00)? ?)?(?:noon|midday)"), "12:00 pm"),
    (re.compile(r"^(?:12(?::00)? ?)?midnight"), "12:00 am"),
    (re.compile(r"^half past (\d+|[a-z]+)"), r"\1:30"),
    (re.compile(r"^(?:a )?quarter past (\d+|[a-z]+)"), r"\1:15"),
    (re.compile(r"in the morning"), "am"),
    (re.compile(r"in the (?:afternoon|evening)"), "pm"),
]
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?)?"
    r" ?(?P<oclock>o'? ?clock)? ?(?:(?P<half>[ap])(?:\.? ?m)?\.?|(?P<hours>h|hrs?\.?|hours))?"
    r" ?(?:(?P<utc>z|utc|gmt)? ?(?P<offset>[-+]\d\d:?\d\d)?|\(?(?:[ecmp]t|[a-z]{1,2}[sd]t|[cew]et)\)?)"
)
_RANGE = re.compile(r"\d.*(?:-| to | until ) ?\d")


@frozen
class ClockReader:
    """`clock` says how to read a time that has no am or pm."""

    clock: str | None = None

    @classmethod
    def declared(cls, argument: str | None) -> Self:
        if argument is not None and argument.lower() not in (CLOCK_24, *WINDOWS):
            raise ValueError(
                f"'{argument}' is not a clock. Write time(h24), time(am), time(pm) "
                "or, for times from 7 am to before 7 pm, time(daytime)."
            )
        return cls(argument.lower() if argument else None)

    def __call__(self, text: str) -> str:
        found = _TIME.fullmatch(_in_digits(text))
        # 10:00-11:00 has the shape of a time and an offset, but is nearly always a range.
        offset = found and found["offset"] and not (found["utc"] or found["second"])
        if (not found or offset) and _RANGE.search(text):
            raise Unreadable("is a range or several times; capture each in a slot of its own")
        if not found or not (found["mark"] or found["half"] or found["oclock"] or self._is_hour(found)):
            raise Unreadable("is not a time of day; capture the time alone")
        zone = found["offset"] or ("Z" if found["utc"] else "")
        return _parsed(f"{self._hour(found):02}:{found['minute'] or '00'}{found['second'] or ''}{zone}")

    def _is_hour(self, found: re.Match[str]) -> bool:
        """Whether digits with no separator are a time: `1530 hours`, or any where a clock is declared."""
        return bool(found["minute"] or self.clock) if found["hours"] else self.clock is not None

    def _hour(self, found: re.Match[str]) -> int:
        hour = int(found["hour"])
        if found["half"]:
            if (hour > 12 and found["half"] == "a") or (hour == 0 and found["half"] == "p"):
                raise Unreadable("has an hour that contradicts its am or pm")
            return hour if hour > 12 else hour % 12 + (12 if found["half"] == "p" else 0)
        if hour > 12 or found["hour"].startswith("0") or found["hours"] or found["mark"] == "h":
            return hour
        if self.clock in WINDOWS:
            return WINDOWS[self.clock] + (hour - WINDOWS[self.clock]) % 12
        # Two digits, a colon and minutes is already ISO 8601.
        if self.clock == CLOCK_24 or (len(found["hour"]) == 2 and found["mark"] == ":"):
            return hour
        raise Unreadable(
            "is ambiguous without am or pm; capture that too, "
            "or declare time(h24), time(am), time(pm) or time(daytime)"
        )


def _in_digits(text: str) -> str:
    for name, digits in _NAMED:
        text = name.sub(digits, text)
    if text[:1].isalpha():
        return re.sub(r"^(\d\d?) (\d\d)\b", r"\1:\2", alpha2digit(text, "en", threshold=0))
    return text


def _parsed(clock: str) -> str:
    try:
        parsed: time = isoparser().parse_isotime(clock)
        return parsed.isoformat()
    except ValueError:
        raise Unreadable("is no time on the clock") from None

"""An amount with its currency."""

import re
from fractions import Fraction
from functools import cache
from typing import Any, Self

from attrs import frozen

from rapier_dsl.text.values.common import Unreadable, plain, settings
from rapier_dsl.text.values.currencies import Currency, spellings
from rapier_dsl.text.values.numbers import MARKS, SCALES, for_json, quantity, signed

# Beside a currency these letters are scales; beside a bare number they might be metres or bytes.
_SCALES = {**SCALES, "m": 10**6, "mm": 10**6, "b": 10**9}
_HUNDREDTHS = re.compile(r"(.*?[\d ])(cents?|cts|¢|pence|p)")
_WHOLE_AND_CENTS = re.compile(r"(.+? (?:dollar|euro|pound)s?),? (?:and )?(.+ (?:cents?|pence))")
# Where a currency can end or a number begin: never inside a word or between digits.
_CUT = re.compile(r"(?<![^\W\d])(?=\D)|(?<=\D)(?![^\W\d])")


@frozen
class MoneyReader:
    """`home` is the declared currency, for bare amounts and shared signs; `mark` the decimal mark."""

    home: str | None = None
    mark: str | None = None

    @classmethod
    def declared(cls, argument: str | None) -> Self:
        parts = settings(argument)
        marks = [MARKS[part] for part in parts if part in MARKS]
        codes = [part.upper() for part in parts if part not in MARKS]
        if len(marks) > 1 or len(codes) > 1 or not all(map(_is_code, codes)):
            raise ValueError(
                f"'{argument}' is not a currency code or a decimal mark. "
                "Write money(USD), money(point), money(comma) or, for both, money(EUR_comma)."
            )
        return cls(codes[0] if codes else None, marks[0] if marks else None)

    def __call__(self, text: str) -> dict[str, Any]:
        sign, rest = signed(text)
        if both := _WHOLE_AND_CENTS.fullmatch(rest):
            amount, currency = self._amount(both[1])
            amount += self._amount(both[2])[0]
        else:
            amount, currency = self._amount(rest)
        if sign < 0 and amount < 0:
            raise Unreadable("has two minus signs; capture one amount")
        return {"amount": for_json(sign * amount), "currency": currency}

    def _amount(self, text: str) -> tuple[Fraction, str | None]:
        before, rest = _leading_currency(text)
        after, rest = _trailing_currency(rest)
        currency = self._named(before, after)
        sign, rest = signed(rest.removesuffix(",-").removesuffix(".-").removesuffix("/-"))
        if currency == self.home and (small := _HUNDREDTHS.fullmatch(rest)):
            amount = quantity(small[1].strip(), self.mark, "money", {}) / 100
            return sign * amount, "GBP" if small[2].startswith("p") else currency
        return sign * quantity(rest, self.mark, "money", _SCALES), currency

    def _named(self, *written: Currency | None) -> str | None:
        """The one currency that the signs on both sides, as in `$5 CAD`, agree on."""
        found = sorted((each for each in written if each), key=lambda each: len(each.codes))
        if not found:
            return self.home
        if not found[0].codes & found[-1].codes:
            raise Unreadable(f"names two currencies, {found[0].name} and {found[-1].name}; capture one")
        return self.home if self.home in found[0].codes else found[0].name


def _is_code(code: str) -> bool:
    return code in spellings() and spellings()[code].codes == {code} and spellings()[code].name == code


@cache
def _currencies() -> dict[str, Currency]:
    return {_key(plain(spelling)): currency for spelling, currency in spellings().items()}


def _key(text: str) -> str:
    return text.strip().replace(" $", "$").removesuffix(".")


def _leading_currency(text: str) -> tuple[Currency | None, str]:
    for cut in reversed([each.start() for each in _CUT.finditer(text)]):
        # The point of `$.50` belongs to the amount, that of `Rs.50` to the currency.
        if text[:cut].endswith(".") and not text[: cut - 1][-1:].isalpha():
            continue
        if currency := _currencies().get(_key(text[:cut])):
            return currency, text[cut:].strip()
    return None, text


def _trailing_currency(text: str) -> tuple[Currency | None, str]:
    for cut in _CUT.finditer(text):
        if currency := _currencies().get(_key(text[cut.start() :])):
            return currency, text[: cut.start()].strip()
    return None, text

"""The signs, codes and English names of currencies, from the Unicode CLDR as Babel carries it."""

from collections import defaultdict
from functools import cache

from attrs import frozen
lazy from babel import Locale
lazy from babel.core import get_global
lazy from babel.numbers import get_currency_name, list_currencies


@frozen
class Currency:
    """`name` is an ISO 4217 code, or for what several currencies share, such as `$`, that sign or word."""

    name: str
    codes: frozenset[str]


# Signs and names in common use that CLDR's English leaves out.
_EVERYDAY = {
    "AUD": ["AU$"],
    "CAD": ["C$", "Can$"],
    "CHF": ["SFr"],
    "CNY": ["RMB", "renminbi", "yuan"],
    "CZK": ["Kč"],
    "GBP": ["pound", "pounds", "sterling", "pound sterling", "pounds sterling", "stg", "quid"],
    "IDR": ["Rp", "rupiah"],
    "MYR": ["RM", "ringgit"],
    "NGN": ["₦", "naira"],
    "PLN": ["zł", "zloty"],
    "RUB": ["₽"],
    "SGD": ["S$"],
    "THB": ["฿"],
    "TRY": ["₺"],
    "UAH": ["₴"],
    "USD": ["US$", "U.S.$", "U.S. dollar", "U.S. dollars"],
}

# A shared sign, the units that it stands for, and the words that are reported as that sign.
_SHARED_SIGNS = {
    "$": (["dollar", "peso"], ["dollar", "dollars", "dlr", "dlrs", "bucks"]),
    "¥": (["yen", "yuan"], []),
    "kr": (["krona", "krone", "króna"], []),
    "Rs": (["rupee"], ["₨"]),
}


@cache
def spellings() -> dict[str, Currency]:
    """Every way to write a currency, in its usual case."""
    found: dict[str, Currency] = {}
    units: defaultdict[str, set[str]] = defaultdict(set)
    english, in_use = Locale("en"), codes_in_use()
    for code in sorted(list_currencies("en")):
        names = [get_currency_name(code, count, english) for count in (1, 2)]
        for name in names:
            units[name.split()[-1]].add(code)
        if code in in_use:
            names += [english.currency_symbols.get(code, code), *_EVERYDAY.get(code, [])]
        found.update(dict.fromkeys([code, *names], Currency(code, frozenset([code]))))
    for unit, codes in units.items():
        if unit.isalpha() and unit.islower() and codes & in_use:
            found.setdefault(unit, Currency(min(codes) if len(codes) == 1 else unit, frozenset(codes)))
    for sign, (stands_for, words) in _SHARED_SIGNS.items():
        shared = Currency(sign, frozenset(code for unit in stands_for for code in units[unit]))
        found.update(dict.fromkeys([sign, *words], shared))
    return found


def codes_in_use() -> set[str]:
    """Legal tender with no end date. Babel's own query would depend on today's date."""
    territories = get_global("territory_currencies").values()
    return {code for history in territories for code, _, end, tender in history if tender and end is None}

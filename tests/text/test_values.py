"""Typed values: what is read, what is refused and why."""

import json
import pickle
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rapier_dsl.text.values import LONGEST, TYPES, reader


def read(declared, text):
    name, _, argument = declared.rstrip(")").partition("(")
    return reader(name, argument or None)(text)


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "42": 42, "-7": -7, "−7": -7, "+ 3": 3, "minus five": -5, ".5": 0.5, "2,5": 2.5, "0.125": 0.125,
        "0,125": 0.125, "3.1416": 3.1416, "12,000": 12_000, "1,250.50": 1250.5, "1.250,50": 1250.5,
        "1.234.567": 1_234_567, "1\u202f234,5": 1234.5, "1'234.50": 1234.5, "12,34,567": 1_234_567,
        "44K": 44_000, "1.1 million": 1_100_000, "1.234 billion": 1_234_000_000, "2 lakh": 200_000,
        "2 1/2": 2.5, "2½": 2.5, "¾": 0.75, "1.5e3": 1500, "3rd": 3, "12.5 %": 12.5, "１２": 12,
        "one and a half": 1.5, "twenty-two and a half million": 22_500_000,
        "Twenty-five": 25, "one hundred\nand five": 105, "a thousand": 1000, "two dozen": 24,
        "half a million": 500_000, "three point five million": 3_500_000, "two trillion": 2 * 10**12,
        "twenty-first": 21, "12345678901234567890123": 12345678901234567890123,
    }.items(),
)  # fmt: skip
def test_numbers(text, value):
    found, reason = read("number", text)
    assert (found, type(found), reason) == (value, type(value), None)


@pytest.mark.parametrize(
    ("declared", "text", "amount", "currency"),
    [
        ("money", "$1,250.50", 1250.5, "$"),
        ("money", "US$ 3.2bn", 3_200_000_000, "USD"),
        ("money", "$5 CAD", 5, "CAD"),
        ("money", "$.50", 0.5, "$"),
        ("money", "Rs.50", 50, "Rs"),
        ("money", "1.250,50 €", 1250.5, "EUR"),
        ("money", "EUR 12,-", 12, "EUR"),
        ("money", "£5m", 5_000_000, "GBP"),
        ("money", "-£5", -5, "GBP"),
        ("money", "£-5", -5, "GBP"),
        ("money", "RM12.90", 12.9, "MYR"),
        ("money", "1.2 billion Belgian francs", 1_200_000_000, "BEF"),
        ("money", "40 francs", 40, "francs"),
        ("money", "twenty euros", 20, "EUR"),
        ("money", "five dollars and twenty cents", 5.2, "$"),
        ("money", "75p", 0.75, "GBP"),
        ("money", "35 cents", 0.35, None),
        ("money", "112.45", 112.45, None),
        ("money(USD)", "112.45", 112.45, "USD"),
        ("money(CAD)", "$5", 5, "CAD"),
        ("money(EUR)", "$5", 5, "$"),
        ("money(EUR)", "£5", 5, "GBP"),
        ("money(JPY)", "¥500", 500, "JPY"),
        ("money(EUR_comma)", "1.234", 1234, "EUR"),
        ("money(point)", "€1.234", 1.234, "EUR"),
    ],
)
def test_money(declared, text, amount, currency):
    assert read(declared, text) == ({"amount": amount, "currency": currency}, None)


@pytest.mark.parametrize(
    ("declared", "text", "value"),
    [
        ("number(point)", "1.234", 1.234),
        ("number(comma)", "1.234", 1234),
        ("number(comma)", "1,234", 1.234),
        ("date(dmy)", "03/04/2020", "2020-04-03"),
        ("date(mdy)", "03/04/2020", "2020-03-04"),
        ("date(ymd)", "03/04/20", "2003-04-20"),
        ("date(dmy)", "2020-03-04", "2020-03-04"),
        ("date(dmy)", "March 4, 2020", "2020-03-04"),
        ("date(ymd)", "4 March 2020", "2020-03-04"),
        ("date(dmy)", "25.12.18", "2018-12-25"),
        ("date(dmy)", "04032020", "2020-03-04"),
        ("date(dmy_1900)", "1/2/25", "1925-02-01"),
        ("date(mdy_2000)", "1/2/45", "2045-01-02"),
        ("date", "13/04/2020", "2020-04-13"),
        ("date", "04/04/2020", "2020-04-04"),
        ("date", "Friday 03/04/2020", "2020-04-03"),
        ("date", "20200304", "2020-03-04"),
        ("date", "3-Mar-97", "1997-03-03"),
        ("date", "03MAR2020", "2020-03-03"),
        ("date", "Thurs., Sept. 3rd, '20", "2020-09-03"),
        ("date", "the twenty-first of May 2021", "2021-05-21"),
        ("date", "Tue, 3 Mar 2020 10:15:00 -0500 (EST)", "2020-03-03"),
        ("date", "2020-03-04T23:00:00Z", "2020-03-04"),
        ("date", "4 March 2020 at 3pm", "2020-03-04"),
        ("time", "3:30 PM", "15:30:00"),
        ("time", "3.30p.m.", "15:30:00"),
        ("time", "12 am", "00:00:00"),
        ("time", "12:15 p.m", "12:15:00"),
        ("time", "12 noon", "12:00:00"),
        ("time(daytime)", "half past three", "15:30:00"),
        ("time", "quarter past 9 pm", "21:15:00"),
        ("time", "Midnight", "00:00:00"),
        ("time", "03:30", "03:30:00"),
        ("time", "10:30", "10:30:00"),
        ("time", "17:05:09", "17:05:09"),
        ("time", "9h30", "09:30:00"),
        ("time", "0930 hours", "09:30:00"),
        ("time", "three o’clock in the afternoon", "15:00:00"),
        ("time", "four thirty pm", "16:30:00"),
        ("time", "14:00 UTC", "14:00:00+00:00"),
        ("time", "14:00:00-05:00", "14:00:00-05:00"),
        ("time", "2 pm EST", "14:00:00"),
        ("time(h24)", "3:30", "03:30:00"),
        ("time(pm)", "10:30", "22:30:00"),
        ("time(pm)", "9 am", "09:00:00"),
        ("time(am)", "12:30", "00:30:00"),
        ("time(daytime)", "3", "15:00:00"),
        ("time(daytime)", "9:30", "09:30:00"),
    ],
)
def test_values(declared, text, value):
    assert read(declared, text) == (value, None)


@pytest.mark.parametrize(
    ("declared", "text", "words"),
    [
        ("number", "1.234", "number(point) or number(comma)"),
        ("number", "38-44K", "range"),
        ("number", "1,23,4", "not a number"),
        ("number", "12 34", "not a number"),
        ("number", "5m", "not a number"),
        ("number", "10²", "not a number"),
        ("number", "a million and a half", "not a number"),
        ("number", "nan", "not a number"),
        ("date", "first \ud800", "not a date"),
        ("number", "nineteen eighty", "not a number"),
        ("number", "five hundred six hundred", "not a number"),
        ("number", "millions", "definite"),
        ("number", "1/3", "exactly"),
        ("number", "1/0", "proper fraction"),
        ("number", "0.12345678901234567890", "exactly"),
        ("number(point)", "2,5", "declared decimal mark"),
        ("money", "€1.234", "money(point) or money(comma)"),
        ("money", "$40-50K", "range"),
        ("money", "$40 to $50", "range"),
        ("money", "($500)", "brackets"),
        ("money", "£5 USD", "two currencies"),
        ("money", "-$-5", "two minus"),
        ("money", "undisclosed", "not a number"),
        ("money", "$", "not a number"),
        ("date", "03/04/2020", "date(dmy) for 2020-04-03 or date(mdy) for 2020-03-04"),
        ("date", "25/12/18", "date(ymd) for 2025-12-18"),
        ("date", "March 4", "no year"),
        ("date", "March 2020", "no day"),
        ("date", "29 February 2021", "calendar"),
        ("date", "2020-13-04", "calendar"),
        ("date", "Monday 3 March 2020", "weekday"),
        ("date", "3 March 45", "date(dmy_1900) or date(dmy_2000)"),
        ("date", "3-5 March 2020", "range"),
        ("date", "3-5 March", "range"),
        ("date", "March 12-14", "range"),
        ("date", "4 March 10.30 pm", "no year"),
        ("date", "tomorrow", "not a date"),
        ("date(dmy)", "12/25/2020", "declared order, dmy"),
        ("time", "3:30", "time(h24)"),
        ("time", "ten o'clock", "am or pm"),
        ("time", "10:00-11:00", "range"),
        ("time", "3 to 5 pm", "range"),
        ("time", "25:00", "no time"),
        ("time", "3:75 pm", "no time"),
        ("time", "15:00 am", "contradicts"),
        ("time", "15", "not a time"),
        ("time", "2 hours", "not a time"),
        ("number", "9" * (LONGEST + 1), f"the limit is {LONGEST}"),
    ],
)
def test_reasons(declared, text, words):
    value, reason = read(declared, text)
    assert value is None
    assert words in reason


@pytest.mark.parametrize(
    ("name", "argument", "remedy"),
    [
        ("number", "dmy", r"number\(point\)"),
        ("money", "dollars", r"money\(USD\)"),
        ("money", "USD_EUR", r"money\(USD\)"),
        ("date", "ydm", r"date\(dmy\)"),
        ("time", "utc", r"time\(h24\)"),
        ("colour", None, "number, money, date, time"),
    ],
)
def test_a_bad_declaration_names_the_remedy(name, argument, remedy):
    with pytest.raises(ValueError, match=remedy):
        reader(name, argument)


def test_a_reader_survives_pickling():
    assert pickle.loads(pickle.dumps(reader("date", "dmy")))("1/2/2020") == ("2020-02-01", None)


def test_changing_a_value_does_not_change_the_next():
    read("money", "€5")[0]["amount"] = 6
    assert read("money", "€5")[0]["amount"] == 5


def test_libraries_load_only_when_a_value_needs_them():
    code = "import sys, rapier_dsl.text.values as v; v.reader('number')('1'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"babel", "dateutil", "text_to_num"} & set(loaded.stdout.split())


@given(st.decimals(min_value=0, max_value=10**12, places=2))
def test_amounts_reach_json_exactly(amount):
    value, _ = read("money", f"${amount:,}")
    assert json.loads(json.dumps(value), parse_float=Decimal)["amount"] == amount


@given(st.dates(min_value=date(1000, 1, 1)))
def test_an_undeclared_order_is_right_or_refused(day):
    for text in (f"{day:%d/%m/%Y}", f"{day:%m/%d/%Y}"):
        ambiguous = day.day <= 12 and day.day != day.month
        assert read("date", text)[0] == (None if ambiguous else day.isoformat())


PIECES = [*"0123456789.,:/-+ $€%'()ehkm½٣²\ud800", "12", "2020", "pm", "may", "one ", "million", "th", "utc"]


@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gets_a_value_or_a_reason(text):
    for name in TYPES:
        value, reason = read(name, text)
        assert (value is None) != (reason is None)
        json.dumps(value, allow_nan=False)

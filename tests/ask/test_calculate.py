import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot import ToolError
from surefoot.apps.ask.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1/3 * 3", "1"),
        ("2^64 + 1", "18446744073709551617"),
        ("(215 - 60) / (60 + 80)", "about 1.107143"),
        ("1 / 3000000", "about 3.33333e-7"),
        ("$18,500.50 × 2", "37001"),
        ("3 x 4 =", "12"),
        ("15% of 80", "12"),
        ("17 % 5", "2"),
        ("17 // 5", "3"),
        ("-2 ** 2", "-4"),
        ("round(2.5) + round(1.005, 2)", "4.01"),
        ("sqrt(144) + max(1, 2) + sum(1, 2, 3)", "20"),
        ("round(1000 * (1 + 0.05/365) ** 3650, 2)", "1648.66"),
        ("3 < 4", "true"),
        ("2:00 PM + 90 minutes", "3:30 pm (15:30)"),
        ("12 am + 1 hour 5 min", "1:05 am (01:05)"),
        ("3pm + 155/140 hours", "about 4:06 pm (16:06:26)"),
        ("15:00 + (155 / 140) hours", "about 4:06 pm (16:06:26)"),
        ('time("09:30") + hours(1.5)', "11:00 am (11:00)"),
        ("23:00 + 2 hours", "1:00 am (01:00), 1 day later"),
        ("17:15 - 9:00", "8 hours 15 minutes (8.25 hours)"),
        ("3 hours / 30 minutes", "6"),
        ("2026-12-25 - 2026-09-10", "106 days"),
        ("2028-02-28 + 2 days", "Wednesday 1 March 2028 (2028-03-01)"),
        ("2026-01-31 + 1 month", "Saturday 28 February 2026 (2026-02-28)"),
        ("2028-02-29 - 1 year", "Sunday 28 February 2027 (2027-02-28)"),
        ("2026-12-31 23:30 + 45 min", "Friday 1 January 2027 (2027-01-01) at 12:15 am (00:15)"),
        ("today + 1 week - today", "7 days"),
    ],
)
def test_values_are_exact_and_ready_to_quote(expression, value):
    assert calculate(expression) == f"{expression} = {value}"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1 / 0", "divides by zero"),
        ("9 ** 9 ** 9", "more than 1000 digits"),
        ("1e999999999", "more than 1000 digits"),
        ("10**999 * 10**999", "more than 1000 digits"),
        ("round(1, 10**9)", "more than 1000 digits"),
        ("1+" * 600 + "1", "over 1000 characters"),
        ("(" * 400 + "1" + ")" * 400, "not one expression"),
        ("sqrt(-1)", "no real value"),
        ("distance / 60", '"distance" is not known'),
        ("5 km + 300 m", "no words, units"),
        ("3:00 pm + 1.5", "with its unit"),
        ("2026-12-25 - 3:00 pm", "do not go together"),
        ("2026-02-30 + 1 day", "day is out of range|day 30 must be"),
        ("09/10/2026", "YYYY-MM-DD"),
        ("max(100,200)", "could be one number or several"),
        ("open(x)", '"open" is not known'),
        ("(1).real", "not arithmetic"),
        ("[1] * 9", "not arithmetic"),
        ("", "not one expression"),
    ],
)
def test_what_cannot_be_calculated_is_a_miss_that_names_the_cause(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calculate(expression)


PIECES = "1 0 .5 99999 ** * / // % + - ( ) , < 3pm 12:30 2026-01-31 days hours month round min sqrt log today"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=7))
def test_any_expression_gives_a_value_or_a_miss(pieces):
    with contextlib.suppress(ToolError):
        assert " = " in calculate(" ".join(pieces))

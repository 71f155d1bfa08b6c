"""The calculator's values (numbers, durations, times and dates): their arithmetic and their spelling."""

import calendar
import math
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

MAX_DIGITS = 1000
_MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
_TICK = timedelta(microseconds=1)
_PLACES = 6
TOO_BIG = f"a number in it has more than {MAX_DIGITS} digits"


class Clock(datetime):
    """A time with no date. It sits on an arbitrary day, so that sums can pass midnight."""

    @classmethod
    def at(cls, moment: time) -> "Clock":
        return cls.combine(_CLOCK_DAY, moment)


_CLOCK_DAY = Clock(5000, 1, 1)


@dataclass(frozen=True)
class Months:
    """Calendar months, which have no fixed length."""

    count: Fraction

    def __neg__(self) -> "Months":
        return Months(-self.count)

    def __radd__(self, start: object) -> datetime:
        if type(start) is not datetime or self.count.denominator != 1:
            raise ValueError("months and years must be whole, and be added to a date")
        year, month = divmod(start.year * 12 + start.month - 1 + int(self.count), 12)
        day = min(start.day, calendar.monthrange(year, month + 1)[1])
        return start.replace(year=year, month=month + 1, day=day)


def bounded(value: Any) -> Any:
    """Make a number exact, and refuse one that is too long to work with."""
    if isinstance(value, int | float):
        value = Fraction(str(value)) if isinstance(value, float) else Fraction(value)
    if isinstance(value, Fraction) and _bits(value) > _MAX_BITS:
        raise ValueError(TOO_BIG)
    return value


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def add(left: Any, right: Any) -> Any:
    if isinstance(left, datetime) and isinstance(right, Clock) and left.time() == time():
        return left + (right - _CLOCK_DAY)
    return left + right


def subtract(left: Any, right: Any) -> Any:
    if isinstance(right, datetime) and type(left) is not type(right):
        raise TypeError
    return left + -right if isinstance(right, Months) else left - right


def multiply(left: Any, right: Any) -> Any:
    if isinstance(left, Fraction) and isinstance(right, timedelta | Months):
        left, right = right, left
    if isinstance(left, timedelta) and isinstance(right, Fraction):
        return _TICK * round(left // _TICK * right)
    if isinstance(left, Months) and isinstance(right, Fraction):
        return Months(bounded(left.count * right))
    return left * right


def divide(left: Any, right: Any) -> Any:
    if isinstance(left, timedelta) and isinstance(right, timedelta):
        return Fraction(left // _TICK, right // _TICK)
    return multiply(left, 1 / right)


def power(base: Any, exponent: Any) -> Any:
    if not (isinstance(base, Fraction) and isinstance(exponent, Fraction)):
        raise TypeError
    digits = math.log10(max(abs(base.numerator), base.denominator))
    if exponent.denominator == 1 and digits * abs(exponent) < MAX_DIGITS:
        return base**exponent
    # Compound interest has a modest value but, as a fraction, thousands of digits.
    precise = Context(prec=40, Emax=MAX_DIGITS, Emin=-MAX_DIGITS)
    return Fraction(precise.power(_decimal(base, precise), _decimal(exponent, precise)))


def round_half_up(number: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Round as people do: 2.5 is 3, where Python's `round` gives 2."""
    scale: Fraction = power(Fraction(10), Fraction(int(places)))
    sign = -1 if number < 0 else 1
    return sign * math.floor(abs(number) * scale + Fraction(1, 2)) / scale


def _decimal(number: Fraction, context: Context) -> Decimal:
    return context.divide(number.numerator, number.denominator)


def spell(value: object) -> str:
    """A value in the forms that an answer might quote, so that the model need convert nothing."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction):
        return _number(value)
    if isinstance(value, timedelta):
        return _duration(value)
    if isinstance(value, Clock):
        days = (value - _CLOCK_DAY).days
        return _time(value) + (
            f", {_count(abs(days), 'day')} {'later' if days > 0 else 'earlier'}" * bool(days)
        )
    if isinstance(value, datetime):
        day = f"{value:%A} {value.day} {value:%B} {value.year} ({value.date()})"
        return day if value.time() == time() else f"{day} at {_time(value)}"
    raise TypeError


def _number(number: Fraction) -> str:
    exact = _decimal(number, Context(prec=2 * MAX_DIGITS))
    if len(text := f"{exact:f}") <= len(str(int(number))) + 2 * _PLACES + 1:
        return text
    if abs(number) < 1:
        return f"about {_decimal(number, Context(prec=_PLACES)):g}"
    return f"about {exact:.{_PLACES}f}"


def _time(moment: datetime) -> str:
    """To the nearest minute, which is what an answer quotes, and then to the second."""
    minute, second = (moment + timedelta(seconds=half) for half in (30, 0.5))
    spoken = f"{minute.hour % 12 or 12}:{minute:%M} {'am' if minute.hour < 12 else 'pm'}"
    return f"about {spoken} ({second:%H:%M:%S})" if second.second else f"{spoken} ({second:%H:%M})"


def _duration(span: timedelta) -> str:
    if abs(span) < timedelta(minutes=1):
        return f"{spell(divide(span, timedelta(seconds=1)))} seconds"
    rest, parts = round(abs(span).total_seconds()), []
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, rest = divmod(rest, seconds)
        parts += [_count(count, unit)] * bool(count)
    words = "minus " * (span < timedelta()) + " ".join(parts)
    return words if len(parts) == 1 else f"{words} ({spell(divide(span, timedelta(hours=1)))} hours)"


def _count(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"

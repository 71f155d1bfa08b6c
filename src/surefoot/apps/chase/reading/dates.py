"""Dates as people write them. The order of day and month is decided for a whole file, never for a cell."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from surefoot.apps.chase.reading.cells import Ambiguous, Cell, Unreadable
from surefoot.apps.chase.text import MONTHS, fold, long_date, quoted

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_LOCALES = ("de", "de_AT", "fr", "es", "it", "nl", "pt", "sv", "da", "nb", "pl")
_TIME = re.compile(r"(?:(?<=\d)T|[ ,]+(?:at )?)\d{1,2}:\d\d.*$")
_NUMERIC = re.compile(r"(\d{1,4}) ?[-/. 年] ?(\d{1,2}) ?[-/. 月] ?(\d{1,4})[.日]?")
_FILLER = re.compile(r"st|nd|rd|th|er|of|de|del|the|r|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_ENGLISH = {name[:size].lower(): n for n, name in enumerate(MONTHS, 1) for size in (3, 4, 9)}
_ON_RECEIPT = re.compile(r"(due )?(up)?on receipt|(due )?immediate(ly)?|cod|sofort")
_NET = re.compile(
    r"(?:net|netto|n)? ?(\d{1,3})(?: 0+)? ?(?:days?|d|tage|jours|dias|dagen|giorni)?(?: net|netto)?"
)

Readings = Mapping[str, date]


@cache
def _foreign_months() -> dict[str, int]:
    from babel.dates import get_month_names

    names = {
        fold(name): number
        for locale in _LOCALES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=locale).items()
    }
    return names | {name[:3]: n for name, n in names.items() if name[:3] != "jui"} | {"mrz": 3}


def _day(year: str, month: str | int, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    number = int(year) + (0 if len(year) == 4 else 2000 if int(year) < 70 else 1900)
    try:
        return date(number, int(month), int(day)) if 1970 <= number < 2200 else None
    except ValueError:
        return None


def _from_number(text: str) -> date | None:
    whole = text.partition(".")[0]
    if len(whole) == 5 and 30000 < int(whole) < 80000:
        return date(1899, 12, 30) + timedelta(days=int(whole))  # A spreadsheet's serial number.
    if len(whole) in (10, 13):
        return date(1970, 1, 1) + timedelta(seconds=int(whole[:10]))  # Unix time.
    return _day(whole[:4], whole[4:6], whole[6:]) if len(whole) == 8 else None


def _with_month_name(text: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d]+", fold(text)) if not _FILLER.fullmatch(word)]
    if len(numbers) != 2 or len(words) != 1:
        return None
    month = _ENGLISH.get(words[0]) or _foreign_months().get(words[0])
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _day(year, month, day) if month else None


@lru_cache(maxsize=4096, typed=True)
def readings(value: Cell) -> Readings:
    """What a cell means under each order in which it is a real date."""
    if isinstance(value, date):
        return dict.fromkeys(ORDERS, value) if value.year >= 1970 else {}
    if isinstance(value, Decimal) and not value.is_finite():
        return {}
    text = _TIME.sub("", unicodedata.normalize("NFKC", str(value)[:80])).replace("–", "-").lstrip("'")
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ", "", text)
    if not (parts := _NUMERIC.fullmatch(text)):
        day = _from_number(text) if re.fullmatch(r"\d+(\.\d+)?", text) else _with_month_name(text)
    elif len(parts[1]) == 4:
        day = _day(*parts.groups())
    else:
        a, b, c = parts.groups()
        found = {"dmy": _day(c, b, a), "mdy": _day(c, a, b) if len(a) < 3 else None, "ymd": _day(a, b, c)}
        return {order: day for order, day in found.items() if day}
    return dict.fromkeys(ORDERS, day) if day else {}


def days_to_pay(terms: Cell) -> int | None:
    """The days in payment terms such as "Net 30", or None for anything else."""
    text = fold(str(terms))
    net = _NET.fullmatch(text)
    return int(net[1]) if net else 0 if _ON_RECEIPT.fullmatch(text) else None


class Dates:
    """Reads one file's dates, in the one order that fits them all."""

    def __init__(self, cells: Iterable[tuple[int, Cell]], chosen: str | None, today: date) -> None:
        self._readings: dict[Cell, Readings] = {}
        self._orders = [chosen] if chosen else list(ORDERS)
        self._because = f"--date-order is {chosen}"
        self._conflict: str | None = None
        self._chosen = chosen
        for row, value in cells:
            if value not in self._readings:
                self._readings[value] = self._plausible(readings(value), today)
                self._narrow(row, value)

    @property
    def order(self) -> str | None:
        """The order, where the file has dates that depend on it."""
        matters = any(found and not _is_fixed(found) for found in self._readings.values())
        return ORDERS[self._orders[0]] if matters and len(self._orders) == 1 else None

    def _plausible(self, found: Readings, today: date) -> Readings:
        """Without this, 03/04/26 would always raise the question of 2003."""
        far = "ymd" in found and abs(found["ymd"].year - today.year) > 1
        if far and not _is_fixed(found) and self._chosen != "ymd":
            return {order: day for order, day in found.items() if order != "ymd"}
        return found

    def _narrow(self, row: int, value: Cell) -> None:
        found = self._readings[value]
        fitting = [order for order in self._orders if order in found]
        if found and not fitting:
            if not self._conflict:
                self._conflict = (
                    f"row {row} has {quoted(value)}, which can only be {ORDERS[next(iter(found))]}, "
                    f"but {self._because}"
                )
        elif found and fitting != self._orders:
            self._orders = fitting
            self._because = (
                f"row {row} has {quoted(value)}, which is {' or '.join(map(ORDERS.__getitem__, fitting))}"
            )

    def read(self, value: Cell) -> date:
        found = self._readings[value]
        if not found:
            raise Unreadable(f"{quoted(value)} is not a date with a day, a month and a year.")
        if len(set(found.values())) == 1 and (not self._chosen or self._chosen in found):
            return next(iter(found.values()))
        if self._conflict:
            raise Ambiguous(
                f"the date {quoted(value)} cannot be trusted: {self._conflict}. Write every date with the "
                "day and month in one order, and pass --date-order dmy or --date-order mdy if asked."
            )
        options = {order: found[order] for order in self._orders}
        if len(set(options.values())) == 1:
            return options[self._orders[0]]
        meanings = " or ".join(f"{ORDERS[order]} ({long_date(day)})" for order, day in options.items())
        flags = " or ".join(f"--date-order {order}" for order in options)
        raise Ambiguous(f"the date {quoted(value)} could be {meanings}. Pass {flags}.")


def _is_fixed(found: Readings) -> bool:
    return len(found) == len(ORDERS) and len(set(found.values())) == 1

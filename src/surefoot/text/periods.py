"""The day, week, month or year that a text speaks of."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from surefoot.text.language import language_of
from surefoot.text.values import months, words

_YEAR = r"(?:19|20)\d\d"
_ISO = re.compile(
    rf"(?<!\d)({_YEAR})([-_./]?)(0[1-9]|1[0-2])(?:\2([0-2]\d|3[01])(?:\d{{4}}|\d{{6}})?|(?<=-..))(?!\d)"
)
_DAY_FIRST = re.compile(rf"(?<![\d.])(\d\d?)([./])(\d\d?)\2({_YEAR})(?!\d)")
# Babel leaves these out of its data. All are as `words` gives them.
_DAYS_BACK = {
    2: "day before yesterday|vorgestern|avant hier|anteayer",
    1: "yesterday|gestern|hier|ayer|ieri|ontem",
    0: "today|heute|aujourd hui|hoy|oggi|hoje|vandaag",
}
_SHIFTS = {
    0: r"\b(?:thi|diese\w?|cette|ce|est[ae]) (?:{0})\b",
    1: r"\b(?:(?:last|letzte\w?|vorige\w?) (?:{0})|(?:{0}) (?:dernier\w?|pasad\w))\b",
    -1: r"\b(?:(?:next|nachste\w?|proxim\w) (?:{0})|(?:{0}) prochain\w?)\b",
}
_COUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WEEKS, _MONTHS, _YEARS = "week|woche|semaine|semana", "month|monat|moi|mes", "year|jahr|annee|ano"


@dataclass(frozen=True, slots=True)
class Period:
    """Its first and last day, as ISO dates."""

    first: str
    last: str

    def __contains__(self, day: str) -> bool:
        return self.first <= day <= self.last


def day_in(text: str) -> str:
    """The first date in a text that has its year, month and day, or "" if there is none."""
    found = _dates(text[:200], None) if re.search(_YEAR, text[:200]) else ()
    return next((period.first for period in found if period and period.first == period.last), "")


def period_in(text: str, today: date) -> Period | None:
    """From the first that the text names to the last. A month with no year is the latest that has begun."""
    text = text[:1000]
    if found := [period for period in _dates(text, today) if period]:
        return Period(min(one.first for one in found), max(one.last for one in found))
    year = re.search(rf"\b{_YEAR}\b", text)
    return _relative(text, today) or (_year(int(year[0])) if year else None)


def _dates(text: str, today: date | None) -> Iterator[Period | None]:
    for found in _ISO.finditer(text):
        yield _month(int(found[1]), int(found[3]), int(found[4]) if found[4] else None)
    for found in _DAY_FIRST.finditer(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        both = {_month(year, second, first), _month(year, first, second) if found[2] == "/" else None} - {
            None
        }
        yield both.pop() if len(both) == 1 else None  # 03/04/2026 may be either.
    said = " ".join(word for word in words(text) if word not in ("st", "nd", "rd", "th", "of", "de", "the"))
    names = "|".join(months())
    for found in re.finditer(rf"(?:\b(\d\d?) )?\b({names})\b(?: (\d\d?)\b)?(?: ({_YEAR})\b)?", said):
        day, name, month = found[1] or found[3], found[2], months()[found[2]]
        shift = next((by for by, form in _SHIFTS.items() if re.search(form.format(name), said)), None)
        # "May", "mar" and "Jan" are also ordinary words and names.
        is_month = (
            len(name) > 3
            or day
            or found[4]
            or shift is not None
            or re.search(rf"\b(?:in|im|en) {name}\b", said)
        )
        written = found[4] or (today and next(iter(re.findall(rf"\b{_YEAR}\b", said[found.end() :])), None))
        if is_month and (year := int(written or 0) or (_year_of(month, shift, text, today) if today else 0)):
            yield _month(year, month, int(day) if day else None)


def _year_of(month: int, shift: int | None, text: str, today: date) -> int:
    if (around := _relative(text, today)) and around == _year(int(around.first[:4])):
        return int(around.first[:4])  # As in "November last year".
    if shift == -1:
        return today.year + (month <= today.month)
    return today.year - (shift != 0 and month > today.month - (shift == 1))


def _relative(text: str, today: date) -> Period | None:
    said = " ".join(word for word in words(text) if word != "hier" or language_of(text) == "fr")
    days = next(
        (back for back, pattern in _DAYS_BACK.items() if re.search(rf"\b(?:{pattern})\b", said)), None
    )
    shifts = _SHIFTS
    if ago := re.search(rf"\b(\d\d?|{'|'.join(_COUNTS)}) (\w+) ago\b", said):
        back = int(ago[1]) if ago[1].isdecimal() else max(_COUNTS.index(ago[1]), 1)
        days, shifts = back if ago[2] == "day" else None, {back: r"\b(?:{0}) ago\b"}
    if days is not None:
        return Period(*[str(today - timedelta(days))] * 2)
    for back, form in shifts.items():
        if re.search(form.format(_WEEKS), said):
            monday = today - timedelta(today.weekday() + 7 * back)
            return Period(str(monday), str(monday + timedelta(6)))
        if re.search(form.format(_MONTHS), said):
            year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
            return _month(year, month + 1, None)
        if re.search(form.format(_YEARS), said):
            return _year(today.year - back)
    return None


def _year(year: int) -> Period:
    return Period(f"{year}-01-01", f"{year}-12-31")


def _month(year: int, month: int, day: int | None) -> Period | None:
    """That month, or one day of it, if there is such."""
    try:
        last = date(year, month, calendar.monthrange(year, month)[1] if day is None else day)
    except ValueError:
        return None
    return Period(str(last.replace(day=day or 1)), str(last))

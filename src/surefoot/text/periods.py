"""The day, week, month or year that a text speaks of."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from surefoot.text.values import months, words

_ISO = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(0[1-9]|1[0-2])(?:\2([0-2]\d|3[01])|(?<=-..))(?!\d)")
_DOTTED = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.((?:19|20)\d\d)(?!\d)")
# Babel leaves these out of its data.
_DAYS_BACK = {
    0: "today|heute|aujourd hui|hoy|oggi|hoje|vandaag",
    1: "yesterday|gestern|hier$|ayer|ieri|ontem",
}
_LAST = r"\b(?:(?:last|letzte\w?|vorige?\w?) (?:{0})|(?:{0}) (?:dernier\w?|pas+ad\w|scors\w))\b"
_THIS = r"\b(?:this|diese\w?|cette|ce|est[ae]|quest\w?) (?:{0})\b"
_COUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WEEK, _MONTH, _YEAR = "week|woche|semaine|semana", "month|monat|moi|mes", "year|jahr|annee|ano|anno"


@dataclass(frozen=True, slots=True)
class Period:
    """Its first and last day, as ISO dates."""

    first: str
    last: str

    def __contains__(self, day: str) -> bool:
        return self.first <= day <= self.last


def day_in(text: str) -> str:
    """The first date in a text that has its year, month and day, or "" if there is none."""
    found = period_in(text[:200], None) if re.search(r"(19|20)\d\d", text[:200]) else None
    return found.first if found and found.first == found.last else ""


def period_in(text: str, today: date | None) -> Period | None:
    """A month with no year is the latest that has begun. With no `today`, the year must be written."""
    if found := _ISO.search(text):
        return _period(int(found[1]), int(found[3]), int(found[4]) if found[4] else None)
    if found := _DOTTED.search(text):
        return _period(int(found[3]), int(found[2]), int(found[1]))
    said = " ".join(word for word in words(text) if word not in ("st", "nd", "rd", "th", "of", "de", "the"))
    relative = _relative(said, today) if today else None
    for found in re.finditer(r"(?:\b(\d\d?) )?\b([a-z]{3,10})\b(?: (\d\d?)\b)?(?: ((?:19|20)\d\d)\b)?", said):
        day, year = found[1] or found[3], found[4] or (relative and relative.first[:4])
        month, is_last = months().get(found[2]), re.search(_LAST.format(found[2]), said)
        # "May", "mar" and "jan" are also ordinary words and names.
        is_plain = (
            len(found[2]) > 3 or day or year or is_last or re.search(rf"\b(?:in|im|en) {found[2]}\b", said)
        )
        if month and is_plain and (year or today):
            if not year and today:
                year = str(today.year - (month > today.month or (month == today.month and bool(is_last))))
            return _period(int(year or 0), month, int(day) if day else None)
    year = re.search(r"\b(?:19|20)\d\d\b", said)
    return relative or (Period(f"{year[0]}-01-01", f"{year[0]}-12-31") if year else None)


def _relative(said: str, today: date) -> Period | None:
    for back, pattern in _DAYS_BACK.items():
        if re.search(rf"\b(?:{pattern})\b", said):
            return Period(*[str(today - timedelta(back))] * 2)
    ago = re.search(rf"\b(\d{{1,2}}|{'|'.join(_COUNTS)}) (\w+) ago\b", said)
    forms = [(0, _THIS), (1, _LAST)]
    if ago:
        back = int(ago[1]) if ago[1].isdecimal() else max(_COUNTS.index(ago[1]), 1)
        if ago[2] == "day":
            return Period(*[str(today - timedelta(back))] * 2)
        forms = [(back, r"\b(?:{0}) ago\b")]
    for back, form in forms:
        if re.search(form.format(_WEEK), said):
            monday = today - timedelta(today.weekday() + 7 * back)
            return Period(str(monday), str(monday + timedelta(6)))
        if re.search(form.format(_MONTH), said):
            year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
            return _period(year, month + 1, None)
        if re.search(form.format(_YEAR), said):
            return Period(f"{today.year - back}-01-01", f"{today.year - back}-12-31")
    return None


def _period(year: int, month: int, day: int | None) -> Period | None:
    try:
        last = date(year, month, calendar.monthrange(year, month)[1] if day is None else day)
    except ValueError:
        return None
    return Period(str(last.replace(day=day or 1)), str(last))

"""Words, numbers and dates, as people type them and as records hold them."""

import re
import unicodedata
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from surefoot.text.patterns import lazy

_NUMBER = lazy(r"(?<![\w.,:/-])(-?)(\d{1,3}(?:([.,' ])\d{3})(?:\3\d{3})*(?!\d)|\d{1,30})(?:[.,](\d+))?(k\b)?")
_AMOUNT = lazy(
    r"(-?)(?:[A-Z]{3} |[^\w\s-] ?)?(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d{1,30}(?:\.\d+)?)"
    r" ?(?:[^\w\s]|[^\W\d]{1,7})?"
)
_MOMENT = lazy(r"(\d{4}-\d\d(?:-\d\d)?)(?:[T ](\d\d:\d\d.{0,20}))?|(\d\d?:\d\d)(?::\d\d)?")
_CLOCK = lazy(r"(?i)\b(\d\d?)(?:[:h](\d\d))? ?(?:([ap])\.?m\b|(?<=[:h]\d\d))")


def words(text: str) -> tuple[str, ...]:
    """Without case, accents or a plural's s. `unitPrice` and `unit_price` are two words."""
    return _words(text) if len(text) <= 300 else _words.__wrapped__(text)


@lru_cache(50_000)
def _words(text: str) -> tuple[str, ...]:
    spaced = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).casefold()
    found = re.findall(r"[^\W\d_]+|\d+", re.sub("[\u0300-\u036f]", "", spaced))
    return tuple(
        re.sub(r"(?<=\w\w[^s])s$|(?<=ss|ch|sh)es$|(?<=x)es$", "", re.sub(r"(?<=\w\w)ies$", "y", w))
        for w in found
    )


def quotes(text: str, value: Any) -> bool:
    """Whether the value's words stand in the text, in order."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value)) in numbers_in(text) or (
            value == int(value) and str(int(value)) in words(text)
        )
    own = " ".join(words(str(value)))
    return bool(own) and f" {own} " in f" {' '.join(words(text))} "


def numbers_in(text: str) -> list[Decimal]:
    """The numbers that a person wrote, with either sign for the decimal point. 1.500 is read as 1500."""
    found = []
    for sign, whole, group, fraction, thousand in _NUMBER.findall(text):
        if whole.startswith("0") and group:
            whole, fraction = whole.split(group)[:2]
        digits = re.sub(r"\D", "", whole)
        found.append(Decimal(f"{sign}{digits}.{fraction}") * (1000 if thousand else 1))
    return found


def figure(number: Decimal) -> str:
    return f"{number.normalize():f}"


def amount(cell: Any) -> Decimal | None:
    """A cell as a number, if it is one with at most a currency or a unit."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return number if (number := Decimal(str(cell))).is_finite() else None
    found = _AMOUNT.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return Decimal(found[2].replace(",", "")) * (-1 if found[1] else 1) if found else None


def moment(cell: Any) -> str | None:
    """A cell as a date or a time of day, in a form that sorts."""
    found = _MOMENT.fullmatch(cell) if isinstance(cell, str) else None
    return (" ".join(filter(None, found.groups()[:2])) or found[3].zfill(5)) if found else None


def times_in(text: str) -> list[str]:
    """The times of day that a person wrote, as HH:MM."""
    return list(dict.fromkeys(filter(None, (period(clock[0]) for clock in _CLOCK.finditer(text)))))


def period(text: str) -> str | None:
    """The day, month, year or time that a text names, as the start of a `moment`. `????` is any year."""
    if iso := re.search(r"\d{4}-\d\d(-\d\d)?", text):
        return iso[0]
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return f"{hour:02}:{clock[2] or '00'}"
    said = words(text)
    year = next((word for word in said if re.fullmatch(r"(19|20)\d\d", word)), None)
    month = next((months()[word] for word in said if word in months()), None)
    day = next((f"-{int(word):02}" for word in said if word.isdecimal() and len(word) <= 2), "")
    return f"{year or '????'}-{month:02}{day}" if month else None if day else year


@cache
def months() -> dict[str, int]:
    from babel.dates import get_month_names

    forms = [
        ("abbreviated", "en"),
        *(("wide", language) for language in ("en", "es", "de", "fr", "it", "pt", "nl")),
    ]
    return {
        words(name)[0]: number
        for width, language in forms
        for number, name in get_month_names(width, locale=language).items()  # type: ignore[arg-type]
    }


def skeleton(value: Any) -> str:
    """As `shape`, whatever the letters: `INV-204` and `PO-17` both give `a-9`."""
    return re.sub(r"[^\W\d_]+", "a", shape(value))


def shape(value: Any) -> str:
    """What identifiers of one kind have in common: `INV-204` and `INV-17` both give `inv-9`."""
    return re.sub(r"(?<![^\W_])[a-z]\d\w*|\d\w*", "9", str(value).casefold())

"""The languages that mail is written in, and how each reader expects amounts and dates."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from surefoot.apps.chase.money import Money, totals
from surefoot.apps.chase.text import fold, long_date
from surefoot.apps.chase.writing.stages import LANGUAGES

_AND = {"en": "and", "de": "und", "fr": "et", "es": "y"}


@cache
def texts(language: str) -> dict[str, Any]:
    """A language's closing, phrases and stages."""
    return tomllib.loads((Path(__file__).with_name("languages") / f"{language}.toml").read_text("utf-8"))


@lru_cache(maxsize=256)
def locale_of(written: str) -> str | None:
    """`de_CH` for "de-ch", and `de` for "German" or "Deutsch". None for any language but ours."""
    from babel import Locale, localedata

    if code := re.fullmatch(r"([a-z]{2})(?:[-_]([a-z]{2}|\d{3}))?", written.strip().lower()):
        regional = f"{code[1]}_{(code[2] or '').upper()}"
        return None if code[1] not in LANGUAGES else regional if localedata.exists(regional) else code[1]
    names = {fold(Locale(own).languages[meant]): meant for own in LANGUAGES for meant in LANGUAGES}
    return names.get(fold(written.partition("(")[0]))


def money_for(money: Money, locale: str) -> str:
    from babel.numbers import format_currency

    written = format_currency(money.amount, money.currency, locale=locale)
    # Babel leaves out the space that the same data asks for in "CHF 90.00".
    return re.sub(r"(?<=[^\W\d])(?=\d)", " ", written)


def sums_for(amounts: Iterable[Money], locale: str) -> str:
    return list_for([money_for(total, locale) for total in totals(amounts)], locale)


def date_for(day: date, locale: str) -> str:
    if locale == "en":
        return long_date(day)
    from babel.dates import format_date

    written = format_date(day, "long", locale=locale)
    return re.sub(r"^1\b", "1er", written) if locale.startswith("fr") else written


def list_for(items: Sequence[str], locale: str) -> str:
    return f" {_AND[locale[:2]]} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

"""Amounts as people write them: signs, brackets, currencies and either decimal mark."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from surefoot.apps.chase.money import codes, currency_of, decimals
from surefoot.apps.chase.reading.cells import Ambiguous, Cell, Unreadable
from surefoot.apps.chase.text import quoted

_LARGEST = Decimal(10) ** 15
_PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>(?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?(?:E[+-]?\d\d?)?)(?P<after>\D*)"
)
_SPELLINGS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"  # Indian grouping: 12,34,567.
        rf"(?:[{point}]\d+)?(?:E[+-]?\d+)?"
    )
    for mark, point, group in (("point", ".", ","), ("comma", ",", "."))
}
_LOOKALIKES = str.maketrans("−–—‑’`", "----''")


@dataclass(frozen=True, slots=True)
class _Written:
    readings: dict[str, Decimal]  # By decimal mark.
    currency: str

    @property
    def is_clear(self) -> bool:
        return len(set(self.readings.values())) == 1


@lru_cache(maxsize=1024, typed=True)
def _parse(value: Cell) -> _Written | None:
    if isinstance(value, Decimal):
        fits = value.is_finite() and abs(value) < _LARGEST
        return _Written(dict.fromkeys(_SPELLINGS, value), "") if fits else None
    if not isinstance(value, str) or len(value) > 60:
        return None
    text = unicodedata.normalize("NFKC", value).translate(_LOOKALIKES).upper().strip()
    if "-" in text and not any(map(str.isdigit, text)):
        text = re.sub("-+", "0", text)  # The accounting format shows zero as a dash.
    parts = _PARTS.fullmatch(re.sub(r"(?<=\d)[.,]--?(?=\D*$)", "", text))  # "120,-" is 120.
    if not parts:
        return None
    around = f"{parts['before']} {parts['after']}"
    around, credit = re.subn(r"\bCR\b", "", around)
    negative = credit or "-" in around or ("(" in parts["before"] and ")" in parts["after"])
    marks = [currency_of(mark) for mark in re.findall(r"[^-+() ]+", around) if mark not in ("DR", ".")]
    readings = {
        mark: -number if negative else number
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(parts["digits"]) and (number := _number(parts["digits"], mark)) < _LARGEST
    }
    named = {mark for mark in marks if mark in codes()}
    if None in marks or len(named) > 1 or not readings:
        return None
    return _Written(readings, next(iter(named or marks), "") or "")


def _number(digits: str, mark: str) -> Decimal:
    bare = re.sub("[,' ]" if mark == "point" else "[.' ]", "", digits)
    return Decimal(bare.replace(",", "."))


def is_amount(value: Cell) -> bool:
    """Whether a cell reads as an amount in any way."""
    return _parse(value) is not None


class Amounts:
    """Reads one file's amounts. "1.234" is read as the file's other amounts show, or as the owner chose."""

    def __init__(self, cells: Iterable[Cell], chosen: str | None, separator: str) -> None:
        self._written = {value: _parse(value) for value in set(cells)}
        shown = {next(iter(w.readings)) for w in self._written.values() if w and len(w.readings) == 1}
        self.mark = chosen or (shown.pop() if len(shown) == 1 else None)
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        self._commas_group = separator != ";" and "comma" not in shown

    def read(self, value: Cell, currency: str) -> tuple[Decimal, str]:
        """The amount, and the currency that the cell itself names."""
        written = self._written[value]
        if written is None:
            raise Unreadable(f"{quoted(value)} is not an amount.")
        if written.is_clear:
            return next(iter(written.readings.values())), written.currency
        if self.mark:
            return written.readings[self.mark], written.currency
        if self._commas_group and "." not in str(value) and decimals(written.currency or currency) < 3:
            return written.readings["point"], written.currency
        raise Ambiguous(
            f"{quoted(value)} could be {written.readings['point']} (decimal point) or "
            f"{written.readings['comma']} (decimal comma). Pass --decimal point or --decimal comma."
        )

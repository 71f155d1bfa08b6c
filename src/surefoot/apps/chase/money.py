"""Decimal money. Sums are kept apart by currency."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from surefoot.apps.chase.text import listed

# Signs that name one currency. A bare $, ¥ or kr does not.
SIGNS = {
    "€": "EUR", "£": "GBP", "₱": "PHP", "₹": "INR", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₫": "VND",
    "₴": "UAH", "₦": "NGN", "₽": "RUB", "฿": "THB", "円": "JPY", "US$": "USD", "A$": "AUD", "AU$": "AUD",
    "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "MX$": "MXN", "NT$": "TWD",
    "R$": "BRL", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF", "RM": "MYR", "RP": "IDR", "LEI": "RON",
    "EURO": "EUR", "EUROS": "EUR", "RMB": "CNY",
}  # fmt: skip
_SHARED_SIGNS = {
    "$": "USD AUD CAD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP BRL JMD TTD BBD BSD BZD BMD KYD XCD FJD NAD",
    "¥": "JPY CNY",
    "KR": "SEK NOK DKK ISK",
    "FR": "CHF XOF XAF XPF",
    "RS": "INR PKR LKR NPR MUR",
    "R": "ZAR",
    "P": "PHP BWP",
}


@cache
def codes() -> frozenset[str]:
    """The ISO 4217 codes."""
    from babel.numbers import list_currencies

    return frozenset(list_currencies())


@cache
def decimals(currency: str) -> int:
    """How many decimal places a currency has."""
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency)


def currency_of(mark: str) -> str | None:
    """The ISO code for a code or sign, the sign itself where several currencies share it, else None."""
    mark = unicodedata.normalize("NFKC", mark).strip().rstrip(".").upper()
    if mark in _SHARED_SIGNS or mark in codes():
        return mark
    return SIGNS.get(mark) or (mark[:3] if mark[:3] in codes() and mark[3:].strip() == "$" else None)


def can_mean(mark: str, code: str) -> bool:
    """Whether a result of `currency_of` can stand for this currency."""
    return mark == code or code in _SHARED_SIGNS.get(mark, "").split()


@dataclass(frozen=True, slots=True)
class Money:
    """An amount. `currency` is an ISO code or, where the file names none, its bare sign or nothing."""

    amount: Decimal
    currency: str

    @classmethod
    def rounded(cls, amount: Decimal, currency: str) -> "Money":
        """Round to the currency's smallest coin."""
        return cls(amount.quantize(Decimal(1).scaleb(-decimals(currency)), ROUND_HALF_UP), currency)

    @property
    def code(self) -> str | None:
        return self.currency if self.currency in codes() else None

    def __str__(self) -> str:
        gap = " " if self.currency.isalpha() else ""
        return f"{self.currency}{gap}{self.amount:,}"


def totals(amounts: Iterable[Money]) -> list[Money]:
    """One sum for each currency."""
    sums: dict[str, Decimal] = {}
    for money in amounts:
        sums[money.currency] = sums.get(money.currency, Decimal(0)) + money.amount
    return [Money(amount, currency) for currency, amount in sums.items()]


def describe(amounts: Iterable[Money]) -> str:
    """The sums, in words: "EUR 750.00 and USD 950.00"."""
    return listed([str(total) for total in totals(amounts)], 200)

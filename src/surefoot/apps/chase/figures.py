"""Finds each figure in a reminder, and holds it against the invoices."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from surefoot.apps.chase.desk import Account
from surefoot.apps.chase.money import SIGNS, Money, can_mean, codes, currency_of, totals
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import MONTHS, listed, long_date, quoted

DAYS_OVERDUE = r"\d+ days? (?:overdue|late|past|ago)|(?:(?<=overdue by )|(?<=overdue for ))\d+ days?"
_MONTH = rf"(?:{'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|Sept)\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?i:{_DAY}(?: of)?[ -]{_MONTH}(?:[, -]+\d{{4}})?|{_MONTH} {_DAY}(?:,? \d{{4}})?)(?!\d)"
    r"|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
)
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?![.,]?\d)"
_SIGN = "|".join(
    re.escape(sign) for sign in sorted([*SIGNS, "$", "¥"], key=len, reverse=True) if not sign.isalpha()
)
_SPOKEN = {
    "dollar": "$",
    "euro": "EUR",
    "pound": "GBP",
    "peso": "PHP MXN ARS CLP COP",
    "yen": "JPY",
    "rupee": "RS",
}
_UNITS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER_WORD = (
    rf"(?i:\b(?:{'|'.join(_UNITS[1:])}|\w+teen(?<!canteen)|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
    r"|million|per ?cent|half|(?:one|within a) (?:day|week|fortnight|month|year)s?)\b)"
)


@dataclass
class Findings:
    """The facts that a text states rightly, by invoice number, and what it gets wrong."""

    numbers: set[str] = field(default_factory=set)
    balances: set[str] = field(default_factory=set)
    dates: set[str] = field(default_factory=set)
    wrong: list[str] = field(default_factory=list)


def examine(text: str, account: Account) -> Findings:
    findings = Findings()
    by_number = {_plain(invoice.id).casefold(): invoice for invoice in account.invoices}
    folded = _plain(text).casefold()
    pattern = _pattern(text, account, [number for number in by_number if number in folded])
    for sentence in re.split(r"(?<=[a-z\d]{3}[.!?])\s+(?=[A-Z])|\n", _plain(text)):
        found = list(pattern.finditer(sentence))
        named = [by_number[m[0].casefold()] for m in found if m[0].casefold() in by_number]
        findings.numbers.update(invoice.id for invoice in named if f"dated {invoice.id}" not in sentence)
        for kind, stated in (("money", findings.balances), ("date", findings.dates)):
            for written, invoices in _paired([m[0] for m in found if m.lastgroup == kind], named, account):
                right = [
                    i.id
                    for i in invoices
                    if (_is_money(written, i.balance) if kind == "money" else _is_due(written, i))
                ]
                stated.update(right)
                if not right and not (kind == "money" and _is_total(written, account)):
                    facts = [str(i.balance) if kind == "money" else long_date(i.due) for i in invoices]
                    findings.wrong.append(f"{quoted(written)} is not what the records say ({listed(facts)}).")
        findings.wrong += [
            f"{quoted(match[0])} is not in the records. Leave it out."
            for match in found
            if match.lastgroup in ("days", "other") and not _is_allowed(match[0], account)
        ]
    return findings


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("‑", "-").replace("‐", "-")


def _pattern(text: str, account: Account, ids: list[str]) -> re.Pattern[str]:
    def any_of(texts: list[str]) -> str:
        options = "|".join(re.escape(_plain(text)) for text in sorted(texts, key=len, reverse=True))
        return rf"(?<!\w)(?i:{options})(?![-/.,]?\d|\w)" if texts else "(?!)"

    currencies = {invoice.balance.currency for invoice in account.invoices}
    currencies |= codes().intersection(re.findall("[A-Z]{3}", text))
    code = rf"(?<![a-zA-Z])(?i:{'|'.join(sorted(currencies))})(?![a-zA-Z])"
    spoken = rf"(?i:(?:[a-z]+ )??(?:{'|'.join(_SPOKEN)})s?\b)"
    before, after = rf"(?:{code}|{_SIGN}) ?(?:(?:{_SIGN}) ?)?", rf" ?(?:{code}|{_SIGN}|{spoken})"
    count = len(account.invoices)
    how_many = f"{count}|{_UNITS[count - 1]}" if count <= len(_UNITS) else str(count)
    kinds = {
        "code": any_of([text for text in ids if not text.isdigit()]),
        "date": _DATE,
        "money": rf"{before}{_NUMBER}(?:{after}(?! ?\d))?|{_NUMBER}{after}(?! ?\d)",
        "name": any_of([account.client]),
        "days": DAYS_OVERDUE,
        "count": rf"(?i:\b(?:{how_many}) (?:\w+ )?invoices?\b)",
        "digits": any_of([text for text in ids if text.isdigit()]),
        "other": rf"\d(?:[\d,./:-]*\d)?%?|{_NUMBER_WORD}",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()))


def _paired(
    figures: list[str], named: list[Invoice], account: Account
) -> Iterator[tuple[str, list[Invoice]]]:
    """Whose each of a sentence's figures may be. With one for each invoice, they go in order."""
    for index, written in enumerate(figures):
        yield written, [named[index]] if len(named) == len(figures) else named or account.invoices


def _is_money(written: str, money: Money) -> bool:
    before, number, after = re.split(f"({_NUMBER})", written, maxsplit=1)
    spoken = next((meant for word, meant in _SPOKEN.items() if word in after.lower()), "")
    marks = [currency_of(mark) or mark for mark in (before if spoken else f"{before} {after}").split()]
    if spoken and not any(can_mean(mark, money.currency) for mark in spoken.split()):
        return False
    is_named = bool(spoken) or money.currency in marks
    agrees = all(can_mean(mark, money.currency) for mark in marks)
    return is_named and agrees and Decimal(number.replace(",", "")) == money.amount


def _is_total(written: str, account: Account) -> bool:
    return any(_is_money(written, total) for total in totals(i.balance for i in account.invoices))


def _is_due(written: str, invoice: Invoice) -> bool:
    """A date that a reader could take in two ways is not right."""
    dated = written if re.search(r"\d{4}", written) else f"{written} {invoice.due.year}"
    return set(readings(dated).values()) == {invoice.due}


def _is_allowed(written: str, account: Account) -> bool:
    """The days overdue, and a balance said again without its currency."""
    if days := re.match(r"(\d+) days?", written):
        return any(invoice.days_overdue(account.as_of) == int(days[1]) for invoice in account.invoices)
    return bool(re.fullmatch(_NUMBER, written)) and any(
        invoice.balance.amount == Decimal(written.replace(",", "")) for invoice in account.invoices
    )

"""Finds each figure in a reminder, and holds it against the invoices."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.money import SIGNS, Money, can_mean, codes, currency_of, totals
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import listed, long_date, quoted
from surefoot.apps.chase.writing.locales import money_for
from surefoot.text.figures import figures, in_ascii

DAYS_OVERDUE = r"\d+ days? (?:overdue|late|past|ago)|(?:(?<=overdue by )|(?<=overdue for ))\d+ days?"
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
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
    findings, text = Findings(), in_ascii(unicodedata.normalize("NFKC", text))
    for money in [
        *(one.balance for one in account.invoices),
        *totals(one.balance for one in account.invoices),
    ]:
        # A bare $ is right where it is how this reader writes the currency.
        local = unicodedata.normalize("NFKC", money_for(money, account.recipient.locale))
        text = (
            re.sub(rf"(?<![\w$]){re.escape(local)}(?![.,]?\d)", str(money), text) if local in text else text
        )
    by_number = {in_ascii(unicodedata.normalize("NFKC", one.id)).casefold(): one for one in account.invoices}
    numbers = [number for number in by_number if number in text.casefold()]
    for sentence in re.split(r"(?<=[a-z\d]{3}[.!?])\s+(?=[A-Z])|\n", text):
        found = sorted(_claims(sentence, account, numbers))
        named = [by_number[written.casefold()] for _, kind, written in found if kind == "invoice"]
        findings.numbers.update(invoice.id for invoice in named if f"dated {invoice.id}" not in sentence)
        for kind, stated in (("money", findings.balances), ("date", findings.dates)):
            for written, invoices in _paired([w for _, own, w in found if own == kind], named, account):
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
            f"{quoted(written)} is not in the records. Leave it out."
            for _, kind, written in found
            if kind in ("days", "other") and not _is_allowed(written, account)
        ]
    return findings


def _claims(sentence: str, account: Account, numbers: list[str]) -> Iterator[tuple[int, str, str]]:
    """The place, kind and text of each. What the account itself explains is taken out first."""
    count = len(account.invoices)
    how_many = f"{count}|{_UNITS[count - 1]}" if count <= len(_UNITS) else str(count)
    for kind, pattern in {
        "invoice": _any_of([number for number in numbers if not number.isdigit()])
        + rf"|(?i:(?<=invoice )|(?<=#)|(?<=no\. )){_any_of(numbers)}",
        "name": _any_of([unicodedata.normalize("NFKC", account.client)]),
        "days": DAYS_OVERDUE,
        "count": rf"(?i:\b(?:{how_many}) (?:\w+ )?invoices?\b)",
        "other": _NUMBER_WORD,
    }.items():
        yield from ((match.start(), kind, match[0]) for match in re.finditer(pattern, sentence))
        sentence = re.sub(pattern, lambda match: "|" * len(match[0]), sentence)
    currencies = {invoice.balance.currency for invoice in account.invoices}
    currencies |= codes().intersection(re.findall("[A-Z]{3}", sentence))
    code = rf"(?<![a-zA-Z])(?i:{'|'.join(sorted(currencies))})(?![a-zA-Z])"
    spoken = rf"(?i:(?:[a-z]+ )??(?:{'|'.join(_SPOKEN)})s?\b)"
    sentence = re.sub(rf"({code})(?=\d)", r"\1 ", sentence)
    for figure in figures(sentence):
        before = re.search(rf"(?:{code}|{_SIGN}) ?(?:(?:{_SIGN}) ?)?$", sentence[: figure.start][-12:])
        after = re.match(rf" ?(?:{code}|{_SIGN}|{spoken})(?! ?\d)", sentence[figure.end :])
        if figure.kind == "number" and (before or after):
            yield (
                figure.start,
                "money",
                f"{before[0] if before else ''}{figure.text}{after[0] if after else ''}",
            )
        else:
            kind = "invoice" if figure.text in numbers else "date" if figure.kind == "date" else "other"
            yield figure.start, kind, figure.text


def _any_of(texts: list[str]) -> str:
    options = "|".join(re.escape(in_ascii(text)) for text in sorted(texts, key=len, reverse=True))
    return rf"(?<!\w)(?i:{options})(?![-/.,]?\d|\w)" if texts else "(?!)"


def _paired(stated: list[str], named: list[Invoice], account: Account) -> Iterator[tuple[str, list[Invoice]]]:
    """Whose each of a sentence's figures may be. With one for each invoice, they go in order."""
    for index, written in enumerate(stated):
        yield written, [named[index]] if len(named) == len(stated) else named or account.invoices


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

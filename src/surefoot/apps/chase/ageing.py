"""What each client owes in each currency, by how late it is."""

import csv
import io
from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from surefoot.apps.chase.money import Money, totals
from surefoot.apps.chase.reading.amounts import is_amount
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.records import Book
from surefoot.apps.chase.text import name_key

BANDS = ("Not due", "1-30", "31-60", "61-90", "Over 90")
_LAST_DAYS = (0, 30, 60, 90)


@dataclass
class Ages:
    """One amount for each of `BANDS`. Unapplied `credit` is shown, and not taken off."""

    client: str
    currency: str
    amounts: list[Decimal]
    credit: Decimal

    @property
    def total(self) -> Decimal:
        return sum(self.amounts, Decimal(0))


def ageing(book: Book, as_of: date) -> list[Ages]:
    """By currency, and in each the largest debt first."""
    rows: dict[tuple[str, str], Ages] = {}
    for invoice in book.unpaid:
        key, currency = name_key(invoice.client), invoice.balance.currency
        if (key, currency) not in rows:
            zero = Money.rounded(Decimal(0), currency).amount
            credit = (
                money.amount for money in totals(book.credits.get(key, [])) if money.currency == currency
            )
            rows[key, currency] = Ages(invoice.client, currency, [zero] * len(BANDS), next(credit, zero))
        rows[key, currency].amounts[bisect_left(_LAST_DAYS, invoice.days_overdue(as_of))] += (
            invoice.balance.amount
        )
    return sorted(rows.values(), key=lambda row: (row.currency, -row.total))


def as_csv(rows: list[Ages]) -> str:
    # Without quotation marks, a spreadsheet that splits at semicolons would start a cell inside a name.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    days = [band if band == BANDS[0] else f"{band} days" for band in BANDS]
    writer.writerow(["Client", "Currency", *days, "Total", "Unapplied credit"])
    writer.writerows(
        [_as_text(row.client), row.currency, *row.amounts, row.total, row.credit] for row in rows
    )
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run "=cmd()", and make a number of "007" and a date of "3-4"."""
    is_figure = is_amount(name) or readings(name) or not any(map(str.isalpha, name))
    return f"'{name}" if name.startswith(tuple("=+-@＝＋－＠")) or is_figure else name

"""Payments and credit notes on rows of their own, taken off the invoices that they name."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from surefoot.apps.chase.money import Money
from surefoot.apps.chase.reading.cells import cell
from surefoot.apps.chase.reading.columns import Table
from surefoot.apps.chase.reading.lines import Line
from surefoot.apps.chase.records import Invoice, Paid
from surefoot.apps.chase.text import id_key, name_key

Billed = TypeVar("Billed", Invoice, Paid)


@dataclass(frozen=True)
class Setoff:
    """`money` is None for a row that could not be read. With `is_used`, the file marks it as applied."""

    lines: list[Line]
    money: Money | None
    is_payment: bool = False
    is_used: bool = False


def named_invoice(line: Line, table: Table, invoices: dict[str, Billed]) -> Billed | None:
    """The same client's invoice that a row names. `invoices` are by `id_key`."""
    names = [str(value) for value in line.cells.get("applies_to", ())]
    if not names and line.kind == "payment" and not table.has("balance", "owed", "paid"):
        names = [line.id]
    if not names and line.kind != "payment":
        # Under a header that is not known, a bare figure could be anything.
        others = (str(cell(line.raw[index])) for index in table.unused() if index < len(line.raw))
        names = [text for text in others if not text.isdigit()]
    found = (invoices.get(id_key(name.removesuffix(".0"))) for name in names if name)
    return next((invoice for invoice in found if invoice and _is_same_client(line, invoice)), None)


def _is_same_client(line: Line, invoice: Invoice | Paid) -> bool:
    is_same_address = str(line.get("email")).lower() == invoice.email.lower()
    return is_same_address or name_key(line.client) in ("", name_key(invoice.client))


class Allowed:
    """How much an invoice's own row has taken off already. Each amount of it answers for one setoff."""

    def __init__(self, invoice: Invoice, table: Table) -> None:
        self._has_balance, self._paid = table.has("balance", "owed"), invoice.paid or Decimal(0)
        self._rest = None if invoice.total is None else invoice.total - self._paid - invoice.balance.amount

    def takes(self, setoff: Setoff) -> bool:
        assert setoff.money
        amount = setoff.money.amount
        if setoff.is_payment and self._paid >= amount:
            self._paid -= amount
            return True
        if not self._has_balance:
            return False
        if self._rest is None:
            return setoff.is_used or setoff.is_payment
        if is_taken := self._rest >= amount:
            self._rest -= amount
        return is_taken


def reduced(invoice: Invoice, amount: Decimal, is_payment: bool) -> Invoice:
    balance = replace(invoice.balance, amount=invoice.balance.amount - amount)
    return replace(
        invoice, balance=balance, paid=(invoice.paid or 0) + amount if is_payment else invoice.paid
    )

"""Payments and credit notes on rows of their own, taken off the invoices that they name."""

from dataclasses import dataclass, replace
from decimal import Decimal

from surefoot.apps.chase.money import Money
from surefoot.apps.chase.reading.cells import cell
from surefoot.apps.chase.reading.columns import Table
from surefoot.apps.chase.reading.lines import Line
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import id_key, name_key


@dataclass(frozen=True)
class Setoff:
    """`money` is None for a row that could not be read. With `is_used`, the file marks it as applied."""

    lines: list[Line]
    money: Money | None
    is_payment: bool = False
    is_used: bool = False


def named_invoice(line: Line, table: Table, invoices: dict[str, Invoice]) -> Invoice | None:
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


def _is_same_client(line: Line, invoice: Invoice) -> bool:
    is_same_address = str(line.get("email")).lower() == invoice.email.lower()
    return is_same_address or name_key(line.client) in ("", name_key(invoice.client))


def is_taken_off(setoff: Setoff, invoice: Invoice, table: Table) -> bool:
    """Whether the invoice's own row allows for it already."""
    assert setoff.money
    if setoff.is_payment and table.has("paid") and (invoice.paid or 0) >= setoff.money.amount:
        return True
    if not table.has("balance", "owed"):
        return False
    if invoice.total is None:
        return setoff.is_used or setoff.is_payment
    return invoice.total - (invoice.paid or 0) - invoice.balance.amount >= setoff.money.amount


def reduced(invoice: Invoice, amount: Decimal, is_payment: bool) -> Invoice:
    balance = replace(invoice.balance, amount=invoice.balance.amount - amount)
    return replace(
        invoice, balance=balance, paid=(invoice.paid or 0) + amount if is_payment else invoice.paid
    )

"""What a client has paid since an earlier mail, by the ledger and today's export."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.money import Money
from surefoot.apps.chase.records import Book, Invoice, Paid
from surefoot.apps.chase.text import id_key, name_key


@dataclass
class Receipts:
    """Unless `are_payments`, the file shows only that a balance fell, which a credit note also does."""

    amounts: list[Money] = field(default_factory=list)
    are_payments: bool = True

    def add(self, invoice: Invoice | Paid, entry: Entry, number: str) -> None:
        """What came in on an invoice after this mail."""
        if not (asked := entry.asked(number)):
            return
        if isinstance(invoice, Paid):
            self.amounts.append(asked)
            self.are_payments &= not invoice.is_credited
        elif (
            asked.currency == invoice.balance.currency and (fall := asked.amount - invoice.balance.amount) > 0
        ):
            if invoice.paid is None:
                self.are_payments = False
            else:
                fall = min(fall, invoice.paid - Decimal(entry.paid.get(number, 0)))
            self.amounts += [Money.rounded(fall, asked.currency)] if fall > 0 else []


def receipts(invoices: Sequence[Invoice], thread: Sequence[Entry], book: Book) -> Receipts:
    """What has not been thanked for yet."""
    found = Receipts()
    last = {id_key(number): (entry, number) for entry in thread for number in entry.invoices}
    for invoice in invoices:
        if id_key(invoice.id) in last:
            found.add(invoice, *last[id_key(invoice.id)])
        elif invoice.paid:
            found.amounts.append(Money.rounded(invoice.paid, invoice.balance.currency))
    for number in thread[-1].invoices if thread else ():
        if isinstance(settled := book.own(name_key(invoices[0].client), number), Paid):
            found.add(settled, thread[-1], number)
    return found

"""What was sent, when, and what has come in since."""

from dataclasses import dataclass

from surefoot import InputError
from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.money import Money, totals
from surefoot.apps.chase.payments import Receipts
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import id_key, listed, name_key, name_words, quoted


@dataclass(frozen=True)
class Mail:
    """A ledger entry beside the current export.

    Attributes:
        paid_since: None if the export or an earlier release's ledger cannot tell.
        missing: The invoices that the export no longer lists, which may have been paid or cancelled.
    """

    entry: Entry
    asked: list[Money]
    paid_since: list[Money] | None
    owed: list[Money]
    missing: list[str]


def history(entries: list[Entry], book: Book | None, client: str) -> list[Mail]:
    """Oldest first. `client` may be a name, an address or an invoice number, or empty for everyone."""
    chosen = _of(client, entries, book) if client else entries
    return [_beside(entry, book) for entry in sorted(chosen, key=lambda entry: (entry.on, entry.at))]


def _of(client: str, entries: list[Entry], book: Book | None) -> list[Entry]:
    if exact := [
        e for e in entries if e.went_to(client, client) or id_key(client) in map(id_key, e.invoices)
    ]:
        return exact
    keys = set(book.find(client)) if book else set()
    if name_key(client) not in keys:
        keys |= {name_key(e.client) for e in entries if name_words(client) <= name_words(e.client)}
    if not keys and entries:
        names = listed(list(dict.fromkeys(entry.client for entry in entries)), 20)
        raise InputError(f"No client is called {quoted(client)}. Mail has gone to {names}.")
    return [entry for entry in entries if name_key(entry.client) in keys]


def _beside(entry: Entry, book: Book | None) -> Mail:
    receipts, owed, missing = Receipts(), [], []
    for number in entry.invoices:
        same = book.numbers.get(id_key(number), []) if book else []
        if (invoice := next((i for i in same if entry.went_to(i.client, i.email)), None)) is None:
            missing.append(number)
            continue
        receipts.add(invoice, entry, number)
        owed += [invoice.balance] if isinstance(invoice, Invoice) else []
    asked = totals(filter(None, map(entry.asked, entry.invoices)))
    is_known = asked and len(missing) < len(entry.invoices)
    return Mail(entry, asked, totals(receipts.amounts) if is_known else None, totals(owed), missing)

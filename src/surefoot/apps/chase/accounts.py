"""The invoice file with everything that bears on it, and the rule for who gets a reminder."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.ledger import Entry, Ledger
from surefoot.apps.chase.memory import recall, remembering
from surefoot.apps.chase.money import Money, describe, totals
from surefoot.apps.chase.reading.contacts import read_contacts
from surefoot.apps.chase.reading.layout import possible_layouts
from surefoot.apps.chase.reading.reader import read_invoices
from surefoot.apps.chase.reading.sheets import load, sheets
from surefoot.apps.chase.records import Book, Choices, Invoice
from surefoot.apps.chase.text import (
    addresses,
    count,
    distinct_addresses,
    id_key,
    listed,
    long_date,
    name_key,
    quoted,
)

GAP_DAYS = 7
# An invoice that is due on receipt is overdue the next morning, but nobody could have paid it yet.
_GRACE_DAYS = 3
NO_CURRENCY = "the file names no currency; pass --currency CODE"
_CHASED = {
    "sent": "chased on {}",
    "prepared": "prepared on {}, not sent; --again offers it again",
    "reserved": "a reminder may have gone out on {}",
}


@dataclass(frozen=True)
class Job:
    """What to chase, and how.

    Attributes:
        as_of: The date to take as today.
        gap_days: The calendar days that must pass before an invoice is chased again.
        again_before: A Unix time. Mail that was only prepared before it is offered again.
        draft_first: Nobody is there to approve yet, so every draft is written before the first is offered.
    """

    file: str
    as_of: date | None = None
    dry_run: bool = False
    choices: Choices = field(default_factory=Choices)
    contacts: str | None = None
    outbox: str | None = None
    gap_days: int = GAP_DAYS
    again_before: float = 0.0
    draft_first: bool = False


@dataclass(frozen=True)
class Account:
    """A client's overdue invoices: those to put in one reminder, and those left out, by reason."""

    client: str
    to: str
    invoices: list[Invoice]
    left_out: dict[str, list[str]]
    credit: list[Money]
    reminders: list[Entry]
    as_of: date
    needs_address: bool = False

    @property
    def key(self) -> str:
        return name_key(self.client)

    @property
    def days_overdue(self) -> int:
        return max(invoice.days_overdue(self.as_of) for invoice in self.invoices)

    @property
    def owed(self) -> str:
        return describe(invoice.balance for invoice in self.invoices)

    @property
    def why_not(self) -> str:
        return "; ".join(self.left_out) or "nothing is overdue"


class Desk:
    """Reads an invoice file, or raises `InputError`. What a job settles about the layout is remembered."""

    def __init__(self, job: Job, home: Path) -> None:
        self.job, self.home = job, home
        self.outbox = Path(job.outbox) if job.outbox else home / "outbox"
        self.ledger = Ledger(home)
        self.lock = threading.RLock()  # Runs that share a desk call it from several threads.
        self.book = Book()
        self._data: bytes | None = None
        self._typed: dict[str, str] = {}
        contacts = Path(job.contacts) if job.contacts else None
        self._contacts = read_contacts(load(contacts), contacts.name) if contacts else {}
        self.refresh()
        earlier = self.memory.layouts.get(self.book.layout, Choices())
        if self.book.choices != earlier and not job.dry_run:
            with remembering(home) as memory:
                memory.layouts[self.book.layout] = self.book.choices

    @property
    def as_of(self) -> date:
        return self.job.as_of or date.today()

    def refresh(self) -> None:
        """Read the file, the holds and the ledger again."""
        with self.lock:
            path = Path(self.job.file)
            self.memory = recall(self.home)
            self.ledger.refresh()
            if (data := load(path)) != self._data:
                self.book = read_invoices(data, path.name, self.job.choices, self.memory.layouts, self.as_of)
                self._data = data
            self._holds = self._find_holds()

    def _find_holds(self) -> dict[tuple[str, str], date | None]:
        holds: dict[tuple[str, str], date | None] = {}
        active = [(name, day) for name, day in self.memory.holds.items() if day is None or self.as_of <= day]
        for name, until in active:
            if invoices := self.book.numbered(name):
                holds["invoice", id_key(invoices[0].id)] = until
            else:
                holds |= {("client", key): until for key in self.book.find(name)}
        return holds

    def notes(self) -> list[str]:
        """What the owner should know before trusting the result."""
        notes = list(self.book.warnings)
        if flags := self.book.choices.flags():
            kept = (
                "Using" if self.job.dry_run and self.job.choices.settled() else "Remembered for this layout:"
            )
            notes.append(f"{kept} {flags}")
        unmatched = [quoted(name) for name in self.memory.holds if not self.book.find(name)]
        if unmatched:
            notes.append(f"On hold, but not in this file: {listed(unmatched)}.")
        return notes

    def remember_address(self, client: str, address: str) -> None:
        self._typed[name_key(client)] = address
        if not self.job.dry_run:
            with remembering(self.home) as memory:
                memory.contacts[name_key(client)] = address

    def accounts(self) -> list[Account]:
        """Each client with something overdue, longest overdue first."""
        keys = dict.fromkeys(name_key(invoice.client) for invoice in self.book.overdue(self.as_of))
        return [self.account(key) for key in keys]

    def account(self, key: str) -> Account:
        """What a client, named by `name_key`, would be sent now."""
        as_of, known = self.as_of, self.book.clients.get(key, [])
        overdue = sorted((i for i in known if isinstance(i, Invoice) and i.due < as_of), key=lambda i: i.due)
        credit = totals(self.book.credits.get(key, []))
        to, no_address = self._address(key, overdue)
        covered = _covered(overdue, credit)
        invoices, left_out = [], dict[str, list[str]]()
        for invoice in overdue:
            reason = self._excuse(invoice, key) or covered.get(invoice.balance.currency) or no_address
            if reason := reason or (None if invoice.balance.code else NO_CURRENCY):
                left_out.setdefault(reason, []).append(invoice.id)
            else:
                invoices.append(invoice)
        reminders = max(map(self._reminders, invoices), key=len, default=[])
        name = (overdue or known)[0].client if known else key
        return Account(name, to, invoices, left_out, credit, reminders, as_of, no_address in left_out)

    def email_of(self, invoice: Invoice) -> str | None:
        """The address on an invoice's row, else the client's."""
        return ", ".join(addresses(invoice.email)) or self._address(name_key(invoice.client), [])[0] or None

    def _address(self, key: str, overdue: Sequence[Invoice]) -> tuple[str, str | None]:
        """Where a client's reminder goes, or why that is not known."""
        on_invoices = distinct_addresses(invoice.email for invoice in overdue)
        told = self._typed.get(key) or self.memory.contacts.get(key)
        listed_in_contacts = self._contacts.get(key, [])
        elsewhere = [] if on_invoices else self.book.addresses.get(key, [])
        for found in (
            on_invoices,
            listed_in_contacts,
            [told] if told else [],
            [] if listed_in_contacts else elsewhere,
        ):
            if len(found) == 1:
                return found[0], None
        if several := on_invoices or listed_in_contacts or elsewhere:
            return "", f"more than one address ({listed(several)}); name one in --contacts FILE"
        written = next((invoice.email for invoice in overdue if invoice.email), None)
        cause = f"{quoted(written)} is not an e-mail address" if written else "no e-mail address"
        return "", f"{cause}; pass --contacts FILE"

    def _reminders(self, invoice: Invoice) -> list[Entry]:
        return [
            entry
            for entry in self.ledger.history(invoice)
            if entry.state != "prepared" or entry.at >= self.job.again_before
        ]

    def _excuse(self, invoice: Invoice, key: str) -> str | None:
        for hold in (("invoice", id_key(invoice.id)), ("client", key)):
            if hold in self._holds:
                return f"on hold until {long_date(until)}" if (until := self._holds[hold]) else "on hold"
        for entry in reversed(self._reminders(invoice)):
            if entry.days_from(self.as_of) < self.job.gap_days:
                return _CHASED[entry.state].format(long_date(entry.on))
        if invoice.issued and (age := (self.as_of - invoice.issued).days) < _GRACE_DAYS:
            return f"issued only {count(age, 'day')} ago"
        return None

    def require_currency(self, will_ask_addresses: bool) -> None:
        """Refuse to start if a missing currency is all that keeps every reminder from being written."""
        accounts = self.accounts()
        blocked = [
            a for a in accounts if NO_CURRENCY in a.left_out or (will_ask_addresses and a.needs_address)
        ]
        unnamed = [
            i
            for a in blocked
            for i in self.book.clients[a.key]
            if isinstance(i, Invoice) and not i.balance.code
        ]
        if unnamed and not any(account.invoices for account in accounts):
            raise InputError(
                f"{Path(self.job.file).name}, row {unnamed[0].row}: invoice {unnamed[0].id} is for "
                f"{unnamed[0].balance}, with no currency, which a reminder needs. Pass --currency CODE."
            )


def forget_layout(path: Path, home: Path) -> None:
    """Drop what was settled about a file's layout."""
    layouts = [layout for sheet in sheets(load(path), path.name) for layout in possible_layouts(sheet)]
    with remembering(home) as memory:
        for layout in layouts:
            memory.layouts.pop(layout, None)


def _covered(overdue: Sequence[Invoice], credit: Sequence[Money]) -> dict[str, str]:
    """The currencies in which a client's credit is as large as the debt, each with the reason to give."""
    return {
        debt.currency: f"credit of {money} covers the debt"
        for debt in totals(invoice.balance for invoice in overdue)
        for money in credit
        if money.amount >= debt.amount and (money.currency == debt.currency or not (money.code and debt.code))
    }

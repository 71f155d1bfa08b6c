"""The invoice file with everything that bears on it: settings, holds, the ledger, templates and PDFs."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from surefoot import InputError
from surefoot.apps.chase import holds
from surefoot.apps.chase.accounts import NO_CURRENCY, Account, account_of, is_due_soon
from surefoot.apps.chase.attachments import Pdfs
from surefoot.apps.chase.exports import Newer, note_export
from surefoot.apps.chase.ledger import Ledger
from surefoot.apps.chase.memory import Client, Export, Memory, recall, remembering, stored_bytes
from surefoot.apps.chase.reading.contacts import Contact, read_contacts
from surefoot.apps.chase.reading.layout import possible_layouts
from surefoot.apps.chase.reading.reader import decoded, read_invoices
from surefoot.apps.chase.reading.sheets import load
from surefoot.apps.chase.recipients import Directory, Recipient
from surefoot.apps.chase.records import Book, Choices, Invoice
from surefoot.apps.chase.text import addresses, listed, name_key, quoted

if TYPE_CHECKING:
    from surefoot.apps.chase.writing.letters import Writer

GAP_DAYS = 7


@dataclass(frozen=True)
class Job:
    """What to chase, and how.

    Attributes:
        as_of: The date to take as today.
        gap_days: The calendar days that must pass before an invoice is chased again.
        again_before: A Unix time. Mail that was only prepared before it is offered again.
        draft_first: Nobody is there to approve yet, so every draft is written before the first is offered.
        no_model: Not even the encoder is used.
        unattended: What has been approved in advance is sent without asking.
        preferences: Those that overrule the stored ones, on a dry run.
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
    no_model: bool = False
    unattended: bool = False
    preferences: dict[str, Any] = field(default_factory=dict)


class Desk:
    """Reads an invoice file, or raises `InputError`. What a job settles about the layout is remembered."""

    def __init__(self, job: Job, home: Path) -> None:
        self.job, self.home, self.path = job, home, Path(job.file).absolute()
        self.outbox = Path(job.outbox) if job.outbox else home / "outbox"
        self.ledger = Ledger(home)
        self.lock = threading.RLock()  # Runs that share a desk call it from several threads.
        self.book, self.memory = Book(), Memory()
        self._data: bytes | None = None
        self._read: tuple[bytes | None, date] | None = None
        self._contacts: dict[str, Contact] = {}
        self._typed: dict[str, Client] = {}
        self.refresh()
        if job.contacts:
            contacts = Path(job.contacts)
            self._contacts.update(read_contacts(load(contacts), contacts.name, self.book.choices.encoding))
        earlier = self.memory.layouts.get(self.book.layout, Choices())
        if self.book.choices != earlier and not job.dry_run:
            with remembering(home) as memory:
                memory.layouts[self.book.layout] = self.book.choices

    @property
    def as_of(self) -> date:
        return self.job.as_of or date.today()

    def refresh(self) -> None:
        """Read the file, the settings and the ledger again."""
        with self.lock:
            self.ledger.refresh()
            data, read = load(self.path), (stored_bytes(self.home), self.as_of)
            if data == self._data and read == self._read:
                return
            self.memory = recall(self.home)
            self.memory.clients |= self._typed
            if data != self._data:
                self.book = read_invoices(
                    data, self.path.name, self.job.choices, self.memory.layouts, self.as_of
                )
                self.export = self._note_export()
            self._data, self._read = data, read
            self.preferences = replace(self.memory.preferences, **self.job.preferences)
            self.holds = holds.Holds(self.memory, self.book, self.as_of)
            self._directory = Directory(self.book, self._contacts, self.memory, self.preferences)
            self.reopen()

    def reopen(self) -> None:
        """Look at the folders and the other exports again, when they are next needed."""
        for name in ("pdfs", "writer", "_newer"):
            vars(self).pop(name, None)

    def _note_export(self) -> Export:
        modified, known = self.path.stat().st_mtime, self.memory.exports.get(str(self.path))
        if known and known.modified == modified:
            return known
        export = Export(modified, time.time(), self.book.layout)
        if not self.job.dry_run:
            with suppress(
                InputError
            ):  # Where this cannot be written no mail can go, but a list can be shown.
                note_export(self.home, self.path, export)
        return export

    @cached_property
    def pdfs(self) -> Pdfs | None:
        return Pdfs(Path(self.preferences.pdfs), self.book) if self.preferences.pdfs else None

    @cached_property
    def writer(self) -> "Writer":
        from surefoot.apps.chase.writing.letters import Writer

        return Writer(self.memory.sender, self.preferences)

    @cached_property
    def _newer(self) -> list[Newer]:
        own = (self.export.modified, self.export.seen)
        return [
            Newer.read(path, export, self.book, self.memory.layouts, self.as_of)
            for path, export in sorted(self.memory.exports.items(), key=lambda pair: -pair[1].modified)
            if path != str(self.path) and (export.modified, export.seen) > own
        ]

    def superseded(self, invoice: Invoice, drafted: float | None = None) -> str | None:
        """What a newer export has against chasing an invoice, or against a draft from that Unix time."""
        return next(filter(None, (newer.objection(invoice, drafted) for newer in self._newer)), None)

    def notes(self) -> list[str]:
        """What the owner should know before trusting the result."""
        notes = list(self.book.warnings)
        if flags := self.book.choices.flags():
            kept = (
                "Using" if self.job.dry_run and self.job.choices.settled() else "Remembered for this layout:"
            )
            notes.append(f"{kept} {flags}")
        if unmatched := [quoted(name) for name in self.holds.unmatched]:
            notes.append(f"On hold, but not in this file: {listed(unmatched)}.")
        return notes

    def remember_address(self, client: str, address: str) -> None:
        key = name_key(client)
        self._typed[key] = replace(self.memory.clients.get(key, Client(client)), address=address)
        self.memory.clients[key] = self._typed[key]
        if not self.job.dry_run:
            with remembering(self.home) as memory:
                memory.clients[key] = self._typed[key]

    def remember_promise(self, client: str, day: date) -> None:
        if not self.job.dry_run:
            holds.promise(self.home, client, day, self.book, self.as_of)
            self.refresh()

    def accounts(self) -> list[Account]:
        """Each client with something overdue, longest overdue first, and then those due a courtesy note."""
        soon = [invoice for invoice in self.book.unpaid if is_due_soon(self, invoice)]
        keys = dict.fromkeys(name_key(invoice.client) for invoice in [*self.book.overdue(self.as_of), *soon])
        return [self.account(key) for key in keys]

    def account(self, key: str) -> Account:
        """What a client, named by `name_key`, would be sent now."""
        return account_of(self, key)

    def recipient(self, key: str, invoices: Sequence[Invoice]) -> Recipient:
        return self._directory.recipient(key, invoices)

    def email_of(self, invoice: Invoice) -> str | None:
        """The address on an invoice's row, else the client's."""
        return ", ".join(addresses(invoice.email)) or self.recipient(name_key(invoice.client), []).to or None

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
                f"{self.path.name}, row {unnamed[0].row}: invoice {unnamed[0].id} is for "
                f"{unnamed[0].balance}, with no currency, which a reminder needs. Pass --currency CODE."
            )


def forget_layout(path: Path, home: Path, encoding: str | None = None) -> None:
    """Drop what was settled about a file's layout."""
    with remembering(home) as memory:
        for sheet in decoded(load(path), path.name, encoding, memory.layouts):
            for layout in possible_layouts(sheet):
                memory.layouts.pop(layout, None)

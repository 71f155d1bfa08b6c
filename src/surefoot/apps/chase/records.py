"""What an invoice file says, once it has been read."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from surefoot.apps.chase.money import Money
from surefoot.apps.chase.text import distinct_addresses, id_key, name_key, name_words


@dataclass(frozen=True, slots=True)
class Invoice:
    """An issued invoice with something left to pay. `total` and `paid` are None if the file does not say."""

    id: str
    client: str
    email: str
    balance: Money
    due: date
    issued: date | None
    note: str
    row: int
    total: Decimal | None = None
    paid: Decimal | None = None
    job: str = ""
    language: str = ""
    pay_link: str = ""
    cc: str = ""

    def days_overdue(self, as_of: date) -> int:
        return max((as_of - self.due).days, 0)


@dataclass(frozen=True, slots=True)
class Paid:
    """An invoice with nothing left to pay."""

    id: str
    client: str
    email: str
    total: Money | None
    is_credited: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that is not an invoice to chase. With `problem`, it may be one that could not be read."""

    row: int
    label: str
    reason: str
    problem: bool = False
    client: str = ""
    id: str = ""

    def __str__(self) -> str:
        return f"Row {self.row}{f' ({self.label})' if self.label else ''}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Choices:
    """What the owner has settled about a layout. Each field is a flag of the command."""

    date_order: str | None = None
    decimal: str | None = None
    terms: int | None = None
    currency: str | None = None
    sheet: str | None = None
    column: dict[str, str] = field(default_factory=dict)  # By header, the field that it holds.
    status: dict[str, str] = field(default_factory=dict)  # By word, what it means.
    encoding: str | None = None

    def settled(self) -> dict[str, Any]:
        """The fields that are set, as JSON values."""
        return {name: value for name in self.__slots__ if (value := getattr(self, name)) not in (None, {})}

    def over(self, earlier: "Choices") -> "Choices":
        """These choices, and the earlier ones that they do not replace."""
        kept = {header: name for header, name in earlier.column.items() if name not in self.column.values()}
        ignored = {header: name for header, name in earlier.column.items() if name == "ignore"}
        single = replace(earlier, **self.settled())
        return replace(single, column=kept | ignored | self.column, status=earlier.status | self.status)

    def flags(self) -> str:
        """The choices as they would be typed."""
        single = [
            f"--{name.replace('_', '-')} {value}"
            for name, value in self.settled().items()
            if not isinstance(value, dict)
        ]
        columns = [f'--column "{name}={header}"' for header, name in self.column.items()]
        words = [f'--status "{word}={meaning}"' for word, meaning in self.status.items()]
        return " ".join(single + columns + words)


@dataclass
class Book:
    """Every row of a file, as an invoice, a credit or a skipped row."""

    layout: str = ""
    choices: Choices = field(default_factory=Choices)
    understood: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    is_encoding_assumed: bool = False
    shows_payments: bool = True
    unpaid: list[Invoice] = field(default_factory=list)
    paid: list[Paid] = field(default_factory=list)
    credits: dict[str, list[Money]] = field(default_factory=dict)  # By `name_key`.
    skipped: list[Skipped] = field(default_factory=list)

    def overdue(self, as_of: date) -> list[Invoice]:
        """The overdue invoices, oldest first."""
        return sorted((invoice for invoice in self.unpaid if invoice.due < as_of), key=lambda i: i.due)

    @cached_property
    def clients(self) -> dict[str, list[Invoice | Paid]]:
        """Each client's invoices, by `name_key`."""
        found: dict[str, list[Invoice | Paid]] = {}
        for invoices in (self.unpaid, self.paid):
            for invoice in invoices:
                found.setdefault(name_key(invoice.client), []).append(invoice)
        return found

    @cached_property
    def addresses(self) -> dict[str, list[str]]:
        """The addresses on each client's rows."""
        return {key: distinct_addresses(i.email for i in invoices) for key, invoices in self.clients.items()}

    @cached_property
    def unread(self) -> dict[str, list[Skipped]]:
        """Each client's rows that could not be read."""
        found: dict[str, list[Skipped]] = {}
        for row in self.skipped:
            if row.problem:
                found.setdefault(name_key(row.client), []).append(row)
        return found

    @cached_property
    def numbers(self) -> dict[str, list[Invoice | Paid]]:
        """The invoices, by `id_key`."""
        found: dict[str, list[Invoice | Paid]] = {}
        for invoice in self._all():
            if invoice.id:
                found.setdefault(id_key(invoice.id), []).append(invoice)
        return found

    def own(self, key: str, invoice_id: str) -> Invoice | Paid | None:
        """A client's invoice with this number."""
        return next((i for i in self.numbers.get(id_key(invoice_id), ()) if name_key(i.client) == key), None)

    def named(self, name: str) -> list[str]:
        """The clients that a name can mean: its exact match, else those with all its words, or such a job."""
        if name_key(name) in self.clients:
            return [name_key(name)]
        if not (words := name_words(name)):
            return []
        jobs = (i for i in self.unpaid if i.job and words <= name_words(f"{i.client} {i.job}"))
        return [key for key in self.clients if words <= name_words(key)] or _keys(jobs)

    def numbered(self, invoice_id: str) -> list[Invoice | Paid]:
        """The invoices with this number."""
        wanted = (id_key(text.strip()) for text in (invoice_id, invoice_id.lower().removeprefix("invoice")))
        return [invoice for key in dict.fromkeys(wanted) for invoice in self.numbers.get(key, ())]

    def find(self, text: str) -> list[str]:
        """The clients that a name, an invoice number or an address can mean."""
        if name_key(text) in self.clients:
            return [name_key(text)]
        if "@" in text:
            invoices = [invoice for invoice in self._all() if invoice.email.lower() == text.lower()]
        else:
            invoices = self.numbered(text)
        return _keys(invoices) or self.named(text)

    def _all(self) -> Iterable[Invoice | Paid]:
        return (invoice for invoices in self.clients.values() for invoice in invoices)


def _keys(invoices: Iterable[Invoice | Paid]) -> list[str]:
    return list(dict.fromkeys(name_key(invoice.client) for invoice in invoices))

"""Which file to read, and what newer exports than that one say."""

import glob
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.memory import Export, remembering
from surefoot.apps.chase.reading.reader import read_invoices
from surefoot.apps.chase.reading.sheets import load
from surefoot.apps.chase.records import Book, Choices, Invoice, Paid
from surefoot.apps.chase.text import id_key, name_key

_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".xlsb", ".ods")
_KEPT = 8


def latest(source: str, contacts: str = "") -> Path:
    """A file as it is named, or the newest table in a folder, or the newest match of a pattern."""
    path = Path(source)
    if path.is_dir():
        found = [file for file in path.glob("*") if file.suffix.lower() in _TABLES]
    elif not path.exists() and set(source) & set("*?"):
        found = list(map(Path, glob.glob(source.replace("[", "[[]"))))
    else:
        return path
    found = [file for file in found if file.is_file() and file.name[0] not in ".~" and str(file) != contacts]
    if not found:
        raise InputError(f"There is no CSV file or workbook in {source}. Export your invoices there.")
    return max(found, key=lambda file: (file.stat().st_mtime, file.name))


def note_export(home: Path, path: Path, export: Export) -> None:
    with remembering(home) as memory:
        others = [pair for pair in memory.exports.items() if pair[0] != str(path)]
        memory.exports = dict(
            [*sorted(others, key=lambda pair: pair[1].modified)[-_KEPT:], (str(path), export)]
        )


def age_in_days(export: Export) -> float:
    return (time.time() - export.modified) / 86_400


@dataclass(frozen=True)
class Newer:
    """An export that was saved after the one in hand. `book` is None if it cannot be read any more.

    Attributes:
        overlaps: It has one of the same invoices, so it is of the same business.
        is_alike: It has the same layout or one of the same clients, so it may be.
    """

    name: str
    seen: float
    book: Book | None
    overlaps: bool = False
    is_alike: bool = True

    @classmethod
    def read(cls, path: str, export: Export, own: Book, known: Mapping[str, Choices], today: date) -> "Newer":
        file = Path(path)
        with suppress(InputError):
            book = read_invoices(load(file), file.name, Choices(), known, today)
            withdrawn = {(id_key(row.id), name_key(row.client)) for row in book.skipped}
            overlaps = any(
                _same(invoice, book) or (id_key(invoice.id), client) in withdrawn
                for client, invoices in own.clients.items()
                for invoice in invoices
            )
            is_alike = book.layout == own.layout or bool(book.clients.keys() & own.clients.keys())
            return cls(file.name, export.seen, book, overlaps, is_alike)
        return cls(file.name, export.seen, None)

    def objection(self, invoice: Invoice, drafted: float | None) -> str | None:
        """Why the invoice must not be chased on the older file's word."""
        start = f"a newer export, {self.name},"
        now = _same(invoice, self.book) if self.book else None
        if isinstance(now, Paid):
            return f"{start} shows it as paid"
        if now:
            is_same = (now.balance.amount, now.due) == (invoice.balance.amount, invoice.due)
            return None if is_same else f"{start} has {now.balance}, due {now.due}; chase that file"
        if self.overlaps or (self.is_alike and drafted is not None and self.seen >= drafted):
            return (
                f"{start} {'does not list it as unpaid' if self.book else 'has been seen'}; chase that file"
            )
        return None


def _same(invoice: Invoice | Paid, book: Book) -> Invoice | Paid | None:
    def is_theirs(other: Invoice | Paid) -> bool:
        return (
            name_key(other.client) == name_key(invoice.client)
            or other.email.lower() == invoice.email.lower() != ""
        )

    return next(filter(is_theirs, book.numbers.get(id_key(invoice.id), ())), None)

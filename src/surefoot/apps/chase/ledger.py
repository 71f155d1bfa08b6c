"""Which invoices have been chased, and when: an append-only JSON Lines file that every run shares."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from surefoot import InputError
from surefoot.apps.chase.files import changing
from surefoot.apps.chase.money import Money
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import id_key, name_key

FORMAT = 1
_ADDED = ("balances", "paid", "stage", "subject", "message_id", "allowance")
State = Literal["reserved", "sent", "prepared", "released"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One reminder. A later line with the same `key` replaces this one.

    Attributes:
        key: The run and the draft.
        state: `reserved` is written before sending, so on its own it means "may have been sent".
        on: The date that the run took as today.
        at: The Unix time.
        invoices: The due date of each, by number.
        balances: What each had left to pay, as "GBP 850.00". Earlier releases stored none of what follows.
        paid: What had been paid of each, where the file said.
        allowance: The approval in advance under which it went, if nobody was asked.
        unknown: A later version's fields, which are written back as they came.
    """

    key: str
    state: State
    on: date
    at: float
    client: str
    to: str
    invoices: dict[str, str]
    balances: dict[str, str] = field(default_factory=dict)
    paid: dict[str, str] = field(default_factory=dict)
    stage: str = ""
    subject: str = ""
    message_id: str = ""
    allowance: str = ""
    unknown: dict[str, Any] = field(default_factory=dict)

    def asked(self, number: str) -> Money | None:
        currency, _, amount = self.balances.get(number, "").partition(" ")
        return Money(Decimal(amount), currency) if amount else None

    def went_to(self, client: str, to: str) -> bool:
        return name_key(self.client) == name_key(client) or self.to.lower() == to.lower()

    def covers(self, invoice: Invoice, due: str) -> bool:
        """A newer export may respell the client or move the date, and another business may use the number."""
        return self.went_to(invoice.client, invoice.email) or due == invoice.due.isoformat()

    def days_from(self, day: date) -> int:
        """Calendar days. A reminder sent under `--as-of` also counts from the day it really went."""
        days = abs(day - self.on).days
        return min(days, abs(day - date.fromtimestamp(self.at)).days) if day == date.today() else days


class Ledger:
    def __init__(self, home: Path) -> None:
        self._path = home / "chase" / "ledger.jsonl"
        self._entries: dict[str, Entry] = {}
        self._by_invoice: dict[str, dict[str, str]] = {}
        self._unasked: dict[tuple[str, date], set[str]] = {}
        self._offset = self._lines = 0
        self._lacks_line_end = False

    def refresh(self) -> None:
        """Take in what has been added. A last line cut short by a crash was never acted on."""
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                for line in file:
                    if line.endswith(b"\n") or _is_whole(line):
                        self._take(line)
                        self._offset += len(line)
                        self._lines += line.endswith(b"\n")
                        self._lacks_line_end = not line.endswith(b"\n")
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise InputError(f"Cannot read the ledger {self._path}: {error.strerror}.") from error

    def _take(self, line: bytes) -> None:
        if not line.strip():
            return
        where = f"{self._path}, line {self._lines + 1}"
        try:
            entry = _parse(line)
        except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
            raise InputError(
                f"{where} is damaged, so it is not known who has been chased. Mend or delete that line."
            ) from error
        if entry is None:
            raise InputError(f"{where} was written by a later surefoot. Upgrade surefoot.")
        for number, due in entry.invoices.items():
            self._by_invoice.setdefault(id_key(number), {})[entry.key] = due
        self._entries[entry.key] = entry
        if entry.allowance:
            keys = self._unasked.setdefault((entry.allowance, entry.on), set())
            (keys.discard if entry.state == "released" else keys.add)(entry.key)

    def entries(self) -> list[Entry]:
        """Every mail that went or may have gone, oldest first."""
        return [entry for entry in self._entries.values() if entry.state != "released"]

    def used(self, allowance: str, day: date) -> int:
        """How many mails went on a day under an approval in advance."""
        return len(self._unasked.get((allowance, day), ()))

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def history(self, invoice: Invoice) -> list[Entry]:
        """The reminders that an invoice has had, or may have had, oldest first."""
        found = (
            (self._entries[key], due) for key, due in self._by_invoice.get(id_key(invoice.id), {}).items()
        )
        return [entry for entry, due in found if entry.state != "released" and entry.covers(invoice, due)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Look and write as one act, so that two runs cannot both find an invoice free."""
        with changing(self._path):
            self.refresh()
            yield

    def write(self, entry: Entry, state: State) -> None:
        """Add a line, durably. The ledger must be `locked`."""
        data: dict[str, Any] = {each.name: getattr(entry, each.name) for each in fields(Entry)}
        data |= {"state": state, "at": time.time()}
        unknown = data.pop("unknown")
        data = {name: value for name, value in data.items() if value or name not in _ADDED}
        line = json.dumps({"format": FORMAT, **data, **unknown}, default=date.isoformat)
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.truncate(self._offset)
            file.write(b"\n" * self._lacks_line_end + f"{line}\n".encode())
            file.flush()
            os.fsync(file.fileno())
        self.refresh()


def _is_whole(line: bytes) -> bool:
    """An editor may save the file without its last line end."""
    try:
        json.loads(line)
    except ValueError:
        return False
    return True


def _parse(line: bytes) -> Entry | None:
    data = json.loads(line)
    if data.pop("format") != FORMAT:
        return None
    own = {each.name: data.pop(each.name) for each in fields(Entry)[:-1] if each.name in data}
    own |= {"on": date.fromisoformat(own["on"]), "invoices": dict(own["invoices"])}
    entry = Entry(**own, unknown=data)
    for number in entry.invoices:  # A damaged figure is to show now, with its line.
        entry.asked(number), Decimal(entry.paid.get(number, 0))
    return entry

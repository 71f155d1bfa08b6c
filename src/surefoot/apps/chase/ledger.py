"""Which invoices have been chased, and when: an append-only JSON Lines file that every run shares."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

from surefoot import InputError
from surefoot.apps.chase.files import changing
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import id_key, name_key

FORMAT = 1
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
        unknown: A later version's fields, which are written back as they came.
    """

    key: str
    state: State
    on: date
    at: float
    client: str
    to: str
    invoices: dict[str, str]
    unknown: dict[str, Any] = field(default_factory=dict)

    def covers(self, invoice: Invoice, due: str) -> bool:
        """A newer export may respell the client or move the date, and another business may use the number."""
        return (
            name_key(self.client) == name_key(invoice.client)
            or self.to.casefold() == invoice.email.casefold()
            or due == invoice.due.isoformat()
        )

    def days_from(self, day: date) -> int:
        """Calendar days. A reminder sent under `--as-of` also counts from the day it really went."""
        days = abs(day - self.on).days
        return min(days, abs(day - date.fromtimestamp(self.at)).days) if day == date.today() else days


class Ledger:
    def __init__(self, home: Path) -> None:
        self._path = home / "chase" / "ledger.jsonl"
        self._entries: dict[str, Entry] = {}
        self._by_invoice: dict[str, dict[str, str]] = {}
        self._offset = self._lines = 0

    def refresh(self) -> None:
        """Take in what has been added. A last line cut short by a crash was never acted on."""
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                for line in file:
                    if line.endswith(b"\n"):
                        self._take(line)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise InputError(f"Cannot read the ledger {self._path}: {error.strerror}.") from error

    def _take(self, line: bytes) -> None:
        where = f"{self._path}, line {self._lines + 1}"
        try:
            entry = _parse(line)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{where} is damaged, so it is not known who has been chased. Mend or delete that line."
            ) from error
        if entry is None:
            raise InputError(f"{where} was written by a later surefoot. Upgrade surefoot.")
        for number, due in entry.invoices.items():
            self._by_invoice.setdefault(id_key(number), {})[entry.key] = due
        self._entries[entry.key] = entry
        self._offset += len(line)
        self._lines += 1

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
        data = asdict(replace(entry, state=state, at=time.time()))
        unknown = data.pop("unknown")
        line = json.dumps({"format": FORMAT, **data, **unknown}, default=date.isoformat)
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.truncate(self._offset)
            file.write(f"{line}\n".encode())
            file.flush()
            os.fsync(file.fileno())
        self.refresh()


def _parse(line: bytes) -> Entry | None:
    data = json.loads(line)
    if data.pop("format") != FORMAT:
        return None
    own = {each.name: data.pop(each.name) for each in fields(Entry) if each.name != "unknown"}
    own |= {"on": date.fromisoformat(own["on"]), "invoices": dict(own["invoices"])}
    return Entry(**own, unknown=data)

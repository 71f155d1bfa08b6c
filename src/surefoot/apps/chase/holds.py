"""Holds and promises: whom not to chase for now."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.memory import Memory, Promise, remembering
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import fold, id_key, listed, long_date, name_key, name_words, one_line, quoted

Target = tuple[str, str]  # ("invoice", its `id_key`), or ("client", the `name_key`).


class Holds:
    """What the stored names mean in one file. A name that fits two clients holds both."""

    def __init__(self, memory: Memory, book: Book, as_of: date) -> None:
        self._reasons: dict[Target, str] = {}
        self._promises: dict[Target, Promise] = {}
        self.unmatched = [name for name in memory.holds if not _targets(name, memory, book)]
        for name, promise in memory.promises.items():
            targets = _targets(name, memory, book)
            if as_of <= promise.day:
                self._reasons |= dict.fromkeys(targets, f"promised to pay by {long_date(promise.day)}")
            elif len(targets) == 1:
                self._promises[targets[0]] = promise
        for name, until in memory.holds.items():
            if until is None or as_of <= until:
                reason = f"on hold until {long_date(until)}" if until else "on hold"
                self._reasons |= dict.fromkeys(_targets(name, memory, book), reason)

    def reason(self, invoice: Invoice) -> str | None:
        return next(filter(None, map(self._reasons.get, _names_of(invoice))), None)

    def broken_promise(self, invoices: Sequence[Invoice], thread: Sequence[Entry]) -> date | None:
        """The day of a promise about these invoices, if no mail has gone since."""
        days = [
            promise.day
            for invoice in invoices
            for promise in filter(None, map(self._promises.get, _names_of(invoice)))
            if (
                id_key(invoice.id) in map(id_key, promise.invoices)
                if promise.invoices
                else invoice.due <= promise.day
            )
            and not any(entry.on > promise.day for entry in thread)
        ]
        return max(days, default=None)


def _names_of(invoice: Invoice) -> list[Target]:
    return [("invoice", id_key(invoice.id)), ("client", name_key(invoice.client))]


def _targets(name: str, memory: Memory, book: Book) -> list[Target]:
    if invoices := book.numbered(name):
        return [("invoice", id_key(invoices[0].id))]
    address = memory.held_addresses.get(name)
    keys = book.find(name) or (book.find(address) if address else [])
    # Earlier releases matched "smith" to "Smith+Co", and such a hold must not lapse.
    if not keys and name in memory.holds and (words := set(fold(name).split())) and words == name_words(name):
        keys = [key for key in book.clients if words <= set(fold(key).split())]
    return [("client", key) for key in keys]


def resolve(name: str, book: Book | None, *, strict: bool) -> str:
    """A client's name in full, or an invoice number. Unless `strict`, one that is not in the file will do."""
    if not (name := one_line(name)):
        raise InputError("A client's name or an invoice number is needed, but the one given is empty.")
    if book is None or book.numbered(name):
        return name
    clients = [book.clients[key][0].client for key in book.find(name)]
    if len(clients) > 1 or (strict and not clients):
        cause = f"could be {listed(clients)}" if clients else "is no client or invoice in the file"
        raise InputError(f"{quoted(name)} {cause}. Give a name or number as --list shows it.")
    return clients[0] if clients else name


def hold(home: Path, name: str, until: date | None, book: Book | None) -> None:
    with remembering(home) as memory:
        _make_room(memory, name, book)
        memory.holds[name] = until


def promise(home: Path, name: str, day: date, book: Book | None, as_of: date) -> None:
    """Hold a client or an invoice through `day`. The next mail mentions it."""
    own = book.numbered(name) or book.clients.get(name_key(name), []) if book else []
    overdue = [invoice.id for invoice in own if isinstance(invoice, Invoice) and invoice.due < as_of]
    with remembering(home) as memory:
        _make_room(memory, name, book)
        memory.promises[name] = Promise(day, overdue)


def _make_room(memory: Memory, name: str, book: Book | None) -> None:
    _drop(memory, _same_as(name, memory, book))
    if book and len(found := book.addresses.get(name_key(name), [])) == 1:
        memory.held_addresses[name] = found[0]


def release(home: Path, name: str, book: Book | None) -> None:
    """End every hold and promise on what `name` means, however each was spelled."""
    with remembering(home) as memory:
        found = _same_as(name, memory, book)
        if not (found and book):
            found += _related(name, memory, book)
        if not found:
            standing = listed([quoted(held) for held in _stored(memory)], 30) or "none"
            raise InputError(f"{quoted(name)} does not name one hold. The holds are: {standing}.")
        _drop(memory, found)


def _stored(memory: Memory) -> list[str]:
    return list({**memory.holds, **memory.promises})


def _drop(memory: Memory, names: list[str]) -> None:
    for name in names:
        for stored in (memory.holds, memory.promises, memory.held_addresses):
            stored.pop(name, None)


def _same_as(name: str, memory: Memory, book: Book | None) -> list[str]:
    def is_same(held: str) -> bool:
        if id_key(name_key(held).removeprefix("invoice ")) == id_key(name_key(name).removeprefix("invoice ")):
            return True
        return book is not None and len(meant) == 1 and _targets(held, memory, book) == meant

    meant = _targets(name, memory, book) if book else []
    return list(filter(is_same, _stored(memory)))


def _related(name: str, memory: Memory, book: Book | None) -> list[str]:
    """A client's invoices, the client of a sole invoice, or holds under more or fewer of the same words."""
    if book and len(keys := book.find(name)) == 1:
        unpaid = [("invoice", id_key(i.id)) for i in book.clients[keys[0]] if isinstance(i, Invoice)]
        is_all = not book.numbered(name) or _targets(name, memory, book) == unpaid
        theirs = {("client", keys[0]), *unpaid} if is_all else set()
        return [
            held
            for held in _stored(memory)
            if (own := _targets(held, memory, book)) and theirs.issuperset(own)
        ]
    words = name_words(name)
    found = [held for held in _stored(memory) if words <= name_words(held) or name_words(held) <= words]
    longest = max(map(name_words, found), key=len, default=words)
    return found if words and all(name_words(held) <= longest for held in found) else []

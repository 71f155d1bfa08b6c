"""Putting clients and invoices on hold."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from surefoot import InputError
from surefoot.apps.chase.memory import remembering
from surefoot.apps.chase.records import Book
from surefoot.apps.chase.text import listed, name_key, one_line, quoted


def change_holds(
    home: Path, hold: Sequence[str], until: date | None, release: Sequence[str], book: Book | None
) -> dict[str, date | None]:
    """Add and end holds, and return those that stand. Given a book, a name must be in it."""
    with remembering(home) as memory:
        for name in release:
            del memory.holds[_matching(name, list(memory.holds))]
        for name in (_resolve(one_line(name), book) for name in hold):
            others = {held: day for held, day in memory.holds.items() if name_key(held) != name_key(name)}
            memory.holds = others | {name: until}
    return memory.holds


def _matching(name: str, holds: list[str]) -> str:
    words = set(name_key(name).split())
    found = [held for held in holds if name_key(held) == name_key(name)] or [
        held for held in holds if words and words <= set(name_key(held).split())
    ]
    if len(found) != 1:
        standing = listed([quoted(held) for held in holds], 30) or "none"
        raise InputError(f"{quoted(name)} does not name one hold. The holds are: {standing}.")
    return found[0]


def _resolve(name: str, book: Book | None) -> str:
    if not name:
        raise InputError("--hold needs a client's name or an invoice number.")
    if book is None or book.numbered(name):
        return name
    clients = [book.clients[key][0].client for key in book.find(name)]
    if len(clients) != 1:
        cause = f"could be {listed(clients)}" if clients else "is no client or invoice in the file"
        raise InputError(f"{quoted(name)} {cause}. Give --hold a name or number as --list shows it.")
    return clients[0]

"""`chase --list`: what was understood of a file, and what was skipped and why."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding

from surefoot.apps.chase import Desk
from surefoot.apps.chase.money import describe
from surefoot.apps.chase.text import name_key
from surefoot.apps.chase.views.reminders import MOST_DRAWN, show_table
from surefoot.terminal.console import note, stderr, stdout, text
from surefoot.terminal.text import count, one_line

_WIDE = 100


def show_book(desk: Desk) -> None:
    console, book = stdout(), desk.book
    _section(
        console, "Understood", [f"{name}: {value}" for name, value in book.understood.items()] + desk.notes()
    )
    _show_overdue(console, desk)
    later = sorted((invoice for invoice in book.unpaid if invoice.due >= desk.as_of), key=lambda i: i.due)
    _section(console, "Not overdue", (f"{i.id}, {i.client}: {i.balance}, due {i.due}" for i in later))
    if book.paid:
        _section(console, f"Paid: {count(len(book.paid), 'invoice')}", [", ".join(i.id for i in book.paid)])
    _section(console, "Could not be read", (str(row) for row in book.skipped if row.problem), "bad")
    _section(console, "Skipped", (str(row) for row in book.skipped if not row.problem))


def show_beside_json(desk: Desk) -> None:
    """What the JSON has no place for goes to standard error."""
    for line in desk.notes():
        note(line, "warn")
    _section(stderr(), "Skipped", map(str, desk.book.skipped))


def _show_overdue(console: Console, desk: Desk) -> None:
    overdue = desk.book.overdue(desk.as_of)
    total = f": {describe(invoice.balance for invoice in overdue)}" if overdue else ""
    console.print(text(f"{count(len(overdue), 'invoice')} overdue on {desk.as_of}{total}", "bold"))
    accounts = {account.key: account for account in desk.accounts()}
    rows = [
        (
            i.id,
            i.client,
            str(i.balance),
            str(i.due),
            str(i.days_overdue(desk.as_of)),
            accounts[name_key(i.client)].to,
        )
        for i in overdue
    ]
    headers = ("Invoice", "Client", "Balance", "Due", "Days", "E-mail")
    shown = len(headers) - (console.width < _WIDE)
    if rows:
        show_table(console, headers[:shown], [row[:shown] for row in rows])
    console.line()
    if shown < len(headers):
        _section(console, "Addresses", (f"{a.client}: {a.to}" for a in accounts.values() if a.to))
    _section(
        console,
        "Unapplied credit",
        (f"{a.client}: {describe(a.credit)}" for a in accounts.values() if a.credit),
    )
    left_out = (
        f"{account.client} ({', '.join(numbers)}): {reason}"
        for account in accounts.values()
        for reason, numbers in account.left_out.items()
    )
    _section(console, "Would not be chased now", left_out, "warn")


def _section(console: Console, title: str, lines: Iterable[str], style: str = "") -> None:
    if body := [one_line(line) for line in lines]:
        console.print(text(title, style or "bold"))
        if console.is_terminal and len(body) <= MOST_DRAWN:
            console.print(Padding(text("\n".join(body)), (0, 0, 0, 2), expand=False))
        else:
            console.file.writelines(f"  {line}\n" for line in body)
        console.line()

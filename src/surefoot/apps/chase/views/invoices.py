"""`chase --list`: what was understood of a file, and what was skipped and why."""

from rich.console import Console

from surefoot.apps.chase import Desk
from surefoot.apps.chase.money import describe
from surefoot.apps.chase.text import name_key
from surefoot.apps.chase.views.tables import show_section, show_table
from surefoot.launcher.options import print_json
from surefoot.terminal.console import note, stderr, stdout, text
from surefoot.terminal.text import count

_WIDE = 100


def show_list(desk: Desk, as_json: bool) -> None:
    if as_json:
        _show_json(desk)
        return
    console, book = stdout(), desk.book
    show_section(
        console, "Understood", [f"{name}: {value}" for name, value in book.understood.items()] + desk.notes()
    )
    _show_overdue(console, desk)
    later = sorted((invoice for invoice in book.unpaid if invoice.due >= desk.as_of), key=lambda i: i.due)
    show_section(console, "Not overdue", (f"{i.id}, {i.client}: {i.balance}, due {i.due}" for i in later))
    if book.paid:
        show_section(
            console, f"Paid: {count(len(book.paid), 'invoice')}", [", ".join(i.id for i in book.paid)]
        )
    show_section(console, "Could not be read", (str(row) for row in book.skipped if row.problem), "bad")
    show_section(console, "Skipped", (str(row) for row in book.skipped if not row.problem))


def _show_json(desk: Desk) -> None:
    """What the JSON has no place for goes to standard error."""
    for line in desk.notes():
        note(line, "warn")
    show_section(stderr(), "Skipped", map(str, desk.book.skipped))
    overdue = [
        {
            "id": invoice.id,
            "client": invoice.client,
            "email": desk.email_of(invoice),
            "balance": str(invoice.balance.amount),
            "currency": invoice.balance.code,
            "due": invoice.due.isoformat(),
            "days_overdue": invoice.days_overdue(desk.as_of),
        }
        for invoice in desk.book.overdue(desk.as_of)
    ]
    print_json({"as_of": desk.as_of.isoformat(), "overdue": overdue})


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
        show_table(console, headers[:shown], [row[:shown] for row in rows], figures=("Balance", "Days"))
    console.line()
    if shown < len(headers):
        show_section(console, "Addresses", (f"{a.client}: {a.to}" for a in accounts.values() if a.to))
    show_section(
        console,
        "Unapplied credit",
        (f"{a.client}: {describe(a.credit)}" for a in accounts.values() if a.credit),
    )
    left_out = (
        f"{account.client} ({', '.join(numbers)}): {reason}"
        for account in accounts.values()
        for reason, numbers in account.left_out.items()
    )
    show_section(console, "Would not be chased now", left_out, "warn")

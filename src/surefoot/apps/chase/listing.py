"""The invoices as a model reads them. The text has a bounded size, however long the file is."""

from collections.abc import Sequence
from typing import Literal

from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.money import Money, describe, totals
from surefoot.apps.chase.records import Invoice, Paid
from surefoot.apps.chase.text import count, listed, long_date, name_key, quoted

Status = Literal["paid", "unpaid", "overdue", "all"]
_MOST_LINES = 20
_MOST_CURRENCIES = 5


def listing(desk: Desk, status: Status, client: str) -> str:
    book, as_of = desk.book, desk.as_of
    keys = set(book.find(client)) if client else set()
    unpaid = book.overdue(as_of) if status == "overdue" else sorted(book.unpaid, key=lambda i: i.due)
    unpaid = [i for i in unpaid if status != "paid" and (not keys or name_key(i.client) in keys)]
    paid = [i for i in book.paid if status in ("paid", "all") and (not keys or name_key(i.client) in keys)]
    invoices: list[Invoice | Paid] = [*unpaid, *paid]
    noun = "invoice" if status == "all" else f"{status} invoice"
    lines = [f"No client is called {quoted(client)}, so this is everyone."] if client and not keys else []
    lines.append(f"{count(len(invoices), noun)} on {long_date(as_of)}.")
    lines += [_line(invoice, desk) for invoice in invoices[:_MOST_LINES]]
    if len(invoices) > _MOST_LINES:
        lines.append(f"{len(invoices) - _MOST_LINES:,} more are not shown. Pass client to see one client's.")
    if unpaid:
        lines += _sums(unpaid, "overdue" if status == "overdue" else "unpaid")
    if problems := sum(skipped.problem for skipped in book.skipped):
        lines.append(f"{count(problems, 'row')} of the file could not be read.")
    return "\n".join(lines)


def _line(invoice: Invoice | Paid, desk: Desk) -> str:
    start = f"Invoice {invoice.id[:40]}, {invoice.client[:80]}:"
    if isinstance(invoice, Paid):
        return f"{start} {invoice.total or ''} paid"
    days = invoice.days_overdue(desk.as_of)
    lateness = f"{count(days, 'day')} overdue" if days else "not overdue"
    return f"{start} {invoice.balance}, due {long_date(invoice.due)}, {lateness}"


def debts_by_currency(unpaid: Sequence[Invoice]) -> list[list[tuple[Money, str]]]:
    """For each currency, what each client owes, largest first."""
    by_client: dict[str, list[Invoice]] = {}
    for invoice in unpaid:
        by_client.setdefault(name_key(invoice.client), []).append(invoice)
    debts: dict[str, list[tuple[Money, str]]] = {}
    for own in by_client.values():
        for money in totals(invoice.balance for invoice in own):
            debts.setdefault(money.currency, []).append((money, own[0].client))
    return [sorted(own, key=lambda debt: -debt[0].amount) for own in debts.values()]


def _sums(unpaid: Sequence[Invoice], word: str) -> list[str]:
    """Totals and rankings ready to quote, since a model cannot be trusted to add."""
    lines = [f"Total {word}: {describe(invoice.balance for invoice in unpaid)}."]
    for ranked in debts_by_currency(unpaid)[:_MOST_CURRENCIES]:
        first, *others = [f"{name[:80]} ({money})" for money, name in ranked[:3]]
        lines.append(f"Most {word}: {first}" + (f", then {listed(others)}." if others else "."))
    return lines

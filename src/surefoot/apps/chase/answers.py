"""Answers to questions about the invoices, written by code for a model that cannot be trusted to."""

import re
from collections.abc import Sequence

from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.listing import debts_by_currency
from surefoot.apps.chase.money import describe
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import count, listed, long_date, name_key, name_words

_MOST_LINES = 20
_UNSURE = "I cannot tell just what you are asking, so here are the figures."


def answer(desk: Desk, question: str, kind: str | None) -> str:
    """Each paragraph says what it counts, so the wrong kind gives an answer that is true all the same."""
    book, as_of = desk.book, desk.as_of
    keys = clients_in(question, book)
    unpaid = sorted((i for i in book.unpaid if not keys or name_key(i.client) in keys), key=lambda i: i.due)
    overdue = [invoice for invoice in unpaid if invoice.due < as_of]
    later = unpaid[len(overdue) :]
    paid = [f"{i.id} ({i.client})" for i in book.paid if not keys or name_key(i.client) in keys]
    whose = listed([book.clients[key][0].client for key in keys]) or "all clients"
    parts = {
        "most": _most(unpaid, overdue),
        "total": f"From {whose}: {_sum(overdue, 'overdue')}, and {_sum(later, 'not yet due')}.",
        "oldest": f"Longest overdue: {_line(overdue[0], desk)}." if overdue else "",
        "overdue": _lines(f"Overdue from {whose}", overdue, desk),
        "upcoming": _lines(f"Not yet due from {whose}", later, desk),
        "paid": f"Paid by {whose}: {listed(paid, _MOST_LINES) or 'nothing in this file'}.",
    }
    kinds = {None: ["most", "total", "overdue"], "paid": ["paid", "total"]}.get(kind, [kind or ""])
    texts = [parts[one] for one in kinds if parts[one]] or [parts["total"]]
    if problems := sum(map(len, book.unread.values())):
        texts.append(f"This leaves out {count(problems, 'row')} that could not be read; --list names them.")
    return "\n\n".join([_UNSURE, *texts] if kind is None else texts)


def clients_in(text: str, book: Book) -> list[str]:
    """Those whose whole name is in a text, else those that a capitalised word or an invoice number means."""
    words = name_words(text)
    if whole := [key for key in book.clients if name_words(key) and name_words(key) <= words]:
        return [key for key in whole if not any(name_words(key) < name_words(other) for other in whole)]
    typed = re.findall(r"[^\s,?!'’]+", text[:500])
    names = [
        word.rstrip(".") for word in typed if (word[0].isupper() and len(word) > 2) or not word.isalpha()
    ]
    found = (book.find(name) for name in names if name.isalpha() or book.numbered(name))
    return list(dict.fromkeys(key for keys in found for key in keys))


def _most(unpaid: Sequence[Invoice], overdue: Sequence[Invoice]) -> str:
    rankings = debts_by_currency(unpaid)
    lines = []
    for (money, client), *others in rankings:
        late = [
            i.balance
            for i in overdue
            if (name_key(i.client), i.balance.currency) == (name_key(client), money.currency)
        ]
        tied = [name for other, name in others if other == money]
        where = f" in {money.currency}" if len(rankings) > 1 else ""
        if tied:
            lines.append(f"{listed([client, *tied])} owe the most{where}: {money} each.")
            continue
        share = "none" if not late else "all" if describe(late) == str(money) else describe(late)
        rest = f" Next: {listed([f'{name} ({other})' for other, name in others[:2]])}." if others else ""
        lines.append(f"{client} owes the most{where}: {money}, {share} of it overdue.{rest}")
    return "\n\n".join(lines)


def _sum(invoices: Sequence[Invoice], state: str) -> str:
    if not invoices:
        return f"nothing {state}"
    return f"{describe(i.balance for i in invoices)} {state}, on {count(len(invoices), 'invoice')}"


def _lines(title: str, invoices: Sequence[Invoice], desk: Desk) -> str:
    lines = [f"- {_line(invoice, desk)}" for invoice in invoices[:_MOST_LINES]]
    lines += [f"- {len(invoices) - _MOST_LINES:,} more, which --list shows"] * (len(invoices) > _MOST_LINES)
    return "\n".join([f"{title}:", *lines]) if lines else f"{title}: nothing."


def _line(invoice: Invoice, desk: Desk) -> str:
    late = f", {count(days, 'day')} overdue" if (days := invoice.days_overdue(desk.as_of)) else ""
    return f"{invoice.client}, invoice {invoice.id}: {invoice.balance}, due {long_date(invoice.due)}{late}"

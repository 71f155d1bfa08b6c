"""Reads a file into a `Book`. Every row ends up in an invoice, in a credit, or among the skipped."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from surefoot import InputError
from surefoot.apps.chase.money import Money
from surefoot.apps.chase.reading import layout
from surefoot.apps.chase.reading.balances import Figures, Interpreter
from surefoot.apps.chase.reading.cells import Ambiguous, Unreadable
from surefoot.apps.chase.reading.columns import Table, fingerprint
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.reading.lines import Line, Sorter
from surefoot.apps.chase.reading.merging import group, merge
from surefoot.apps.chase.reading.sheets import sheets
from surefoot.apps.chase.reading.vocabulary import answer_of
from surefoot.apps.chase.records import Book, Choices, Invoice, Paid, Skipped
from surefoot.apps.chase.text import listed, name_key, quoted

_NOT_CHASED = {"void": "cancelled or written off", "draft": "not issued yet", "held": "not to be chased"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def read_invoices(data: bytes, name: str, given: Choices, known: Mapping[str, Choices], today: date) -> Book:
    """Read an invoice file, with the choices `given` now and those `known` for each layout."""
    found = sheets(data, name)
    try:
        table, choices = layout.choose_table(found, given, known)
        layout.require_due_dates(table, choices)
        layout.refuse_unread_payments(table)
        layout.refuse_unread_tax(table)
        book = _Bookkeeper(table, choices, today, name).book
    except Ambiguous as refusal:
        raise InputError(f"{name}: {refusal}") from None
    if others := [quoted(sheet.name) for sheet in found if sheet is not table.sheet and sheet.rows]:
        book.understood["Sheets not read"] = listed(others, 30)
    return book


class _Bookkeeper:
    """Enters each document of a table in a book."""

    def __init__(self, table: Table, choices: Choices, today: date, name: str) -> None:
        rows = Sorter(table)
        if not table.has("client") and not any(line.client for line in rows.lines):
            raise layout.missing(table, "the client", '--column "client=HEADER"')
        self._table = table
        self._read = Interpreter(table, rows.lines, choices, today)
        self.book = Book(fingerprint(table.sheet.rows[table.header]), choices, skipped=rows.skipped)
        self._payments: dict[tuple[str, str], list[tuple[Line, Money]]] = {}
        # Payments go first, so that each can be set against the invoice whose number it carries.
        for lines in sorted(group(rows.lines, table), key=lambda lines: lines[0].kind != "payment"):
            try:
                self._enter(merge(lines, table), lines)
            except Unreadable as problem:
                self._skip(lines, str(problem), problem=True)
            except Ambiguous as refusal:
                raise InputError(f"{name}, row {lines[0].row}: {refusal}") from None
        for line, money in (payment for payments in self._payments.values() for payment in payments):
            self._credit([line], money, "an unapplied payment")
        self.book.skipped.sort(key=lambda skipped: skipped.row)
        self._explain()

    def _skip(self, lines: list[Line], reason: str, problem: bool = False) -> None:
        first = lines[0]
        label = ", ".join(filter(None, (first.id, first.client)))[:80]
        more = f" It takes rows {listed([str(line.row) for line in lines])}." if len(lines) > 1 else ""
        self.book.skipped.append(Skipped(first.row, label, reason + more, problem, first.client))

    def _credit(self, lines: list[Line], money: Money, what: str) -> None:
        if money.amount:
            self.book.credits.setdefault(name_key(lines[0].client), []).append(money)
        self._skip(lines, f"{what}, with {money} to the client's credit.")

    def _enter(self, line: Line, lines: list[Line]) -> None:
        if line.flaw:
            raise Unreadable(line.flaw)
        if line.kind == "other":
            return self._skip(lines, f"a {line.get('type')}, not a sales invoice.")
        status = self._read.status(line)
        if status in _NOT_CHASED:
            written = listed([str(value) for value in line.cells.get("status") or line.cells["paid"]])
            return self._skip(lines, f"{_NOT_CHASED[status]} ({written}).")
        if status == "paid" and line.kind != "payment":
            return self._settled(line, lines)
        figures = self._read.figures(line)
        if self._has_only_a_paid_date(line, figures, status):
            return self._settled(line, lines)
        balance = figures.money(self._read.balance(figures, status))
        credit = figures.money(abs(balance.amount))
        if line.kind == "payment":
            self._payments.setdefault((name_key(line.client), line.id), []).append((line, credit))
        elif line.kind == "credit" or (balance.amount < 0 and (figures.total or 0) <= 0):
            self._credit(lines, credit, "a credit note or payment")
        elif line.kind == "adjustment":
            self._skip(lines, f"a {line.get('type')}, not an invoice.")
        else:
            self._invoice(line, figures, balance)
            self._note_repeats(lines)
        return None

    def _has_only_a_paid_date(self, line: Line, figures: Figures, status: str | None) -> bool:
        when = line.get("paid_on")
        if when is None or status == "partial" or figures.amounts.get("paid") or "balance" in figures.amounts:
            return False
        if not readings(when):
            if not any(map(str.isdigit, str(when))) and answer_of(str(when)) != "paid":
                return False
            raise Unreadable(f"the date paid, {quoted(when)}, is not a date.")
        if status == "unpaid":
            raise Unreadable(f"it is marked as unpaid, but has a date paid ({when}).")
        return True

    def _settled(self, line: Line, lines: list[Line]) -> None:
        """What is marked as paid is never chased, so a slip in its other cells does no harm."""
        if line.kind != "invoice":
            return self._skip(lines, "a credit that has been used.")
        try:
            figures = self._read.figures(line)
        except (Unreadable, Ambiguous):
            figures = Figures({}, "")
        paid, total = figures.amounts.get("paid", Decimal(0)), figures.total or 0
        return self._paid(line, figures, figures.money(paid - total if 0 < total < paid else Decimal(0)))

    def _paid(self, line: Line, figures: Figures, overpaid: Money) -> None:
        total = figures.money(figures.total) if figures.total is not None else None
        self.book.paid.append(Paid(line.id, line.client, str(line.get("email") or ""), total))
        if overpaid.amount:
            self.book.credits.setdefault(name_key(line.client), []).append(overpaid)

    def _invoice(self, line: Line, figures: Figures, balance: Money) -> None:
        left = balance.amount - self._paid_on_other_rows(line, balance.currency)
        if left <= 0:
            return self._paid(line, figures, figures.money(abs(left)))
        if not line.id or not line.client:
            raise Unreadable(f"it has no {'client' if line.id else 'invoice number'}.")
        email, note = str(line.get("email") or ""), str(line.get("note") or "")
        due, issued = self._read.due(line), self._read.issued(line)
        self.book.unpaid.append(
            Invoice(line.id, line.client, email, figures.money(left), due, issued, note, line.row)
        )
        return None

    def _paid_on_other_rows(self, line: Line, currency: str) -> Decimal:
        key = (name_key(line.client), line.id)
        payments = (
            self._payments.get(key, []) if line.id and not self._table.has("balance", "owed", "paid") else []
        )
        if not payments or any(money.currency != currency for _, money in payments):
            return Decimal(0)
        for payment, money in self._payments.pop(key):
            self._skip([payment], f"a payment of {money}, taken off that invoice.")
        return sum((money.amount for _, money in payments), Decimal(0))

    def _note_repeats(self, lines: list[Line]) -> None:
        if not self._table.has("line_total", "item", "posting"):
            for line in lines[1:]:
                self._skip([line], f"the invoice of row {lines[0].row} again, counted once.")

    def _explain(self) -> None:
        table, understood = self._table, self.book.understood
        source = (
            f"sheet {quoted(table.sheet.name)}"
            if table.sheet.name
            else f"cells separated by {_SEPARATORS[table.sheet.separator]}"
        )
        understood["Table"] = f"{source}, header on row {table.header + 1}"
        roles = {"amount": "total", "owed": "total" if self._read.owed_is == "total" else "balance"}
        hidden = {"item", *(["amount"] if table.has("total") else [])}
        understood["Columns"] = ", ".join(
            f"{roles.get(name, name)}={table.label(index)}"
            for index, name in sorted((i, name) for name, indexes in table.columns.items() for i in indexes)
            if name not in hidden
        )
        if unused := [table.titles[index].text for index in table.unused() if table.titles[index].text]:
            understood["Not used"] = listed(unused, 12)
        if self._read.dates.order:
            understood["Dates"] = self._read.dates.order
        if self._read.amounts.mark == "comma":
            understood["Amounts"] = "decimal comma"
        if not table.has("status", "paid", "paid_on", "balance", "owed", "posting"):
            self.book.warnings.append(
                "No column says what has been paid, so every invoice counts as unpaid. "
                'If one does, pass --column "status=HEADER".'
            )

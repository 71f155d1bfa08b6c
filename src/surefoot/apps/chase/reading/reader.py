"""Reads a file into a `Book`. Every row ends up in an invoice, in a credit, or among the skipped."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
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
from surefoot.apps.chase.reading.setoffs import Allowed, Setoff, named_invoice, reduced
from surefoot.apps.chase.reading.sheets import Sheet, sheets
from surefoot.apps.chase.reading.vocabulary import answer_of
from surefoot.apps.chase.records import Book, Choices, Invoice, Paid, Skipped
from surefoot.apps.chase.text import addresses, id_key, listed, name_key, quoted

_NOT_CHASED = {"void": "cancelled or written off", "draft": "not issued yet", "held": "not to be chased"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def read_invoices(data: bytes, name: str, given: Choices, known: Mapping[str, Choices], today: date) -> Book:
    """Read an invoice file, with the choices `given` now and those `known` for each layout."""
    found = decoded(data, name, given.encoding, known)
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


def decoded(data: bytes, name: str, encoding: str | None, known: Mapping[str, Choices]) -> list[Sheet]:
    """An encoding is remembered by the header, which cannot be read without it."""
    for recalled in () if encoding else {choices.encoding for choices in known.values()} - {None}:
        with suppress(InputError):
            found = sheets(data, name, recalled)
            layouts = (known.get(one) for sheet in found for one in layout.possible_layouts(sheet))
            if any(choices and choices.encoding == recalled for choices in layouts):
                return found
    return sheets(data, name, encoding)


def _is_ticked(text: str) -> bool:
    return bool(text.strip("0.-–")) and answer_of(text) != "unpaid"


class _Bookkeeper:
    """Enters each document of a table in a book."""

    def __init__(self, table: Table, choices: Choices, today: date, name: str) -> None:
        rows = Sorter(table)
        if not table.has("client") and not any(line.client for line in rows.lines):
            raise layout.missing(table, "the client", '--column "client=HEADER"')
        self._table = table
        self._read = Interpreter(table, rows.lines, choices, today)
        self.book = Book(fingerprint(table.sheet.rows[table.header]), choices, skipped=rows.skipped)
        self._setoffs: list[Setoff] = []
        self._allowed: dict[int, Allowed] = {}  # By the invoice's row.
        for lines in group(rows.lines, table):
            try:
                self._enter(merge(lines, table), lines)
            except Unreadable as problem:
                self._skip(lines, str(problem), problem=True)
                self._setoffs.append(Setoff(lines, None))
            except Ambiguous as refusal:
                raise InputError(f"{name}, row {lines[0].row}: {refusal}") from None
        self._set_off()
        self.book.skipped.sort(key=lambda skipped: skipped.row)
        self._explain()

    def _skip(self, lines: list[Line], reason: str, problem: bool = False) -> None:
        first = lines[0]
        label = ", ".join(filter(None, (first.id, first.client)))[:80]
        more = f" It takes rows {listed([str(line.row) for line in lines])}." if len(lines) > 1 else ""
        self.book.skipped.append(Skipped(first.row, label, reason + more, problem, first.client, first.id))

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
            self._setoffs.append(Setoff(lines, credit, is_payment=True))
        elif line.kind == "credit" or (balance.amount < 0 and (figures.total or 0) <= 0):
            self._setoffs.append(Setoff(lines, credit))
        elif line.kind == "adjustment":
            self._skip(lines, f"a {line.get('type')}, not an invoice.")
        elif balance.amount > 0 and _is_ticked(str(line.get("disputed") or "")):
            self._skip(lines, f"not to be chased ({self._table.title('disputed').text}).")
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
        try:
            figures = self._read.figures(line)
        except (Unreadable, Ambiguous):
            figures = Figures({}, "")
        if line.kind != "invoice" or (figures.total or 0) < 0:
            money = None if figures.total is None else figures.money(abs(figures.total))
            if money is None:
                self._skip(lines, "a credit that has been used.")
            return self._setoffs.append(Setoff(lines, money, is_used=True))
        paid, total = figures.amounts.get("paid", Decimal(0)), figures.total or 0
        return self._paid(line, figures, figures.money(paid - total if 0 < total < paid else Decimal(0)))

    def _paid(self, line: Line, figures: Figures, overpaid: Money) -> None:
        total = figures.money(figures.total) if figures.total is not None else None
        self.book.paid.append(Paid(line.id, line.client, str(line.get("email") or ""), total))
        if overpaid.amount:
            self.book.credits.setdefault(name_key(line.client), []).append(overpaid)

    def _invoice(self, line: Line, figures: Figures, balance: Money) -> None:
        if balance.amount <= 0:
            return self._paid(line, figures, figures.money(abs(balance.amount)))
        if not line.id or not line.client:
            raise Unreadable(f"it has no {'client' if line.id else 'invoice number'}.")
        email, note, *extras = (
            str(line.get(name) or "") for name in ("email", "note", "language", "pay_link", "cc")
        )
        due, issued, paid = self._read.due(line), self._read.issued(line), figures.amounts.get("paid")
        if paid is None and self._table.has("paid") and balance.amount == figures.total:
            paid = Decimal(0)
        facts = (line.id, line.client, email, balance, due, issued, note, line.row)
        self.book.unpaid.append(Invoice(*facts, figures.total, paid and abs(paid), line.job, *extras))
        return None

    def _set_off(self) -> None:
        if not self._setoffs:
            return
        shared = Counter(id_key(invoice.id) for invoice in self.book.unpaid)
        invoices = {id_key(i.id): i for i in self.book.unpaid if shared[id_key(i.id)] == 1}
        settled = {id_key(paid.id): paid for paid in self.book.paid}
        for setoff in self._setoffs:
            line = setoff.lines[0]
            invoice = named_invoice(line, self._table, invoices)
            if not invoice and setoff.is_payment and (paid := named_invoice(line, self._table, settled)):
                self._skip(setoff.lines, f"a payment of invoice {paid.id}, which is paid.")
            else:
                self._apply(setoff, invoice, invoices)
        left = (i if shared[id_key(i.id)] > 1 else invoices.get(id_key(i.id)) for i in self.book.unpaid)
        self.book.unpaid = [invoice for invoice in left if invoice]

    def _apply(self, setoff: Setoff, invoice: Invoice | None, invoices: dict[str, Invoice]) -> None:
        lines, money = setoff.lines, setoff.money
        what = "a payment" if setoff.is_payment else "a credit"
        if invoice and (money is None or money.currency not in ("", invoice.balance.currency)):
            del invoices[id_key(invoice.id)]
            reason = f"row {lines[0].row} applies to it, and its amount cannot be taken off."
            label = f"{invoice.id}, {invoice.client}"[:80]
            self.book.skipped.append(Skipped(invoice.row, label, reason, True, invoice.client, invoice.id))
            invoice = None
        if money is None:
            return
        if invoice is None and setoff.is_used:
            self._skip(lines, "a credit that has been used.")
        elif invoice is None:
            self._credit(
                lines, money, "an unapplied payment" if setoff.is_payment else "a credit note or payment"
            )
        elif self._allowed.setdefault(invoice.row, Allowed(invoice, self._table)).takes(setoff):
            self._skip(lines, f"{what} of {money}, which the balance of {invoice.id} allows for.")
        else:
            self._skip(lines, f"{what} of {money}, taken off invoice {invoice.id}.")
            invoices[id_key(invoice.id)] = invoice = reduced(invoice, money.amount, setoff.is_payment)
            if invoice.balance.amount <= 0:
                del invoices[id_key(invoice.id)]
                whole = None if invoice.total is None else Money.rounded(invoice.total, money.currency)
                self.book.paid.append(
                    Paid(invoice.id, invoice.client, invoice.email, whole, not setoff.is_payment)
                )
                if over := -invoice.balance.amount:
                    self.book.credits.setdefault(name_key(invoice.client), []).append(
                        Money(over, money.currency)
                    )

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
        if jobs := list(dict.fromkeys(f"{i.job} under {i.client}" for i in self.book.unpaid if i.job)):
            understood["Jobs"] = listed(jobs)
        self._warn()

    def _warn(self) -> None:
        table = self._table
        texts = (text for i in self.book.unpaid for text in (i.client, i.id, i.email) if not text.isascii())
        if table.sheet.is_encoding_assumed and (names := list(dict.fromkeys(map(quoted, texts)))):
            self.book.is_encoding_assumed = True
            self.book.warnings.append(
                f"The file's encoding is not UTF-8. Read as Windows-1252, it has {listed(names, 3)}. "
                "If that is right, pass --encoding windows-1252; if not, name the file's own, such as "
                "--encoding windows-1250."
            )
        for index in () if table.has("email") else table.unused():
            if any(addresses(str(value)) for value in table.values(index, 20)):
                label = table.label(index)
                self.book.warnings.append(
                    f'If {quoted(label)} has the clients\' addresses, pass --column "email={label}".'
                )
        if not table.has("status", "paid", "paid_on", "balance", "owed", "posting"):
            self.book.shows_payments = False
            self.book.warnings.append(
                "No column says what has been paid, so every invoice counts as unpaid. "
                'If one does, pass --column "status=HEADER".'
            )

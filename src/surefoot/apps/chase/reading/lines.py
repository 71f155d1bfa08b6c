"""Sorts the rows under a header into lines of invoices, and the headings and totals between them."""

import re
from dataclasses import dataclass
from typing import Any

from surefoot.apps.chase.reading.amounts import is_amount
from surefoot.apps.chase.reading.cells import Cell, cell
from surefoot.apps.chase.reading.columns import MONEY, Table, fingerprint
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.reading.vocabulary import TOTAL_ROW, TYPES, squash
from surefoot.apps.chase.records import Skipped
from surefoot.apps.chase.text import fold, quoted

# What QuickBooks and Xero write above a group of rows when the group is an age, not a client.
_AGE = re.compile(r"current|older|(\d+ )+(or more |and over )?(days?|months?)( past due| overdue)?")
_OF_A_DOCUMENT = {"type", "status", "email", "line_total"}


@dataclass(slots=True)
class Line:
    """A row that is an invoice, or part of one. `cells` leaves out the empty ones."""

    row: int
    id: str
    client: str
    kind: str
    cells: dict[str, list[Cell]]
    raw: list[Any]
    flaw: str | None = None

    def get(self, name: str) -> Cell | None:
        return self.cells[name][0] if name in self.cells else None


class Sorter:
    """Goes down a table, keeping track of the client whose heading the rows are under."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._layout = fingerprint(table.sheet.rows[table.header])
        self._width = max(len(table.sheet.rows[table.header]), len(table.titles))
        self._headings: list[str] = []
        self.lines: list[Line] = []
        self.skipped: list[Skipped] = []
        for number, row in enumerate(table.sheet.rows[: table.header], 1):
            if filled := _filled(row):
                self._skip(number, filled[0], "above the header.")
        for number, row in table.rows():
            if any(str(value).strip() for value in row):
                self._sort(number, row)

    def _skip(self, number: int, label: Cell, reason: str) -> None:
        self.skipped.append(Skipped(number, str(label)[:60], reason))

    def _sort(self, number: int, row: list[Any]) -> None:
        cells = {
            name: values
            for name, indexes in self._table.columns.items()
            if (values := [value for i in indexes if i < len(row) and (value := cell(row[i])) != ""])
        }
        # A spreadsheet may have written the number 1042 as '1042 or 1042.0.
        invoice_id = re.sub(r"^'|^(\d+)\.0$", r"\1", str(cells.get("id", [""])[0]))
        line = Line(number, invoice_id, "", "invoice", cells, row)
        if self._is_furniture(line):
            return
        line.client = str(line.get("client") or (self._headings[-1] if self._headings else ""))
        line.kind = TYPES.get(squash(str(line.get("type") or "")), "invoice")
        if self._table.sheet.separator and _filled(row[self._width :]):
            line.flaw = (
                f"it has more cells than the header. Put quotation marks round any value with a "
                f"{quoted(self._table.sheet.separator)} in it."
            )
        if self._table.has("posting") and "receivable" not in str(cells.get("account", "")).casefold():
            self._skip(number, line.id, "not a posting to accounts receivable.")
        else:
            self.lines.append(line)

    def _is_furniture(self, line: Line) -> bool:
        """Record a row that holds no invoice, and say whether this is one."""
        has_money = any(name in line.cells for name in MONEY)
        has_date = any(readings(value) for name in ("due", "issued") for value in line.cells.get(name, ()))
        if has_date and (has_money or line.id):
            return False
        filled = _filled(line.raw)
        if not filled:
            return True
        words = [fold(value) for value in filled if isinstance(value, str) and not is_amount(value)]
        totals = [word for word in words if TOTAL_ROW.match(word) or word.endswith(" of total")]
        if fingerprint(line.raw) == self._layout:
            self._skip(line.row, filled[0], "the header again.")
        elif not has_money and (len(filled) == 1 or (not line.cells and cell(line.raw[0]))):
            self._heading(line, str(filled[0]))
        elif totals and not (any(map(str.isdigit, line.id)) and "client" in line.cells):
            self._close(totals[0])
            self._skip(line.row, next(v for v in filled if fold(str(v)) == totals[0]), "a total.")
        elif line.id or "client" in line.cells or (has_money and line.cells.keys() & _OF_A_DOCUMENT):
            return False
        else:
            self._skip(line.row, filled[0], "no invoice number, client or date: a total or a note.")
        return True

    def _heading(self, line: Line, text: str) -> None:
        names_client = "client" in line.cells or not self._table.has("client")
        if self._table.has("client"):
            self._headings.clear()
        if names_client and not text.isdigit() and not _AGE.fullmatch(fold(text)):
            self._headings.append(text)
        self._skip(line.row, text, "a heading or a note.")

    def _close(self, total: str) -> None:
        """After a sub-customer's total, the rows belong to its parent again."""
        names = [fold(heading) for heading in self._headings]
        closed = re.sub(r"^total (for )?", "", total)
        del self._headings[len(names) - 1 - names[::-1].index(closed) if closed in names else 0 :]


def _filled(row: list[Any]) -> list[Cell]:
    return [value for value in map(cell, row) if value != ""]

"""Sorts the rows under a header into lines of invoices, and the headings and totals between them."""

import re
from dataclasses import dataclass
from typing import Any

from surefoot.apps.chase.reading.amounts import is_amount
from surefoot.apps.chase.reading.cells import Cell, cell
from surefoot.apps.chase.reading.columns import MONEY, Table, fingerprint
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.reading.groups import Heading, Outline, jobs_in
from surefoot.apps.chase.reading.vocabulary import TOTAL_ROW, TYPES, squash
from surefoot.apps.chase.records import Skipped
from surefoot.apps.chase.text import fold, name_key, quoted

_QUICKBOOKS = {"openbalance", "customerfullname", "customerjob"}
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
    job: str = ""

    def get(self, name: str) -> Cell | None:
        return self.cells[name][0] if name in self.cells else None


class Sorter:
    """Goes down a table, keeping track of the client whose heading the rows are under."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._layout = fingerprint(table.sheet.rows[table.header])
        self._width = max(len(table.sheet.rows[table.header]), len(table.titles))
        self._outline = Outline()
        self._under: list[tuple[Line, Heading]] = []
        self.lines: list[Line] = []
        self.skipped: list[Skipped] = []
        for number, row in enumerate(table.sheet.rows[: table.header], 1):
            if filled := _filled(row):
                self._skip(number, filled[0], "above the header.")
        for number, row in table.rows():
            if any(str(value).strip() for value in row):
                self._sort(number, row)
        self._name_by_headings()
        self._part_jobs()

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
        line.client = str(line.get("client") or "")
        if heading := self._outline.enter_row():
            self._under.append((line, heading))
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
            total = str(next(value for value in filled if fold(str(value)) == totals[0]))
            self._outline.close(total)
            self._skip(line.row, total, "a total.")
        elif line.id or "client" in line.cells or (has_money and line.cells.keys() & _OF_A_DOCUMENT):
            return False
        else:
            self._skip(line.row, filled[0], "no invoice number, client or date: a total or a note.")
        return True

    def _heading(self, line: Line, text: str) -> None:
        column, written = next((at, str(value)) for at, value in enumerate(line.raw) if cell(value) != "")
        if "client" in line.cells or not self._table.has("client"):
            self._outline.open(text, (column, len(written) - len(written.lstrip())))
        else:
            self._outline.current = None
        self._skip(line.row, text, "a heading or a note.")

    def _name_by_headings(self) -> None:
        self._outline.settle()
        for line, heading in self._under:
            if name_key(line.client) in ("", name_key(heading.text)):
                line.client, line.job = heading.customer.text, heading.text if heading.parent else ""
                line.flaw = line.flaw or heading.doubt

    def _part_jobs(self) -> None:
        for line in self.lines:
            if (parent := line.get("parent")) and name_key(str(parent)) != name_key(line.client):
                line.client, line.job = str(parent), line.client
        is_quickbooks = any(title.words in _QUICKBOOKS for title in self._table.titles)
        jobs = jobs_in([(line.client, str(line.get("email") or "")) for line in self.lines], is_quickbooks)
        for line in self.lines:
            line.client, line.job = jobs.get(line.client, (line.client, line.job))


def _filled(row: list[Any]) -> list[Cell]:
    return [value for value in map(cell, row) if value != ""]

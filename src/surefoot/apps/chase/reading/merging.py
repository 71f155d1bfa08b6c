"""Joins the rows that share an invoice number, or refuses them where they disagree."""

import unicodedata
from collections.abc import Iterable

from surefoot.apps.chase.reading.cells import Ambiguous, Cell, cell
from surefoot.apps.chase.reading.columns import Table
from surefoot.apps.chase.reading.lines import Line
from surefoot.apps.chase.text import listed, name_key, quoted

_ONE_PER_INVOICE = ("status", "due", "issued", "currency", "balance", "owed", "total", "amount", "paid")


def group(lines: Iterable[Line], table: Table) -> list[list[Line]]:
    """The lines of each document, in the file's order. A line with no number stands alone."""
    sums_lines = table.has("line_total") and not table.has("balance", "owed", "total", "amount")
    groups: dict[object, list[Line]] = {}
    last: Line | None = None
    for line in lines:
        if (
            sums_lines
            and last
            and not line.id
            and line.client in ("", last.client)
            and "line_total" in line.cells
        ):
            last.flaw = (
                f"row {line.row} has a line total but no invoice number, and may belong to this invoice."
            )
        # Suppliers' bills and cheques are numbered by other people, so their numbers may repeat.
        shares_number = line.id and line.kind in ("invoice", "credit")
        groups.setdefault((line.kind, line.id.casefold()) if shares_number else line.row, []).append(line)
        last = line
    return list(groups.values())


def merge(lines: list[Line], table: Table) -> Line:
    """One line with the document's own cells, and all of its line totals."""
    first = lines[0]
    if len(lines) == 1:
        return first
    merged = Line(first.row, first.id, "", first.kind, {}, first.raw, job=first.job)
    is_ledger = table.has("posting")
    for line in lines:
        if merged.client and line.client and name_key(line.client) != name_key(merged.client):
            raise _disagreement(first, line, "client", merged.client, line.client)
        merged.client = merged.client or line.client
        merged.flaw = merged.flaw or line.flaw
        for name, values in line.cells.items():
            if name in ("line_total", "posting") or (is_ledger and name == "issued"):
                merged.cells.setdefault(name, []).extend(values)
            elif _differ(merged.cells.setdefault(name, values), values) and name in _ONE_PER_INVOICE:
                hint = name in ("amount", "total") and not table.has("line_total", "balance", "owed")
                flag = f' If each row is one line of it, pass --column "line_total={table.title(name).text}".'
                earlier, later = (listed(list(map(str, cells))) for cells in (merged.cells[name], values))
                raise _disagreement(first, line, table.title(name).text, earlier, later, flag if hint else "")
    _refuse_unclear_repeat(lines, table)
    return merged


def _differ(earlier: list[Cell], later: list[Cell]) -> bool:
    def plain(value: Cell) -> str:
        return unicodedata.normalize("NFKC", str(value)).casefold().rstrip(".")

    return earlier != later and list(map(plain, earlier)) != list(map(plain, later))


def _disagreement(first: Line, line: Line, what: str, earlier: str, later: str, flag: str = "") -> Ambiguous:
    return Ambiguous(
        f"invoice {first.id} is also on row {line.row}, with a different {what} ({quoted(earlier)} and "
        f"{quoted(later)}). Correct the file so that each invoice has a number of its own.{flag}"
    )


def _refuse_unclear_repeat(lines: list[Line], table: Table) -> None:
    """The same "Amount" on two rows is either the total, repeated, or two lines at one price."""
    if not table.has("amount") or table.has("total", "balance", "owed", "line_total", "item", "posting"):
        return
    priced = [line for line in lines if "amount" in line.cells]
    if len({tuple(map(cell, line.raw)) for line in priced}) > 1:
        header = table.title("amount").text
        raise Ambiguous(
            f"invoice {priced[0].id} is also on row {priced[1].row}, with the same {header}. If that is the "
            f'invoice\'s total, pass --column "total={header}"; if each row is one line of it, '
            f'--column "line_total={header}".'
        )

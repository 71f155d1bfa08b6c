"""Decides whether a table's columns are enough to tell what is owed, and asks where they are not."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from surefoot.apps.chase.reading.amounts import is_amount
from surefoot.apps.chase.reading.cells import Ambiguous, Cell, cell
from surefoot.apps.chase.reading.columns import AMOUNTS, Table, find_table, fingerprint, map_columns
from surefoot.apps.chase.reading.dates import readings
from surefoot.apps.chase.reading.sheets import HEAD_ROWS, Sheet
from surefoot.apps.chase.reading.vocabulary import PAYMENT_HEADER, TAX_HEADER, answer_of, status_of
from surefoot.apps.chase.records import Choices
from surefoot.apps.chase.text import fold, listed, quoted

_SAMPLE = 5000


def choose_table(sheets: list[Sheet], given: Choices, known: Mapping[str, Choices]) -> tuple[Table, Choices]:
    """The table of invoices, with its columns mapped, and the choices that apply to it."""
    names = listed([quoted(sheet.name) for sheet in sheets], 30)
    recalled = [(sheet, given.over(_recall(sheet, known))) for sheet in sheets]
    picked = [pair for pair in recalled if pair[0].name.casefold() == (pair[1].sheet or "\0").casefold()]
    if given.sheet and not picked and sheets and sheets[0].name:
        raise Ambiguous(f"there is no sheet called {quoted(given.sheet)}. Give --sheet one of {names}.")
    found = [
        (table, choices)
        for sheet, choices in picked or recalled
        if (table := find_table(sheet, choices.column))
    ]
    if not found:
        raise Ambiguous(
            f"there is no header in the first {HEAD_ROWS} rows. Add a row that names the columns, "
            "such as: invoice, client, email, amount, currency, due date, status."
        )
    usable, refusals = [], []
    for table, choices in found:
        try:
            map_columns(table, choices.column)
            _require_columns(table)
            usable.append((table, replace(choices, sheet=table.sheet.name if picked else None)))
        except Ambiguous as refusal:
            refusals.append((len(table.columns), refusal))
    if not usable:
        raise max(refusals, key=lambda pair: pair[0])[1]
    usable = [pair for pair in usable if pair[0].values(pair[0].columns["id"][0])] or usable[:1]
    if len(usable) > 1:
        names = listed([quoted(table.sheet.name) for table, _ in usable], 30)
        raise Ambiguous(f"the sheets {names} all hold invoices. Pass --sheet NAME.")
    return usable[0]


def _recall(sheet: Sheet, known: Mapping[str, Choices]) -> Choices:
    return next((known[layout] for layout in possible_layouts(sheet) if layout in known), Choices())


def possible_layouts(sheet: Sheet) -> list[str]:
    """The fingerprint of each row that could be the header, which may not be found without its choices."""
    return [fingerprint(row) for row in sheet.rows[:HEAD_ROWS]]


def missing(table: Table, what: str, flag: str) -> Ambiguous:
    """The refusal of a table that lacks a column."""
    return Ambiguous(
        f"no column of row {table.header + 1} gives {what}. Pass {flag}. The headers are {table.headers()}."
    )


def _require_columns(table: Table) -> None:
    needs = {"id": ("the invoice number", ("id",)), "total": ("the amount", AMOUNTS)}
    lacking = {name: what for name, (what, fields) in needs.items() if not table.has(*fields)}
    if lacking:
        flags = " ".join(f'--column "{name}=HEADER"' for name in lacking)
        raise missing(table, " or ".join(lacking.values()), flags)


def require_due_dates(table: Table, choices: Choices) -> None:
    if table.has("due") or (table.has("issued") and (table.has("terms") or choices.terms is not None)):
        return
    if table.has("issued"):
        flag = f'--terms DAYS to count it from {quoted(table.title("issued").text)}, or --column "due=HEADER"'
    else:
        flag = '--column "due=HEADER", or --column "issued=HEADER" with --terms DAYS'
    raise missing(table, "the due date", flag)


def refuse_unread_payments(table: Table) -> None:
    """Passing over a column that records payments would chase a client who has paid."""
    statuses = {
        status_of(str(v)) for index in table.columns.get("status", ()) for v in set(table.values(index))
    }
    is_silent = not table.has("paid", "paid_on", "balance", "owed", "posting") and "paid" not in statuses
    for index in table.unused():
        label, header = table.label(index), fold(table.titles[index].text)
        meaning = None
        if not table.has("status", "posting") and _holds_statuses(table, index):
            meaning = "status"
        elif PAYMENT_HEADER.search(header) and not table.has("balance", "owed", "posting"):
            meaning = _payment_field(table, index, header)
        if not meaning and is_silent:
            meaning = _field_by_cells(table, index)
        if meaning:
            also = "".join(f' --column "paid={table.label(i)}"' for i in table.columns.get("paid", ()))
            raise Ambiguous(
                f"the column {quoted(label)} may show what has been paid or is not to be chased. If so, pass "
                f'--column "{meaning}={label}"{also if meaning == "paid" else ""}; '
                f'if not, --column "ignore={label}".'
            )


def _holds_statuses(table: Table, index: int) -> bool:
    """A balance shows what has been paid, but not what was never issued."""
    meanings = [status_of(str(value)) for value in set(table.values(index))]
    if not table.has("balance", "paid") and ("paid" in meanings or "void" in meanings):
        return True
    return all(meanings) and any(meaning in ("void", "draft", "held") for meaning in meanings)


def _field_by_cells(table: Table, index: int) -> str | None:
    """Whatever its header, a column may hold the day of each payment, a tick, or the amount again."""
    values = table.values(index, _SAMPLE)
    if not values or (
        table.has("status") and len(values) == len(table.values(table.columns["id"][0], _SAMPLE))
    ):
        return None
    if all(answer_of(str(value)) for value in values):
        return "paid" if any(answer_of(str(value)) == "paid" for value in values) else None
    if dated := _beside(table, index, "issued") or _beside(table, index, "due"):
        days = [
            (max(readings(own).values()), min(readings(other).values()))
            for own, other in dated
            if _is_day(own) and readings(other)
        ]
        # A day of ordering or of delivery does not come after the invoice.
        is_later = any(own > other for own, other in days) or not table.has("issued")
        if 2 * len(days) > len(dated) and is_later:
            return "paid_on"
    priced = _beside(table, index, next(name for name in AMOUNTS if table.has(name)))
    repeats = [own == whole for own, whole in priced]
    is_partly_filled = len(priced) < len(table.values(table.columns["id"][0], _SAMPLE)) or any(
        not set(str(own)) & set("123456789") for own, _ in priced
    )
    return "paid" if any(repeats) and is_partly_filled else None


def _is_day(value: Cell) -> bool:
    """A bare figure can be read as a date too, but is more often a reference."""
    return bool(readings(value)) and not is_amount(value)


def _beside(table: Table, index: int, name: str) -> list[tuple[Cell, Cell]]:
    """A column's cells, each with the same row's cell of a field."""
    if not table.has(name):
        return []
    other = table.columns[name][0]
    rows = (row for _, row in islice(table.rows(), _SAMPLE) if len(row) > max(index, other))
    return [(own, cell(row[other])) for row in rows if (own := cell(row[index])) != ""]


def refuse_unread_tax(table: Table) -> None:
    """Beside a tax column, a plain "Amount" may or may not be what the client was asked to pay."""
    if not table.has("amount") or table.has("total", "balance", "owed"):
        return
    for index in table.unused():
        if TAX_HEADER.fullmatch(fold(table.titles[index].text)) and any(
            map(is_amount, _figures(table, index))
        ):
            amount, tax = table.label(table.columns["amount"][0]), table.label(index)
            raise Ambiguous(
                f"{quoted(amount)} may or may not include {quoted(tax)}. If it does, pass "
                f'--column "total={amount}"; to add the two, also --column "total={tax}".'
            )


def _figures(table: Table, index: int) -> list[Cell]:
    """The cells of a column that hold a figure other than zero."""
    return [value for value in set(table.values(index)) if set(str(value)) & set("123456789")]


def _payment_field(table: Table, index: int, header: str) -> str | None:
    if any(word in header.split() for word in ("id", "ref", "reference", "no", "number", "method", "days")):
        return None
    values = _figures(table, index)
    if any(map(is_amount, values)):
        return "balance" if "balance" in header or "outstanding" in header else "paid"
    says_paid = "paid" in header or "received" in header
    return (
        "paid_on"
        if says_paid and not table.has("paid_on", "status", "paid") and any(map(readings, values))
        else None
    )

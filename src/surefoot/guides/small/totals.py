"""Picking the first rows by a column, and adding one up."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from surefoot.guides.small.meaning import STRONG, Meaning
from surefoot.guides.small.query import Query
from surefoot.guides.small.table import Column, Part, Row, Table, cell, shown
from surefoot.guides.small.tagger import Span
from surefoot.guides.small.work import Stuck
from surefoot.text.values import amount, figure, moment, words

_TERMS_SHOWN = 8


def _quantity(value: Any) -> Decimal | None:
    return Decimal(len(value)) if isinstance(value, list) else amount(value)


def best(table: Table, pick: Span, column: Column, count: int) -> tuple[list[Row], str]:
    """The first rows by a column, with any that tie, and the word for that end of it."""
    is_time = table.kind(column) == "moment"
    highest = pick.tag == "max" or pick.tag == ("new" if is_time or "year" in words(column[1]) else "old")
    clocks = [c for c in table.columns if table.kind(c) == "moment" and "-" not in table.values(c)[0]]

    def key(row: Row) -> Any:
        value = cell(row, column)
        return (
            [moment(value), *(moment(cell(row, c)) or "" for c in clocks[:1])]
            if is_time
            else _quantity(value)
        )

    usable = [row for row in table.rows if (moment if is_time else _quantity)(cell(row, column)) is not None]
    ranked = sorted(usable, key=key, reverse=highest)
    word = ("earliest", "latest")[highest] if is_time else ("lowest", "highest")[highest]
    return [row for n, row in enumerate(ranked) if n < count or key(row) == key(ranked[count - 1])], word


def grouped(meaning: Meaning, table: Table, query: Query, measure: Column) -> tuple[Table, Column]:
    """For "which customer has the most orders" or "spent the most in total": a row for each customer."""
    noun, thing = table.parts[table.grain].noun, query.things[0] if query.things else "who"
    repeating = [
        c for c in table.columns if table.kind(c) == "text" and len(table.values(c)) < len(table.rows)
    ]
    titles = {
        c: table.parts[c[0]].noun if c[1] == table.parts[c[0]].key else table.title(c) for c in repeating
    }
    near, column = max(((meaning.near(thing, title), c) for c, title in titles.items()), default=(0, measure))
    counts = max(meaning.near(phrase, noun) for phrase in (query.picks[0].text, *query.things[1:]))
    counts = counts >= max(STRONG, meaning.near(query.picks[0].text, table.title(measure)))
    if near < max(STRONG, meaning.near(thing, noun)) or not (
        counts or (query.added and table.kind(measure) == "number")
    ):
        return table, measure
    name, sums = "count" if counts else f"sum of {table.title(measure)}", defaultdict[str, Decimal](Decimal)
    for row in table.rows:
        sums[table.label(row, column[0]) if column[0] != table.grain else shown(cell(row, column))] += (
            1 if counts else amount(cell(row, measure)) or 0
        )
    records = [
        {column[1]: key, name: float(value) if value % 1 else int(value)} for key, value in sums.items()
    ]
    return Table.of(Part("", titles[column], many=True), records), (0, name)


def total(table: Table, operation: str, column: Column) -> tuple[Decimal, str, str]:
    """A sum, an average or a difference, its working, and the word for it."""
    cells = [cell(row, column) for row in table.rows if cell(row, column) not in (None, "")]
    numbers = [number for value in cells if (number := amount(value)) is not None]
    units = {value.strip("-0123456789.,") for value in cells if isinstance(value, str)}
    units |= {
        str(value)
        for c in table.columns
        if words(c[1])[-1:] == ("currency",)
        for value in table.values(c)[1:]
    }
    if not numbers or len(numbers) < len(cells) or (operation == "diff" and len(numbers) != 2):
        raise Stuck("I could not tell which figures to use.", table.listing([column]))
    if len(units) > any(isinstance(value, str) for value in cells):
        raise Stuck("These figures are not all in one unit or currency.", table.listing())
    if operation == "diff":
        return (
            max(numbers) - min(numbers),
            f"{figure(max(numbers))} - {figure(min(numbers))}",
            "Difference in",
        )
    rest = f" + {len(numbers) - _TERMS_SHOWN} more" * (len(numbers) > _TERMS_SHOWN)
    working = " + ".join(map(figure, numbers[:_TERMS_SHOWN])) + rest
    if operation == "avg":
        mean = sum(numbers, Decimal()) / len(numbers)
        return round(mean, max(2, 2 - mean.adjusted())), f"({working}) / {len(numbers)}", "Average"
    return sum(numbers, Decimal()), working, "Total"

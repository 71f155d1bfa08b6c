"""Results joined side by side: each row has a record from each `Part`."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from surefoot.guides.small.meaning import spaced
from surefoot.guides.small.records import BARE, TEXT, Record, is_code, is_key, name_fields, own_key
from surefoot.text.values import amount, moment

Column = tuple[int, str]
"""A part's place, and a field of its records."""
Row = tuple[Record, ...]
_ROWS_SHOWN = 100
Kind = Literal["number", "moment", "flag", "text", "list", "empty"]


@dataclass(frozen=True)
class Part:
    """Where records came from.

    Attributes:
        noun: What they are, in the tool's words.
        link: The column that led here.
        many: They came as a list.
        given: The fields that are the call's arguments, and not its result.
        cut: The list goes on past what was read.
    """

    tool: str
    noun: str
    link: Column | None = None
    many: bool = False
    key: str | None = None
    given: tuple[str, ...] = ()
    cut: bool = False


@dataclass(frozen=True)
class Table:
    parts: tuple[Part, ...]
    rows: list[Row]

    @classmethod
    def of(cls, part: Part, records: list[Record]) -> "Table":
        return cls((replace(part, key=own_key(records)),), [(record,) for record in records])

    def having(self, rows: Iterable[Row]) -> "Table":
        return Table(self.parts, list(rows))

    @property
    def columns(self) -> list[Column]:
        return list(
            {(at, name): None for row in self.rows[:50] for at, record in enumerate(row) for name in record}
        )

    @property
    def grain(self) -> int:
        """The part that has a record for each row."""
        return max((at for at, part in enumerate(self.parts) if part.many), default=0)

    def values(self, column: Column) -> list[Any]:
        """The column's different values."""
        cells = (cell(row, column) for row in self.rows)
        return list({str(value): value for value in cells if value is not None and value != ""}.values())

    def kind(self, column: Column) -> Kind:
        values = self.having(self.rows[:50]).values(column)
        if not values or isinstance(values[0], list | dict):
            return "list" if values else "empty"
        if all(isinstance(value, bool) for value in values):
            return "flag"
        if all(map(moment, values)):
            return "moment"
        is_place = any(re.fullmatch(r"\d+[A-F]", str(value)) for value in values)  # A class or a seat.
        is_amount = not (is_place or self.identifies(column)) and all(amount(v) is not None for v in values)
        return "number" if is_amount else "text"

    def identifies(self, column: Column) -> bool:
        part = self.parts[column[0]]
        return (
            is_key(column[1])
            or column[1] in part.given
            or (column[1] == part.key and (column[1] != BARE or not part.tool))
        )

    def title(self, column: Column) -> str:
        """A column in words. A result with no fields is called after its tool."""
        return self.parts[column[0]].noun if column[1] in (BARE, TEXT) else spaced(column[1])

    def label(self, row: Row, at: int, *, guess: bool = True) -> str:
        """A record as a person knows it: `Moose (P-103)`."""
        record, part = row[at], self.parts[at]
        name = " ".join(shown(record[field]) for field in name_fields(record, part.key, guess))
        keys = [part.key] if part.key and (part.many or is_key(part.key) or not part.given) else part.given
        key = ", ".join(shown(record.get(field)) for field in keys)
        return f"{name} ({key})" if name and key and name != key else name or key

    @property
    def is_list(self) -> bool:
        return self.parts[self.grain].many or len(self.rows) > 1

    @property
    def own(self) -> "Table":
        """Without the fields of the other records that its rows point to."""
        kept = [
            at <= self.grain or self.is_copy(at) or self.parts[at].key is None
            for at in range(len(self.parts))
        ]
        return self.having(
            tuple(record if keeps else {} for record, keeps in zip(row, kept, strict=True))
            for row in self.rows[:50]
        )

    def is_copy(self, at: int) -> bool:
        """Whether a part only has more fields of the record that led to it."""
        link = self.parts[at].link
        return link is not None and link[1] == self.parts[link[0]].key != BARE and not self.parts[at].many

    def pointee(self, row: Row, column: Column) -> int | None:
        """The part with the named record that a cell points to."""
        linked = (
            at
            for at, part in enumerate(self.parts)
            if part.link == column and not (part.many and len(self.rows) > 1)
        )
        return next(
            (at for at in linked if not self.is_copy(at) and name_fields(row[at], None, guess=False)), None
        )

    def subject(self, row: Row) -> str:
        """The row's own record, by the name that it or a fuller copy of it has."""
        same = [self.grain, *(at for at in range(self.grain + 1, len(row)) if self.is_copy(at))]
        named = [at for at in same if name_fields(row[at], self.parts[at].key, guess=False)]
        return self.label(row, (named or same)[0]) or self.label(row, 0)

    def value(self, row: Row, column: Column) -> str:
        """A cell, or the name of the record that it points to."""
        at = self.pointee(row, column)
        return shown(cell(row, column), 2000) if at is None else self.label(row, at)

    def line(self, row: Row, columns: Sequence[Column]) -> str:
        cells, subject = [], self.subject(row)
        for at, field in dict.fromkeys(columns):
            is_other = at > self.grain and not self.is_copy(at) and name_fields(row[at], None, guess=False)
            owner = f" of {self.label(row, at)}" if is_other and self.label(row, at) != subject else ""
            cells.append(f"{self.title((at, field))}{owner}: {self.value(row, (at, field))}")
        return " – ".join(filter(None, [subject, "; ".join(cells)]))

    def whole(self, row: Row) -> str:
        """A row's own record and those that it led to, with no field twice."""
        seen, texts = set[str](), []
        for record, part in list(zip(row, self.parts, strict=True))[self.grain :]:
            pairs = {name: f"{name} {value}" for name, value in record.items()}
            given = part.given if len(record) > 2 + len(part.given) else ()
            texts.append(fields_of(record, [*given, *(name for name in pairs if pairs[name] in seen)]))
            seen |= set(pairs.values())
        return "; ".join(filter(None, texts))

    def listing(self, columns: Sequence[Column] | None = None) -> str:
        """Rows, a line each. With no columns, each record is shown whole."""
        lines = [
            self.whole(row) if columns is None else self.line(row, columns) for row in self.rows[:_ROWS_SHOWN]
        ]
        rest = [f"… and {len(self.rows) - _ROWS_SHOWN:,} more"] * (len(self.rows) > _ROWS_SHOWN)
        return "\n".join(f"- {line}" for line in dict.fromkeys(lines + rest))


def cell(row: Row, column: Column) -> Any:
    return row[column[0]].get(column[1])


def shown(value: Any, limit: int = 400) -> str:
    """A value on one line."""
    if isinstance(value, list | dict) and value:
        text = (
            ", ".join(map(shown, value)) if isinstance(value, list) else " ".join(map(shown, value.values()))
        )
    elif isinstance(value, bool) or value in (None, [], {}):
        text = "yes" if value is True else "no" if value is False else "none"
    else:
        text = " ".join((value if isinstance(value, str) else json.dumps(value))[: 2 * limit].split())
    return text if len(text) <= limit else text[:limit].rpartition(" ")[0] + " …"


def heading(noun: str, arguments: Iterable[Any]) -> str:
    """A call in words: `Get pet (P-103)`."""
    given = ", ".join(shown(value, 100) for value in arguments if value is not None)
    return f"{spaced(noun).capitalize()} ({given})".removesuffix(" ()")


def fields_of(record: Record, leave_out: Collection[str] = ()) -> str:
    """A record in words. Prose is given as it is."""
    own = {name: value for name, value in record.items() if name not in leave_out and not is_code(name)}
    if list(own) == [TEXT]:
        return str(own[TEXT])
    return "; ".join(
        shown(value) if name == BARE else f"{spaced(name)}: {shown(value)}" for name, value in own.items()
    )

"""The ways from a table to more columns: a call for each row, a join, or a list inside a record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.core.run import Call
from surefoot.guides.small.identifiers import fills, kind_of, nouns, typed
from surefoot.guides.small.meaning import spaced
from surefoot.guides.small.records import (
    BARE,
    Record,
    is_refusal,
    own_key,
    parse,
    records_of,
    stem,
)
from surefoot.guides.small.schemas import properties, required, without_null
from surefoot.guides.small.table import Column, Part, Table, cell
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import words

MAX_LOOKUPS = 200
_MAX_PAGES = 5
_PAGE = 1000


@dataclass(frozen=True)
class Hop:
    """From `column`: a call of `tool`, a join with `other` on its `field`, or else the cell's own list."""

    column: Column
    tool: ToolSpec | None = None
    arguments: tuple[tuple[str, Column], ...] = ()
    other: Table | None = None
    field: str = ""

    def calls(self, table: Table, most: int | None = None) -> list[ToolCall]:
        if not self.tool:
            return []
        rows = {
            str(cell(row, self.column)): row for row in table.rows if cell(row, self.column) not in (None, "")
        }
        schemas = properties(self.tool.parameters)
        return [
            ToolCall(
                self.tool.name,
                {name: typed(cell(row, column), schemas[name]) for name, column in self.arguments},
            )
            for row in list(rows.values())[:most]
        ]


def hops(work: Work, table: Table, lists: Sequence[Table]) -> Iterator[Hop]:
    """Every way on from the newest part, and from the first."""
    for column in (c for c in table.columns if c[0] in (len(table.parts) - 1, table.grain)):
        if any(part.link == column and not part.tool for part in table.parts):
            continue
        if table.kind(column) == "list":
            yield Hop(column)
            continue
        odds = [
            (fills(work, table, column, t, p), t, p) for t in work.reads for p in properties(t.parameters)
        ]
        best = max((score for score, _, _ in odds), default=0)
        for score, tool, parameter in odds:
            others = {name: c for name in required(tool.parameters) for c in table.columns if c[1] == name}
            arguments = others | {parameter: column}
            is_new = not any(
                p.tool == tool.name
                and (p.link == column or (table.parts[column[0]] is p and column[1] in (p.key, *p.given)))
                for p in table.parts
            )
            is_needed = parameter in required(tool.parameters) or (score >= 0.9 and table.identifies(column))
            if (
                score
                and score >= min(best - 0.1, 0.7)
                and is_new
                and is_needed
                and set(required(tool.parameters)) <= set(arguments)
            ):
                yield Hop(column, tool, tuple(arguments.items()))
        ours = set(map(str, table.values(column))) if table.kind(column) in ("text", "number") else set()
        for other in lists if ours else ():
            (part,) = other.parts
            for _, field in other.columns:
                shared = ours & set(map(str, other.values((0, field))))
                own = table.parts[column[0]]
                is_same = (
                    field == column[1]
                    and part.tool != own.tool
                    and (stem(field) or nouns(work, part.noun) & nouns(work, own.noun))
                )
                by_key = (field == part.key) != (column[1] == own.key) or (is_same and field == part.key)
                pointer, owner = (column[1], part) if field == part.key else (field, own)
                by_name = (stem(pointer) | kind_of(work, pointer)) & set(words(owner.noun)) or is_same
                by_key = by_key or (field == part.key and column[1] == BARE)
                # Small numbers meet by chance.
                by_value = shared and (
                    not min(shared).isdecimal()
                    or (shared == ours and field == part.key and min(map(len, ours)) + (len(ours) > 2) > 2)
                )
                if shared and by_key and (by_name or by_value):
                    yield Hop(column, other=other, field=field)


def follow(work: Work, table: Table, hop: Hop, most: int | None = None) -> Table:
    """The table with one more part. With `most`, only that many rows are looked up and kept."""
    found: dict[str, list[Record]] = {}
    if hop.other:
        for (record,) in hop.other.rows:
            found.setdefault(str(record.get(hop.field)), []).append(record)
        part = replace(hop.other.parts[0], many=hop.field != hop.other.parts[0].key)
    elif hop.tool:
        if len(calls := hop.calls(table, most)) > MAX_LOOKUPS:
            raise Stuck(
                f"That takes {len(calls):,} calls of {hop.tool.name}, and the limit is {MAX_LOOKUPS}."
            )
        part, results = read(work, calls, strict=most is None)
        parameter = next(name for name, column in hop.arguments if column == hop.column)
        found = {str(call.object[parameter]): records for call, records in zip(calls, results, strict=True)}
    else:
        found = {str(value): records_of(value)[0] for value in table.values(hop.column)}
        part = Part("", spaced(hop.column[1]), many=True)
    missing: list[Record] = [] if part.many or most else [{}]
    rows = [
        (*row, record) for row in table.rows for record in found.get(str(cell(row, hop.column))) or missing
    ]
    key = own_key(next(filter(None, found.values()), []))
    return Table((*table.parts, replace(part, link=hop.column, key=part.key or key)), rows)


def read(work: Work, calls: Sequence[ToolCall], *, strict: bool = False) -> tuple[Part, list[list[Record]]]:
    """The records of calls to one tool, with their arguments as further fields. A miss has none."""
    part, results = Part(calls[0].name, spaced(calls[0].name)) if calls else Part("", ""), []
    for call, done in zip(calls, work.run(calls), strict=True):
        if strict and is_breakdown(done):
            raise Stuck(cause_of(done))
        records, many, cut = _pages(work, call, done) if done.outcome == "ok" else ([], False, False)
        records = [] if is_refusal(records) else records
        if many and isinstance(folder := call.object.get("path"), str):
            records = [
                record | {"path": str(PurePath(folder, record["name"]))}
                if "path" not in record and isinstance(record.get("name"), str)
                else record
                for record in records
            ]
        given = [name for name in call.object if records and name not in records[0]]
        results.append([record | {name: call.object[name] for name in given} for record in records])
        part = replace(part, many=part.many or many, cut=part.cut or cut, given=tuple(given) or part.given)
    return part, results


def _pages(work: Work, call: ToolCall, done: Call) -> tuple[list[Record], bool, bool]:
    """A list that fills its default size is asked for again, larger. A next page is followed."""
    records, many, rest = records_of(parse(done.result or ""))
    schemas, last = properties(work.tools[call.name].parameters), records
    for _ in range(_MAX_PAGES if many else 0):
        more = {
            name: value
            for name in schemas
            for field, value in rest.items()
            if value and "next" in words(field) and set(words(name)) & set(words(field))
        } or {
            name: without_null(schema).get("maximum", _PAGE)
            for name, schema in schemas.items()
            if type(schema.get("default")) is int
            and schema["default"] == len(last) > 2
            and name not in call.object
        }
        if (
            not more
            or (done := work.run([larger := ToolCall(call.name, call.object | more)])[0]).outcome != "ok"
        ):
            break
        call, (last, _, rest) = larger, records_of(parse(done.result or ""))
        records = last if last[: len(records)] == records else records + last
    says_more = any(
        value is True
        or bool(value and "next" in words(field))
        or (type(value) is int and value > len(records))
        for field, value in rest.items()
        if {"more", "next", "truncated"} & set(words(field))
        or words(field)[-1:] == ("count",)
        or field == "total"
    )
    return records, many, says_more


def is_breakdown(call: Call) -> bool:
    """Whether the tool itself is out of order. Many raise Python's own exceptions only to say no."""
    says_no = re.match(r"\S+ failed with (Key|Lookup|Index|Value|FileNotFound)Error", call.result or "")
    return call.outcome == "timeout" or (call.outcome == "error" and not says_no)


def cause_of(call: Call) -> str:
    """A failure's message, without the advice that the loop adds for a model."""
    text = (call.result or "").strip()
    return text.rpartition("\n")[0] or text if call.outcome in ("denied", "error") else text

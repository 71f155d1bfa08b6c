"""The rows that an order is about, and what is doubted or left out on the way to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from surefoot.core.messages import ToolSpec
from surefoot.guides.small import questions, search
from surefoot.guides.small.binding import Path, columns_of
from surefoot.guides.small.filters import Filter, keep
from surefoot.guides.small.identifiers import fills
from surefoot.guides.small.meaning import WEAK
from surefoot.guides.small.query import Order, Query, query_of
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.records import BARE
from surefoot.guides.small.table import Table, cell
from surefoot.guides.small.work import Stuck, Work

_OPTIONS_SHOWN = 20
_SURE_LINK = 0.75  # Less is a guess from the nearness of two names, which only a read may try.


class Declined(Exception):
    """The order is rightly not carried out."""

    def __init__(self, text: str, *, asks: bool = False, table: Table | None = None) -> None:
        self.finding = Finding(text, table, asks=asks)


@dataclass
class Selection:
    """It adds to `doubts` whatever it is not sure of.

    Attributes:
        table: The records that were meant.
        labels: Their names, by id.
        skipped: A line for each that a condition ruled out.
        used: The phrases that went into finding them.
        inverts: The conditions, taken together, rule a record out.
    """

    work: Work
    order: Order
    query: Query
    tool: ToolSpec
    focus: Table | None
    doubts: list[str]
    table: Table | None = None
    labels: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    inverts: bool = False

    async def with_remarks(self, query: Query) -> Query:
        """ "It" and "those" may stand for what a remark describes, if the records bear that out."""
        tests = [test for note in self.order.notes for test in query_of(note).tests if test.operator == "is"]
        things = [thing for note in self.order.notes for thing in note.texts("thing")]
        if (
            not (query.refers or query.hinted)
            or (self.focus and not query.names)
            or (query.names and not query.hinted)
        ):
            return query
        plain = replace(query, things=query.things or things)
        described = replace(plain, tests=query.tests + tests)
        path = await search.locate(self.work, described, None) if tests else None
        is_sure = path and not path.unmet and all(one.sure for one in path.filters)
        if path and is_sure and search.realise(self.work, path, conditions=False).rows:
            return described
        if query.names or not self.order.notes:
            return plain
        self.doubts.append("I am not sure which records your remark is about.")
        return replace(plain, loose=" ".join(note.text for note in self.order.notes))

    def select(self, query: Query, path: Path, parameter: str) -> Table:
        assert path.target
        meant, _ = questions.pick(self.work, query, path, search.realise(self.work, path, conditions=False))
        self._check_one(query, path, meant)
        conditions = [one for one in path.filters if one.condition]
        table, self.table = keep(meant, conditions), meant
        said = " and ".join(one.words for one in conditions)
        if self.inverts:
            ruled_out = table.values(path.target)
            table, said = (
                meant.having(r for r in meant.rows if cell(r, path.target) not in ruled_out),
                f"not ({said})",
            )
        done = set(map(str, table.values(path.target)))
        verdict = f'"{said}" does not hold'
        if not all(one.sure for one in conditions):
            verdict = f'I could not confirm "{said}", and may have misread the condition'
        self.skipped += dict.fromkeys(
            f"Did not run {self.tool.name}, since {verdict}: " + meant.line(row, columns_of(conditions))
            for row in meant.rows
            if str(cell(row, path.target)) not in done
        )
        if conditions:
            self.work.note("computed", f"{len(table.rows)} of {len(meant.rows)} with {said}")
        if not meant.rows and (unsure := [one for one in path.filters if not one.sure]):
            found = search.realise(self.work, path, filters=False).listing(columns_of(unsure))
            raise Stuck(f'I did nothing, since I could not test "{unsure[0].words}".', found)
        if not meant.rows:
            raise Declined(
                f"I found none with {' and '.join(one.words for one in path.filters)}, so I did nothing."
            )
        self.doubt([*path.named.values(), *path.filters])
        self.doubts += [f'I could not apply "{test.value}".' for test in path.unmet]
        self.doubts += [f'I could not apply "{thing}".' for thing in path.strays if len(done) > 1]
        is_mixed = any(
            one.condition and meant.parts[one.column[0]].many and one.column[0] > path.target[0]
            for one in path.filters
        )
        if (query.picks and not path.measure) or (is_mixed and len(done) < len(table.rows) < len(meant.rows)):
            self.doubts.append("I could not tell which of these records you mean.")
        if (
            any(fit < WEAK and phrase in query.vias for fit, phrase in path.fits)
            or fills(self.work, meant, path.target, self.tool, parameter) < _SURE_LINK
        ):
            self.doubts.append(f"I am not sure that these are the right records for {self.tool.name}.")
        self.labels |= {
            str(value): table.label(row, at)
            for row in table.rows
            for at, part in enumerate(table.parts)
            if part.key and part.key != BARE and row[at].get(part.key) == (value := cell(row, path.target))
        }
        return table

    def _check_one(self, query: Query, path: Path, meant: Table) -> None:
        """A name that fits two records, or an order for one that finds several, gets a question back."""
        assert path.target
        is_plural = query.every or query.top or any(thing.endswith("s") for thing in query.things)
        is_plural = (
            is_plural
            or (path.start is self.focus and query.refers)
            or (not query.things and any(not t.condition for t in query.tests))
        )
        is_shared = any(
            len(keep(meant, [one]).values(one.column)) > 1 and one.score < 1
            for one in path.named.values()
            if one
        )
        is_several = len(meant.values(path.target)) > max(len(query.names), 1)
        if is_several and (not is_plural or (is_shared and not query.every and path.start is not self.focus)):
            options = "\n".join(f"- {meant.subject(row)}" for row in meant.rows[:_OPTIONS_SHOWN])
            raise Declined(
                f"I have done nothing yet. Which do you mean?\n\n{options}", asks=True, table=meant
            )

    def doubt(self, filters: Sequence[Filter | None]) -> None:
        self.doubts += [f'I took you to mean "{one.words}".' for one in filters if one and not one.sure]

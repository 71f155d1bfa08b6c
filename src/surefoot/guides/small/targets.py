"""Which records an order is about: its names looked up, and its conditions and exceptions tested."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from surefoot.core.messages import ToolSpec
from surefoot.guides.small import questions, search
from surefoot.guides.small.binding import Path, columns_of
from surefoot.guides.small.filters import Filter, keep, scale
from surefoot.guides.small.identifiers import fills, takes_record, typed
from surefoot.guides.small.meaning import STRONG, WEAK, spaced
from surefoot.guides.small.query import Order, Query, exceptions_of, query_of
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.records import BARE, is_prose, stem
from surefoot.guides.small.schemas import choices, properties, required, without_null
from surefoot.guides.small.table import Table, cell
from surefoot.guides.small.tagger import Clause
from surefoot.guides.small.tracing import basis
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import numbers_in, quotes, shape, words

_OPTIONS_SHOWN = 20
_SURE_LINK = 0.75  # Less is a guess from the nearness of two names, which only a read may try.


class Declined(Exception):
    """The order is rightly not carried out."""

    def __init__(self, text: str, *, asks: bool = False, table: Table | None = None) -> None:
        self.finding = Finding(text, table, asks=asks)


@dataclass
class Targets:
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

    async def resolve(self, drafts: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The arguments of each call."""
        if sum(clause.mood in ("if", "unless") for clause in self.order.limits) > 1:
            self.doubts.append("I am not sure how these conditions go together.")
        for clause in self.order.limits:
            await (self._except(clause) if clause.mood in ("except", "dont") else self._condition(clause))
        keys = self._keys(drafts[0])
        rests = {str([value for name, value in draft.items() if name not in keys]) for draft in drafts}
        drafts = (
            drafts[:1] if keys and (len(rests) == 1 or self.query.computes) and len(keys) == 1 else drafts
        )
        calls = [call for draft in drafts for call in await self._calls(draft, alone=len(drafts) == 1)]
        if not calls:
            raise Declined("\n".join(self.skipped), table=self.table)
        return list({str(call): call for call in calls}.values())

    async def _except(self, clause: Clause) -> None:
        nearest = max(self.work.offered, key=lambda tool: self.work.nearness(clause, tool))
        if clause.of("do") and (nearest != self.tool or self.work.nearness(clause, nearest) < STRONG - 0.1):
            return  # It forbids something else.
        if not (tests := exceptions_of(clause)):
            self.doubts.append(f'I could not apply "{clause.text}".')
        if (
            not self.query.names
            or self.query.computes
            or any(quotes(self.query.text, test.value) for test in tests)
        ):
            self.query.tests += tests

    async def _condition(self, clause: Clause) -> None:
        """One that is about the order's own records becomes a filter on them. Any other is tested apart."""
        own, query, negated = query_of(clause), self.query, (clause.mood == "unless") != self.order.otherwise
        if len([test for test in own.tests if test.operator != "eq"] or own.tests) != 1 or (
            own.total and own.total.tag != "count"
        ):
            self.doubts.append(f'I could not test "{clause.text}".')
        names = [name for name in own.names if name not in query.names]
        is_bulk = query.computes and not query.refers
        if not (
            own.total
            or own.vias
            or (names and (query.names or is_bulk))
            or (own.things and is_bulk and not own.refers)
        ):
            # "Unless A and B" fails only where both hold, so the two cannot be turned round one by one.
            self.inverts = negated and len(own.tests) > 1
            tests = [
                replace(t, negated=t.negated != (negated and not self.inverts), condition=True)
                for t in own.tests
            ]
            self.query = replace(
                query, names=query.names or names, tests=query.tests + tests, things=query.things + own.things
            )
            self.query.refers |= own.refers
            return
        own = replace(own, names=own.names or (query.names if own.refers or own.vias else []))
        path = await search.locate(self.work, own, self.focus)
        if not path or path.unmet or path.missing(own) or (own.total and not path.measure):
            self.doubts.append(f'I could not test "{clause.text}".')
            return
        before, table = search.realise(self.work, path, filters=False), search.realise(self.work, path)
        if bool(table.rows) == negated:
            facts = (table if negated else before).listing(columns_of(path.filters))
            why = "because of" if all(one.sure for one in path.filters) else "since I could not confirm"
            said = clause.text.strip(" ,.")
            raise Declined(f'I did not run {self.tool.name}, {why} "{said}":\n\n{facts}', table=before)
        self._doubt(path.filters)
        if not (query.names or is_bulk):
            self.focus, query.refers = before if negated else table, True

    def _basis(self, name: str, value: Any) -> str:
        said = " ".join(
            [
                self.work.message if self.query.hinted else "",
                self.order.clause.text,
                *self.query.names,
                self.work.request.instructions,
            ]
        )
        if any(
            number * scale(arg, name) == value
            for arg in self.order.clause.texts("arg")
            for number in numbers_in(arg)
        ):
            return "quoted"
        return basis(self.work.meaning, said, name, value, properties(self.tool.parameters).get(name, {}))

    def _keys(self, draft: dict[str, Any]) -> list[str]:
        """The parameters that say which record is meant, with the one that the order selects by first."""
        needed, schemas, query = required(self.tool.parameters), properties(self.tool.parameters), self.query
        keys = [
            name
            for name, value in draft.items()
            if (name in needed or value) and takes_record(self.work, self.tool, name)
        ]
        # Any other text that was not given as a value may be a record too, such as a login.
        values = [*self.order.clause.texts("arg"), self.work.request.instructions]
        texts = [
            name
            for name in needed
            if name not in keys
            and isinstance(draft.get(name), str)
            and not is_prose(name)
            and not choices(schemas[name])
        ]
        texts = [name for name in texts if not any(quotes(said, draft[name]) for said in values)]
        if not keys:
            selects = query.computes or query.tests or len(query.names) > len(texts) or not query.names
            keys = [
                name
                for name in texts
                if (selects and self._names_in(draft[name])) or self._basis(name, draft[name]) == "invented"
            ][:1]
        elif query.names:
            keys += texts
        noun = {name: " ".join(sorted(stem(name))) or self.tool.name for name in keys}
        return sorted(
            keys,
            key=lambda name: (
                -any(self.work.meaning.near(thing, noun[name]) >= STRONG for thing in query.things[:1])
            ),
        )

    def _names_in(self, value: Any) -> list[str]:
        values = value if isinstance(value, list) else [value]
        return [
            name
            for name in self.query.names
            if any(quotes(name, one) or quotes(str(one), name) for one in values)
        ]

    async def _calls(self, draft: dict[str, Any], *, alone: bool) -> list[dict[str, Any]]:
        keys, schemas, calls = self._keys(draft), properties(self.tool.parameters), [draft]
        for name, value in draft.items():
            if (
                name in keys
                or isinstance(value, bool)
                or value in (schemas.get(name, {}).get("default"), None, "")
            ):
                continue
            source = self._basis(name, value)
            if source == "invented" and isinstance(value, int | float):
                raise self._ask_for(name)
            if source != "quoted":
                self.doubts.append(f"You did not give the {spaced(name)} in those words.")
        if self.query.tests and not keys:
            self.doubts.append(f'I could not test "{self.query.tests[0].value}".')
        taken = [one for name, value in draft.items() if name not in keys for one in self._names_in(value)]
        free = [
            name
            for name in self.query.names
            if name not in taken or (len(self.query.names) == 1 and not name.isdigit())
        ]
        # With two records to find, one may have been read as a value, or be named in the condition.
        spare = [name for limit in self.order.limits if limit.mood == "if" for name in limit.texts("name")]
        args = self.order.clause.texts("arg")
        spare += [
            arg for arg in args if not any(quotes(arg, draft[name]) for name in draft if name not in keys)
        ]
        spare = [name for name in spare if name not in free and len(keys) > 1]
        for name in reversed(keys):
            if name == keys[0]:
                own = free if alone else [one for one in free if one in self._names_in(draft[name])]
                is_told = own or self.query.computes or self.query.refers
                query = replace(self.query, names=own if is_told else spare)
            else:
                mine = await self._names_for(name, draft[name], free + spare, keys[0] if alone else None)
                query = Query(" ".join(mine), mine, refers=not mine)
                free, spare = ([one for one in names if one not in mine] for names in (free, spare))
            values = await self._values(replace(query, target=(self.tool, name)), name, draft[name])
            is_array = without_null(schemas[name]).get("type") == "array"
            calls = [
                call | {name: value}
                for call in calls
                for value in ([values] if is_array and values else values)
            ]
        return calls

    async def _names_for(self, parameter: str, drafted: Any, free: list[str], rival: str | None) -> list[str]:
        """The name whose own record a further parameter takes, and any more that the `rival` cannot take."""
        found: list[str] = []
        for name in sorted(free, key=lambda name: (name not in self._names_in(drafted), -free.index(name))):
            is_open = not found or (
                rival and len(free) > 2 and not await self._is_own(name, rival, quickly=True)
            )
            found += [name] if is_open and await self._is_own(name, parameter, quickly=bool(found)) else []
        return found or [name for name in self._names_in(drafted) if name in free][:1]

    async def _is_own(self, name: str, parameter: str, *, quickly: bool = False) -> bool:
        query = Query(f"{spaced(parameter)} {name}", [name], target=(self.tool, parameter))
        path = await search.locate(self.work, query, None, drafts=not quickly)
        if not (path and path.named and path.target):
            return False
        at = path.named_part
        return path.target == (at, path.table.parts[at].key) and path.weakest[0] > STRONG

    async def _values(self, query: Query, parameter: str, drafted: Any) -> list[Any]:
        """What one parameter is to be, for each record that the order is about."""
        work, schema = self.work, without_null(properties(self.tool.parameters)[parameter])
        schema, named = (
            schema.get("items", schema),
            [name for name in self._names_in(drafted) if name in query.names],
        )
        is_literal = self._basis(parameter, drafted) == "quoted" and (
            named or not (query.names or self.focus)
        )
        query = await self._with_remarks(query)
        has_source = query.names or query.computes or (not is_literal and (self.focus or query.things))
        path = await search.locate(work, query, self.focus) if has_source or query.tests else None
        missing = path.missing(query) if path else query.names
        if path and path.named and all(name.islower() and not numbers_in(name) for name in missing):
            self.doubts += [f'I could not apply "{name}".' for name in missing]
            missing = []
        is_chosen = path and (
            path.named
            or path.filters
            or query.computes
            or path.start is self.focus
            or len(path.table.rows) == 1
        )
        if path and path.target and is_chosen and not missing:
            given = [str(one) for name in path.start.parts[0].given for one in path.start.values((0, name))]
            self.used += [*query.names, query.top, *(test.value for test in query.tests), *given]
            return [
                typed(value, schema) for value in self._select(query, path, parameter).values(path.target)
            ]
        is_direct = (
            is_literal and not query.computes and any(stem(parameter) == set(words(t)) for t in query.things)
        )
        if path and not path.table.rows and not missing and not (is_direct and named):
            raise Declined(f"I found none to run {self.tool.name} on, so I did nothing.")
        literal = [typed(one, schema) for one in (drafted if isinstance(drafted, list) else [drafted])]
        if (
            len(query.names) > len(literal)
            and len(set(map(shape, query.names))) == 1
            and shape(query.names[0]) != query.names[0].casefold()
        ):
            literal = [typed(name, schema) for name in query.names]
        fits = not (takes_record(work, self.tool, parameter) and work.reads) or all(
            re.search(r"\d", str(value)) for value in literal
        )
        fits = fits and (schema.get("type") != "integer" or all(isinstance(value, int) for value in literal))
        if is_literal and fits and not (query.picks or query.vias or (query.every and len(query.names) < 2)):
            self.doubts += [f'I could not test "{test.value}".' for test in query.tests]
            return literal  # No tool can say whether it exists, so the action itself will.
        if missing:
            raise Declined(
                " ".join(
                    [
                        f"I did not run {self.tool.name}.",
                        *(one.text for one in questions.not_found(work, missing)),
                    ]
                )
            )
        raise self._ask_for(parameter)

    async def _with_remarks(self, query: Query) -> Query:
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

    def _select(self, query: Query, path: Path, parameter: str) -> Table:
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
        self._doubt([*path.named.values(), *path.filters])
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

    def _doubt(self, filters: Sequence[Filter | None]) -> None:
        self.doubts += [f'I took you to mean "{one.words}".' for one in filters if one and not one.sure]

    def _ask_for(self, parameter: str) -> Declined:
        return Declined(
            f"I cannot run {self.tool.name} without the {spaced(parameter)}. What is it?", asks=True
        )

"""Giving an order's names to an action's parameters, and looking up the value for each."""

import re
from dataclasses import replace
from typing import Any

from surefoot.guides.small import conditions, questions, search
from surefoot.guides.small.filters import scale
from surefoot.guides.small.identifiers import takes_record, typed
from surefoot.guides.small.meaning import STRONG, spaced
from surefoot.guides.small.query import Query
from surefoot.guides.small.records import is_prose, stem
from surefoot.guides.small.schemas import choices, properties, required, without_null
from surefoot.guides.small.selection import Declined, Selection
from surefoot.guides.small.tracing import basis
from surefoot.text.values import numbers_in, quotes, shape, words


class Targets(Selection):
    async def resolve(self, drafts: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The arguments of each call."""
        await conditions.apply(self)
        keys = self._keys(drafts[0])
        rests = {str([value for name, value in draft.items() if name not in keys]) for draft in drafts}
        drafts = (
            drafts[:1] if keys and (len(rests) == 1 or self.query.computes) and len(keys) == 1 else drafts
        )
        calls = [call for draft in drafts for call in await self._calls(draft, alone=len(drafts) == 1)]
        if not calls:
            raise Declined("\n".join(self.skipped), table=self.table)
        return list({str(call): call for call in calls}.values())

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
        query = await self.with_remarks(query)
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
            return [typed(value, schema) for value in self.select(query, path, parameter).values(path.target)]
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

    def _ask_for(self, parameter: str) -> Declined:
        return Declined(
            f"I cannot run {self.tool.name} without the {spaced(parameter)}. What is it?", asks=True
        )

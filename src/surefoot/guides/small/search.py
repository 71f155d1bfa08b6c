"""Reading until a table has the rows and the columns that a query needs.

A read changes nothing, so one that leads nowhere is forgotten. The constants below bound the search.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import PurePath

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.guides.small import drafting, links
from surefoot.guides.small.binding import Path, concerns, judge
from surefoot.guides.small.filters import keep
from surefoot.guides.small.identifiers import nouns, schema_of
from surefoot.guides.small.meaning import STRONG, WEAK
from surefoot.guides.small.query import Query
from surefoot.guides.small.records import is_key
from surefoot.guides.small.rereading import reread
from surefoot.guides.small.schemas import arguments_schema, choices, closed, examples, properties, required
from surefoot.guides.small.table import Table, shown
from surefoot.guides.small.tracing import basis, phrases
from surefoot.guides.small.work import Work
from surefoot.text.values import quotes, shape, skeleton, words

_ROUNDS, _BEAM, _STARTS, _HOPS, _SAMPLE = 4, 3, 3, 5, 25
_RELATED, _PLAINLY_RELATED = 0.12, 0.5  # How a clause suits a tool. Between them, the model has a say.


class _Reread(Exception):
    """The query has changed, so its paths must be judged anew."""


async def locate(work: Work, query: Query, focus: Table | None, *, drafts: bool = True) -> Path | None:
    """The best way to a query's rows. What is read on the way may correct the query."""
    while True:  # Each correction uses up a phrase.
        with suppress(_Reread):
            return await _locate(work, query, focus, drafts)


async def _locate(work: Work, query: Query, focus: Table | None, drafts: bool) -> Path | None:
    """Code makes the first read of a list, and, with `drafts`, the model any other."""
    paths, starts = [], _guesses(work, query)
    is_bare = not (query.things or query.every or (query.picks and focus and len(focus.rows) < 2))
    if focus and focus.rows and not query.names and (query.refers or is_bare):
        lists = [calls for calls in starts if set(map(str, calls[0].object.values())) <= {work.folder}]
        found = _explore(work, query, [judge(work, query, Path(focus, focus, {}, 1))], lists)
        if (path := next(one for one in found if one.start is focus)).weakest[0] >= WEAK or query.refers:
            return path
    if starts and (query.computes or query.target):
        paths, starts = _explore(work, query, _start(work, query, starts[0], 0), starts[1:]), []
        # With nothing said of which records are meant, the model has a say too.
        is_placed = query.things or query.names or query.tests or query.target or len(work.reads) == 1
        is_fit = paths and paths[0].weakest[0] >= (WEAK if query.things else STRONG)
        if is_placed and is_fit and not paths[0].missing(query):
            return paths[0]
    calls = await _drafted(work, query) if drafts else []
    drafted = _start(work, query, calls, 0.15 if query.things or query.names else WEAK)
    is_related = drafted or any(work.meaning.suits(query.text, tool) >= _RELATED for tool in work.reads)
    found = _explore(work, query, drafted, [other for other in starts if other != calls and is_related])
    return max([*found, *paths], key=lambda path: path.score, default=None)


async def _drafted(work: Work, query: Query) -> list[ToolCall]:
    """The model's reads, without those that rest on something invented."""
    meaning, text = work.meaning, work.message if query.hinted or query.refers else query.text
    guarded = [tool for tool in work.offered if tool.approval and not meaning.acts(tool) and not query.target]
    if not (tools := [tool for tool in work.offered if tool in (*work.reads, *guarded)]):
        return []
    nearness = max(meaning.suits(text, tool) for tool in tools)
    if (
        meaning.encoder
        and nearness < _PLAINLY_RELATED
        and not work.reads
        and await drafting.declines(work, text)
    ):
        return []
    said, calls = " ".join([text, work.request.instructions, *work.request.said[-3:]]), []
    # Code does the filtering of a list, so it must see every row.
    grammars = drafting.grammars(tools, text, bare=query.computes and not query.names and not guarded)
    for call in await drafting.draft(work, text, grammars, query.names):
        tool = work.tools[call.name]
        if not (query.names or query.computes or query.target or tool.approval):
            call = await _held_to_words(work, text, said, call)
        schemas, needed = properties(tool.parameters), required(tool.parameters)
        bases = {
            name: basis(meaning, said, name, value, schemas.get(name, {}))
            for name, value in call.object.items()
        }
        kept = {
            name: value
            for name, value in call.object.items()
            if name in needed
            or (
                bases[name] != "invented" and (tool.approval or not query.computes or _is_named(query, value))
            )
        }
        if invented := [name for name in kept if bases[name] == "invented"]:
            work.note(
                "refused",
                f"{call.name}: nothing that was said gives {invented[0]} = {shown(kept[invented[0]])}.",
            )
        elif ToolCall(call.name, kept) not in calls:
            calls.append(ToolCall(call.name, kept))
    return calls


async def _held_to_words(work: Work, text: str, said: str, call: ToolCall) -> ToolCall:
    """A read with one invented word is written again, with a choice of the message's own."""
    schema = arguments_schema(tool := work.tools[call.name])
    needed = required(schema)
    if len(needed) != 1 or properties(schema)[needed[0]] != {"type": "string"} or is_key(name := needed[0]):
        return call
    if (
        basis(work.meaning, said, name, call.object.get(name), properties(tool.parameters)[name])
        != "invented"
    ):
        return call
    if work.meaning.suits(text, tool) < WEAK:
        return call
    own = closed(**{name: {"enum": [word for word in phrases(text, 1) if len(word) > 3] or [""]}})
    return ToolCall(call.name, await drafting.fill(work, drafting.prompt(work, text), call.name, own))


def _is_named(query: Query, value: object) -> bool:
    return any(quotes(name, value) for name in query.names)


def _guesses(work: Work, query: Query) -> list[list[ToolCall]]:
    """The first reads that code can write, best first: a list, or a call for each name."""
    states = [
        test.value for test in query.tests if test.operator == "is" and not (test.negated or test.condition)
    ]
    said, ranked = {words(phrase) for phrase in (*query.names, *query.things, *states)}, []
    for tool in work.reads:
        schemas = properties(tool.parameters)
        named = {
            name: [one for one in choices(part) if words(str(one)) in said] for name, part in schemas.items()
        }
        options = {name: values[0] for name, values in named.items() if len(values) == 1}
        nearness = work.meaning.suits(query.text, tool) + 0.3 * bool(options)
        places = [name for name in required(tool.parameters) if "path" in words(name) and work.folder]
        options |= {name: work.folder for name in places if name != "path" or not query.names}
        needed = [name for name in required(tool.parameters) if name not in options]
        nearness += max(
            (concerns(work, phrase, tool.name) for phrase in query.things + query.vias), default=0
        )
        if query.target:
            nearness += 0.3 * bool(
                nouns(work, tool.name) & set(words(f"{query.target[0].name} {query.target[1]}"))
            )
        if not needed:
            ranked.append((nearness + 0.2 * query.computes, [ToolCall(tool.name, options)]))
        for parameter in (needed or [*schemas][:1]) if len(needed) < 2 else ():
            values = [
                value
                for name in query.names
                or (query.things if needed and not query.computes and not query.target else ())
                if (value := _as_argument(work, name, tool, parameter)) is not None
            ]
            if values:
                is_alike = shape(values[0]) in map(shape, examples(schema_of(work, tool, parameter)))
                calls = [ToolCall(tool.name, options | {parameter: value}) for value in values]
                ranked.append((nearness + (0.5 if is_alike else 0.1 if needed else -0.1), calls))
    return [calls for _, calls in sorted(ranked, key=lambda pair: -pair[0])]


def _as_argument(work: Work, name: str, tool: ToolSpec, parameter: str) -> str | int | None:
    schema, name = schema_of(work, tool, parameter), name.lstrip("#")
    if schema.get("type") == "integer":
        digits = re.fullmatch(r"([A-Za-z]* )?(\d{1,18})", name)
        return (
            int(digits[2])
            if digits and (is_key(parameter) or parameter in required(tool.parameters))
            else None
        )
    if (
        schema.get("type", "string") != "string"
        or choices(schema)
        or "date" in words(f"{parameter} {schema.get('format')}")
    ):
        return None
    if "path" in words(parameter):
        return str(PurePath(work.folder, name)) if parameter == "path" else None
    if examples(schema):
        return name if skeleton(name) in map(skeleton, examples(schema)) else None
    takes_id = is_key(parameter) or is_key(schema["description"]) or "id" in words(schema["description"])
    return name if re.search(r"\d|^[A-Z_-]+$", name) or not takes_id else None


def _start(work: Work, query: Query, calls: Sequence[ToolCall], favour: float) -> list[Path]:
    """A path for each tool that is called. An empty list says nothing of a name that was searched for."""
    work.run(calls)
    paths = []
    for name, group in groupby(sorted(calls, key=lambda call: call.name), lambda call: call.name):
        part, results = links.read(work, own := list(group))
        schemas = properties(work.tools[name].parameters)
        hits = [
            call
            for call, records in zip(own, results, strict=True)
            if records or (part.many and all(is_key(key) or choices(schemas[key]) for key in call.object))
        ]
        values = [value for call in hits for value in call.object.values()]
        given = [one for one in query.names if any(quotes(str(v), one) or quotes(one, v) for v in values)]
        if hits:
            table = Table.of(part, [record for records in results for record in records])
            trust = favour + 0.5 * work.meaning.suits(query.text, work.tools[name]) - 0.5 * (not table.rows)
            paths.append(judge(work, query, Path(table, table, dict.fromkeys(given), trust)))
    return paths


def _is_settled(query: Query, path: Path) -> bool:
    return path.weakest[0] >= STRONG and not (path.missing(query) or path.points_on)


def _explore(work: Work, query: Query, paths: list[Path], starts: list[list[ToolCall]]) -> list[Path]:
    """The paths, best first, after hops from the best ones and further first reads."""
    tried, missed = set(), set[tuple[str, str]]()
    for round_ in range(_ROUNDS):
        paths.sort(key=lambda path: -path.score)
        if any(reread(query, path.table if path.hops else path.start) for path in paths[:_BEAM]):
            raise _Reread
        if paths and _is_settled(query, paths[0]):
            break
        is_anchored = bool(paths and paths[0].named and not paths[0].missing(query))
        lists = [
            path.start
            for path in paths
            if not path.hops and path.start.parts[0].many and path.start.parts[0].tool
        ]
        moves = []
        for path in paths[: 1 if is_anchored and not round_ else _BEAM]:
            ways = sorted(
                (hop for hop in links.hops(work, path.table, lists) if _form(path, hop) not in missed),
                key=lambda hop: -work.meaning.suits(query.text, hop.tool) if hop.tool else -1,
            )
            keys = [
                (id(path), hop.column, _form(path, hop), hop.other and hop.other.parts[0]) for hop in ways
            ]
            for key, hop in [pair for pair in zip(keys, ways, strict=True) if pair[0] not in tried][:_HOPS]:
                moves.append((path, hop))
                tried.add(key)
        new = [] if is_anchored and moves and not round_ else starts[:_STARTS]
        starts = starts[len(new) :]
        # One row shows which columns a tool adds. Looking for a value in them takes more.
        seeks = (paths and paths[0].missing(query)) or (query.computes and len(query.things) > 1)
        seeks = seeks or any(test.operator in ("is", "name") for test in query.tests)
        sizes = [_SAMPLE if seeks or len(path.table.rows) <= len(query.names) else 1 for path, _ in moves]
        probes = [
            call
            for (path, hop), most in zip(moves, sizes, strict=True)
            for call in hop.calls(path.table, most)
        ]
        work.run([*(call for calls in new for call in calls), *probes])
        paths += [path for calls in new for path in _start(work, query, calls, 0)]
        for (path, hop), most in zip(moves, sizes, strict=True):
            table = links.follow(work, path.table, hop, most if hop.tool else None)
            if any(row[-1] for row in table.rows) or (table.parts[-1].many and not hop.other):
                paths.append(
                    judge(
                        work, query, Path(path.start, table, dict(path.named), path.favour, (*path.hops, hop))
                    )
                )
            elif hop.tool:
                missed.add(_form(path, hop))
    return sorted(paths, key=lambda path: -path.score)


def _form(path: Path, hop: links.Hop) -> tuple[str, str]:
    """A tool that has refused one field's values is not given them again."""
    return hop.tool.name if hop.tool else "", f"{hop.column[1]} {shape(path.table.values(hop.column)[:1])}"


def realise(work: Work, path: Path, *, conditions: bool = True, filters: bool = True) -> Table:
    """All the rows of a path. A filter runs as soon as its column is there, to spare lookups."""
    table = path.start
    for at in range(len(path.hops) + 1):
        table = links.follow(work, table, path.hops[at - 1]) if at else table
        table = keep(table, [one for one in path.named.values() if one and one.column[0] == at])
        own = [
            one for one in path.filters if filters and one.part == at and (conditions or not one.condition)
        ]
        kept = keep(table, own)
        if own:
            work.note(
                "computed",
                f"{len(kept.rows)} of {len(table.rows)} with {' and '.join(one.words for one in own)}",
            )
        table = kept
    return table

"""Reading until a table has the rows and the columns that a query needs.

A read changes nothing, so one that leads nowhere is forgotten. The constants below bound the search.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from surefoot.core.messages import ToolCall
from surefoot.guides.small import links, reads
from surefoot.guides.small.binding import Path, judge
from surefoot.guides.small.filters import keep
from surefoot.guides.small.meaning import STRONG, WEAK
from surefoot.guides.small.query import Query
from surefoot.guides.small.records import is_key
from surefoot.guides.small.rereading import reread
from surefoot.guides.small.schemas import choices, properties
from surefoot.guides.small.table import Table
from surefoot.guides.small.work import Work
from surefoot.text.values import quotes, shape

_ROUNDS, _BEAM, _STARTS, _HOPS, _SAMPLE = 4, 3, 3, 5, 25
_RELATED = 0.12  # A clause that suits no tool this well gets no read that the model did not ask for.


class _Reread(Exception):
    """The query has changed, so its paths must be judged anew."""


async def locate(work: Work, query: Query, focus: Table | None, *, drafts: bool = True) -> Path | None:
    """The best way to a query's rows. What is read on the way may correct the query."""
    while True:  # Each correction uses up a phrase.
        with suppress(_Reread):
            return await _locate(work, query, focus, drafts)


async def _locate(work: Work, query: Query, focus: Table | None, drafts: bool) -> Path | None:
    """Code makes the first read of a list, and, with `drafts`, the model any other."""
    paths, starts = [], reads.guesses(work, query)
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
    calls = await reads.drafted(work, query) if drafts else []
    drafted = _start(work, query, calls, 0.15 if query.things or query.names else WEAK)
    is_related = drafted or any(work.meaning.suits(query.text, tool) >= _RELATED for tool in work.reads)
    starts = [other for other in starts if other != calls and is_related]
    paths += _explore(work, query, drafted, starts)
    best = max(paths, key=lambda path: path.score, default=None)
    if not (drafts and work.reads) or (best and best.weakest[0] >= WEAK + 0.1 and not best.missing(query)):
        return best
    suits = {tool.name: work.meaning.suits(query.text, tool) for tool in work.reads}
    likeliest, called = max(suits, key=suits.__getitem__), {call.name for call in calls}
    if suits[likeliest] >= WEAK and likeliest not in called and (query.names or query.things or query.vias):
        calls = await reads.drafted(work, query, work.tools[likeliest])  # The encoder's own choice of tool.
        paths += _explore(work, query, _start(work, query, calls, 0.15), [])
        best, called = max(paths, key=lambda path: path.score, default=None), called | {c.name for c in calls}
    if not best or query.target or any(fit >= STRONG for _, fit in best.wants):
        return best
    # Where the tool that suits the question has nothing, an unrelated one's result is no answer.
    missed = called - {path.start.parts[0].tool for path in paths}
    bar = max(WEAK, suits.get(best.start.parts[0].tool, 1) + 0.15)
    return None if any(suits.get(name, 0) > bar for name in missed) else best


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

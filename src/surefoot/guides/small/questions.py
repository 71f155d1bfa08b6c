"""Answering a question: find its rows, compute what it asks, and say what came out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from surefoot.guides.small import search, totals
from surefoot.guides.small.binding import Path, columns_of
from surefoot.guides.small.filters import keep
from surefoot.guides.small.links import cause_of, is_breakdown
from surefoot.guides.small.meaning import STRONG, WEAK
from surefoot.guides.small.query import Query
from surefoot.guides.small.records import BARE, TEXT, is_refusal, parse, records_of
from surefoot.guides.small.table import Table, cell, fields_of, heading, shown
from surefoot.guides.small.tagger import Span
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import figure, numbers_in, quotes, shape

_NAMES_SHOWN = 12


@dataclass
class Finding:
    """What came of a clause.

    Attributes:
        text: Code's own account of it.
        table: The records that a later "it" or "them" stands for.
        facts: What the model may word instead. Its answer must then hold each of `values`.
        asks: The text is a question back.
        quotes_result: The text gives what an action returned.
    """

    text: str
    table: Table | None = None
    facts: str = ""
    values: list[str] = field(default_factory=list)
    asks: bool = False
    quotes_result: bool = False


async def answer(work: Work, query: Query, focus: Table | None) -> list[Finding]:
    """Nothing, if no tool fits the question."""
    path = await search.locate(work, query, focus)
    asides = _asides(query, path) if path else []
    if asides:
        tests = [test for test in query.tests if test.value not in asides]
        query = replace(query, names=[name for name in query.names if name not in asides], tests=tests)
        path = await search.locate(work, query, focus)
    if path and (total := _implied_total(work, query, path)):
        query = replace(query, total=total)
        path = await search.locate(work, query, focus)
    if path and query.total and query.total.tag == "diff" and len(path.table.rows) == 1 and not query.wants:
        query = replace(query, total=None, wants=[query.total.text])  # One record has no difference.
        path = await search.locate(work, query, focus)
    missing = path.missing(query) if path else query.names
    if path is None and not (
        query.names or query.things or query.vias or any(map(is_breakdown, work.request.calls))
    ):
        return []  # It is about no record, so the model may know.
    if path is None or (missing and not path.named and _is_of_records(path.table)):
        return not_found(work, missing)
    doubts = [f'I could not match "{aside}" to these records, and left it out.' for aside in asides]
    is_one = len(path.table.rows) == 1 and not (
        path.table.is_list and (query.total or not path.named) and query.computes
    )
    if is_one and len((table := search.realise(work, path, filters=False)).rows) == 1:
        found = [_looked_up(query, path, table)]
    elif missing and query.computes:
        raise Stuck(f'I could not tell what "{missing[0]}" refers to.', path.table.listing())
    else:
        found = [_computed(work, query, path)]
        doubts += _doubts(query, path)
    for doubt in doubts:
        work.note("refused", doubt)
        found[0] = replace(found[0], text=f"{found[0].text}\n\n{doubt}", facts="")
    if missing and path.named and not query.computes:
        rest = replace(query, names=missing, wants=query.wants[-1:])
        other = await search.locate(work, rest, None)
        if other and other.named and other.table.rows:
            found += await answer(work, rest, None)
        elif any(not name.islower() or shape(name) != name for name in missing):
            found += not_found(work, missing)
    return found


def _implied_total(work: Work, query: Query, path: Path) -> Span | None:
    """ "How much", asked of a group as a whole, is a sum."""
    if (
        query.total
        or query.picks
        or query.every
        or len(query.names) > 1
        or not path.wants
        or not path.table.parts[path.table.grain].many
    ):
        return None
    is_group = len(keep(path.table, path.filters).rows) > 1 and not any(
        one and one.score < 0.95 for one in path.named.values()
    )
    if is_group and work.meaning.asks_quantity(query.wants[0]):
        return Span("sum" if path.table.kind(path.wants[0][0]) == "number" else "count", query.wants[0])
    return None


def _asides(query: Query, path: Path) -> list[str]:
    """Words that select nothing, as in "for the trip". Rows can be shown without them, but no total."""
    is_narrowed = query.picks or path.named or any(one.sure for one in path.filters)
    if query.total or not (query.computes and path.table.rows and is_narrowed):
        return []
    failed = [test.value for test in path.unmet] + [phrase for fit, phrase in path.fits if fit < STRONG]
    states = [test.value for test in query.tests if test.operator in ("is", "eq") and test.value in failed]
    is_noise = path.unmet or path.weakest[0] < WEAK + 0.1 or not keep(path.table, path.filters).rows
    states = states if is_noise else []
    return [one for one in (*path.missing(query), *states) if one.islower() and not numbers_in(one)]


def _doubts(query: Query, path: Path) -> list[str]:
    """Where another reading of the question may be the right one."""
    table, fits = path.table, {phrase: fit for fit, phrase in path.fits}
    readings = [one.words for one in (*path.named.values(), *path.filters) if one and not one.sure]
    figures = {column[1] for column in table.columns if table.kind(column) in ("number", "moment")}
    if path.measure in table.columns and len(figures) > 1 and path.measured < STRONG:
        readings.append(table.title(path.measure))
    readings += [table.title(column) for column, score in path.wants if WEAK <= score < STRONG - 0.1]
    doubts = [f"I may have misread this. I took you to mean: {'; '.join(readings)}."] * bool(readings)
    unused = [
        *(path.strays if len(query.things) > 1 or query.total else ()),
        *(via for via in query.vias if fits.get(via, 1) < WEAK),
    ]
    return doubts + [f'I could not match "{phrase}" to these records.' for phrase in unused[:1]]


def _is_of_records(table: Table) -> bool:
    """Whether a name would have shown in it. Prose may be about a name that it does not repeat."""
    return table.is_list and not any(column[1] == TEXT for column in table.columns)


def not_found(work: Work, names: Sequence[str]) -> list[Finding]:
    calls = work.request.calls
    if broken := next(filter(is_breakdown, calls), None):
        raise Stuck(cause_of(broken))
    misses = [
        call
        for call in calls
        if call.outcome != "ok" or is_refusal(records_of(parse(call.result or ""))[0])
        if not names or quotes(str(call.arguments), names[0])
    ]
    sought = " or ".join(f'"{name}"' for name in names) or "anything"
    return (
        [Finding(f"I could not find {sought}" + (f": {cause_of(misses[0])}" if misses else "."))]
        if calls
        else []
    )


def _looked_up(query: Query, path: Path, table: Table) -> Finding:
    """One record, and those that it led to."""
    (row,) = table.rows
    if query.sums and not path.measure and "\n" in str(row[-1].get(TEXT)):
        raise Stuck("I found no figures to work that out from.", row[-1][TEXT])
    wanted = [column for column, score in path.wants if score >= STRONG - 0.1 and column[1] != TEXT]
    columns = [
        *wanted,
        *(one.column for one in path.filters if one.score >= WEAK),
        *filter(None, [path.measure]),
    ]
    lines = [
        f"{heading(part.noun, map(record.get, part.given))}: {fields_of(record, part.given)}"
        for part, record in zip(table.parts, row, strict=True)
    ]
    is_whole = columns and len(wanted) == len(path.wants) and all(column[1] != BARE for column in columns)
    text = table.line(row, columns + path.rivals) if is_whole else "\n".join(lines[-2:])
    is_prose = any(column[1] in (TEXT, BARE) and column[0] == len(row) - 1 for column in table.columns)
    doubted = [
        phrase for fit, phrase in path.fits if fit < STRONG - 0.1 and phrase in (*query.wants, *query.vias)
    ] + (query.wants[-1:] if len(row) > 1 and len(wanted) < len(path.wants) else [])
    # Asked to word a record without the field, a small model passes some other one off as the answer.
    if doubted and not is_prose:
        return Finding(
            f'I could not tell which field "{doubted[0]}" means. This is the record:\n\n'
            + "\n".join(f"- {line}" for line in lines[-2:]),
            table,
        )
    is_loose = len(row) > 1 and not is_prose and any(score < STRONG + 0.1 for _, score in path.wants)
    if is_loose or (wanted and path.rivals) or any(table.kind(column) == "flag" for column in columns):
        return Finding(text, table)  # Wording would hide which field was read, or turn a "no" into a "yes".
    return Finding(text, table, "\n".join(lines), [table.value(row, column) for column in columns])


def pick(work: Work, query: Query, path: Path, table: Table) -> tuple[Table, str]:
    """The rows that a superlative asks for, and that in words."""
    if cut := next((part for part in table.parts if part.cut and query.computes), None):
        raise Stuck(
            f"{cut.tool} has more records than it gave, so I cannot answer for all of them.", table.listing()
        )
    if not (query.picks and path.measure and table.rows):
        return table, ""
    table, path.measure = totals.grouped(work.meaning, table, query, path.measure)
    count = int(next(iter(numbers_in(query.top)), 0)) or (query.top and work.meaning.number(query.top)) or 1
    picked = [totals.best(table, one, path.measure, count) for one in query.picks[: 1 + query.sums]]
    said = f"{' and '.join(word for _, word in picked)} {table.title(path.measure)}"
    chosen = table.having(row for rows, _ in picked for row in rows)
    values = ", ".join(shown(cell(row, path.measure)) for row in chosen.rows[:_NAMES_SHOWN])
    work.note("computed", f"{said} of {len(table.rows)}: {values}")
    return chosen, said


def _computed(work: Work, query: Query, path: Path) -> Finding:
    """A list: filtered, then picked from, added up, counted or shown."""
    sample = path.table
    if path.unmet and sample.rows:
        raise Stuck(f'I could not test "{path.unmet[0].value}" on these records.', sample.listing())
    if (query.picks or query.sums) and sample.rows and not path.measure:
        raise Stuck("I found no figures to work that out from.", sample.listing())
    tested = [*columns_of(path.filters), *filter(None, [path.measure])]
    has_rivals = any(
        sample.kind(c) == sample.kind(own) and c[1] != own[1] for own in tested for c in sample.columns
    )
    if (
        path.weakest[0] < WEAK / 2
        and has_rivals
        and path.weakest[1] not in (*query.vias, *query.wants[query.sums :], query.text)
    ):
        raise Stuck(f'I could not tell which field "{path.weakest[1]}" means.', sample.listing())
    table, picked = pick(work, query, path, search.realise(work, path))
    tests = dict.fromkeys(one.words for one in (*path.named.values(), *path.filters) if one)
    among = f" with {' and '.join(tests)}" if tests else ""
    if not table.rows and (unsure := [one for one in path.filters if not one.sure]):
        rows = search.realise(work, path, filters=False)
        return Finding(
            f"I found none{among}. These are the values:\n\n{rows.listing(columns_of(unsure))}", rows
        )
    if query.total and not path.measure:
        records = {id(row[table.grain]): table.subject(row) for row in table.rows}
        work.note("computed", f"count: {len(records)}")
        names = ", ".join(records.values()) if len(records) <= _NAMES_SHOWN else ""
        return Finding(f"Count{among}: {len(records)}\n\n{names}".strip(), table)
    if not table.rows:
        return Finding(f"I could not find any{among}.", table)
    if query.total and path.measure:
        value, working, word = totals.total(table, query.total.tag, path.measure)
        work.note("computed", f"{table.title(path.measure)}: {working} = {figure(value)}")
        title = f"{word} {table.title(path.measure).removeprefix(word.lower()).strip()}".strip()
        terms = table.listing([path.measure]) if len(table.rows) <= _NAMES_SHOWN else ""
        return Finding(f"{title}{among}: {figure(value)}\n\n{terms}".strip(), table)
    if len(table.parts) != len(sample.parts) or table.parts[0] != sample.parts[0]:  # The rows were grouped.
        return Finding(f"{picked.capitalize()}{among}:\n\n{table.listing()}", table)
    wanted = [column for column, score in path.wants if score >= WEAK]
    columns = [*(column for column in tested if table.kind(column) in ("number", "moment", "list")), *wanted]
    top = f"{picked}{among}".strip() if picked or path.filters else ""
    is_whole = len(wanted) == len(path.wants) and bool(top or wanted)
    listing = table.listing(columns if is_whole else None)
    return Finding(f"{top[:1].upper()}{top[1:]}:\n\n{listing}" if top else listing, table)

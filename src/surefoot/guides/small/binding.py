"""Binding each phrase of a query to a column of a table, and scoring how well the table fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from surefoot.guides.small import links
from surefoot.guides.small.filters import MONEY, SAME, Filter, bind, categories, choose, keep, match
from surefoot.guides.small.identifiers import fills, kind_of, nouns
from surefoot.guides.small.links import Hop
from surefoot.guides.small.meaning import STRONG, WEAK, about
from surefoot.guides.small.query import Query, Test
from surefoot.guides.small.records import BARE, TEXT, is_code, is_key
from surefoot.guides.small.schemas import choices, properties
from surefoot.guides.small.table import Column, Table, cell
from surefoot.guides.small.work import Work
from surefoot.text.values import quotes, words

_NOISE = 0.4  # Unrelated phrases come this near by chance, so less counts for little.
_CLOSE = 0.15  # A field that fits within this of the best one is shown beside it.
_HOP = 0.12  # What a path pays for each further read, and again where that changes what its rows are.


@dataclass
class Path:
    """A first read and the hops from it. `table` is what they gave for a sample of the rows.

    Attributes:
        named: For each name that is accounted for, the filter that did it, or None for an argument.
        favour: How far the first read is trusted, apart from what it found.
        measure: The column to pick by or to add up, which fits as well as `measured`.
        target: The column that an action takes.
        points_on: What is wanted is only the id of another record, whose name could be read.
        rivals: The columns that fit what is wanted nearly as well as the best.
        strays: The nouns that are neither the records, nor a field, nor a value that was tested.
        fits: How well each phrase fits its column.
    """

    start: Table
    table: Table
    named: dict[str, Filter | None]
    favour: float
    hops: tuple[Hop, ...] = ()
    filters: list[Filter] = field(default_factory=list)
    unmet: list[Test] = field(default_factory=list)
    wants: list[tuple[Column, float]] = field(default_factory=list)
    measure: Column | None = None
    measured: float = 0.0
    target: Column | None = None
    fits: list[tuple[float, str]] = field(default_factory=list)
    points_on: bool = False
    rivals: list[Column] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    score: float = 0.0

    def missing(self, query: Query) -> list[str]:
        """The names that led nowhere. Of those from a remark, one is enough."""
        return [] if query.hinted and self.named else [name for name in query.names if name not in self.named]

    @property
    def named_part(self) -> int:
        """The last part in which a name was matched."""
        return max((one.column[0] for one in self.named.values() if one), default=0)

    @property
    def weakest(self) -> tuple[float, str]:
        return min(self.fits, default=(1.0, ""))


def judge(work: Work, query: Query, path: Path) -> Path:
    whole, last = path.table, len(path.table.parts) - 1
    for name in query.names if whole.rows else ():
        is_open = name not in path.named or (not last and whole.parts[0].many)
        if is_open and (found := match(work.meaning, whole, name, last, query.text)):
            path.named[name] = found
    path.table = table = keep(whole, [one for one in path.named.values() if one and one.column[0] == last])
    # A name that is in no record, but in a tool's title, says what is wanted.
    titles = " ".join(part.noun for part in table.parts if path.named)
    path.named |= {name: None for name in query.names if name not in path.named and quotes(titles, name)}
    after = _vias(work, query, path)
    if whole.rows:
        _tests(work, query, path, whole)
        _measure(work, query, path, whole)
    fields = [
        t
        for t in query.things
        if any(quotes(table.title(c), t) for c in table.columns if not table.identifies(c))
    ]
    if table.is_list:
        noun = table.parts[table.grain].noun
        fields = [
            t
            for t in fields
            if concerns(work, t, noun) < STRONG and not (query.total or query.picks or query.target)
        ]
    for want in query.wants or fields if table.rows and not query.sums else ():
        path.wants.append(_wanted(work, query, path, want, after))
        # What is wanted may be a whole record.
        record = max(concerns(work, want, part.tool or part.noun) for part in table.parts[after:])
        path.fits.append((max(path.wants[-1][1], min(record, STRONG) - 0.01), want))
    if query.target and table.rows:
        odds = {c: fills(work, table, c, *query.target) for c in table.columns}
        odds = {
            c: odd - 0.02 * abs(c[0] - after) - 0.4 * (c[0] < after - 1) for c, odd in odds.items() if odd
        }
        # A named record's own id is surer than that of the rows which point to it.
        named = path.named_part
        pointer = table.parts[named].link
        odds = {
            c: odd - WEAK * (c == pointer and (named, table.parts[named].key) in odds)
            for c, odd in odds.items()
        }
        odds = {c: odd - _HOP * bool(named and c[0] == named) for c, odd in odds.items()}
        path.target = max(odds, key=odds.__getitem__, default=None)
        path.fits.append((odds[path.target] if path.target else -1, query.target[1]))
    # A list's rows should be the things themselves, and not just lead to them.
    others = 0 if query.total and not query.sums else 0.7 if query.computes else 1
    thing = max(
        (
            min(concerns(work, phrase, part.tool or part.noun), 0.7) * (1 if at == table.grain else others)
            for phrase in query.things
            for at, part in enumerate(table.parts)
        ),
        default=0,
    )
    path.strays = _strays(work, query, path) if query.computes else []
    path.fits += [(WEAK, phrase) for phrase in path.strays]
    if query.total and not (query.sums or path.measure) and not any(one.score == 1 for one in path.filters):
        path.fits.append((thing + 0.1 if query.things else STRONG, query.text))
    if (query.total or (query.every and not query.names)) and not table.is_list and not path.measure:
        path.fits.append((0.0, query.text))
    elif query.every and len(query.names) == 1 and len(table.rows) == 1 and not query.target:
        path.fits.append((0.0, query.text))  # "Everyone in 5B" is not the class itself.
    weights = {name: 0.5 if name.islower() and name.isalpha() else 1.0 for name in query.names}
    accounted = sum(weights[name] * (one.score if one else 1) for name, one in path.named.items())
    path.score = path.favour + 2 * accounted / (sum(weights.values()) or 1) + 0.5 * _gain(thing)
    path.score += sum(_gain(fit) for fit, _ in path.fits) - _HOP * sum(
        1 + part.many for part in table.parts[1:]
    )
    path.score -= bool(whole.rows and not table.rows) + WEAK * len(path.strays)
    return path


def _strays(work: Work, query: Query, path: Path) -> list[str]:
    table = path.table
    sources = [part.tool or part.noun for part in table.parts] + (
        [query.target[0].name] if query.target else []
    )
    labels = [*map(table.title, table.columns), *(one.words for one in path.filters), *path.named]
    return [
        thing
        for thing in query.things
        if all(concerns(work, thing, source) < _NOISE for source in sources)
        and all(work.meaning.near(thing, label) < STRONG for label in labels)
    ]


def _gain(fit: float) -> float:
    return -0.4 + min(fit, 0) if fit <= 0 else 0.1 * fit + max(fit - _NOISE, 0) / (1 - _NOISE)


def concerns(work: Work, phrase: str, source: str) -> float:
    """How near a phrase is to what a tool returns, given the tool's name or a noun."""
    tool = work.tools.get(source)
    is_described = tool and any(len(word) > 3 and word in words(about(tool)) for word in words(phrase))
    own = nouns(work, source)
    noun = " ".join(word for word in words(source) if word in own)
    return max(work.meaning.near(phrase, source), work.meaning.near(phrase, noun), 0.7 * bool(is_described))


def _vias(work: Work, query: Query, path: Path) -> int:
    """Give each relation a hop of its own. Returns the part that the last of them leads to."""
    taken, table = [0], path.table
    given = [str(value) for name in table.parts[0].given for value in table.values((0, name))]
    for via in (via for via in query.vias if not any(quotes(value, via) for value in given)):
        near = {
            at: max(
                concerns(work, via, part.tool or part.noun),
                work.meaning.near(via, part.link[1] if part.link else ""),
            )
            - 0.01 * at
            for at, part in enumerate(table.parts)
            if at not in taken[1:] and (part.given if not part.link else not table.is_copy(at))
        }
        at = max(near, key=near.__getitem__, default=0)
        path.fits.append((max(near.get(at, 0) + 0.1, 0.01), via))
        taken += [at] if near.get(at, 0) > WEAK else []
    return max(taken)


def _tests(work: Work, query: Query, path: Path, table: Table) -> None:
    tools = work.request.tools
    known = {
        name: choices(part)
        for tool in tools
        for name, part in properties(tool.parameters).items()
        if choices(part)
    }
    for test in query.tests:
        if found := bind(work.meaning, table, test, known, work.request.today):
            path.filters.append(found)
        else:
            path.unmet.append(test)
        path.fits.append((max(found.score, 0.01) if found else 0, test.about or test.value))
    if table.is_list:
        bound = [one.column for one in (*path.filters, *path.named.values()) if one]
        implied = categories(
            work.meaning, table, query.things, query.loose, query.target[0].name if query.target else ""
        )
        path.filters += [one for one in implied if one.column not in bound]
        path.fits += [(STRONG, one.words) for one in implied[:1]]


def _measure(work: Work, query: Query, path: Path, table: Table) -> None:
    """The column to pick by or to add up."""
    states = [test.value for test in query.tests if test.operator == "is"]
    fixed = [one.column for one in (*path.named.values(), *path.filters) if one and one.one_of]
    # A number that is called after a kind of record, such as `room`, is an id and no quantity.
    kinds = [nouns(work, tool.name) for tool in work.reads]
    fixed += [c for c in table.columns if {c[1]} in kinds or kind_of(work, c[1])]

    def nearest(*phrases: str) -> tuple[Column | None, float]:
        kinds = ("number",) if query.total else ("number", "moment", "list")
        found = (choose(work.meaning, table, phrase, kinds, query.context, fixed) for phrase in phrases)
        return max(filter(None, found), key=lambda one: one[1], default=(None, 0))

    picks, noun = [pick.text for pick in query.picks], table.parts[table.grain].noun
    fields = [thing for thing in query.things if nearest(thing)[1] > SAME > concerns(work, thing, noun)]
    if query.total and query.sums:
        said = [" ".join(query.wants)] if query.wants else [query.context, query.total.text]
        column, score = nearest(*said, *picks, *states)
        others = nearest(*query.things)
        if max(score, others[1]) < STRONG and not (query.total.tag == "diff" or score >= SAME - WEAK):
            others = nearest(*MONEY)  # A total of nothing in particular.
    else:
        column, score = nearest(*picks[:1] or (query.things if query.total else []))
        # "The most" says nothing, so the rest of the clause must.
        others = nearest(*states, *query.things[1:], *fields, *(query.wants if score < _NOISE else ()))
    if score < STRONG <= others[1] and (picks or query.sums):
        column, score = others
    path.measured = score
    if picks and not table.is_list and score < SAME:
        path.fits.append((0.0 if not query.names else WEAK, picks[0]))
    elif picks or query.sums:
        path.measure = column
        path.fits.append((max(score, 0.01) if column else 0, " ".join(picks or query.wants) or query.text))
    elif column and score >= max(STRONG, *(work.meaning.near(t, noun) for t in query.things)):
        path.measure = column  # "How many seats" counts no records, but adds up a field.
        path.fits.append((score, query.text))


def _wanted(work: Work, query: Query, path: Path, want: str, after: int) -> tuple[Column, float]:
    """The column asked for. Where that only points to another record, the search should go on to its name."""
    scores, table = {}, path.table
    # In a nested record, a name says which of the inner ones is meant.
    inner = {
        column[1].rpartition(".")[0]
        for column in table.columns
        if "." in column[1]
        and any(
            quotes(str(cell(table.rows[0], column))[:200], name)
            for name in query.names[-1:] + query.names[:-1] * (len(table.rows) > 1)
        )
    }
    for column in table.columns:
        part, title = table.parts[column[0]], table.title(column)
        through = [via for via in query.vias if set(words(via)) & set(words(title)) and not is_key(title)]
        text = query.context if len(query.wants) == 1 else ""
        score = max(
            work.meaning.fit(phrase, title, text) for phrase in (want, *(f"{v} {want}" for v in through))
        )
        # The verb says which date "when" is about.
        near = (work.meaning.near(word, title) for word in query.untagged if len(word) > 3 and text)
        score += 0.5 * max(max(near, default=0) - _NOISE, 0) * (score >= WEAK)
        # A field's values are evidence too, where its name alone is a loose fit.
        if _NOISE <= score < STRONG and table.kind(column) == "moment" and work.meaning.asks_time(want):
            score = STRONG
        said = words(str(cell(table.rows[0], column))[:2000])
        is_said = any(len(word) > 3 and word in said for word in words(want))
        if column[1] in (BARE, TEXT):
            score = max(concerns(work, want, part.tool or part.noun), SAME * is_said, WEAK)
        elif is_said and len(table.rows) == 1 and not table.identifies(column):
            score = max(score, STRONG)  # A value may carry its own label: "gate 12".
        if column[1].rpartition(".")[0] in inner:
            is_when = table.kind(column) == "moment"
            score = max(
                score, *(work.meaning.near(want, kind) - _CLOSE for kind in ("date", "time") if is_when), 0
            )
            score += 2 * _CLOSE * (score >= WEAK)
        scores[column] = (
            score - 0.02 * abs(column[0] - after) - 0.4 * (column[0] < after or column[1] in part.given)
        )
    column = max(scores, key=scores.__getitem__)
    has_code = any(is_code(name) for name in table.rows[0][column[0]])
    if (
        column[1] == TEXT
        and has_code
        and not column[0]
        and not quotes(str(cell(table.rows[0], column)), want)
    ):
        return column, min(
            scores[column], STRONG - 0.15
        )  # Prose that gives an id may only lead to the answer.
    path.rivals += [
        other
        for other, score in scores.items()
        if other[0] == column[0]
        and score > scores[column] - _CLOSE
        and table.kind(other) == table.kind(column)
        if other != column and set(words(want)) != set(words(table.title(column)))
    ]
    if (
        not is_key(want)
        and column[1] != table.parts[column[0]].key
        and " " not in str(cell(table.rows[0], column))
    ):
        if table.pointee(table.rows[0], column) is not None:
            return column, scores[column] + 2 * _HOP
        if any(hop.column == column for hop in links.hops(work, table, ())):
            path.points_on = True
    return column, scores[column]


def columns_of(filters: Sequence[Filter]) -> list[Column]:
    return [one.column for one in filters]

"""Filters on a table. A phrase chooses among the columns of the right type, and code does the test."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from surefoot.guides.small.meaning import STRONG, WEAK, Meaning
from surefoot.guides.small.query import Test
from surefoot.guides.small.records import name_fields
from surefoot.guides.small.table import Column, Row, Table, cell, shown
from surefoot.text.values import amount, figure, moment, numbers_in, period, quotes, words

SAME = 0.75  # The nearness from which a phrase is taken for a value in another language.
_LEAD = 0.1  # By which a category that is not near must stand out from the others.
_FEW = 40  # A column with more different values than this is no set of categories.
_SIGNS = {"gt": "over", "ge": "at least", "lt": "under", "le": "at most", "eq": "equal to"}
MONEY = ("amount", "total", "price")  # What a currency sign says of the field.
_TIMES = {"gt": "after", "ge": "from", "lt": "before", "le": "up to", "eq": "in"}
_UNITS = (
    {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "day": 86_400, "week": 604_800},
    {"g": 1, "gram": 1, "kg": 1000, "kilo": 1000},
    {"byte": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12},
)


@dataclass(frozen=True)
class Filter:
    """A test, bound to a column. `score` is how surely that is the one meant, and `sure` its reading."""

    column: Column
    passes: Callable[[Any], bool]
    words: str
    score: float
    sure: bool = True
    condition: bool = False
    one_of: bool = False  # It names values, so another such filter on its column is an alternative.
    other: Column | None = None  # A second cell, which `passes` is given beside the first.

    def keeps(self, row: Row) -> bool:
        value = cell(row, self.column)
        return self.passes((value, cell(row, self.other)) if self.other else value)

    @property
    def part(self) -> int:
        return max(self.column[0], self.other[0] if self.other else 0)


def keep(table: Table, filters: Sequence[Filter | None]) -> Table:
    for one in filter(None, filters):
        alike = [
            other for other in filters if other and other.one_of and one.one_of and other.column == one.column
        ]
        table = table.having(row for row in table.rows if any(other.keeps(row) for other in alike or [one]))
    return table


def choose(
    meaning: Meaning,
    table: Table,
    phrase: str,
    kinds: Sequence[str],
    text: str = "",
    but: Sequence[Column] = (),
) -> tuple[Column, float] | None:
    """The column of these kinds that is nearest to a phrase of a text."""
    columns = [column for column in table.columns if table.kind(column) in kinds and column not in but]
    scores = {column: meaning.fit(phrase, table.title(column), text) - 0.02 * column[0] for column in columns}
    return max(scores.items(), key=operator.itemgetter(1), default=None)


def match(meaning: Meaning, table: Table, name: str, start: int = 0, text: str = "") -> Filter | None:
    """The rows that a name picks out: a whole value, else some of a value's words, else a near one."""
    own, found = words(name), []
    for column in (
        column
        for column in table.columns
        if column[0] >= start and table.kind(column) in ("text", "moment", "number")
    ):
        if table.kind(column) == "number" and not quotes(text, table.title(column)):
            continue  # A number names rows only beside its field's name, as in "year 10".
        values, part = table.values(column), table.parts[column[0]]
        if column[1] in part.given:
            continue
        day = period(name) if table.kind(column) == "moment" else None
        scores = {
            str(value): 1.0
            if words(str(value)) == own or (day and _compare("eq", value, (day, day)))
            else 0.0
            if table.kind(column) == "moment"
            else 0.86
            if set(own) <= set(words(str(value)[:200]))
            else 0.85
            if table.identifies(column) and str(value).isdigit() and quotes(name, value)
            else 0.8 * meaning.near(name, str(value))
            if len(values) <= _FEW and not re.search(r"\d", name + str(value)) and len(str(value)) < 80
            else 0.0
            for value in values
        }
        if (best := max(scores.values(), default=0)) >= 0.8 * SAME:
            kept = {value for value, score in scores.items() if score == best}
            is_own = column[1] in (part.key, *name_fields(table.rows[0][column[0]], part.key, guess=False))
            said = f"{table.title(column)} {' or '.join(map(shown, sorted(kept)[:5]))}"
            found.append(
                Filter(
                    column,
                    partial(_is_among, kept),
                    said,
                    best + 0.04 * is_own,
                    best > 0.8,
                    one_of=True,
                )
            )
    return max(found, key=lambda one: one.score, default=None)


def _is_among(kept: set[str], value: Any) -> bool:
    return str(value) in kept


def bind(
    meaning: Meaning, table: Table, test: Test, known: Mapping[str, list[Any]], today: str
) -> Filter | None:
    """`known` has the values that a field of some name can take, as far as the tools' schemas say."""
    if test.operator == "name":
        found = match(meaning, table, test.value)
    elif test.operator == "is":
        states = (_state(meaning, table, column, test.value, known, today) for column in table.columns)
        found = max(filter(None, states), key=lambda one: one.score - 0.02 * one.column[0], default=None)
    else:
        found = _comparison(meaning, table, test, date.fromisoformat(today))
    if found and test.negated:
        passes = found.passes
        found = replace(
            found, passes=lambda value: not passes(value), words=f"not {found.words}", one_of=False
        )
    return found and replace(found, condition=test.condition)


def _state(
    meaning: Meaning, table: Table, column: Column, phrase: str, known: Mapping[str, list[Any]], today: str
) -> Filter | None:
    kind, title = table.kind(column), table.title(column)
    score, odds = meaning.near(phrase, title), meaning.agrees(phrase, title)
    values = [
        v for v in (*table.values(column), *known.get(column[1], ())) if isinstance(v, str) and len(v) < 40
    ]
    has_gaps = any(cell(row, column) in (None, "") for row in table.rows)
    holds: Callable[[Any], bool] = bool
    if kind == "text" and values and len(values) <= _FEW and not (has_gaps and score >= STRONG):
        value = max(values, key=lambda value: (words(value) == words(phrase), meaning.near(phrase, value)))
        near, others = meaning.near(phrase, value), [meaning.near(phrase, v) for v in values if v != value]
        if near < STRONG and not (others and near > max(WEAK, *others) + _LEAD):
            return Filter(
                column,
                lambda _: False,
                f"{title} {phrase}",
                0.8 * max(score, near),
                sure=score >= STRONG and len(table.rows) == 1,
            )
        odds = meaning.agrees(phrase, value)
        said = f"{title} {'' if odds > 0.5 else 'not '}{value}"
        return Filter(
            column,
            lambda v: (v == value) == (odds > 0.5),
            said,
            near,
            near >= SAME and abs(odds - 0.5) > 0.3,
            one_of=odds > 0.5,
        )
    if kind == "number":
        holds, score, said = (
            lambda v: (amount(v) or 0) > 0,
            score * 0.9,
            f"{title} {'over 0' if odds > 0.5 else '0'}",
        )
    elif kind == "moment" and not has_gaps:
        holds, score = lambda v: (moment(v) or today) < today, score * 0.8
        said = f"{title} {'before' if odds > 0.5 else 'not before'} {today}"
    else:
        said = f"{title}: {shown(odds > 0.5)}"
    return Filter(
        column,
        lambda v: holds(v) == (odds > 0.5),
        said,
        score,
        abs(odds - 0.5) > 0.3 and score >= (WEAK if kind == "flag" else STRONG - 0.1) and kind != "moment",
    )


def _comparison(meaning: Meaning, table: Table, test: Test, today: date) -> Filter | None:
    """With a date, a number, another field, or else a name."""
    day, numbers, sign = period(test.value), numbers_in(test.value), test.operator
    days = (day, day) if day else None if numbers else meaning.days(test.value, today)
    spelled = None if days or numbers else meaning.number(test.value.split()[0])
    numbers = numbers if spelled is None else [Decimal(spelled)]
    fine = ":" if day and ":" in day else "-"
    dated = [c for c in table.columns if table.kind(c) == "moment" and fine in str(table.values(c)[0])]
    phrases = [test.about, *(MONEY if re.search("[$€£]", test.value) and not test.has_field else ())]
    own = table if test.has_field else table.own  # With no field named, it is one of the records' own.
    scores = {c: _suits(meaning, own, c, phrases, test.value) for c in own.columns if own.kind(c) == "number"}
    column, score = max(scores.items(), key=operator.itemgetter(1), default=(None, 0))
    rivals = {field for _, field in scores}
    if days and dated:
        scores = {c: meaning.fit(test.about, table.title(c), "") for c in dated}
        if not (day and day.isdigit() and score > max(scores.values())):
            column = max(scores, key=scores.__getitem__)
            said = f"{table.title(column)} {_TIMES[sign]} {' to '.join(dict.fromkeys(days))}".replace(
                "????-", ""
            )
            score = max(scores[column], STRONG * (len({c[1] for c in dated}) == 1))
            return Filter(
                column,
                lambda value: _compare(sign, value, days),
                said,
                score,
                score >= WEAK,
                one_of=sign == "eq",
            )
    if column and numbers and (not day or day.isdigit()):
        limit = numbers[0] * scale(test.value, column[1])
        said = f"{table.title(column)} {_SIGNS[sign]} {figure(limit)}"
        return Filter(
            column,
            lambda value: _compare(sign, value, limit),
            said,
            score,
            score >= WEAK or len(rivals) == 1,
            one_of=sign == "eq",
        )
    return match(meaning, table, test.value) if sign == "eq" else _between_fields(meaning, table, test)


def _suits(meaning: Meaning, table: Table, column: Column, phrases: Sequence[str], limit: str) -> float:
    """How a column suits a comparison: by its name, by its unit, and by having values of about that size."""
    title, sizes = table.title(column), [abs(amount(value) or Decimal()) for value in table.values(column)]
    has_unit = any(word.isalpha() and len(word) > 1 and word in words(title) for word in words(limit))
    is_sized = any(min(sizes) / 4 <= abs(number) <= max(sizes) * 4 for number in numbers_in(limit))
    score = max(0.7 * has_unit, *(meaning.near(phrase, title) for phrase in phrases))
    return score + 0.12 * is_sized - 0.02 * column[0]


def _between_fields(meaning: Meaning, table: Table, test: Test) -> Filter | None:
    """As in "below its reorder level"."""
    other, score = choose(meaning, table, test.value, ["number"]) or (None, 0)
    rest = [c for c in table.columns if table.kind(c) == "number" and other and c[1] != other[1]]
    if not other or score < STRONG or not rest:
        return None
    column = max(
        rest, key=lambda c: meaning.near(test.about if test.has_field else "quantity", table.title(c))
    )
    said = f"{table.title(column)} {_SIGNS[test.operator]} {table.title(other)}"
    return Filter(
        column,
        lambda pair: amount(pair[1]) is not None and _compare(test.operator, pair[0], amount(pair[1])),
        said,
        score,
        test.has_field or len(rest) == 1,
        other=other,
    )


def _compare(sign: str, value: Any, limit: Any) -> bool:
    """`limit` is a number, or the first and the last of a period."""
    if isinstance(limit, Decimal):
        return (number := amount(value)) is not None and bool(getattr(operator, sign)(number, limit))
    if (own := moment(value)) is None:
        return False
    first, last = limit
    own = (own.rpartition(" ")[2] if ":" in first else "????" + own[4:] if first[0] == "?" else own)[
        : len(first)
    ]
    return (
        first <= own <= last
        if sign == "eq"
        else bool(getattr(operator, sign)(own, first if sign in ("lt", "ge") else last))
    )


def scale(phrase: str, field: str) -> Decimal:
    """What turns the person's unit into the one in a field's name."""
    for sizes in _UNITS:
        ours, theirs = ([sizes[word] for word in words(text) if word in sizes] for text in (phrase, field))
        if ours and theirs:
            return Decimal(ours[0]) / theirs[0]
    return Decimal(100 if "cent" in words(field) and "cent" not in words(phrase) else 1)


def categories(
    meaning: Meaning, table: Table, things: Sequence[str], loose: str, action: str
) -> list[Filter]:
    """What a clause implies by using a column's value as a word: "dogs", or "the staging boxes"."""
    found = []
    for column in table.columns:
        values = [value for value in table.values(column) if isinstance(value, str) and len(value) > 2]
        is_own = column[0] >= table.grain and column[1] not in table.parts[column[0]].given
        if table.kind(column) == "text" and 1 < len(values) <= _FEW and is_own:
            noun = table.parts[column[0]].noun
            kept = [
                value for value in values if quotes(loose, value) and not quotes(f"{noun} {action}", value)
            ] or [
                max(values, key=lambda value: meaning.near(thing, value))
                for thing in things
                if len(values) < len(table.rows) and not quotes(action, thing)
                if max(meaning.near(thing, value) for value in values) > max(SAME, meaning.near(thing, noun))
            ]
            found += (
                [Filter(column, kept.__contains__, f"{table.title(column)} {' or '.join(kept)}", 1)]
                if kept
                else []
            )
    return found

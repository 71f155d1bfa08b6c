"""Correcting a query by the records in hand. The tagger read it without knowing their fields or values."""

from dataclasses import replace

from surefoot.guides.small.query import Query, Test
from surefoot.guides.small.table import Table
from surefoot.text.values import numbers_in, quotes, words

_FEW = 40


def reread(query: Query, table: Table) -> bool:
    """Whether the query was changed."""
    before, sample = replace(query), table.having(table.rows[:_FEW])
    columns = [column for column in sample.columns if column[1] not in table.parts[column[0]].given]
    titles = [table.title(column) for column in columns if not table.identifies(column)]
    texts = [column for column in columns if sample.kind(column) == "text"]
    values = [str(value)[:200] for column in texts for value in sample.values(column)]
    for value in (
        str(v) for c in texts if table.is_list and not table.identifies(c) for v in sample.values(c)
    ):
        if (
            len(value) < 40
            and quotes(query.text, value)
            and not any(quotes(title, value) for title in titles)
        ):
            _as_value(query, value)
    for phrase in (*query.names, *(test.value for test in query.tests if test.operator == "eq")):
        is_field = any(quotes(title, phrase) for title in titles) and not numbers_in(phrase)
        if is_field and not any(quotes(value, phrase) for value in values):
            _as_field(query, phrase)
    for name in query.names:  # A name that ran on: "does Maple seat", "pay Nora Vale 50".
        own, _, last = name.rpartition(" ")
        is_field = any(words(title) == words(last) for title in titles)
        is_amount = query.target and last.isdigit() and words(own) in map(words, values)
        if (is_amount or (is_field and any(quotes(v, own) for v in values))) and not any(
            quotes(v, name) for v in values
        ):
            if is_field:
                _as_field(query, last)
            query.names = [own if one == name else one for one in query.names]
    return query != before


def _as_value(query: Query, value: str) -> None:
    """ "Past due" is one state, though it was read in pieces or as a field."""
    if any(quotes(phrase, value) for phrase in (*query.names, *(test.value for test in query.tests))):
        return
    pieces = [test for test in query.tests if quotes(value, test.value)]
    if not pieces and not any(quotes(value, want) for want in query.wants):
        return
    query.tests = [test for test in query.tests if test not in pieces]
    query.tests += [replace(next(iter(pieces), Test("", "")), operator="is", value=value)]
    query.wants = [want for want in query.wants if not quotes(value, want)]
    query.things = [thing for thing in query.things if not quotes(value, thing)]


def _as_field(query: Query, phrase: str) -> None:
    """ "This month" selects nothing where a field is called `visits_this_month`."""
    query.names = [name for name in query.names if name != phrase]
    query.tests = [test for test in query.tests if test.value != phrase]
    if query.picks:
        query.picks = [replace(pick, text=f"{pick.text} {phrase}") for pick in query.picks]
    elif compared := [test for test in query.tests if test.operator not in ("is", "name")]:
        query.tests = [
            replace(t, about=f"{t.about} {phrase}", has_field=True) if t in compared else t
            for t in query.tests
        ]
    elif not query.target and not set(words(phrase)) <= set(words(" ".join(query.wants))):
        query.wants = [f"{phrase} {want}" for want in query.wants[:1]] + query.wants[1:] or [phrase]

"""Applying an order's conditions and exceptions."""

from dataclasses import replace

from surefoot.guides.small import search
from surefoot.guides.small.binding import columns_of
from surefoot.guides.small.meaning import STRONG
from surefoot.guides.small.query import exceptions_of, query_of
from surefoot.guides.small.selection import Declined, Selection
from surefoot.guides.small.tagger import Clause
from surefoot.text.values import quotes


async def apply(chosen: Selection) -> None:
    if sum(clause.mood in ("if", "unless") for clause in chosen.order.limits) > 1:
        chosen.doubts.append("I am not sure how these conditions go together.")
    for clause in chosen.order.limits:
        await (_except if clause.mood in ("except", "dont") else _condition)(chosen, clause)


async def _except(chosen: Selection, clause: Clause) -> None:
    nearest = max(chosen.work.offered, key=lambda tool: chosen.work.nearness(clause, tool))
    if clause.of("do") and (nearest != chosen.tool or chosen.work.nearness(clause, nearest) < STRONG - 0.1):
        return  # It forbids something else.
    if not (tests := exceptions_of(clause)):
        chosen.doubts.append(f'I could not apply "{clause.text}".')
    if (
        not chosen.query.names
        or chosen.query.computes
        or any(quotes(chosen.query.text, test.value) for test in tests)
    ):
        chosen.query.tests += tests


async def _condition(chosen: Selection, clause: Clause) -> None:
    """One that is about the order's own records becomes a filter on them. Any other is tested apart."""
    own, query, negated = query_of(clause), chosen.query, (clause.mood == "unless") != chosen.order.otherwise
    if len([test for test in own.tests if test.operator != "eq"] or own.tests) != 1 or (
        own.total and own.total.tag != "count"
    ):
        chosen.doubts.append(f'I could not test "{clause.text}".')
    names = [name for name in own.names if name not in query.names]
    is_bulk = query.computes and not query.refers
    if not (
        own.total
        or own.vias
        or (names and (query.names or is_bulk))
        or (own.things and is_bulk and not own.refers)
    ):
        # "Unless A and B" fails only where both hold, so the two cannot be turned round one by one.
        chosen.inverts = negated and len(own.tests) > 1
        tests = [
            replace(t, negated=t.negated != (negated and not chosen.inverts), condition=True)
            for t in own.tests
        ]
        chosen.query = replace(
            query, names=query.names or names, tests=query.tests + tests, things=query.things + own.things
        )
        chosen.query.refers |= own.refers
        return
    own = replace(own, names=own.names or (query.names if own.refers or own.vias else []))
    path = await search.locate(chosen.work, own, chosen.focus)
    if not path or path.unmet or path.missing(own) or (own.total and not path.measure):
        chosen.doubts.append(f'I could not test "{clause.text}".')
        return
    before, table = search.realise(chosen.work, path, filters=False), search.realise(chosen.work, path)
    if bool(table.rows) == negated:
        facts = (table if negated else before).listing(columns_of(path.filters))
        why = "because of" if all(one.sure for one in path.filters) else "since I could not confirm"
        said = clause.text.strip(" ,.")
        raise Declined(f'I did not run {chosen.tool.name}, {why} "{said}":\n\n{facts}', table=before)
    chosen.doubt(path.filters)
    if not (query.names or is_bulk):
        chosen.focus, query.refers = before if negated else table, True

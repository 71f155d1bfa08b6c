"""A message as a list of tasks: its clauses grouped, and a follow-up filled in from the message before."""

from dataclasses import asdict, replace
from typing import Any

from surefoot.guides.small.query import Order, Query, exceptions_of, query_of
from surefoot.guides.small.records import name_fields
from surefoot.guides.small.table import Part, Table
from surefoot.guides.small.tagger import Clause, Span
from surefoot.guides.small.work import Work
from surefoot.text.values import numbers_in, quotes

_LIMITS = ("if", "unless", "except", "dont")
_FOCUS = 500


def understand(work: Work) -> list[Clause]:
    """The message's clauses. They are journalled, so that a resumed run takes up the same plan."""
    if work.get("clauses") is None:
        clauses, before = work.meaning.read(work.message), _clauses(work.get("clauses", back=1) or [])
        # A verb of action in what was read as a question: it may be an order, which a person can settle.
        clauses = [
            replace(c, mood="order", certainty=0)
            if c.mood == "ask" and c.of("do") and "?" not in work.message
            else c
            for c in clauses
        ]
        # A question with nothing in it to look up may be talk. The tools settle that.
        if len(clauses) == 1 and clauses[0].mood == "ask" and not clauses[0].spans and work.meaning.encoder:
            clauses = [replace(clauses[0], mood="chat", certainty=0)]
        # A statement that only names something, beside an order, is a remark.
        if any(c.mood == "order" for c in clauses) and "?" not in work.message:
            is_name = [c.mood == "ask" and c.spans == c.of("name", "arg") != [] for c in clauses]
            clauses = [
                replace(c, mood="note") if only else c for c, only in zip(clauses, is_name, strict=True)
            ]
        again = [clause for clause in clauses if clause.mood == "again"]
        is_reply = work.get("asked", back=1) and not any(
            c.of("do") or c.mood in ("chat", "dont") or c.text.endswith("?") for c in clauses
        )
        if (
            before
            and before[-1].mood == "ask"
            and all(c.mood in ("chat", "note") and c.certainty < 0.99 for c in clauses)
        ):
            again = [clause for clause in clauses if clause.of("name")]  # Asking again does no harm.
        if before and (is_reply or (again and not any(c.mood in ("ask", "order") for c in clauses))):
            clauses = _repeated(before, again or clauses, bool(is_reply), work.message)
            work.keep("repeats", True)
        work.keep("clauses", [asdict(replace(c, mood="ask") if c.mood == "again" else c) for c in clauses])
    clauses = _clauses(work.get("clauses"))
    for clause in clauses:
        marks = "".join(f", {span.tag}: {span.text}" for span in clause.spans)
        work.note("understood", f'Read "{clause.text[:200]}" as {clause.mood}{marks}')
    return clauses


def mentions(work: Work) -> list[str]:
    """The names and values that the message gives."""
    return list(dict.fromkeys(text for clause in understand(work) for text in clause.texts("name", "arg")))


def _clauses(stored: list[dict[str, Any]]) -> list[Clause]:
    return [replace(Clause(**one), spans=[Span(**span) for span in one["spans"]]) for one in stored]


def _repeated(before: list[Clause], again: list[Clause], is_reply: bool, message: str) -> list[Clause]:
    """The last request, with each new span in the place of the old one of its kind."""
    at = max(
        (at for at, clause in enumerate(before) if clause.mood in ("ask", "order")), default=len(before) - 1
    )
    text, spans = before[at].text, list(before[at].spans)
    new = [span for clause in again for span in clause.spans if span.tag not in ("ref", "thing")]
    new = new or [Span("arg", message)] * (is_reply and bool(numbers_in(message)))
    for tag in dict.fromkeys(span.tag for span in new):
        ours, old = [span for span in new if span.tag == tag], [span for span in spans if span.tag == tag]
        if tag in ("name", "val", "arg", "is") and not old and not is_reply:
            old = [span for span in spans if span.tag in ("name", "val", "arg", "is")][-1:]
            ours = [replace(span, tag=old[0].tag) for span in ours] if old else ours
        if is_reply or (tag == "name" and len(old) > len(ours)):
            old = (
                [span for span in old if quotes(ours[0].text, span.text)]
                if is_reply
                else old[-len(ours) :]
                if not all(s.text[-1].isdigit() == old[0].text[-1].isdigit() for s in old)
                else old
            )
        written = " and ".join(span.text for span in ours)
        for span in old:
            text, written = text.replace(span.text, written, 1), ""
        text = f"{text} ({written})" if written else text
        spans = [span for span in spans if span not in old] + [
            replace(span, at=old[0].at if old else 999) for span in ours
        ]
    # "And Bob?" after an order may only be a question about him.
    certainty = min(clause.certainty for clause in again) if not is_reply else 1
    certainty = (
        0
        if before[at].mood == "order" and (not new or message.rstrip().endswith("?"))
        else min(certainty, before[at].certainty)
    )
    kept = [clause for clause in before[:at] if clause.mood in _LIMITS], before[at + 1 :]
    return [
        *kept[0],
        replace(before[at], text=text, spans=spans, certainty=certainty),
        *(c for c in kept[1] if c.mood in _LIMITS),
    ]


def tasks_of(clauses: list[Clause]) -> list[Query | Order]:
    """A limit goes with the order before it, but for a condition that opens a sentence."""
    tasks: list[Query | Order] = []
    hints = [name for clause in clauses if clause.mood in ("note", "dont") for name in clause.texts("name")]
    noted = [clause for clause in clauses if clause.mood == "note"]
    waiting: list[Clause] = []
    for at, clause in enumerate(clauses):
        last, ends = tasks[-1] if tasks else None, at > 0 and clauses[at - 1].text.endswith((".", "!", "?"))
        leads = any(later.mood == "order" for later in clauses[at + 1 : at + 2]) and clause.mood in (
            "if",
            "unless",
        )
        if clause.mood in ("order", "else"):
            if (
                isinstance(last, Order)
                and not ends
                and (
                    not clause.of("do")
                    or not last.clause.of("do")
                    or (clauses[at - 1].mood in _LIMITS and not clause.of("name", "thing", "ref"))
                )
                and clause.mood == "order"
            ):
                old = last.clause
                last.clause = replace(
                    old,
                    text=f"{old.text} {clause.text}",
                    spans=old.spans + clause.spans,
                    certainty=min(old.certainty, clause.certainty),
                )
                continue
            shared = (
                [
                    c
                    for c in last.limits
                    if c.mood in ("if", "unless")
                    and (clause.mood == "else" or (not ends and c.at < last.clause.at))
                ]
                if isinstance(last, Order)
                else []
            )
            tasks.append(Order(clause, waiting or shared, noted, clause.mood == "else"))
            waiting = []
        elif clause.mood in _LIMITS:
            if isinstance(last, Order) and not (
                leads
                and (
                    ends
                    or any(c.mood in ("if", "unless") for c in last.limits)
                    or clauses[at - 1].text.endswith((",", ";"))
                )
            ):
                last.limits = [*last.limits, clause]
            elif isinstance(last, Query) and clause.mood == "except":
                last.tests += exceptions_of(clause)
            else:
                waiting.append(clause)
        elif clause.mood == "ask":
            query = query_of(clause, hints)
            goes_on = not clause.of("name") and (query.refers or not clause.of("thing", "via"))
            if isinstance(last, Query) and (
                (goes_on and not (last.total and query.total)) or not (ends or last.asks)
            ):
                tasks[-1] = _merged(last, query)
            else:
                tasks.append(query)
    return tasks or [
        query_of(clause) for clause in waiting if clause.mood == "if" and clause.text.endswith("?")
    ]


def _merged(first: Query, second: Query) -> Query:
    """Two questions about the same records."""
    return replace(
        first,
        text=f"{first.text} {second.text}",
        names=list(dict.fromkeys(first.names + second.names)),
        things=first.things or second.things,
        wants=first.wants + second.wants,
        vias=first.vias + second.vias,
        tests=first.tests + second.tests,
        picks=first.picks or second.picks,
        total=first.total or second.total,
        untagged=first.untagged + second.untagged,
        context=f"{first.context} {second.context}",
    )


def remember(work: Work, table: Table | None) -> None:
    """Keep which records the answer was about. Their other fields may change, and are read again."""
    if table is None or not 0 < len(table.rows) <= _FOCUS:
        return
    last = len(table.parts) - 1
    kept = [
        {
            name
            for row in table.rows[:1]
            for name in (
                *name_fields(row[at], part.key, guess=True),
                *part.given,
                *(c[1] for c in table.columns if c[0] == at and table.identifies(c)),
            )
        }
        for at, part in enumerate(table.parts)
    ]
    rows = [
        [{name: row[at].get(name) for name in row[at] if name in kept[at]} for at in range(last + 1)]
        for row in table.rows
    ]
    work.keep("focus", {"nouns": [[part.noun, part.key, part.many] for part in table.parts], "rows": rows})


def recall(work: Work) -> Table | None:
    stored = next(filter(None, (work.get("focus", back=back) for back in (1, 2, 3))), None)
    return stored and Table(
        tuple(Part("", noun, key=key, many=many) for noun, key, many in stored["nouns"]),
        [tuple(row) for row in stored["rows"]],
    )

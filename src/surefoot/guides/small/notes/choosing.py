"""Which notes an answer gives: the best one, a chain of two, or two that disagree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from surefoot.guides.small.notes.reading import LIKELY, SURE, Link, Reader, Reading
from surefoot.text.figures import figures
from surefoot.text.passages import Passage, is_row
from surefoot.text.values import quotes, words

Role = Literal["answer", "older", "other", "nearest"]


@dataclass(frozen=True)
class Quote:
    passage: Passage
    statements: list[str]
    role: Role = "answer"
    subject: str = ""  # The note's title, where the answer is that.


@dataclass(frozen=True)
class Verdict:
    quotes: list[Quote]
    is_sure: bool = True

    @property
    def answers(self) -> bool:
        return any(quote.role == "answer" for quote in self.quotes)


def choose(reader: Reader, passages: Sequence[Passage]) -> Verdict:
    readings = reader.read(passages)

    def quote(reading: Reading, role: Role = "answer") -> Quote:
        is_title = reading.odds > 0 and not reading.marked and reading.span not in reading.passage.date
        return Quote(reading.passage, reader.quote(reading), role, reading.span * is_title)

    if chain := _chain(reader, readings, passages):
        link, end = chain
        return Verdict([Quote(link.passage, [link.statement]), quote(end)], min(end.score, end.odds) >= SURE)
    if not readings or readings[0].score < LIKELY:
        return Verdict(
            [
                Quote(one.passage, one.passage.statements()[min(one.marked, default=0) :], "nearest")
                for one in readings[:2]
            ]
        )
    best, *others = readings
    rivals = [one for one in others if one.score >= LIKELY and _disagrees(reader, best, one)]
    newest = max([best, *rivals], key=lambda one: one.passage.date)
    older = next((one for one in [best, *rivals] if one.passage.date < newest.passage.date), None)
    if older and not reader.period:
        return Verdict(
            [quote(newest), quote(older, "older" if older.passage.date else "other")], best.score >= SURE
        )
    return Verdict(
        [quote(best), *(quote(*one) for one in _further(reader, best, readings, passages))],
        best.score >= SURE,
    )


def _further(
    reader: Reader, best: Reading, readings: list[Reading], passages: Sequence[Passage]
) -> list[tuple[Reading, Role]]:
    """What belongs beside the best reading: the rows that it leads into, the other half, or a close rival."""
    place, others = best.passage, readings[1:]
    if reader.quote(best)[-1].endswith(":"):
        rows = [
            one for one in passages if one.file == place.file and one.line > place.line and is_row(one.text)
        ]
        return [
            (Reading(row, best.score, marked=(0,), odds=SURE), "answer")
            for row in sorted(rows, key=lambda row: row.line)
        ]
    if reader.has_two_parts:
        left = [name for name in reader.names if not quotes(f"{place.file} {place.prose()}", name)]
        halves = [one for one in others if any(quotes(one.passage.prose(), name) for name in left)]
        halves.sort(key=lambda one: not any(quotes(one.passage.title, name) for name in left))
        halves = halves or [
            one for one in others[:1] if one.score >= LIKELY and one.passage.file != place.file
        ]
        return [(one, "answer") for one in halves[:1]]
    close = [one for one in others[:1] if one.score > best.score - SURE and one.odds > 0]
    # A newer note may not name the person, and so not be the answer, but is worth a look.
    close += [
        one
        for one in others
        if one.odds >= SURE
        and one.passage.file != place.file
        and one.passage.date > place.date
        and _disagrees(reader, best, one)
    ]
    return [(one, "other") for one in close if not quotes(best.span, one.span)][:1]


def _chain(
    reader: Reader, readings: list[Reading], passages: Sequence[Passage]
) -> tuple[Link, Reading] | None:
    """A linked note that holds what was asked, as in "the neighbour's number"."""
    chains = []
    for link in reader.links(passages):
        if link.passage.file != (best := readings[0]).passage.file:
            continue
        # The extractor takes one step only, and stops at the name that it should have looked up.
        stops_short = (
            reader.may_chain and quotes(link.statement, best.span) and quotes(link.target, best.span)
        )
        for passage in [one for one in passages if link.leads_to(one) and one.statements()][:2]:
            end = reader.through(link, passage)
            is_better = end.score >= max(best.score, LIKELY) or (stops_short and end.odds > LIKELY)
            if is_better and end.marked and not quotes(link.statement, end.span):
                chains.append((link, end))
    return max(chains, key=lambda chain: chain[1].score, default=None)


def _disagrees(reader: Reader, best: Reading, other: Reading) -> bool:
    """Whether another note gives a different value of the same kind, for the same thing."""
    if (other.passage.file, other.passage.date) == (best.passage.file, best.passage.date):
        return False
    if not (best.marked and other.marked) or other.odds < -1:
        return False
    if (
        quotes(best.span, other.span)
        or quotes(other.span, best.span)
        or _kind(best.span) != _kind(other.span)
    ):
        return False
    ours, theirs = (
        reader.keywords & set(words(f"{one.passage.file} {one.passage.prose()}")) for one in (best, other)
    )
    statements = best.passage.statements()
    beside = ours & set(words(" ".join(best.passage.plain(statements[at]) for at in best.marked)))
    return beside <= theirs and 2 * len(ours & theirs) > len(ours)


def _kind(span: str) -> tuple[object, ...]:
    first = next(figures(span), None)
    return first and first.kind, bool(re.search(r"[$€£¥]", span))

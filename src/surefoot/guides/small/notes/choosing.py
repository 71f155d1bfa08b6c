"""Which notes an answer gives: the best one, a chain of two, or two that disagree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from surefoot.guides.small.notes.reading import LIKELY, SURE, Reader, Reading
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

    for link in readings[:2]:
        if link.score >= LIKELY and (end := _follow(reader, link, passages)):
            return Verdict([quote(link), quote(end)], min(link.score, end.odds) >= SURE)
    if not readings or readings[0].score < LIKELY:
        return Verdict(
            [
                Quote(one.passage, one.passage.statements()[min(one.marked, default=0) :], "nearest")
                for one in readings[:2]
            ]
        )
    best, *others = readings
    rivals = [one for one in others if _disagrees(reader, best, one)]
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
        return [
            (one, "answer") for one in others[:1] if one.score >= LIKELY and one.passage.file != place.file
        ]
    return [
        (one, "other")
        for one in others[:1]
        if one.score > best.score - SURE and one.odds > 0 and not quotes(best.span, one.span)
    ]


def _follow(reader: Reader, link: Reading, passages: Sequence[Passage]) -> Reading | None:
    """Where the span names another note, that one may hold what was asked: "the neighbour's number"."""
    if not link.marked or not reader.may_chain:
        return None
    for passage in passages:
        names = [*passage.title.split(", "), *re.findall(r"^#+ (.*)", passage.text)]
        if (
            passage.file != link.passage.file
            and words(link.span) in map(words, names)
            and passage.statements()
        ):
            said = " ".join(link.passage.plain(link.passage.statements()[at]) for at in link.marked)
            start = replace(link, passage=passage, score=link.score - link.odds)
            end = reader.marked(start, f"{link.passage.title}. {said}")
            return end if end.marked and end.odds > LIKELY and not quotes(end.span, link.span) else None
    return None


def _disagrees(reader: Reader, best: Reading, other: Reading) -> bool:
    """Whether another note gives a different value of the same kind, for the same thing."""
    if (other.passage.file, other.passage.date) == (best.passage.file, best.passage.date):
        return False
    if not (best.marked and other.marked) or other.odds < -1 or other.score < LIKELY:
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

"""Cut a document into passages short enough for a small model to read."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from surefoot.apps.ask.notes.formats.document import Document, Lines
from surefoot.text.passages import Passage, continues, is_row
from surefoot.text.periods import day_in

LONGEST, _ENOUGH = 700, 250  # Characters. After the second, a passage ends with its paragraph.
_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_RULE = re.compile(r"[\s:|]*+-{3}[\s:|-]*+")
_PIECE = re.compile(
    rf"\S.{{0,{LONGEST}}}$|\S.{{{_ENOUGH},{LONGEST}}}[.!?。](?=\s|(?<=。))|\S.{{0,{LONGEST}}}(?=\s)|\S{{1,{LONGEST}}}"
)
_ENCODED = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{400,}={0,2}")
_ENCODED_LINE = re.compile(r"(?![0-9a-fA-F]+$)[A-Za-z0-9+/]{60,}={0,2}")  # A list of checksums is not.
_MANY_LINES = 8


@dataclass
class _Section:
    headings: list[str]
    lines: Lines = field(default_factory=list)


def passages_of(name: str, document: Document) -> list[Passage]:
    first_page = next(iter(document.pages.values()), [])
    opening = [line for _, line in first_page[:12] if line.strip()]
    date = _stated_date(name, document) or ("" if document.rows else _opening_date(opening))
    names = [" ".join(one.split())[:80] for one in document.names if one.strip()][:8]
    if None not in document.pages and opening:
        names.append(opening[0].strip()[:80])  # A PDF marks no headings, but most start with their title.
    passages = []
    for page, lines in document.pages.items():
        for section in _sections(lines):
            own_date = next(filter(None, map(day_in, reversed(section.headings))), date)
            for line, text, header in _pack(_unwrapped(section.lines), document.rows):
                unseen = [title for title in [*names, *section.headings] if f"# {title}" not in text]
                context = " > ".join(filter(None, [*dict.fromkeys(unseen), header]))
                day = (day_in(text) if document.rows or header else "") or own_date
                passages.append(Passage(name, line, text, context, page, day))
    return passages or [Passage(name, 1, "", " > ".join(names), None, date)]


def _stated_date(name: str, document: Document) -> str:
    """A note that is named for a day is about that day, whenever it was last changed."""
    if named := day_in(name.rpartition("/")[2]):
        return document.date or named
    return document.changed or document.date or day_in(name)


def _opening_date(lines: list[str]) -> str:
    """The first day that has passed, in the first lines or, as in a letter, on a line with little else."""
    days = (day_in(line) for at, line in enumerate(lines) if at < 3 or len(line) < 26)
    return next((day for day in days if "" < day <= str(datetime.date.today())), "")


def _sections(lines: Lines) -> Iterator[_Section]:
    """The lines under each heading. A heading with nothing of its own joins the next one."""
    trail: dict[int, str] = {}
    held: Lines = []
    fenced = has_body = False
    for number, line in lines:
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if not fenced and (heading := _HEADING.match(line)):
            if has_body:
                yield _Section(list(trail.values()), held)
                held, has_body = [], False
            level = len(heading[1])
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = heading[2].strip()[:80]
        elif line.strip():
            has_body = True
        held.append((number, line.rstrip()))
    yield _Section(list(trail.values()), held)


def _unwrapped(lines: Lines) -> Iterator[tuple[int, str]]:
    """Many lines of encoded data become one."""
    for is_encoded, group in groupby(lines, lambda line: bool(_ENCODED_LINE.fullmatch(line[1].strip()))):
        run = list(group)
        if is_encoded and len(run) >= _MANY_LINES:
            run = [(run[0][0], "".join(line.strip().rstrip("=") for _, line in run))]
        yield from run


def _pack(lines: Iterator[tuple[int, str]], rows: bool) -> Iterator[tuple[int, str, str]]:
    """The first line of each passage, its text, and the header of its table.

    Within a passage, a line is as many lines down as in the file. Tabs part the pieces of one line.
    """
    text, first, last, header, before = "", 0, 0, "", ""
    for number, line in lines:
        if _RULE.fullmatch(line[:LONGEST]) and "|" in line and is_row(before):
            # A row means little without its header, so each stands alone beside it.
            text, header = text.removesuffix(before.strip()).rstrip(), " ".join(before.split())[:200]
            continue
        header = header if is_row(line) else ""
        is_alone = rows or bool(header)
        for at, piece in enumerate(_pieces(line)):
            if piece is None:
                if text:
                    yield first, text, ""
                text = ""
                continue
            gap = number - last
            room = _ENOUGH if gap > 1 else LONGEST * 3 // 2 if continues(before, piece) else LONGEST
            if text and (is_alone or not 0 <= gap <= 6 or len(text) + len(piece) * (gap < 2) > room):
                if not (is_alone and all(_HEADING.match(one) for one in text.split("\n") if one)):
                    yield first, text, ""
                text = ""
            if is_alone:
                yield number, piece, "" if at else header  # A later piece starts in an unknown column.
            else:
                text, first = (text + ("\n" * gap or " \t") + piece, first) if text else (piece, number)
            last, before = number, piece
    if text:
        yield first, text, ""


def _pieces(line: str) -> Iterator[str | None]:
    """A line in pieces that fit. None stands for encoded data, such as a picture, and ends a passage."""
    for at, part in enumerate(_ENCODED.split(line)):
        if at:
            yield None
        if part.strip():
            yield from [part] if len(part) <= LONGEST else _PIECE.findall(part)

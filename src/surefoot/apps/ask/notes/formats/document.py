"""A file of any format, as numbered lines of text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

MAX_CHARACTERS = 20_000_000
Lines = list[tuple[int, str]]
_REACH = 20_000


class Unreadable(Exception):
    """What is wrong with a file, in words that follow its name."""


@dataclass
class Document:
    """Headings and the rows of tables are marked as in Markdown.

    Attributes:
        pages: Their lines. A format with no pages has one, under None.
        names: Its title, aliases and tags.
        gap: What could not be read, where the rest could.
        rows: Each line is a record that stands alone.
    """

    pages: dict[int | None, Lines]
    names: list[str] = field(default_factory=list)
    date: str = ""
    gap: str = ""
    rows: bool = False


def lines_of(text: str) -> Lines:
    # Not splitlines, which also breaks at form feeds and would disagree with an editor's line numbers.
    return list(enumerate(re.split(r"\r\n|\r|\n", text), 1))


def beside_header(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A line for each row of a table. In one of two columns, the first may as well be the names."""
    header = rows[0] if len(rows) > 1 and len(rows[0]) > 2 else ()
    for row in rows:
        yield (
            record(header, row)
            if header and row is not header
            else ": ".join(filter(None, row)) * (not header)
        )


def record(header: Sequence[str], row: Sequence[str]) -> str:
    names = (
        f"{header[at].strip()}: " if at < len(header) and header[at].strip() else "" for at in range(len(row))
    )
    return "; ".join(
        name + " ".join(cell.split()) for name, cell in zip(names, row, strict=True) if cell.strip()
    )


class Places:
    """Finds the line of a file on which each piece of its decoded text starts, taking them in order."""

    def __init__(self, source: str) -> None:
        self._source, self._at, self._line = re.sub(r"\r\n?", "\n", source), 0, 1
        self._lost = 0

    def of(self, piece: str) -> int:
        start = re.search(r"[A-Za-z0-9][A-Za-z0-9 ]{0,24}", piece[:200])
        # A piece that is encoded is never found, so the search grows short after a few such.
        end = len(self._source) if self._lost < 8 else self._at + _REACH // self._lost
        found = self._source.find(start[0].rstrip(), self._at, end) if start else -1
        self._lost += bool(start) and found < 0
        if start and found >= 0:
            self._line += self._source.count("\n", self._at, found)
            self._at = found + len(start[0].rstrip())
        return self._line

    def skip_to(self, mark: str) -> None:
        found = max(self._source.find(mark, self._at), self._at)
        self._line, self._at = self._line + self._source.count("\n", self._at, found), found

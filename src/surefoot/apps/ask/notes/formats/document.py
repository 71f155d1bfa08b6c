"""A file of any format, as numbered lines of text."""

import io
import re
from dataclasses import dataclass, field
from itertools import chain, pairwise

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
        date: When it was written.
        changed: When it says that it was last changed.
        gap: What could not be read, where the rest could.
        rows: Each line is a record that stands alone.
    """

    pages: dict[int | None, Lines]
    names: list[str] = field(default_factory=list)
    date: str = ""
    gap: str = ""
    rows: bool = False
    changed: str = ""


def lines_of(text: str) -> Lines:
    """Of several empty lines, only the first."""
    # Not splitlines, which also breaks at form feeds and would disagree with an editor's line numbers.
    pairs = enumerate(pairwise(chain(["start"], io.StringIO(text, newline=None))), 1)
    return [(number, line.rstrip("\n")) for number, (before, line) in pairs if line.strip() or before.strip()]


class Places:
    """Finds the line of a file on which each piece of its decoded text starts, taking them in order."""

    def __init__(self, source: str) -> None:
        self._source, self._at, self._line = re.sub(r"\r\n?", "\n", source), 0, 1
        self._lost = 0

    def of(self, piece: str) -> int:
        start = re.search(r"[A-Za-z0-9][A-Za-z0-9 ]{0,24}", piece[:200]) or re.search(r"\w{1,24}", piece)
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

"""Passages of files, as a tool with `evidence="passages"` gives them to a model.

Each is a block of lines under one that says where it is from. Blocks stand between empty lines, so a file's
own empty lines become a space, and nothing that it says can pass for the start of another block.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from surefoot.text.cache import digest
from surefoot.text.patterns import lazy

_PLACE = lazy(r"(.+?)(?<!\\):(\d+)(?:, page (\d+))?(?:, dated (\d{4}-\d\d-\d\d))?(?: \((.*)\))?")
_ITEM = lazy(r"\s*(?:[-*+•>|#]|\d+[.)]\s|[^\W\d][\w /'-]{0,30}(?::| [-–—])\s)")
_MARKER = lazy(r"^\s*(?:#+|[-*+•>])\s+")
# Code, a wiki link, or bold words. Marks within a word, as in a password, are none of these.
_MARKUP = lazy(r"(?<!\w)(?:`([^`]+)`|\[\[(?:[^][|]*\|)?([^][|]+)\]\]|\*\*([^*\s][^*]*)\*\*)(?![\w*])")
_CELLS = lazy(r"(?<!\\)\|")
# A stop ends a sentence, but not after a title, an initial, or the number of a day or of a step.
_STOP = lazy(
    r"(?<!\b[A-Z][a-z])(?<!\b\w)(?<!^\d\d)(?<! \d\d)(?<!Mrs)[.!?][\"”')]?(?= +[^\sa-z\d(])|[。！？]|\S(?= \t)"
)


def is_row(line: str) -> bool:
    return bool(re.search(r"^\s*\|| \| ", line))


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", ":", "。")) else f"{text}."


def continues(line: str, after: str) -> bool:
    """Whether a sentence runs on from one line to the next, as in a PDF or a mail."""
    if line.rstrip().endswith((".", "!", "?", ":", "|")) or line.startswith("#") or _ITEM.match(after):
        return False
    return len(line) >= 60 or (len(line) >= 30 and not after.lstrip()[:1].isupper())


@dataclass(frozen=True, slots=True)
class Passage:
    """Some lines of a file.

    Attributes:
        line: The number of the first, within the page if there is one.
        context: The titles and headings that the lines stand under.
        date: When the file says that it was written.
    """

    file: str
    line: int
    text: str
    context: str = ""
    page: int | None = None
    date: str = ""

    def __str__(self) -> str:
        file = self.file.replace(":", "\\:")
        place = f"{file}:{self.line}{f', page {self.page}' * bool(self.page)}"
        place += f", dated {self.date}" * bool(self.date) + f" ({self.context})" * bool(self.context)
        return "\n".join([" ".join(place.splitlines()), *(line or " " for line in self.text.split("\n"))])

    @property
    def digest(self) -> str:
        return digest(self.prose())

    @property
    def stem(self) -> str:
        return PurePosixPath(self.file).stem

    @property
    def title(self) -> str:
        """What it is about, from the file's name and the headings."""
        name = re.sub(r"(?<!\d)-|-(?!\d)|_", " ", self.stem)
        headings = [one for one in self.context.split(" > ") if one and not is_row(one)]
        return ", ".join([name, *headings])

    def statements(self) -> list[str]:
        """Its sentences, items and rows, each as it stands in the text."""
        return [statement for _, statement in self._placed()]

    def _placed(self) -> list[tuple[int, str]]:
        found, start, lines = [], 0, list(re.finditer(r"[^\n]+", self.text))
        for line, after in zip(lines, [*lines[1:], None], strict=False):
            ends = [] if is_row(line[0]) else [line.start() + stop.end() for stop in _STOP.finditer(line[0])]
            if not (after and after.start() - line.end() == 1 and continues(line[0], after[0])):
                ends.append(line.end())
            for end in ends:
                piece = self.text[start:end]
                found.append((end - len(piece.lstrip()), piece.strip()))
                start = end
        return [one for one in found if any(map(str.isalnum, one[1]))]

    def plain(self, statement: str) -> str:
        """A statement without its markup. The cells of a row stand beside their header."""
        header = self.context.rpartition(" > ")[2]
        if is_row(header) and is_row(statement):
            names, cells = (_CELLS.split(row.strip().strip("|")) for row in (header, statement))
            if len(names) == len(cells):
                pairs = zip(map(str.strip, names), map(str.strip, cells), strict=True)
                statement = "; ".join(f"{name}: {cell}".removeprefix(": ") for name, cell in pairs if cell)
        unmarked = _MARKUP.sub(r"\1\2\3", _MARKER.sub("", statement.replace("\\|", "|")))
        return " ".join(unmarked.split())

    def prose(self) -> str:
        """All of it as sentences, for a model that was trained on those."""
        return " ".join(map(sentence, [self.title, *map(self.plain, self.statements())]))

    def excerpt(self, statements: Sequence[str]) -> "Passage":
        """Some statements that follow one another."""
        placed = self._placed()
        runs = (placed[at : at + len(statements)] for at in range(len(placed)))
        run = next(run for run in runs if [text for _, text in run] == list(statements))
        start, end = run[0][0], run[-1][0] + len(run[-1][1])
        return replace(self, line=self.line + self.text.count("\n", 0, start), text=self.text[start:end])

    def source(self) -> dict[str, Any]:
        page = {"page": self.page} if self.page else {}
        return {"file": self.file, "line": self.line, **page, "quote": self.text.replace(" \t", " ")}


def read_passages(result: str) -> tuple[list[Passage], list[str]]:
    """The passages of a result, and the tool's own remarks."""
    passages, remarks = [], []
    for block in result.split("\n\n"):
        head, *lines = block.split("\n")
        if lines and (place := _PLACE.fullmatch(head)):
            file, line, page, date, context = place.groups("")
            text = "\n".join(line if line.strip() else "" for line in lines)
            passages.append(
                Passage(file.replace("\\:", ":"), int(line), text, context, int(page) if page else None, date)
            )
        elif block.strip():
            remarks.append(block)
    return passages, remarks


def evidence_in(result: str) -> str:
    """What the files themselves say. The number of a line or a page backs no figure."""
    passages, remarks = read_passages(result)
    return "\n".join([*(f"{one.file}\n{one.date}\n{one.context}\n{one.text}" for one in passages), *remarks])


def without_places(answer: str, result: str) -> str:
    """An answer, less the line and page numbers with which it cites a result's files."""
    for file in {one.file for one in read_passages(result)[0]}:
        answer = re.sub(
            rf"(?<={re.escape(file)})(?:\W{{1,4}}(?:(?<=:)|lines? |page |p\. ?)\d+(?:-\d+)?)+", "", answer
        )
    return answer

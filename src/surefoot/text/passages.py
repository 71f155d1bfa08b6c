"""Passages of files, as a tool with `evidence="passages"` gives them to a model.

Each is a block of lines under one that says where it is from. Blocks stand between empty lines, so a file's
own empty lines become a space, and nothing that it says can pass for the start of another block.
"""

import re
from dataclasses import dataclass
from typing import Any

_PLACE = re.compile(r"(.+?):(\d+)(?:, page (\d+))?(?:, dated (\d{4}-\d\d-\d\d))?(?: \((.*)\))?")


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
        place = f"{self.file}:{self.line}{f', page {self.page}' * bool(self.page)}"
        place += f", dated {self.date}" * bool(self.date) + f" ({self.context})" * bool(self.context)
        return "\n".join([" ".join(place.splitlines()), *(line or " " for line in self.text.split("\n"))])

    def source(self, quote: str) -> dict[str, Any] | None:
        """Where a quote stands, if it is in this passage."""
        if not quote or (at := self.text.find(quote)) < 0:
            return None
        place = {"file": self.file, "line": self.line + self.text.count("\n", 0, at)}
        return {**place, **({"page": self.page} if self.page else {}), "quote": quote}


def read_passages(result: str) -> tuple[list[Passage], list[str]]:
    """The passages of a result, and the tool's own remarks."""
    passages, remarks = [], []
    for block in result.split("\n\n"):
        head, *lines = block.split("\n")
        if lines and (place := _PLACE.fullmatch(head)):
            file, line, page, date, context = place.groups("")
            text = "\n".join(line if line.strip() else "" for line in lines)
            passages.append(Passage(file, int(line), text, context, int(page) if page else None, date))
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

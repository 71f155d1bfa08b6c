"""CSV, with each row beside its header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from surefoot.apps.ask.notes.formats.document import Document, Unreadable
from surefoot.apps.ask.notes.formats.rows import LOOK_AHEAD, bounded, is_header, record, top_of
from surefoot.text.decoding import decode_all

_DELIMITERS = "\t;,|"  # On a tie the first wins: a comma is more often part of a figure or a sentence.
_TALLEST_ROW = 200


class _Row(NamedTuple):
    line: int
    cells: list[str]
    is_unclosed: bool


def read(path: Path) -> Document:
    text = re.sub(r"\A(sep=.)(?=[\r\n])", "", decode_all(path.read_bytes()))
    try:
        rows = list(_rows(text, max(_DELIMITERS, key=lambda mark: _fit(text[:20_000], mark))))
    except csv.Error as error:
        raise Unreadable(f"is not a whole CSV file ({error})") from None
    unclosed = next((row.line for row in rows if row.is_unclosed), 0)
    gap = f"has a quote that is not closed, on line {unclosed}" * bool(unclosed)
    cells = [row.cells for row in rows]
    top = top_of(cells)
    header = cells[top] if cells and is_header(cells[top], cells[top + 1 :]) else []
    start = rows.pop(top).line if header else 0
    records = bounded(record(header if row.line > start else [], row.cells) for row in rows)
    return Document({None: list(zip((row.line for row in rows), records, strict=True))}, gap=gap, rows=True)


def _rows(text: str, mark: str) -> Iterator[_Row]:
    lines, at = io.StringIO(text, newline="").readlines(), 0
    while at < len(lines):
        ahead = lines[at : at + (_TALLEST_ROW if '"' in lines[at] else 1)]
        reader = csv.reader(ahead, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            cells, taken, is_unclosed = next(reader), reader.line_num, False
        except csv.Error:  # Its line is read alone, so that it swallows no other.
            taken, is_unclosed = 1, lines[at].count('"') % 2 == 1
            quote = None if is_unclosed else '"'
            cells = next(csv.reader(ahead[:1], delimiter=mark, skipinitialspace=True, quotechar=quote))
        if any(cells := [" ".join(cell.split()) for cell in cells]):
            yield _Row(at + 1, cells, is_unclosed)
        at += taken


def _fit(text: str, mark: str) -> tuple[float, float]:
    """The share of the first rows that a delimiter splits, and that it splits alike."""
    widths = [len(row.cells) for row in islice(_rows(text, mark), LOOK_AHEAD)]
    split = Counter(width for width in widths if width > 1)
    return (split.total() / len(widths), max(split.values()) / len(widths)) if split else (0, 0)

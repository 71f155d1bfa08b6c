"""CSV, with each row beside its header."""

import csv
import io
import re
from pathlib import Path

from surefoot.apps.ask.notes.formats.document import MAX_CHARACTERS, Document, Lines, Unreadable, record
from surefoot.text.decoding import decode_all

_LOOK_AHEAD = 20


def read(path: Path) -> Document:
    text = re.sub(r"\A(sep=.)(?=[\r\n])", "", decode_all(path.read_bytes()))
    try:
        rows = _rows(text, max(",;\t|", key=lambda mark: _width(_rows(text[:20_000], mark)[:_LOOK_AHEAD])))
    except csv.Error as error:
        raise Unreadable(f"is not a whole CSV file ({error})") from None
    # A title may stand above the header, and a sheet of figures may have none.
    width = _width(rows[:_LOOK_AHEAD])
    top = next((at for at, (_, row) in enumerate(rows) if 2 * sum(map(bool, row)) > width), 0)
    header = rows[top][1] if len(rows) > top + 1 and any(cell[:1].isalpha() for cell in rows[top][1]) else []
    lines: Lines = []
    size = 0
    for at, (number, row) in enumerate(rows):
        if at != top or not header:
            lines.append((number, record(header if at > top else [], row)))
            if (size := size + len(lines[-1][1])) > MAX_CHARACTERS:
                raise Unreadable("is too big to search")
    return Document({None: lines}, rows=True)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows, number = [], 1
    for row in reader:
        if any(map(str.strip, row)):
            rows.append((number, [cell.strip() for cell in row]))
        number = reader.line_num + 1
    return rows


def _width(rows: list[tuple[int, list[str]]]) -> int:
    """The most columns that the header and a row have in common, as the widest of the first half."""
    widths = [len(row) for _, row in rows]
    return max(
        (width for width in widths if 2 * widths.count(width) > len(widths)), default=min(widths, default=0)
    )

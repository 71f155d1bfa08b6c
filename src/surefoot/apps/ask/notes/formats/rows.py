"""The rows of a table, each beside its header. Where that is in doubt, a row has no labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from surefoot.apps.ask.notes.formats.document import MAX_CHARACTERS, Unreadable

LOOK_AHEAD = 20
_LONGEST_LABEL, _WIDEST = 60, 64
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")

Row = Sequence[str]


class Cell(NamedTuple):
    """`is_marked` is whether the file sets it off as a header."""

    text: str
    columns: int = 1
    rows: int = 1
    is_marked: bool = False


def top_of(rows: Sequence[Row]) -> int:
    """The first row that is as wide as the table. A title or a preamble may stand above it."""
    widths = [max((at + 1 for at, cell in enumerate(row) if cell), default=0) for row in rows[:LOOK_AHEAD]]
    repeated = max((width for width in widths if widths.count(width) > 1), default=max(widths, default=0))
    usual = max(2, min(repeated, median_high(widths[len(widths) // 2 :] or [0])))
    return next((at for at, width in enumerate(widths) if width >= usual), 0)


def is_header(row: Row, below: Sequence[Row]) -> bool:
    below = [other for other in below[:LOOK_AHEAD] if other != row]
    if len(row) < 2 or not below:
        return False
    has_figures = [any(map(_is_value, other)) for other in below]
    if len(below) > 1 and has_figures == [False] + [True] * (len(below) - 1) and all(below[0]):
        return False  # The next row is as likely to be the header.
    years = [int(cell) for cell in row if _YEAR.fullmatch(cell)]
    is_series = {after - year for year, after in pairwise(years)} in ({1}, {-1})
    for at, cell in enumerate(row):
        column = [other[at] for other in below if at < len(other)]
        if is_series and _YEAR.fullmatch(cell):
            if all(map(_YEAR.fullmatch, column)):
                return False
        elif cell and (_is_value(cell) or cell.endswith(":") or _shape(cell) in map(_shape, column)):
            return False
    return True


def _is_value(cell: str) -> bool:
    """`Q1 2026` and `kcal per 100 g` are names."""
    rest = _YEAR.sub("", cell)
    figures, letters = sum(map(str.isdigit, rest)), sum(map(str.isalpha, rest))
    return figures > letters or (rest != cell and not letters) or bool(re.search(r"\w@\w|://", cell))


def _shape(cell: str) -> str:
    """Words alone have no shape to go by, so they are alike only if they are the same."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell)) if re.search(r"\d", cell) else cell


def record(header: Row, row: Row) -> str:
    if any(row[len(header) :]):  # It is out of step with the header.
        header = ()
    labels = [f"{label[:_LONGEST_LABEL]}: " * bool(label) for label in header[: len(row)]]
    labels += [""] * (len(row) - len(labels))
    return "; ".join(label + cell for label, cell in zip(labels, row, strict=True) if cell)


def bounded(lines: Iterator[str]) -> Iterator[str]:
    """Labels and merged cells are repeated, so the text can be far larger than the file."""
    size = 0
    for line in lines:
        if (size := size + len(line)) > MAX_CHARACTERS:
            raise Unreadable("is too big to search")
        yield line


def beside_header(table: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """A line for each row, which is empty for the header."""
    header, places = _header(list(_laid_out(table[: 2 * LOOK_AHEAD])))
    for number, row in enumerate(_laid_out(table)):
        cells = [cell.text for cell in row.values() if cell.text]
        if number in places:
            yield ""
        elif header and number > places[0] and all(at < len(header) for at in row if row[at].text):
            spans = [set(header[at : at + cell.columns]) for at, cell in row.items() if cell.text]
            yield record([labels.pop() if len(labels) == 1 else "" for labels in spans], cells)
        else:
            yield ": ".join(cell.rstrip(":") for cell in cells) if len(cells) == 2 else "; ".join(cells)


def _laid_out(table: Sequence[Sequence[Cell]]) -> Iterator[dict[int, Cell]]:
    """Each row's cells by their first column, with those that reach down from above."""
    row: dict[int, Cell] = {}
    for cells in table:
        row = {
            at: cell._replace(text=cell.text[:200], rows=cell.rows - 1)
            for at, cell in row.items()
            if cell.rows > 1 and at < _WIDEST
        }
        at = 0
        for cell in cells:
            while at in row:
                at += row[at].columns
            row[at] = cell._replace(columns=min(max(cell.columns, 1), _WIDEST))
            at += row[at].columns
        yield dict(sorted(row.items()))


def _header(rows: Sequence[dict[int, Cell]]) -> tuple[list[str], range]:
    """The label of each column, and the rows that they are from."""
    texts = [
        [one for cell in row.values() for one in [cell.text, *[""] * (cell.columns - 1)]] for row in rows
    ]
    spread = [[cell.text for cell in row.values() for _ in range(cell.columns)] for row in rows]
    top = top_of([wide if len(row) > 1 else [] for wide, row in zip(spread, rows, strict=True)])
    if len(rows) < top + 2 or len(rows[top]) < 2:
        return [], range(0)
    marks, next_marks = (
        [cell.is_marked for cell in row.values() if cell.text] for row in rows[top : top + 2]
    )
    if not any(marks):  # In a table of two columns, the first may as well be the names.
        is_found = len(texts[top]) > 2 and is_header(texts[top], texts[top + 1 :])
        return (spread[top], range(top, top + 1)) if is_found else ([], range(0))
    if not all(marks):  # A form, with each label beside its value.
        return [], range(0)
    if len(rows[top]) < len(rows[top + 1]) and all(next_marks) and len(rows) > top + 2:
        pairs = zip(spread[top], spread[top + 1], strict=False)
        return [" ".join(dict.fromkeys(pair)).strip() for pair in pairs], range(top, top + 2)
    return spread[top], range(top, top + 1)

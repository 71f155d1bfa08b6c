"""From a file to rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache, reduce
from itertools import islice
from pathlib import Path
from typing import Any

from surefoot import InputError
from surefoot.text.decoding import decode

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 250_000
MAX_CELLS = 15_000_000
HEAD_ROWS = 50  # How far down a header is looked for.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SMALLER = "Export fewer invoices, such as the unpaid ones."


@dataclass(frozen=True, slots=True)
class Sheet:
    """A CSV file, which has a `separator`, or a workbook's sheet, which has a `name`."""

    rows: list[list[Any]]
    name: str = ""
    separator: str = ""


def load(path: Path) -> bytes:
    """A file's bytes. One past the size limit is refused unread."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Name a CSV file or an Excel workbook.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(
                f"{path.name} is {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB. {_SMALLER}"
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def sheets(data: bytes, name: str) -> list[Sheet]:
    """The tables in a file, whatever its extension says."""
    if not data.strip():
        raise InputError(f"{name} is empty. Export it again.")
    return _workbook(data, name) if data.startswith(_WORKBOOKS) else [_delimited(data, name)]


def _check_size(rows: int, cells: int, name: str) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise InputError(f"{name} is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. {_SMALLER}")


def _delimited(data: bytes, name: str) -> Sheet:
    decoded = decode(data)
    if decoded is None or data.startswith(b"%PDF"):
        raise InputError(f"{name} is neither text nor an Excel workbook. Save it as CSV (UTF-8) or .xlsx.")
    text = decoded.replace("\0", "")
    separator = max(",;\t|", key=lambda candidate: _fit(text[:50_000], candidate))
    _check_size(text.count("\n") or text.count("\r"), text.count(separator), name)
    text = re.sub(rf'" +(?=[{separator}\r\n]|\Z)', '"', text)
    rows: list[list[str]] = []
    try:
        # Strict, because an open quotation mark would swallow the rows after it.
        for row in _reader(text, separator, strict=True):
            rows.append(row)
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: a quotation mark is out of place ({error}). "
            "Correct it, or open the file in a spreadsheet and save it again."
        ) from error
    return Sheet(rows, separator=separator)


def _reader(text: str, separator: str, strict: bool = False) -> Any:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _fit(head: str, separator: str) -> int:
    """The most cells of plain words in one row. Decimal commas split the other rows, but not a header."""
    rows = islice(_reader(head, separator), HEAD_ROWS)
    return max(
        (sum(bool(re.fullmatch(r"[^\d,;\t|]{1,40}\d?", cell)) for cell in row) for row in rows), default=0
    )


def _workbook(data: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        readable = _vetted(data, name) if data.startswith(b"PK") else data
        book = CalamineWorkbook.from_filelike(io.BytesIO(readable))
        return [
            _sheet(book.get_sheet_by_name(about.name), name)
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        ]
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(
            f"{name} cannot be opened as a workbook ({error}). Save it as .xlsx or CSV, with no password."
        ) from error


def _vetted(data: bytes, name: str) -> bytes:
    """An .xlsx file that is safe to read. A small one can unpack to gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise InputError(f"{name} unpacks to more than the limit of {limit} MB. {_SMALLER}")
        vetted = io.BytesIO()
        with zipfile.ZipFile(vetted, "w") as copy:
            for member in dict.fromkeys(archive.namelist()):
                content = archive.read(member)
                if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                    _check_extent(content, name)
                    # The reader gives #REF! as an empty cell, which under "Paid" would mean unpaid.
                    content = re.sub(rb'(<c [^<>]*)t="e"', rb'\1t="str"', content)
                copy.writestr(member, content)
    return vetted.getvalue()


def _check_extent(xml: bytes, name: str) -> None:
    """The reader allocates every cell up to the farthest one."""
    height = width = 0
    for used in re.finditer(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>', xml):
        height, width = max(height, int(used[2])), max(width, column_index(used[1].decode()) + 1)
    _check_size(height, height * width, name)


@cache
def column_index(letters: str) -> int:
    """The position of a spreadsheet's column: A is 0."""
    return reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1


def _sheet(sheet: Any, name: str) -> Sheet:
    height, width = sheet.end or (0, 0)
    _check_size(height, height * width, name)
    rows = sheet.to_python(skip_empty_area=False)
    # A name merged down several rows belongs to each. An amount does not.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and top < len(rows) and left < len(rows[top]) and isinstance(rows[top][left], str):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return Sheet(rows, name=sheet.name)

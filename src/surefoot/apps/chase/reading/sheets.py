"""From a file to rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from surefoot import InputError
from surefoot.apps.chase.reading.workbooks import SMALLER, check_size, vetted
from surefoot.text.decoding import decode

MAX_BYTES = 50_000_000
HEAD_ROWS = 50  # How far down a header is looked for.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Sheet:
    """A CSV file, which has a `separator`, or a workbook's sheet, which has a `name`."""

    rows: list[list[Any]]
    name: str = ""
    separator: str = ""
    is_encoding_assumed: bool = False


def load(path: Path) -> bytes:
    """A file's bytes. One past the size limit is refused unread."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. Name a CSV file or an Excel workbook.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(
                f"{path.name} is {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB. {SMALLER}"
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def sheets(data: bytes, name: str, encoding: str | None = None) -> list[Sheet]:
    """The tables in a file, whatever its extension says. `encoding` is for text that is not Unicode."""
    if not data.strip():
        raise InputError(f"{name} is empty. Export it again.")
    return _workbook(data, name) if data.startswith(_WORKBOOKS) else [_delimited(data, name, encoding)]


def _text(data: bytes, name: str, encoding: str | None) -> tuple[str, bool]:
    """The text, and whether it is Windows-1252 only for want of a better word."""
    decoded = None if data.startswith(b"%PDF") else decode(data)
    if decoded is not None and (data.isascii() or decoded.encode("cp1252", "replace") != data):
        return decoded, False
    if (b"\0" in data[:2000] and not encoding) or data.startswith(b"%PDF"):
        raise InputError(f"{name} is neither text nor an Excel workbook. Save it as CSV (UTF-8) or .xlsx.")
    # A name that is partly UTF-8 would be garbled by any one encoding.
    is_plain = decoded is not None and data.decode("utf-8", "ignore").isascii()
    try:
        return data.decode(encoding or ("cp1252" if is_plain else "utf-8")), not encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is not in the encoding {encoding or 'UTF-8'}. Name the file's "
            "with --encoding, such as windows-1250. If it mixes two, retype that line and save it as UTF-8."
        ) from None


def _delimited(data: bytes, name: str, encoding: str | None) -> Sheet:
    decoded, is_assumed = _text(data, name, encoding)
    # The reader drops spaces before a cell, but those before a heading show that it is a job.
    text = re.sub(r"(?m)^ +(?=\w)", lambda spaces: "\xa0" * len(spaces[0]), decoded.replace("\0", ""))
    separator = max(",;\t|", key=lambda candidate: _fit(text[:50_000], candidate))
    check_size(text.count("\n") or text.count("\r"), text.count(separator), name)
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
    return Sheet(rows, "", separator, is_assumed)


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
        readable, errors = vetted(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(readable))
        return [
            _sheet(book, about.name, [place[1:] for place in errors if place[0] == at], name)
            for at, about in enumerate(book.sheets_metadata)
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


def _sheet(book: Any, title: str, errors: list[tuple[int, int]], name: str) -> Sheet:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # In ODS.
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    height, width = sheet.end or (0, 0)
    check_size(height, height * width, name)
    rows = sheet.to_python(skip_empty_area=False)
    for down, across in errors:
        if down < len(rows) and rows[down][across : across + 1] == [""]:
            rows[down][across] = "#ERROR"
    # A name merged down several rows belongs to each. An amount does not.
    for (top, left), (bottom, right) in merged:
        if left == right and top < len(rows) and left < len(rows[top]) and isinstance(rows[top][left], str):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return Sheet(rows, name=title)

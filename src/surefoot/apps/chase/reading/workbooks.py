"""Makes a workbook safe for the library that reads it.

That library allocates every cell up to the farthest one, and gives an error such as #REF! as an empty cell
or a zero, which under "Paid" would mean unpaid.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from functools import cache, reduce

from surefoot import InputError

MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 250_000
MAX_CELLS = 15_000_000
SMALLER = "Export fewer invoices, such as the unpaid ones."
Errors = set[tuple[int, int, int]]  # The sheet, row and column of each error cell, from 0.

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?(?<=\s)r=["']([A-Z]{1,3})(\d{1,7})["'][^<>]*(?<!/)>""")
_XLSX_ERROR = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*?(?<=\s))t=["']e["']""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_CELL = re.compile(rb"<table:table-cell(\s[^<>]*)(?<!/)>(?=(\s*<text:p>(?:#[A-Z]|Err:\d))?)")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated\s*=\s*["'](\d{1,18})""")
_ODS_SPACES = re.compile(rb"<text:s\s[^<>]*>")
_XLS_RECORD = re.compile(
    rb"(?s)\x09\x08\x10\x00\x00\x06[\x10\x20\x40]\x00"  # The start of a sheet.
    rb"|\x05\x02\x08\x00(....)...\x01"  # An error as a value.
    rb"|\x06\x00..(....)..\x02\x00.\x00..\xff\xff"  # A formula whose result is one.
)
_XLSB_ROW, _XLSB_ERRORS, _XLSB_CELLS = 0, (3, 11), range(2, 12)


def check_size(rows: int, cells: int, name: str, most_cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS or cells > most_cells:
        raise InputError(f"{name} is past the limit of {MAX_ROWS:,} rows or {most_cells:,} cells. {SMALLER}")


@cache
def column_index(letters: str) -> int:
    """The position of a spreadsheet's column: A is 0."""
    return reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1


def vetted(data: bytes, name: str) -> tuple[bytes, Errors]:
    """The workbook with its error cells as text or, in the binary formats, with their places."""
    if not data.startswith(b"PK"):
        return data, set(_xls_errors(data))
    errors: Errors = set()
    cells = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(safe := io.BytesIO(), "w") as copy:
        _check_unpacked(sum(member.file_size for member in archive.infolist()), name)
        for member in dict.fromkeys(archive.namelist()):
            content = archive.read(member)
            if member == "content.xml":
                content = _ods(content, name)
            elif re.fullmatch(r"(?i)xl/worksheets/[^/]+\.xml", member):
                height, width = _xlsx_extent(content)
                check_size(height, cells := cells + height * width, name)
                content = _XLSX_ERROR.sub(rb'\1t="str"', content)
            elif sheet := re.fullmatch(r"xl/worksheets/sheet(\d+)\.bin", member):
                errors |= {(int(sheet[1]) - 1, *place) for place in _xlsb_errors(content, name)}
            copy.writestr(member, content)
    return safe.getvalue(), errors


def _check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 10**6
        raise InputError(f"{name} unpacks to more than the limit of {limit} MB. {SMALLER}")


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    height = width = 0
    for used in _XLSX_CELL.finditer(xml):
        height, width = max(height, int(used[2])), max(width, column_index(used[1].decode()) + 1)
    return height, width


def _ods(xml: bytes, name: str) -> bytes:
    """Rows and cells are written once with a count, and every sheet is loaded at the same time."""

    def as_text(cell: re.Match[bytes]) -> bytes:
        if not (cell[2] or re.search(rb"""value-type=["']error""", cell[1])):
            return cell[0]
        repeat = _ODS_REPEAT.search(cell[1])
        times = b' table:number-columns-repeated="%s"' % repeat[1] if repeat else b""
        shown = b"" if cell[2] else b' office:string-value="#ERROR"'
        return b'<table:table-cell%s office:value-type="string"%s>' % (times, shown)

    xml = _ODS_SPACES.sub(lambda tag: b"<text:s/>" if tag[0].endswith(b"/>") else b"<text:s>", xml)
    xml = _ODS_CELL.sub(as_text, xml)
    row = rows = column = height = width = earlier = unpacked = copies = at = 0
    for tag in _ODS_TAG.finditer(xml):
        unpacked, copies, at = unpacked + copies * (tag.start() - at), 0, tag.start()
        times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"table":
            earlier, row, height, width = earlier + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, rows, column = row + times, times, 0
        else:
            column += times
            if b"value" in tag[2] or b"formula" in tag[2]:
                height, width, copies = row, max(width, column), rows * times
                # The library holds two copies of such a sheet.
                check_size(height, earlier + height * width, name, MAX_CELLS // 2)
    _check_unpacked(unpacked + copies * (len(xml) - at), name)
    return xml


def _xls_errors(data: bytes) -> Iterator[tuple[int, int, int]]:
    sheet = -1
    for record in _XLS_RECORD.finditer(data):
        if place := record[1] or record[2]:
            row, column = struct.unpack("<HH", place)
            yield sheet, row, column
        else:
            sheet += 1


def _xlsb_errors(data: bytes, name: str) -> Iterator[tuple[int, int]]:
    """Each record is its kind and its length, seven bits to a byte, and then its content."""
    at = row = height = width = 0

    def number() -> int:
        nonlocal at
        value = 0
        for place, byte in enumerate(data[at : at + 4]):
            value, at = value | (byte & 0x7F) << 7 * place, at + 1
            if byte < 0x80:
                break
        return value

    while at < len(data):
        kind, size = number(), number()
        first = int.from_bytes(data[at : at + 4], "little")
        at += size
        if kind == _XLSB_ROW:
            row = first
        elif kind in _XLSB_CELLS:
            height, width = max(height, row + 1), max(width, first + 1)
            if kind in _XLSB_ERRORS:
                yield row, first
    check_size(height, height * width, name)

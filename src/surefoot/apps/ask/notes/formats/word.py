"""DOCX. A paragraph's number stands for its line."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from surefoot.apps.ask.notes.formats.document import Document, Unreadable
from surefoot.apps.ask.notes.formats.rows import Cell, beside_header, bounded

MAX_UNPACKED = 30_000_000
_MARGIN = re.compile(r"word/(?:footnotes|endnotes|header|footer)\d*\.xml")
_STYLES = re.compile(r"word/styles\d*\.xml")
_MARKS = {"tab": " ", "br": " ", "cr": " ", "p": " ", "noBreakHyphen": "-"}

Styles = dict[str, Element]


def read(path: Path) -> Document:
    try:
        with zipfile.ZipFile(path) as archive:
            lines = _all_lines(archive)
    except (zipfile.BadZipFile, zlib.error, ParseError, LookupError, RuntimeError, EOFError, ValueError):
        raise Unreadable("is damaged, or has a password") from None
    if not any(lines):
        raise Unreadable("has no text")
    return Document({None: list(enumerate(lines, 1))})


def _all_lines(archive: zipfile.ZipFile) -> list[str]:
    names = sorted(archive.namelist())
    links = _parse(archive, "_rels/.rels") if "_rels/.rels" in names else Element("")
    targets = (link.attrib["Target"] for link in links if link.get("Type", "").endswith("/officeDocument"))
    main = next(targets, "word/document.xml").lstrip("/")
    margins, sheets = (list(filter(kind.fullmatch, names)) for kind in (_MARGIN, _STYLES))
    if sum(archive.getinfo(name).file_size for name in [main, *margins, *sheets]) > MAX_UNPACKED:
        raise Unreadable(f"unpacks to more than {MAX_UNPACKED // 10**6} MB of text")
    styles = {
        _value(style, ".", "styleId"): style
        for name in sheets
        for style in _parse(archive, name).iterfind("{*}style")
    }
    # Sections often repeat one header.
    others = dict.fromkeys(line for name in margins for line in _lines(_parse(archive, name), styles))
    return [*bounded(_lines(_parse(archive, main), styles)), *others]


def _parse(archive: zipfile.ZipFile, name: str) -> Element:
    with archive.open(name) as part:
        data = part.read(MAX_UNPACKED)  # In one piece, it would be unpacked past its stated size.
    if b"<!DOCTYPE" in data or data.count(b"<") > MAX_UNPACKED // 15:
        raise Unreadable("has more markup than a Word document does")
    root = fromstring(data)
    for copy in [*root.iterfind(".//{*}Fallback"), *root.iterfind(".//{*}moveFrom")]:
        copy.clear()
    return root


def _lines(parent: Element, styles: Styles) -> Iterator[str]:
    for element in _within(parent, "p", "tbl"):
        if _name(element.tag) == "tbl":
            yield from bounded(beside_header(_table(element)))
        else:
            yield f"{'#' * _level(element, styles)} {text}".strip() if (text := _text(element)) else ""


def _table(table: Element) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    above: dict[int, str] = {}
    for row in _within(table, "tr"):
        at = int(_value(row, "{*}trPr/{*}gridBefore") or 0)
        rows.append([Cell("", at)] if at else [])
        for cell in _within(row, "tc"):
            goes_on = _value(cell, "{*}tcPr/{*}vMerge", absent="restart") != "restart"
            above[at] = above.get(at, "")[:200] if goes_on else _text(cell)
            columns = int(_value(cell, "{*}tcPr/{*}gridSpan") or 1)
            is_bold = all(_is_on(run, "{*}rPr/{*}b") for run in _within(cell, "r") if _text(run))
            is_marked = _is_on(row, "{*}trPr/{*}tblHeader") or (is_bold and not goes_on)
            rows[-1].append(Cell(above[at], columns, is_marked=is_marked))
            at += columns
    return rows


def _level(paragraph: Element, styles: Styles) -> int:
    """A style's id is in the user's language, but the name of one of Word's own is in English."""
    outline, key = _value(paragraph, "{*}pPr/{*}outlineLvl"), _value(paragraph, "{*}pPr/{*}pStyle")
    for _ in range(10):  # Styles may be based on each other in a ring.
        if outline or not key:
            break
        style = styles.get(key, Element(""))
        if own := re.fullmatch(r"heading ?([1-6])|title", (_value(style, "{*}name") or key).lower()):
            return int(own[1] or 1)
        outline, key = _value(style, "{*}pPr/{*}outlineLvl"), _value(style, "{*}basedOn")
    return int(outline) + 1 if outline in set("012345") else 0


def _text(element: Element) -> str:
    return " ".join("".join(_pieces(element)).split())


def _pieces(parent: Element) -> Iterator[str]:
    for element in parent:
        mark = _MARKS.get(name := _name(element.tag), "")
        yield (element.text or "") if name == "t" else mark
        yield from _pieces(element)
        yield " " * (name == "p")


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest of those names, through wrappers such as content controls."""
    for element in parent:
        yield from [element] if _name(element.tag) in names else _within(element, *names)


def _value(parent: Element, path: str, attribute: str = "val", absent: str = "") -> str:
    if (element := parent.find(path)) is None:
        return absent
    return next((value for key, value in element.items() if _name(key) == attribute), "")


def _is_on(parent: Element, path: str) -> bool:
    return _value(parent, path, absent="0") not in ("0", "false", "off")


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]

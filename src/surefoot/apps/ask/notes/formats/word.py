"""DOCX. A paragraph's number stands for its line."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from surefoot.apps.ask.notes.formats.document import Document, Unreadable, beside_header

MAX_UNPACKED = 30_000_000
_PARTS = ("word/footnotes.xml", "word/endnotes.xml", "word/header1.xml", "word/footer1.xml")


def read(path: Path) -> Document:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = ["word/document.xml", *(name for name in _PARTS if name in archive.namelist())]
            if sum(archive.getinfo(name).file_size for name in parts) > MAX_UNPACKED:
                raise Unreadable(f"unpacks to more than {MAX_UNPACKED // 10**6} MB of text")
            lines = [line for name in parts for line in _lines(_parse(archive, name))]
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        LookupError,
        RuntimeError,
        EOFError,
        ValueError,
    ):
        raise Unreadable("is damaged, or has a password") from None
    if not any(lines):
        raise Unreadable("has no text")
    return Document({None: list(enumerate(lines, 1))})


def _parse(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    with archive.open(name) as part:
        data = part.read(MAX_UNPACKED)  # In one piece, it would be unpacked past its stated size.
    if b"<!DOCTYPE" in data or data.count(b"<") > MAX_UNPACKED // 15:
        raise Unreadable("has more markup than a Word document does")
    return ElementTree.fromstring(data)


def _lines(parent: ElementTree.Element) -> Iterator[str]:
    for element in parent:
        match element.tag.rpartition("}")[2]:
            case "p":
                level = _level(element)
                yield f"{'#' * level} {text}".strip() if (text := _text(element)) else ""
            case "tbl":
                rows = [[_text(cell) for cell in row.findall("{*}tc")] for row in element.findall("{*}tr")]
                yield from beside_header(rows)
            case _:
                yield from _lines(element)


def _level(paragraph: ElementTree.Element) -> int:
    """Word names its heading styles in the user's language, but ends each with the level."""
    style = paragraph.find("{*}pPr/{*}pStyle")
    name = "" if style is None else next(iter(style.attrib.values()), "")
    is_heading = name[-1:] in set("123456") and not name.lower().startswith(("list", "toc", "body"))
    return int(name[-1]) if is_heading else int(name == "Title")


def _text(element: ElementTree.Element) -> str:
    marks = {"tab": " ", "br": " ", "cr": " ", "p": " ", "noBreakHyphen": "-"}
    tags = ((node, node.tag.rpartition("}")[2]) for node in element.iter())
    return " ".join(
        "".join((node.text or "") if tag == "t" else marks.get(tag, "") for node, tag in tags).split()
    )

"""HTML, as a reader sees it."""

import re
from collections import Counter
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from surefoot.apps.ask.notes.formats.document import Document, Lines, Places, Unreadable
from surefoot.apps.ask.notes.formats.rows import Cell, beside_header, bounded
from surefoot.text.decoding import decode_all

MAX_TAGS = 200_000
_MAX_DEPTH, _MAX_OPEN = 200, 1000
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|title)\b.*?(?:</\1>?|\Z)"
    r"|<(?P<end>/?)(?P<tag>[a-z!][^\s/>]*)(?:=\s*\"[^\"]*\"|[^>])*+>?",
    re.DOTALL | re.IGNORECASE,
)
_NOT_TEXT = {"script", "style", "title", "-comment"}
_UNSEEN = {"template", "svg", "noscript", "del", "s", "strike"}
_INLINE = re.compile(
    "a|abbr|b|bdi|cite|code|em|font|i|ins|kbd|label|mark|q|small|span|strong|sub|sup|time|tt|u|wbr"
)
_NEEDS_NO_END = re.compile("a|area|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|source|td|th|tr|wbr")
# A browser reads Latin-1 as Windows-1252, and the parser does not.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(128, 160)}


def read(path: Path) -> Document:
    _check_size(decode_all(data := path.read_bytes()))
    source = decode_all(LexborHTMLParser(data, encoding=True).raw_html).translate(_WINDOWS)
    return from_html(source, Places(without_markup(source)))


def without_markup(html: str) -> str:
    """Its text stays on the same lines."""
    return _MARKUP.sub(lambda markup: " " + re.sub(r"[^\r\n]+", " ", markup[0]), html)


def from_html(html: str, places: Places) -> Document:
    _check_size(html)
    page, text = LexborHTMLParser(html), _Text(places)
    if page.root:
        text.take(page.root, 0)
    text.end_line()
    title = page.css_first("title")
    return Document({None: text.lines}, [title.text()] if title else [])


def _check_size(html: str) -> None:
    """The parser's time grows with the square of the depth, so that is judged first."""
    opened, depth = Counter[str](), 0
    for count, markup in enumerate(_MARKUP.finditer(html)):
        tag = (markup["tag"] or "").lower()
        is_shape = markup[0].endswith("/>") and (opened["svg"] or opened["math"])
        if tag and not is_shape and not _NEEDS_NO_END.fullmatch(tag):
            step = -min(opened[tag], 1) if markup["end"] else 1
            opened[tag] += step
            depth += step
        if count > MAX_TAGS or depth > _MAX_OPEN:
            raise Unreadable("has too much markup to search")


class _Text:
    def __init__(self, places: Places) -> None:
        self.lines: Lines = []
        self._places, self._pieces, self._number, self._mark = places, list[str](), 0, ""

    def end_line(self) -> None:
        if line := " ".join("".join(self._pieces).split()):
            self.lines.append((self._number, self._mark + line))
            self._mark = ""
        self._pieces, self._number = [], 0

    def take(self, node: LexborNode, depth: int, is_pre: bool = False) -> None:
        tag = node.tag or ""
        if tag in _NOT_TEXT:
            return
        if tag in _UNSEEN:
            self._places.of(node.text())
        elif tag == "-text" or depth > _MAX_DEPTH:
            for at, piece in enumerate(re.split(r"\n+", node.text()) if is_pre else [node.text()]):
                if at:
                    self.end_line()
                self._pieces.append(piece)
                number = self._places.of(piece) if piece.strip() else 0
                self._number = self._number or number
        elif tag == "table" and _holds_data(node):
            self._table(node, depth)
        else:
            if tag in ("sup", "sub"):
                self._pieces.append(_joint("".join(self._pieces[-4:])[-20:], node))
            elif not _INLINE.fullmatch(tag):
                self.end_line()
                is_heading = len(tag) == 2 and tag[0] == "h" and tag[1] in "123456"
                self._mark = f"{'#' * int(tag[1])} " if is_heading else "- " if tag == "li" else self._mark
            for child in node.iter(include_text=True):
                self.take(child, depth + 1, is_pre or tag == "pre")
            if not _INLINE.fullmatch(tag):
                self.end_line()

    def _table(self, table: LexborNode, depth: int) -> None:
        self.end_line()
        if caption := table.css_first("caption"):
            self.take(caption, depth + 1)
        rows, numbers = [], []
        for row in table.css("tr"):
            text, cells = _Text(self._places), []
            for cell in row.css("td, th"):
                start = len(text.lines)
                text.take(cell, depth + 1)
                words = " ".join(re.sub(r"^#+ ", "", line) for _, line in text.lines[start:])
                cells.append(Cell(words, _span(cell, "colspan"), _span(cell, "rowspan"), cell.tag == "th"))
            rows.append(cells)
            numbers.append(text.lines[0][0] if text.lines else self._places.of(""))
        self.lines += zip(numbers, bounded(beside_header(rows)), strict=True)


def _holds_data(table: LexborNode) -> bool:
    """Others lay a page out."""
    if any(cell.css_first("table") for cell in table.iter()):
        return False
    return bool(table.css_first("th") or not table.css_first("td p + p, td br"))


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"\s*(\d{1,5})", cell.attributes.get(name) or "")
    return int(digits[1]) if digits else 1


def _joint(before: str, node: LexborNode) -> str:
    """What keeps raised or lowered digits from joining the figure before them."""
    if not (before[-1:].isdigit() and node.text()[:1].isdigit()):
        return ""
    if node.tag == "sub":
        return "_"
    return "." if re.search(r"[$£€] ?[\d,]+$", before) and re.fullmatch(r"\d\d", node.text()) else "^"

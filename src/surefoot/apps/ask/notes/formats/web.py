"""HTML, as a reader sees it."""

import re
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from surefoot.apps.ask.notes.formats.document import Document, Lines, Places, Unreadable, beside_header
from surefoot.text.decoding import decode_all

MAX_TAGS = 200_000
_UNSEEN = {"script", "style", "template", "svg", "noscript", "title", "-comment"}
_INLINE = re.compile(
    "a|abbr|b|bdi|cite|code|del|em|font|i|ins|kbd|label|mark|q|s|small|span|strong|sub|sup|time|tt|u|wbr"
)
_MAX_DEPTH = 200


def read(path: Path) -> Document:
    source = decode_all(path.read_bytes())
    return from_html(source, Places(source))


def from_html(html: str, places: Places) -> Document:
    # The parser's time grows with the square of the depth, so that is judged first.
    if html.count("<") > MAX_TAGS or html.count("<div") - html.count("</div") > 5 * _MAX_DEPTH:
        raise Unreadable("has too much markup to search")
    page, text = LexborHTMLParser(html), _Text(places)
    if page.root:
        text.take(page.root, 0)
    text.end_line()
    title = page.css_first("title")
    return Document({None: text.lines}, [title.text()] if title else [])


class _Text:
    def __init__(self, places: Places) -> None:
        self.lines: Lines = []
        self._places, self._pieces, self._number, self._mark = places, list[str](), 0, ""

    def end_line(self) -> None:
        if line := " ".join("".join(self._pieces).split()):
            self.lines.append((self._number, self._mark + line))
            self._mark = ""
        self._pieces, self._number = [], 0

    def take(self, node: LexborNode, depth: int) -> None:
        tag = node.tag or ""
        if tag in _UNSEEN:
            self._places.of(node.text())
        elif tag == "-text" or depth > _MAX_DEPTH:
            self._pieces.append(piece := node.text())
            number = self._places.of(piece) if piece.strip() else 0
            self._number = self._number or number
        elif tag == "table" and not node.css_first("td table, td p + p, td br"):  # Others lay a page out.
            self.end_line()
            cells = [[" ".join(cell.text().split()) for cell in row.iter()] for row in node.css("tr")]
            numbers = [self._places.of(next(filter(None, row), "")) for row in cells]
            self.lines += zip(numbers, beside_header(cells), strict=True)
        else:
            if not _INLINE.fullmatch(tag):
                self.end_line()
                is_heading = len(tag) == 2 and tag[0] == "h" and tag[1].isdigit()
                self._mark = f"{'#' * int(tag[1])} " if is_heading else "- " if tag == "li" else self._mark
            for child in node.iter(include_text=True):
                self.take(child, depth + 1)
            if not _INLINE.fullmatch(tag):
                self.end_line()

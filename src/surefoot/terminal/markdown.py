"""A model's Markdown, drawn so that nothing in it is hidden or acts on the terminal."""

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import ListItem, Markdown, TableElement
from rich.table import Table
from rich.text import Text

from surefoot.terminal.text import safe

# Rich drops HTML, images and references from sight, and an entity could spell a direction override.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["entity", "image", "reference"])
_LONGEST = 100_000  # Laying out more would take seconds.
_DEEPEST = 12  # The parser drops what is nested far deeper, and indents would leave it no room.


class _Table(TableElement):
    """Rich would cut a long cell short, and a figure with it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            table.show_edge = False
            for column in table.columns:
                column.overflow = "fold"
            yield table


class _Item(ListItem):
    """Rich would count the items itself, and turn "1042. ... 1050. ..." into 1042 and 1043."""

    written: str

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> "_Item":
        item = cls()
        item.written = token.info
        return item

    def render_number(
        self, console: Console, options: ConsoleOptions, number: int, last_number: int
    ) -> RenderResult:
        return super().render_number(console, options, int(self.written), max(last_number, int(self.written)))


class _Markdown(Markdown):
    elements = Markdown.elements | {"table_open": _Table, "list_item_open": _Item}


def draw_markdown(console: Console, source: str) -> Text:
    """The text laid out for the console's width."""
    blocks = _PARSER.parse(safe(source)) if len(source) <= _LONGEST else []
    if not blocks or max(block.level for block in blocks) > _DEEPEST:
        return Text(safe(source))
    markdown = _Markdown("", code_theme="ansi_light", hyperlinks=False)
    markdown.parsed = blocks
    for block in blocks:
        if block.tag == "h1":
            block.tag = "h2"  # Rich centres an h1.
        _keep_as_written(block.children or [])
    lines = []
    for segments in console.render_lines(markdown, pad=False):
        lines.append(Text.assemble(*((segment.text, segment.style or "") for segment in segments)))
        lines[-1].rstrip()
    while lines and not lines[0]:
        del lines[0]
    return Text("\n").join(lines)


def _keep_as_written(tokens: list[Token]) -> None:
    """Keep line breaks, and the stars of arithmetic: as emphasis, 60*2 + 80*1 would read 602 + 801."""
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.type == "softbreak":
            token.type = "hardbreak"
        elif token.type in ("em_open", "strong_open"):
            opened.append(index)
        elif token.type in ("em_close", "strong_close"):
            start = opened.pop()
            before = tokens[start - 1].content[-1:] if start else ""
            if before.isascii() and (before.isalnum() or before == ")"):
                for star in (start, index):
                    tokens[star] = Token("text", "", 0, content=token.markup)

"""A model's Markdown, drawn so that nothing in it is hidden or acts on the terminal."""

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from surefoot.terminal.text import safe

# Rich drops HTML, images and references from sight, and an entity could spell a direction override.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["entity", "image", "reference"])


def draw_markdown(console: Console, source: str) -> Text:
    """The text laid out for the console's width."""
    markdown = Markdown("", code_theme="ansi_light", hyperlinks=False)
    markdown.parsed = _PARSER.parse(safe(source))
    for block in markdown.parsed:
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

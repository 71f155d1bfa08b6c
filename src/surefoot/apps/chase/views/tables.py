"""Tables and headed lists, which stay quick and whole however long they are."""

from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from surefoot.terminal.console import text
from surefoot.terminal.text import one_line

MOST_DRAWN = 300  # Rich takes about a millisecond to lay out a row.


def show_table(
    console: Console,
    headers: Sequence[str],
    rows: Sequence[Sequence[str]],
    styles: Sequence[str] = (),
    figures: Collection[str] = (),
) -> None:
    """A table, or one plain line a row when it is long or piped. The `figures` are never broken."""
    if len(rows) > MOST_DRAWN or not console.is_terminal:
        lines = [[one_line(cell) for cell in row] for row in (headers, *rows)]
        widths = [min(max(map(cell_len, column)), 40) for column in zip(*lines, strict=True)]
        for line in lines:
            gaps = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
            cells = (
                gap + cell if name in figures else cell + gap
                for name, cell, gap in zip(headers, line, gaps, strict=True)
            )
            console.file.write("  ".join(cells).rstrip() + "\n")
        console.file.flush()
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        is_figure = header in figures
        table.add_column(header, overflow="fold", justify="right" if is_figure else "left", no_wrap=is_figure)
    for index, row in enumerate(rows):
        table.add_row(*map(text, row), style=styles[index] if styles else "")
    console.print(table)


def show_section(console: Console, title: str, lines: Iterable[str], style: str = "") -> None:
    if body := [one_line(line) for line in lines]:
        console.print(text(title, style or "bold"))
        if console.is_terminal and len(body) <= MOST_DRAWN:
            console.print(Padding(text("\n".join(body)), (0, 0, 0, 2), expand=False))
        else:
            console.file.writelines(f"  {line}\n" for line in body)
        console.line()

"""Verdicts on the screen: one in full, or several in a table."""

from collections.abc import Generator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from surefoot.apps.vet.rubric import Level
from surefoot.apps.vet.sheet import HEADINGS, Sheet, chart_of, row_of
from surefoot.apps.vet.targets import Target
from surefoot.core.run import Run
from surefoot.terminal import ending, parts
from surefoot.terminal.console import stderr, stdout, text
from surefoot.terminal.text import one_line

_STYLES = {Level.WELL: "good", Level.SLOW: "good", Level.STABLE: "good", Level.TOO_NEW: "warn"}
_STYLES |= {Level.AT_RISK: "warn", Level.CANNOT_ASSESS: "warn"}
_BAR_WIDTH = 40
_NARROW_HEADINGS = (*HEADINGS[:2], "Commit", "Year", "Release", "Issues")


def with_progress(targets: Sequence[Target]) -> Generator[Target, None, None]:
    """Each target in turn, with a spinner that names it."""
    with stderr().status("") as status:
        for number, target in enumerate(targets, 1):
            place = f" ({number} of {len(targets)})" if len(targets) > 1 else ""
            status.update(text(f"Reading {one_line(target.text, 60)}{place}", "quiet"))
            yield target


def show_verdicts(sheets: Sequence[Sheet], run: Run | None) -> None:
    """`run` explains one of them."""
    out = stdout()
    if run and out.is_terminal:
        out.line()
    if len(sheets) == 1:
        _show_verdict(out, sheets[0], run)
        return
    out.print(_table(out, sheets), soft_wrap=False)
    out.print(f"As of {sheets[0]['as_of']}. ? is unknown.", style="quiet")
    _show_notes(out, sheets)
    for sheet in sheets:
        if run and sheet["target"] == run.meta["options"]["judged"] and sheet["evidence"]:
            out.line()
            _show_verdict(out, sheet, run)


def _show_verdict(out: Console, sheet: Sheet, run: Run | None) -> None:
    out.print(Text.assemble(text(one_line(sheet["name"]), "bold"), ": ", _level(sheet)))
    out.print(text(sheet["reason"]))
    if run and run.answer != sheet["reason"]:
        if not out.is_terminal:
            out.line()
        ending.show_answer(out, stderr(), run, run.state)
    if not sheet["evidence"]:
        return
    out.line()
    out.print(
        Text.assemble(
            ("Evidence", "bold"), (f" as of {sheet['as_of']}, confidence {sheet['confidence']}", "quiet")
        )
    )
    for each in sheet["evidence"]:
        out.print(
            parts.marked(out, "·", "quiet", Text.assemble(f"{each['topic']}: ", text(each["text"], "accent")))
        )
        if each["url"]:
            # A line break of our own would spoil the link.
            out.print(text(f"  {one_line(each['url'])}", "quiet"), soft_wrap=True)
    for flag in sheet["flags"]:
        out.print(parts.marked(out, "!", "warn", text(flag)))
    for source, why in sheet["unknown"].items():
        out.print(parts.marked(out, "?", "warn", text(f"Unknown: {source}. {why}")))
    out.line()
    out.print(Text.assemble(("Commits", "bold"), (" by people, without merges", "quiet")))
    for month, number, bar in chart_of(sheet, min(_BAR_WIDTH, out.width - 16)):
        out.print(Text.assemble((month, "quiet"), f" {number:>5}", (f" {bar}".rstrip(), "accent")))


def _table(out: Console, sheets: Sequence[Sheet]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1))
    for index, heading in enumerate(HEADINGS if out.width >= 110 else _NARROW_HEADINGS):
        table.add_column(
            heading, justify="right" if index > 1 else "left", overflow="fold", no_wrap=index > 1
        )
    for sheet in sheets:
        target, _, *figures = row_of(sheet)
        table.add_row(text(target), _level(sheet), *figures)
    return table


def _show_notes(out: Console, sheets: Sequence[Sheet]) -> None:
    """What the table cannot say, with the targets that share a note listed together."""
    notes: dict[tuple[str, str], list[str]] = {}
    for sheet in sheets:
        reasons = [] if _STYLES.get(Level(sheet["level"])) == "good" else [("·", sheet["reason"])]
        flags = [("!", flag) for flag in sheet["flags"]]
        unknown = [("?", f"Unknown: {source}. {why}") for source, why in sheet["unknown"].items()]
        for note in (*reasons, *flags, *unknown):
            notes.setdefault(note, []).append(sheet["target"])
    if notes:
        out.line()
    for (mark, words), targets in notes.items():
        named = ", ".join(targets)
        line = text(words if words.startswith(f"{named} ") else f"{named}: {words}")
        line.stylize("bold", 0, len(named))
        out.print(parts.marked(out, mark, "quiet" if mark == "·" else "warn", line))


def _level(sheet: Sheet) -> Text:
    level = Text(sheet["level"], _STYLES.get(Level(sheet["level"]), "bad"))
    level.stylize("bold")
    return level

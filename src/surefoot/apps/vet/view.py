"""Verdicts on the screen: one in full, or several in a table."""

from collections.abc import Generator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from surefoot.apps.vet.assessment import HEADINGS, Assessment, chart_of, row_of
from surefoot.apps.vet.rubric import Level
from surefoot.apps.vet.targets import Target
from surefoot.core.run import Run
from surefoot.terminal import ending, parts
from surefoot.terminal.console import stderr, stdout, text
from surefoot.terminal.text import one_line

_STYLES = {Level.WELL: "good", Level.SLOW: "good", Level.STABLE: "good", Level.TOO_NEW: "warn"}
_STYLES |= {Level.AT_RISK: "warn", Level.CANNOT_ASSESS: "warn"}
_BAR_WIDTH = 40
_TABLE_WIDTH = 80


def with_progress(targets: Sequence[Target]) -> Generator[Target, None, None]:
    """Each target in turn, with a spinner that names it."""
    with stderr().status("") as status:
        for number, target in enumerate(targets, 1):
            place = f" ({number} of {len(targets)})" if len(targets) > 1 else ""
            status.update(text(f"Reading {one_line(target.text, 60)}{place}", "quiet"))
            yield target


def show_verdicts(assessments: Sequence[Assessment], run: Run | None) -> None:
    """`run` explains one of them."""
    out = stdout()
    if len(assessments) == 1:
        _show_verdict(out, assessments[0], run)
        return
    _show_table(out, assessments)
    out.print(f"As of {assessments[0]['as_of']}. ? is unknown.", style="quiet")
    _show_notes(out, assessments)
    for assessment in assessments:
        if run and assessment["target"] == run.meta["options"]["judged"] and assessment["evidence"]:
            out.line()
            _show_verdict(out, assessment, run)


def _show_verdict(out: Console, assessment: Assessment, run: Run | None) -> None:
    out.print(Text.assemble(text(one_line(assessment["name"]), "bold"), ": ", _level(assessment)))
    out.print(text(assessment["reason"]))
    if run and run.answer != assessment["reason"]:
        if not out.is_terminal:
            out.line()
        ending.show_answer(out, stderr(), run, run.state)
    if not assessment["evidence"]:
        return
    out.line()
    out.print(
        Text.assemble(
            ("Evidence", "bold"),
            (f" as of {assessment['as_of']}, confidence {assessment['confidence']}", "quiet"),
        )
    )
    for each in assessment["evidence"]:
        out.print(
            parts.marked(out, "·", "quiet", Text.assemble(f"{each['topic']}: ", text(each["text"], "accent")))
        )
        if each["url"]:
            # A line break of our own would spoil the link.
            out.print(text(f"  {one_line(each['url'])}", "quiet"), soft_wrap=True)
    for flag in assessment["flags"]:
        out.print(parts.marked(out, "!", "warn", text(flag)))
    for source, why in assessment["unknown"].items():
        out.print(parts.marked(out, "?", "warn", text(f"Unknown: {source}. {why}")))
    out.line()
    out.print(Text.assemble(("Commits", "bold"), (" by people, without merges", "quiet")))
    for month, number, bar in chart_of(assessment, min(_BAR_WIDTH, out.width - 16)):
        out.print(Text.assemble((month, "quiet"), f" {number:>5}", (f" {bar}".rstrip(), "accent")))


def _show_table(out: Console, assessments: Sequence[Assessment]) -> None:
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(HEADINGS):
        if index < 2:
            table.add_column(heading, overflow="fold")
        else:
            table.add_column(
                "\n".join(heading.split(" ", 1)) if out.is_terminal else heading, justify="right"
            )
    for assessment in assessments:
        target, _, commit, year, release, issues = row_of(assessment)
        if out.width >= _TABLE_WIDTH:
            table.add_row(text(target), _level(assessment), commit, year, release, issues)
            continue
        out.print(Text.assemble(text(target, "bold"), ": ", _level(assessment)))
        if assessment["evidence"]:
            out.print(f"  commit {commit}, {year} in a year, release {release}, issues {issues}")
    if table.rows:
        out.print(table, soft_wrap=False)


def _show_notes(out: Console, assessments: Sequence[Assessment]) -> None:
    """What the table cannot say, with the targets that share a note listed together."""
    notes: dict[tuple[str, str], list[str]] = {}
    for assessment in assessments:
        reasons = [] if _STYLES.get(Level(assessment["level"])) == "good" else [("·", assessment["reason"])]
        flags = [("!", flag) for flag in assessment["flags"]]
        unknown = [("?", f"Unknown: {source}. {why}") for source, why in assessment["unknown"].items()]
        for note in (*reasons, *flags, *unknown):
            notes.setdefault(note, []).append(assessment["target"])
    if notes:
        out.line()
    for (mark, words), targets in notes.items():
        named = ", ".join(targets)
        line = text(words if words.startswith(f"{named} ") else f"{named}: {words}")
        line.stylize("bold", 0, len(named))
        out.print(parts.marked(out, mark, "quiet" if mark == "·" else "warn", line))


def _level(assessment: Assessment) -> Text:
    level = Text(assessment["level"], _STYLES.get(Level(assessment["level"]), "bad"))
    level.stylize("bold")
    return level

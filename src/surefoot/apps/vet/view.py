"""Verdicts on the screen: one in full, or several in a table."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from surefoot.apps.vet.assessment import HEADINGS, Assessment, chart_of, label_of, row_of
from surefoot.apps.vet.gate.report import TABLE_ROWS, Report, origin_of
from surefoot.apps.vet.parallel import Progress
from surefoot.apps.vet.rubric import Level
from surefoot.core.run import Run
from surefoot.terminal import ending, parts
from surefoot.terminal.console import stderr, stdout, text
from surefoot.terminal.text import one_line

_STYLES = {Level.WELL: "good", Level.SLOW: "good", Level.STABLE: "good", Level.TOO_NEW: "warn"}
_STYLES |= {Level.AT_RISK: "warn", Level.CANNOT_ASSESS: "warn"}
_BAR_WIDTH = 40
_TABLE_WIDTH = 80
_LOG_SECONDS = 10


def show_verdicts(assessments: Sequence[Assessment], run: Run | None) -> None:
    """`run` explains one of them."""
    out = stdout()
    if len(assessments) == 1:
        _show_verdict(out, assessments[0], run)
        return
    _show_table(out, assessments)
    _show_notes(out, assessments, reasons=True)
    _show_explained(out, assessments, run)


def show_report(report: Report, run: Run | None) -> None:
    """The outcome comes last, where the eye falls in a terminal or a log."""
    out, reviews = stdout(), report.reviews
    if len(reviews) == 1:
        _show_verdict(out, reviews[0], run)
    elif 1 < len(reviews) <= TABLE_ROWS:
        _show_table(out, reviews)
        _show_notes(out, reviews, reasons=False)
    if len(reviews) > 1:
        _show_explained(out, reviews, run)
    for each in report.with_findings():
        out.line()
        origin = origin_of(each)
        title = Text.assemble(
            text(one_line(label_of(each)), "bold"), text(origin and f" ({one_line(origin)})", "quiet")
        )
        out.print(parts.hang(out, Text(), title))
        for finding in each["findings"]:
            mark, style = (
                ("✗", "bad")
                if finding["fails"]
                else ("·", "quiet")
                if finding["exception"]
                else ("!", "warn")
            )
            out.print(
                parts.marked(
                    out, f"  {mark}", style, text(one_line(f"{finding['text']} {finding['exception']}"))
                )
            )
    if remarks := [*report.remarks(), *report.notes]:
        out.line()
    for remark in remarks:
        mark, style = ("?", "warn") if "Unknown: " in remark else ("·", "quiet")
        out.print(parts.marked(out, mark, style, text(one_line(remark))))
    out.line()
    for topic, words in report.totals():
        out.print(parts.hang(out, Text(f"{topic:<11}", "bold"), text(one_line(words))))
    outcome = text(
        report.outcome(), "bad" if report.failing else "good" if report.policy.can_fail else "quiet"
    )
    out.print(outcome)


def _show_explained(out: Console, assessments: Sequence[Assessment], run: Run | None) -> None:
    judged = run.meta["options"]["judged"] if run else None
    if found := next((each for each in assessments if each["target"] == judged and each["evidence"]), None):
        out.line()
        _show_verdict(out, found, run)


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
        if flag != assessment["reason"]:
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
        label, _, commit, year, release, issues = row_of(assessment)
        target = one_line(label)
        if out.width >= _TABLE_WIDTH:
            table.add_row(text(target), _level(assessment), commit, year, release, issues)
            continue
        out.print(Text.assemble(text(target, "bold"), ": ", _level(assessment)))
        if assessment["evidence"]:
            out.print(f"  commit {commit}, {year} in a year, release {release}, issues {issues}")
    if table.rows:
        out.print(table, soft_wrap=False)
    out.print(f"As of {assessments[0]['as_of']}. ? is unknown.", style="quiet")


def _show_notes(out: Console, assessments: Sequence[Assessment], *, reasons: bool) -> None:
    """What the table cannot say, with the targets that share a note listed together."""
    notes: dict[tuple[str, str], list[str]] = {}
    for assessment in assessments:
        is_good = _STYLES.get(Level(assessment["level"])) == "good"
        reason = [("·", assessment["reason"])] if reasons and not is_good else []
        flags = [("!", flag) for flag in assessment["flags"] if flag != assessment["reason"]]
        unknown = [("?", f"Unknown: {source}. {why}") for source, why in assessment["unknown"].items()]
        for note in (*reason, *flags, *unknown):
            notes.setdefault(note, []).append(assessment["target"])
    if notes:
        out.line()
    for (mark, words), targets in notes.items():
        named = ", ".join(dict.fromkeys(targets))
        line = text(words if words.startswith(f"{named} ") else f"{named}: {words}")
        line.stylize("bold", 0, len(named))
        out.print(parts.marked(out, mark, "quiet" if mark == "·" else "warn", line))


def _level(assessment: Assessment) -> Text:
    level = Text(assessment["level"], _STYLES.get(Level(assessment["level"]), "bad"))
    level.stylize("bold")
    return level


@contextmanager
def progress() -> Iterator[Progress]:
    """How far a run has come: a spinner at a terminal and, in a log, a line now and then."""
    console, last = stderr(), time.monotonic()

    def log(step: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_SECONDS:
            last = time.monotonic()
            console.print(f"{step}: {done:,} of {total:,}")

    if not console.is_terminal:
        yield log
        return
    with console.status("") as status:
        yield lambda step, done, total: status.update(
            text(f"{step}: {done:,} of {total:,}" if total > 1 else step, "quiet")
        )

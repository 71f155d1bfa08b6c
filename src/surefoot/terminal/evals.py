"""An evaluation's progress, and its report."""

from collections.abc import Callable, Sequence
from typing import Self

from rich import box, progress
from rich.console import Console
from rich.padding import Padding
from rich.table import Column as TableColumn
from rich.table import Table
from rich.text import Text

from surefoot.core import events
from surefoot.evals.results import Column, Comparison, Results
from surefoot.evals.scoring import Score
from surefoot.evals.summary import Summary, rate
from surefoot.terminal.console import note, stderr, stdout, text
from surefoot.terminal.text import count, dollars, duration, one_line

_MEASURES: dict[str, Callable[[Summary], object]] = {
    "Passed": lambda s: f"{s.passed}/{s.cases}",
    "Success": lambda s: f"{s.success:.0%}",
    "95% interval": lambda s: f"{s.interval[0] * 100:.0f}-{s.interval[1]:.0%}",
    "Wrong tools": lambda s: s.wrong_tools,
    "Invalid calls": lambda s: s.invalid_calls,
    "Loops": lambda s: s.loops,
    "Unsupported figures": lambda s: s.unsupported_figures,
    "Unasked actions": lambda s: s.unasked_actions,
    "Steps per case": lambda s: f"{s.steps / s.cases:.1f}",
    "Tokens per case": lambda s: f"{s.tokens / s.cases:,.0f}",
    "Time per case": lambda s: duration(s.seconds / s.cases),
    "Time per solved case": lambda s: "-" if s.seconds_per_solved is None else duration(s.seconds_per_solved),
    "Cost in all": lambda s: dollars(s.cost_usd),
}
_CHANGE_STYLES = {"broke": "bad", "fixed": "good"}


class Progress:
    """A bar at a terminal, and a line for each case, on standard error."""

    def __init__(self, total: int, done: int) -> None:
        self._total, self._done, self._configuration = total, done, ""
        self._console = stderr()
        self._bar = progress.Progress(
            progress.BarColumn(20, complete_style="accent"),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(compact=True),
            progress.TextColumn("{task.description}", markup=False, table_column=TableColumn(no_wrap=True)),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            refresh_per_second=2,
            speed_estimate_period=3600,
        )
        self._task = self._bar.add_task("", total=total, completed=done)
        self._case = ""

    def __enter__(self) -> Self:
        if self._done:
            note(f"Continuing: {self._done} of {self._total} are done. Pass --fresh to start again.")
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._bar.disable:  # Stopping prints an empty line even then.
            self._bar.stop()

    def starting(self, case: str, configuration: str) -> None:
        if configuration != self._configuration:
            self._console.print(text(configuration, "bold"))
        self._case, self._configuration = case, configuration
        self._describe(case)

    def show(self, event: events.Event) -> None:
        """Account for a long wait, such as a model's first download."""
        if isinstance(event, events.Notice):
            self._console.print(text(event.text, "quiet"))
        elif isinstance(event, events.Progress):
            self._describe(f"{event.done / event.total:.0%} {event.text}" if event.total else event.text)
        elif isinstance(event, events.ModelAsked):
            self._describe(self._case)

    def finished(self, score: Score) -> None:
        self._done += 1
        self._bar.advance(self._task)
        mark = ("pass", "good") if score.passed else ("FAIL", "bad")
        place = f"{self._done:>{len(str(self._total))}}/{self._total} "
        line = Text.assemble((place, "quiet"), mark, f" {one_line(score.case, 60)} ")
        self._console.print(line.append(duration(score.seconds), "quiet"))

    def _describe(self, words: str) -> None:
        self._bar.update(self._task, description=one_line(words, max(10, self._console.width - 40)))


def print_results(results: Results) -> None:
    """The failures, then the tables, so that the totals are what stays on the screen."""
    console, columns = stdout(), results.configurations
    for column in columns:
        _print_failures(console, column)
    heads = _heads(console, columns)
    if columns[0].tags:
        table = _table("Passed, by tag", heads)
        for tag in columns[0].tags:
            table.add_row(text(tag), *(f"{c.tags[tag].passed}/{c.tags[tag].cases}" for c in columns))
        console.print(table)
    for part in columns[0].parts:
        console.print(_measures(part, heads, [column.parts[part] for column in columns]))
    title = f"{results.suite}, all" if columns[0].parts else results.suite
    console.print(_measures(title, heads, [column.summary for column in columns]))
    for column in columns:
        if column.comparison:
            _print_comparison(console, column, column.comparison)


def _heads(console: Console, columns: Sequence[Column]) -> list[str]:
    """The configurations' names or, where they do not fit side by side, numbers and a key."""
    names = [column.name for column in columns]
    if sum(len(name) + 3 for name in names) <= min(console.width, 120) - 24:
        return names
    console.print()
    for number, name in enumerate(names, 1):
        console.print(Text.assemble((f"#{number} ", "bold"), text(name)))
    return [f"#{number}" for number in range(1, len(names) + 1)]


def _table(title: str, heads: Sequence[str]) -> Table:
    figures = (TableColumn(text(head), justify="right", overflow="fold") for head in heads)
    return Table(TableColumn(text(title), overflow="fold"), *figures, box=box.SIMPLE_HEAD, pad_edge=False)


def _measures(title: str, heads: Sequence[str], summaries: Sequence[Summary]) -> Table:
    table = _table(title, heads)
    for label, measure in _MEASURES.items():
        table.add_row(
            label, *(str(measure(s)) for s in summaries), style="bold" if label == "Success" else ""
        )
    for label in dict.fromkeys(label for summary in summaries for label in summary.counts):
        table.add_row(text(label), *(f"{summary.counts.get(label, 0):,.10g}" for summary in summaries))
    return table


def _print_failures(console: Console, column: Column) -> None:
    if failures := [score for score in column.cases if not score.passed]:
        console.print(text(f"\n{count(len(failures), 'failure')} with {column.name}", "bold"))
    for score in failures:
        console.print(
            Text.assemble((one_line(score.case), "bad"), (f"  surefoot log {score.run_id}", "accent"))
        )
        lines = [text(one_line(problem, 300)) for problem in score.problems]
        lines += [text(f"answer: {one_line(score.answer, 200)}", "quiet")] if score.answer else []
        for line in lines:
            console.print(Padding.indent(line, 2) if console.is_terminal else Text("  ") + line)


def _print_comparison(console: Console, column: Column, comparison: Comparison) -> None:
    before, now = comparison.before, column.summary
    against = "" if comparison.name == column.name else f" ({comparison.name})"
    console.print(text(f"{column.name}, since the saved result{against}", "bold"))
    console.print(f"  Success: {rate(before.passed, before.cases)} -> {rate(now.passed, now.cases)}")
    for label, measure in list(_MEASURES.items())[3:]:
        if measure(before) != measure(now):
            console.print(f"  {label}: {measure(before)} -> {measure(now)}")
    shown = [change for change in comparison.changes if change.change != "not run"]
    for change in shown:
        line = Text.assemble(
            (f"  {change.change:<6}", _CHANGE_STYLES.get(change.change, "")), one_line(change.case)
        )
        if change.problems:
            line.append(f": {one_line(change.problems[0], 100)}  ").append(
                f"surefoot log {change.run_id}", "accent"
            )
        console.print(line)
    if not shown:
        console.print("  No case changed.")
    if left_out := len(comparison.changes) - len(shown):
        console.print(f"  Not run this time: {count(left_out, 'case')}.")

"""How a run ends on the screen: the answer, what to doubt in it, and what to do next."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from surefoot.core.events import RunStopped
from surefoot.core.run import Run
from surefoot.terminal import parts
from surefoot.terminal.console import text
from surefoot.terminal.markdown import draw_markdown
from surefoot.terminal.text import count, one_line, safe


def show_answer(out: Console, err: Console, stop: Run | RunStopped, state: Mapping[str, Any]) -> None:
    """The answer on `out`, and the warnings about it on `err`."""
    unsupported = [figure for figure in stop.unsupported if figure not in stop.assumed]
    if stop.answer and stop.status != "waiting":
        if err.is_terminal or err is out:
            err.line()
        if out.is_terminal:
            # What is quoted from a note is not Markdown of the model's: a password keeps its stars.
            is_quoted = any(
                word in stop.answer
                for one in stop.sources
                for word in re.findall(r"\S+[*_`<\\]\S+", one["quote"])
            )
            is_plain = is_quoted or (
                stop.sources and not re.search(r"\*\*|`|^#|^\|", stop.answer, re.MULTILINE)
            )
            answer = text(stop.answer) if is_plain else draw_markdown(out, stop.answer)
            _mark(answer, unsupported, "unsupported")
            _mark(answer, stop.assumed, "assumed")
            out.print(answer)
        else:
            out.out(safe(stop.answer).rstrip())
    if stop.sources:
        err.line()
    for source in stop.sources:
        place = f", page {source['page']}" if source.get("page") else f":{source['line']}"
        err.print(parts.marked(err, "·", "quiet", text(one_line(f"{source['file']}{place}"), "accent")))
        err.print(parts.hang(err, "  ", text(f'"{one_line(source["quote"], 240)}"', "quiet")))
    warnings = []
    if stop.answer and isinstance(assumptions := state.get("assumptions"), dict):
        warnings += [
            text(f"Assumed: {quantity} = {value}", "warn") for quantity, value in assumptions.items()
        ]
    if stop.assumed:
        warnings.append(_figures("Resting on an assumption, not checked: ", stop.assumed, "assumed"))
    if unsupported:
        warnings.append(_figures("Unsupported, found in no source: ", unsupported, "unsupported"))
    if stop.incomplete:
        warnings.append(Text("The answer is incomplete. Raise --max-output-tokens, or ask for less.", "warn"))
    if warnings:
        err.line()
    for warning in warnings:
        err.print(parts.marked(err, "!", "warn", warning))


def show_status(console: Console, stop: Run | RunStopped) -> None:
    """Why the run has no answer, if it has none."""
    if stop.status == "answered":
        return
    mark, style, words = {
        "failed": ("✗", "bad", "Failed"),
        "limit": ("!", "warn", "Stopped at a limit"),
        "waiting": ("?", "warn", "Waiting for you"),
        "interrupted": ("!", "warn", "Interrupted"),
    }.get(stop.status, ("·", "quiet", stop.status.capitalize()))
    reason = stop.reason if stop.status in ("failed", "limit") else None
    console.line()
    console.print(parts.marked(console, mark, style, f"{words}: {reason}" if reason else f"{words}."))


def show_next(console: Console, run: Run, name: str, *, resumable: bool) -> None:
    """The commands that take the run further. `name` is what they take as RUN."""
    if run.status in ("answered", "running"):
        return
    commands = []
    for call in run.pending:
        if call.outcome == "unknown":
            commands.append(("If it happened:", f"resolve {name} {call.id} --happened"))
            commands.append(("To run it again:", f"resolve {name} {call.id} --retry"))
    if any(call.outcome == "pending" for call in run.pending):
        commands += [("To say yes:", f"approve {name}"), ("To say no:", f"deny {name}")]
    if resumable:
        commands.append(("Then:" if commands else "To continue:", f"resume {name}"))
    width = max((len(label) for label, _ in commands), default=0)
    if run.pending:
        console.line()
    for label, command in commands:
        # A line break of our own would spoil the command for copying.
        line = Text.assemble((f"  {label:{width}} ", "quiet"), text(f"surefoot {command}", "accent"))
        console.print(line, soft_wrap=True)
    if not resumable:
        console.print("  The program that started this run continues it, with Agent.resume.", style="quiet")


def show_totals(console: Console, run: Run) -> None:
    """The closing line."""
    figures = f"{count(run.steps, 'step')} · {parts.totals(run.usage, run.cost_usd, run.seconds)}"
    name = f"run {one_line(run.id)}"
    fits = len(figures) + len(name) + 3 <= console.width
    if console.is_terminal:
        console.line()
    console.print(Text(f"{figures} · {name}" if fits else f"{name}\n{figures}", "quiet"))


def _mark(answer: Text, figures: Sequence[str], style: str) -> None:
    for figure in figures:
        words = r"\s+".join(map(re.escape, safe(figure).split()))
        answer.highlight_regex(rf"(?<!\d)(?<!\d[.,:]){words}(?![.,:]?\d)", style)


def _figures(label: str, figures: Sequence[str], style: str) -> Text:
    return Text.assemble((label, "warn"), Text("; ").join(text(figure, style) for figure in figures))

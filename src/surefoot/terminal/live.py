"""A run as it happens: the transcript and, at a terminal, a moving part beneath it."""

import threading
import time
from types import TracebackType
from typing import Self

from rich.console import Group, RenderableType
from rich.filesize import decimal
from rich.live import Live
from rich.text import Text

from surefoot.core import events
from surefoot.core.messages import Usage
from surefoot.core.run import Run
from surefoot.terminal import parts
from surefoot.terminal.console import stderr
from surefoot.terminal.markdown import draw_markdown
from surefoot.terminal.text import one_line
from surefoot.terminal.transcript import Transcript

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_FRAMES = 8  # A second. More would take processor time from a local model.
_STREAM_TAIL = 4000
_MOST_CALLS = 5
_BAR = 20


class LiveView:
    """Feed it a run's events inside a `with` block. In a pipe it prints plain lines.

    With `model` None there is no run, and so no line of its steps and cost.
    """

    def __init__(self, model: str | None, earlier: Run | None = None) -> None:
        self._console = console = stderr()
        self.transcript = Transcript(console, earlier=earlier)
        self._model = model
        self._step = earlier.steps if earlier else 0
        self._usage = earlier.usage if earlier else Usage()
        self._cost = earlier.cost_usd if earlier else 0.0
        self._running: dict[str, tuple[events.CallStarted, float]] = {}
        self._progress: events.Progress | None = None
        self._waiting, self._since = "Starting", time.monotonic()
        self._streamed: list[str] = []
        self._drawn = (0, Text())
        self._lock = threading.Lock()  # Rich draws from a thread of its own.
        self._live: Live | None = None

    def __enter__(self) -> Self:
        if self._console.is_terminal and not self._console.is_dumb_terminal:
            self._live = Live(
                console=self._console,
                get_renderable=self._draw,
                refresh_per_second=_FRAMES,
                transient=True,
                vertical_overflow="crop",
            )
            self._live.start(refresh=True)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def show(self, event: events.Event) -> None:
        if not self._live:
            self._announce(event)
        with self._lock:
            self._follow(event)
        self.transcript.show(event)
        if self._live and isinstance(event, events.CallFinished):
            self._live.refresh()

    def _announce(self, event: events.Event) -> None:
        """Say in a line what the moving part would show."""
        if isinstance(event, events.CallStarted) and not event.child:
            call = parts.signature(event.name, event.arguments, self._console.width)
            self._console.print(parts.marked(self._console, "→", "", call))
        elif isinstance(event, events.Progress) and _stage(event) != _stage(self._progress):
            self._console.print(f"{one_line(event.text)} {_amount(event)}".rstrip())

    def _follow(self, event: events.Event) -> None:
        match event:
            case events.TextDelta():
                self._streamed.append(event.text)
                self._waiting, self._progress = "Writing", None
            case events.ChildEvent(event=events.ModelReplied() | events.ChildEvent() as inner):
                self._follow(inner)
            case events.Progress():
                self._progress = event
            case events.ModelAsked():
                self._model, self._step = event.model, event.step
                self._wait_for(f"Waiting for {event.model.rpartition('/')[2]}")
            case events.ModelReplied():
                self._usage += event.usage
                known = self._cost is not None and event.cost_usd is not None
                self._cost = (self._cost or 0.0) + (event.cost_usd or 0.0) if known else None
                self._wait_for("Checking the reply")
            case events.CallStarted():
                self._running[event.call_id] = (event, time.monotonic())
            case events.CallFinished():
                self._running.pop(event.call_id, None)

    def _wait_for(self, what: str) -> None:
        self._waiting, self._since, self._progress = what, time.monotonic(), None
        self._streamed, self._drawn = [], (0, Text())

    def _draw(self) -> RenderableType:
        with self._lock:
            status = [*self._activity(), *self._footer()]
            room = self._console.height - len(status) - 4
            blocks = []
            if self.transcript.checklist and self.transcript.checklist_changed:
                height = room // 2 if self._streamed else room
                blocks.append(parts.checklist(self._console, self.transcript.checklist, height))
                room -= blocks[0].plain.count("\n") + 1
            if self._streamed:
                blocks.append(Text("\n").join(self._answer().split()[-max(1, room) :]))
        return Group(*(line for block in blocks for line in (Text(), block)), Text(), *status)

    def _answer(self) -> Text:
        if self._drawn[0] != len(self._streamed):
            whole = "".join(self._streamed)
            # Only the end is on the screen. A cut inside a code block needs its fence back.
            fence = "```\n" if whole.count("```", 0, max(0, len(whole) - _STREAM_TAIL)) % 2 else ""
            self._drawn = (len(self._streamed), draw_markdown(self._console, fence + whole[-_STREAM_TAIL:]))
        return self._drawn[1]

    def _activity(self) -> list[Text]:
        width = self._console.width - 10
        if self._running:
            shown = list(self._running.values())[:_MOST_CALLS]
            return [_spin(parts.signature(call.name, call.arguments, width), at) for call, at in shown]
        if not (progress := self._progress):
            return [_spin(Text(one_line(self._waiting, width)), self._since)]
        lines = [_spin(Text(one_line(progress.text, width)), self._since)]
        if progress.total:
            full = min(_BAR, _BAR * progress.done // progress.total)
            bar = Text.assemble(("━" * full, "accent"), ("─" * (_BAR - full), "quiet"))
            lines.append(Text.assemble("  ", bar, " ", _amount(progress)))
        return lines

    def _footer(self) -> list[Text]:
        if self._model is None:
            return []
        figures = f" · step {max(1, self._step)} · {parts.totals(self._usage, self._cost)}"
        model = one_line(self._model, max(8, self._console.width - len(figures) - 2))
        return [Text(f"  {model}{figures}", "quiet", no_wrap=True, overflow="ellipsis")]


def _spin(what: Text, since: float) -> Text:
    now = time.monotonic()
    frame = _SPINNER[int(now * _FRAMES) % len(_SPINNER)]
    return Text.assemble(
        (f"{frame} ", "accent"), what, (f"  {now - since:.0f}s" * (now - since >= 1), "quiet")
    )


def _amount(progress: events.Progress) -> str:
    if not progress.total:
        return ""
    return f"{progress.done / progress.total:.0%} ({decimal(progress.done)} of {decimal(progress.total)})"


def _stage(progress: events.Progress | None) -> tuple[str, int] | None:
    """A pipe gets one line for each quarter of a download."""
    return (progress.text, 4 * progress.done // progress.total if progress.total else 0) if progress else None

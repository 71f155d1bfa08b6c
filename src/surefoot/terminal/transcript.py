"""The lines that a run leaves on the screen. A live run and a stored one are both drawn here."""

from collections.abc import Mapping
from typing import Any

from rich.console import Console
from rich.text import Text

from surefoot.core import events
from surefoot.core.history import RESULT_LIMIT
from surefoot.core.run import Run
from surefoot.decide.calls import DENIED
from surefoot.terminal import parts
from surefoot.terminal.console import text
from surefoot.terminal.text import count, duration, one_line

_OUTCOMES = {
    "ok": ("✓", "good", ""),
    "miss": ("○", "warn", "miss"),
    "invalid": ("✗", "bad", "invalid"),
    "error": ("✗", "bad", "error"),
    "timeout": ("✗", "bad", "timeout"),
    "denied": ("✗", "warn", "denied"),
    "skipped": ("-", "quiet", "skipped"),
    "unknown": ("?", "warn", "outcome unknown"),
}
_CHOICES = {  # A guide's. Those that are not shown as they happen are in the log.
    "computed": ("=", "quiet", True),
    "held": ("?", "warn", True),
    "refused": ("-", "quiet", False),
    "failed": ("!", "warn", False),
}
_INDENT = "    "
_BRIEF_LINES = 2
_TIME_ROOM = 10


class Transcript:
    """Prints what lasts of each event.

    Args:
        full: Show arguments and results whole, and what the person said and decided, as a log does.
        earlier: The run as it stood before these events.
        depth: How many runs lie above this one, whose lines it is indented under.
    """

    def __init__(
        self, console: Console, *, full: bool = False, earlier: Run | None = None, depth: int = 0
    ) -> None:
        self.console, self.full, self._depth = console, full, depth
        self._children: dict[str, Transcript] = {}
        self.checklist = parts.checklist_in(earlier.state) if earlier else []
        self.checklist_changed = False
        self._arguments: dict[str, Mapping[str, Any] | str] = {
            call.id: call.arguments for call in (earlier.calls if earlier else ())
        }
        self._names: dict[str, str] = {}
        self._recovered: set[str] = set()
        self._reply = ""

    @property
    def _width(self) -> int:
        return self.console.width - len(_INDENT) * self._depth

    def show(self, event: events.Event) -> None:
        match event:
            case events.ModelReplied():
                self._replied(event)
            case events.ChildEvent():
                if event.child not in self._children:
                    self._children[event.child] = Transcript(
                        self.console, full=self.full, depth=self._depth + 1
                    )
                self._children[event.child].show(event.event)
            case events.CallStarted(child=str(child)):
                self._arguments[event.call_id], self._names[event.call_id] = event.arguments, event.name
                run = text(f"  run {one_line(child)}" * self.full, "quiet")
                self._line("↳", "accent", Text.assemble(self._call(event.call_id, self._width - 4), run))
            case events.RunStopped() if self._depth and self.full:
                words = [event.status, count(event.steps, "step"), parts.totals(event.usage, event.cost_usd)]
                self._line("·", "quiet", " · ".join(words))
            case events.CallStarted() | events.ApprovalRequested():
                self._arguments[event.call_id] = event.arguments
            case events.CallFinished():
                self._finished(event)
            case events.Nudged():
                self._aside(self._reply if self.full else "")
                self._line("↻", "quiet", f"Told the model: {self._brief(event.text)}")
            case events.Escalated():
                self._line("↑", "warn", f"Moved to {event.model}: {event.reason}")
            case events.Trimmed():
                self._line("!", "warn", _trimming(event))
            case events.Notice():
                self._line("!", "warn", event.text)
        if self.full:
            self._show_person(event)

    def show_checklist(self) -> None:
        """The plan as it stands, if it has changed since it was last shown."""
        if self.checklist and self.checklist_changed:
            self.console.line()
            self.console.print(parts.checklist(self.console, self.checklist))
        self.checklist_changed = False

    def _show_person(self, event: events.Event) -> None:
        match event:
            case events.RunStarted(question=message) | events.RunResumed(message=str(message)) if (
                not self._depth
            ):
                if isinstance(event, events.RunStarted) and event.history:
                    self._line("·", "quiet", f"After {count(len(event.history), 'earlier message')}")
                self.console.line()
                self._line(">", "accent", text(message, "bold"))
                for file in event.files:
                    self._line("+", "quiet", one_line(f"{file['name']} ({file['media_type']})").strip())
                self.console.line()
            case events.ApprovalRequested():
                self._line("?", "warn", Text.assemble("Asked to approve ", self._call(event.call_id)))
                if event.preview:
                    self._beneath(event.preview)
            case events.Decided():
                verdict = "Approved" if event.approved else "Denied"
                reason = f": {event.reason}" if event.reason else ""
                by = f" ({one_line(event.by)})" if event.by else ""
                self._line(">", "accent", f"{verdict} {self._names[event.call_id]}{by}{reason}")
            case events.Resolved():
                verdict = "happened" if event.happened else "did not happen, and is to run again"
                self._line(">", "accent", f"Resolved: {self._names[event.call_id]} {verdict}")

    def _replied(self, reply: events.ModelReplied) -> None:
        self._reply = "" if reply.calls else reply.text
        for call in reply.calls:
            self._arguments[call.id], self._names[call.id] = call.arguments, call.name
            if call.recovered:
                self._recovered.add(call.id)
        for choice in reply.choices:
            mark, style, on_screen = _CHOICES.get(choice.kind, ("·", "quiet", False))
            if on_screen or self.full:
                self._line(mark, style, text(self._brief(choice.text), style))
        if reply.calls:
            self._aside(reply.text)

    def _finished(self, event: events.CallFinished) -> None:
        mark, style, word = _OUTCOMES.get(event.outcome, ("?", "warn", event.outcome))
        self._names[event.call_id] = event.name
        words = [word] if word else []
        if event.call_id in self._recovered:
            words.append("recovered from text")
        label = text("".join(f"  {word}" for word in words), style)
        time = Text(f"  {duration(event.seconds)}" if event.seconds or not word else "", "quiet")
        call = self._call(event.call_id, self._width - _TIME_ROOM - len(label))
        self._line(mark, style, Text.assemble(call, label, time))
        if planned := parts.checklist_in(event.state):
            self.checklist, self.checklist_changed = planned, True
        # The plan is shown anyway, and a person knows their own denial.
        if self.full or not (planned or event.result.startswith(DENIED)):
            self._beneath(self._excerpt(event.result, failed=event.outcome != "ok"))

    def _call(self, call_id: str, width: int | None = None) -> Text:
        arguments = self._arguments.get(call_id, {})
        return parts.signature(self._names[call_id], arguments, None if self.full else width)

    def _excerpt(self, result: str, *, failed: bool) -> str:
        if self.full:
            rest = len(result) - RESULT_LIMIT
            more = f"\n… {count(rest, 'more character')}, which --json shows" if rest > 0 else ""
            return result[:RESULT_LIMIT] + more
        lines = [line for line in result[:RESULT_LIMIT].splitlines() if line.strip()]
        # The way out is at the end of an error, and a lone line is often the whole point.
        width = (self._width - 4) * (3 if failed or len(lines) == 1 else 1)
        if len(lines) <= _BRIEF_LINES + 1:
            return "\n".join(one_line(line, width) for line in lines)
        shown = [one_line(line, width) for line in lines[:_BRIEF_LINES]]
        return "\n".join([*shown, "… and more" if len(result) > RESULT_LIMIT else _more(lines)])

    def _brief(self, words: str) -> str:
        return words if self.full else one_line(words, 2 * self.console.width - 30)

    def _aside(self, words: str) -> None:
        if words.strip():
            self._line("·", "quiet", text(self._brief(words.strip()), "italic"))

    def _beneath(self, words: object) -> None:
        body = text(str(words).rstrip() or "(empty)", "" if self.full else "quiet")
        self.console.print(parts.hang(self.console, Text(f"{_INDENT * self._depth}  └ ", "quiet"), body))

    def _line(self, mark: str, style: str, body: Text | str) -> None:
        self.console.print(parts.marked(self.console, _INDENT * self._depth + mark, style, body))


def _more(lines: list[str]) -> str:
    return f"… {count(len(lines) - _BRIEF_LINES, 'more line')}"


def _trimming(event: events.Trimmed) -> str:
    done = [f"shortened {count(len(event.shortened), 'result')}"] if event.shortened else []
    if event.dropped:
        done.append(f"left out {count(len(event.dropped), 'old message')}")
    return f"Trimmed to fit the context window: {' and '.join(done)}. The log keeps everything."

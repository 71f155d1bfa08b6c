"""Notes on the screen: the indexing, and what could not be read."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from surefoot.terminal import parts
from surefoot.terminal.console import stderr
from surefoot.terminal.text import count, one_line

_PATIENCE = 0.5  # Seconds before a wait is shown.
_NAMED, _MANY = 5, 500


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar at a terminal, and a line for each quarter in a pipe."""
    console, began, quarters = stderr(), time.monotonic(), set[int]()
    with ExitStack() as stack:
        shown: list[Callable[[int, int], None]] = []

        def report(done: int, total: int) -> None:
            if time.monotonic() - began < _PATIENCE or (done == total and not shown):
                return
            if console.is_terminal:
                shown[:] = shown or [stack.enter_context(_bar(label))]
                shown[0](done, total)
            elif total >= _MANY and (quarter := 4 * done // total) not in quarters:
                quarters.add(quarter)
                console.print(f"{label} {done / total:.0%}")

        yield report


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    bar = BarColumn(20, "quiet", "accent"), TaskProgressColumn(), TimeRemainingColumn(compact=True)
    with Progress(label, *bar, console=stderr(), transient=True, refresh_per_second=4) as display:
        task = display.add_task(label)
        yield lambda done, total: display.update(task, completed=done, total=total)


def show_unread(faults: Mapping[str, str], *, every: bool = False) -> None:
    """Documents come before the pictures and other files that nobody expects to be read."""
    console = stderr()
    ordered = sorted(faults.items(), key=lambda item: item[1].startswith("is not a text file"))
    for name, fault in ordered if every else ordered[:_NAMED]:
        console.print(parts.marked(console, "!", "warn", one_line(f"{name} {fault}.")))
    if not every and (more := len(ordered) - _NAMED) > 0:
        line = f"{count(more, 'more file')} could not be read. surefoot notes PATH lists them."
        console.print(parts.marked(console, "!", "warn", line))

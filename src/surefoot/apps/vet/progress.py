"""How far a run has come, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from surefoot.apps.vet.parallel import Progress
from surefoot.terminal.console import stderr, text

_LOG_SECONDS = 10


@contextmanager
def progress() -> Iterator[Progress]:
    """A spinner at a terminal. In a log, a line now and then."""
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

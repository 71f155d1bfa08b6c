"""Getting notes ready from the command line."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from surefoot.apps.ask import view
from surefoot.apps.ask.notes import Notes
from surefoot.apps.ask.notes.search import AT_ONCE
from surefoot.core.errors import ModelError
from surefoot.core.events import Event, Notice, Progress
from surefoot.terminal.console import note
from surefoot.terminal.text import count

_LEARNING = "Learning what the notes mean"


def open_notes(paths: Sequence[str], *, whole: bool = False) -> Notes:
    """Unless it is to be `whole`, a large folder is searched by word while its vectors are not ready."""
    with view.progress("Reading the notes") as report:
        notes = Notes(paths, report)
    view.show_unread(notes.unread, every=whole)
    while True:
        with view.progress(_LEARNING) as report:
            left = notes.learn(report, None if whole else AT_ONCE)
        if left is not None or not _download() or notes.learn(most=0) is None:
            break
    if left:
        note(f"{count(left, 'passage')} are found by word only, until surefoot notes PATH has run.")
    return notes


def finish(paths: Sequence[str]) -> None:
    """Make the vectors that an answer did not wait for, where a person can see that and stop it."""
    if sys.stderr.isatty() and sys.stdout.isatty():
        with (
            suppress(KeyboardInterrupt),
            view.progress(f"{_LEARNING} (Ctrl-C leaves it for later)") as report,
        ):
            Notes(paths).learn(report)


def _download() -> bool:
    from surefoot.models.embedded.download import fetch_files
    from surefoot.text.encoder import FILES, REPO

    with view.progress("Downloading") as report:

        def show(event: Event) -> None:
            if isinstance(event, Progress) and event.total:
                report(event.done, event.total)
            elif isinstance(event, Notice):
                note(event.text)

        try:
            fetch_files(REPO, FILES, show)
        except ModelError as error:
            note(f"{str(error).partition('. ')[0]}. The notes are searched by their words alone.", "warn")
            return False
    return True

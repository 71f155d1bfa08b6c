"""Where facts come from: a git repository on disk, or a forge's API."""

from collections.abc import Callable
from datetime import date
from typing import Protocol

from surefoot.apps.vet.facts import Activity, Document, Release


class Source(Protocol):
    """A repository's history and files. Every method may raise `Unavailable`."""

    def activity(self, as_of: date, folder: str) -> Activity | None:
        """The commits that touch `folder` (all, if it is empty), or None if there are none."""

    def release(self, as_of: date) -> Release | None: ...

    def readme(self) -> Document | None: ...

    def documents(self, choose: Callable[[list[str], int], list[str]]) -> list[Document]:
        """Read the files that `choose` picks, given their paths and how many this source can afford."""

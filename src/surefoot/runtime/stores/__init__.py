"""The seam for keeping journals. A store holds lines and files, and knows nothing of what they say."""

from collections.abc import Iterator
from typing import Protocol


class Writer(Protocol):
    """The sole right to add to one run. Each method but `close` raises `JournalError` if it fails."""

    def append(self, line: str) -> None:
        """Add a record, so that it outlives this process."""

    def put_file(self, digest: str, data: bytes) -> None:
        """Keep a file with the run, durably, unless it has that digest already. It may precede any record."""

    def check_room(self) -> None:
        """Fail now, not after a side effect, if its intent could be stored but not its result."""

    def sync(self) -> None:
        """Wait until the records so far would survive a power cut."""

    def close(self) -> None: ...


class Store(Protocol):
    """Where runs are kept. Ids have been checked by the caller."""

    def place(self, run_id: str | None = None) -> str:
        """Where the store, or one run in it, is: for a message."""

    def exists(self, run_id: str) -> bool: ...

    def lines(self, run_id: str) -> Iterator[bytes]:
        """A run's records in order, without one that was only half written."""

    def file(self, run_id: str, digest: str) -> bytes | None:
        """One of a run's files, or None if it has no such file."""

    def recent(self) -> list[tuple[float, str]]:
        """Each run's time of last change and its id, newest first."""

    def try_open(self, run_id: str) -> Writer | None:
        """None while another writer has the run. A writer that dies gives it up."""

    def is_held(self, run_id: str) -> bool: ...

    def delete(self, run_id: str) -> bool:
        """Delete a run and its files. False, with nothing deleted, while a writer has the run."""

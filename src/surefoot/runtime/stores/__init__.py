"""The seam for keeping journals. A store holds lines and files, and knows nothing of what they say."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from surefoot.runtime.stores.listing import Label, Query, RunSummary


class Writer(Protocol):
    """The sole right to add to one run. Each method but `close` raises `JournalError` if it fails."""

    def append(self, line: str, label: Label | None = None) -> None:
        """Add a record, so that it outlives this process. An `Index` lists the run by the `label`."""

    def put_file(self, digest: str, data: bytes) -> None:
        """Keep a file with the run, durably, unless it has that digest already. It may precede any record."""

    def check_room(self) -> None:
        """Fail now, not after a side effect, if its intent could be stored but not its result."""

    def check_held(self) -> None:
        """Fail if another writer may have taken the run. It is asked at the last moment before a call."""

    def sync(self) -> None:
        """Wait until the records so far would survive a power cut."""

    def close(self) -> None: ...


class Store(Protocol):
    """Where runs are kept. Ids have been checked by the caller."""

    is_remote: bool
    """Its methods wait for a network, and any of them may raise `JournalError`."""

    lease: float
    """The seconds for which a dead writer may still hold its run."""

    passwords: Sequence[str]
    """What must be kept out of the journals."""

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


@runtime_checkable
class Index(Protocol):
    """A store that finds runs by their labels, so that their journals need not be read."""

    def select(self, query: Query, limit: int | None) -> list[RunSummary]:
        """The newest runs that match, without those of sub-agents."""

    def delete_answered(self, before: float) -> list[str]:
        """Delete the answered runs that were last changed before then, and their sub-agents'."""

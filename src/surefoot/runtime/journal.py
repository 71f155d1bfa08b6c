"""Writing a run's journal: one JSON record a line, appended by the one process that holds its lock."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Record, parse_record
from surefoot.core.state import State
from surefoot.runtime.secrets import Secrets
from surefoot.runtime.store import Store

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_ROOM = 16_384
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")  # Valid in JSON, but many readers split lines there.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Journal:
    """A run's journal and the state that it folds to. They change together, through `append` alone."""

    def __init__(self, store: Store, run_id: str, secrets: Secrets) -> None:
        self.state = State(run_id)
        self._store, self.secrets = store, secrets
        self._path = store.path(run_id)
        self._lock = store.lock(run_id)
        self._folder_synced = os.name != "posix"  # Only there can a folder be synced, or need it.

    def acquire(self) -> Iterator[float]:
        """Take the lock and load the state, yielding the pauses that the caller is to sleep.

        A short wait rides out a reader's look at the lock, or a cancelled run that is still closing.
        """
        with self._writing():
            for _ in range(25):
                if self._lock.try_acquire():
                    return self._load()
                yield 0.02
        raise InputError(f"Run {self.state.run_id} is already running elsewhere. Wait for it, or stop it.")

    def _load(self) -> None:
        self._path.parent.mkdir(mode=0o700, exist_ok=True)
        if not self._path.exists():
            return
        contents = self._store.read(self.state.run_id)
        self.state = contents.state
        if contents.torn:
            with _private(self._path.with_suffix(".torn")) as aside:
                aside.write(contents.torn + b"\n")
        with self._path.open("r+b") as file:
            size = file.seek(-len(contents.torn), os.SEEK_END)
            if contents.torn:
                file.truncate()
            file.seek(max(size - 1, 0))
            if file.read(1) not in (b"", b"\n"):  # The last record is whole but for its line end.
                file.write(b"\n")

    def append(self, record: Record) -> Record:
        """Hand a record to the operating system, then apply it. Returns it as it was stored."""
        line = _encode(record.to_dict())
        if self.secrets.are_in(line) or (not line.isascii() and _SURROGATE.search(line)):
            record = parse_record(self.secrets.scrub(json.loads(line)))
            line = _encode(record.to_dict())
        if not line.isascii():
            line = _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
        # Opened for each record, so that hundreds of runs at once fit the limit on open files.
        with self._writing(), _private(self._path) as file:
            file.write(f"{line}\n".encode())
        self.state.apply(record)
        return record

    def check_room(self) -> None:
        """Fail now, not after a side effect, if the disk could take its intent but not its result."""
        with self._writing():
            size = self._path.stat().st_size
            try:
                with _private(self._path) as file:
                    file.write(b" " * _ROOM)
            finally:
                os.truncate(self._path, size)

    def sync(self) -> None:
        """Wait until the records so far would survive a power cut."""
        with self._writing():
            with _private(self._path) as file:
                os.fsync(file.fileno())
            if not self._folder_synced:
                folder = os.open(self._path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
                self._folder_synced = True

    def close(self) -> None:
        self._lock.release()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise JournalError(
                f"The journal cannot be written in {self._store.home}: {error.strerror}. "
                "Mend that and resume, or set SUREFOOT_HOME to another folder."
            ) from None


def _private(path: Path) -> BinaryIO:
    return open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))

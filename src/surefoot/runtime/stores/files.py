"""Journals as files under a home folder: `runs/ID.jsonl`, one JSON record a line, and `runs/ID.files/`."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from surefoot.core.errors import JournalError
from surefoot.runtime.stores.listing import Label
from surefoot.runtime.stores.lock import RunLock

_SUFFIX, _FILES = ".jsonl", ".files"
_ROOM = 16_384


class FileStore:
    is_remote, lease = False, 0.0
    passwords: Sequence[str] = ()

    def __init__(self, home: Path) -> None:
        self._home = home

    def place(self, run_id: str | None = None) -> str:
        return str(self._home if run_id is None else self._path(run_id))

    def exists(self, run_id: str) -> bool:
        return self._path(run_id).is_file()

    def lines(self, run_id: str) -> Iterator[bytes]:
        with self._path(run_id).open("rb") as file:
            yield from filter(_is_whole, file)

    def file(self, run_id: str, digest: str) -> bytes | None:
        with suppress(OSError):
            return (self._path(run_id).with_suffix(_FILES) / digest).read_bytes()
        return None

    def digests(self, run_id: str) -> list[str]:
        """Those of all the run's files."""
        return [path.name for path in self._path(run_id).with_suffix(_FILES).glob("[0-9a-f]" * 64)]

    def recent(self) -> list[tuple[float, str]]:
        runs = []
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._home / "runs") as entries:
            for entry in entries:
                with suppress(OSError):  # It is a broken link, or has just been deleted.
                    if entry.name.endswith(_SUFFIX) and entry.is_file():
                        runs.append((entry.stat().st_mtime, entry.name.removesuffix(_SUFFIX)))
        return sorted(runs, reverse=True)

    def try_open(self, run_id: str) -> "FileWriter | None":
        path, lock = self._path(run_id), self._lock(run_id)
        with _writing(self._home):
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            return FileWriter(path, lock) if lock.try_acquire() else None

    def is_held(self, run_id: str) -> bool:
        return self._lock(run_id).is_held()

    def delete(self, run_id: str) -> bool:
        path, lock = self._path(run_id), self._lock(run_id)
        if not lock.try_acquire():
            return False
        try:
            if (folder := path.with_suffix(_FILES)).is_dir():
                for file in folder.iterdir():
                    file.unlink()
                folder.rmdir()
            path.unlink()
            path.with_suffix(".torn").unlink(missing_ok=True)
        finally:
            lock.release()
        lock.path.unlink(missing_ok=True)
        return True

    def _path(self, run_id: str) -> Path:
        return self._home / "runs" / f"{run_id}{_SUFFIX}"

    def _lock(self, run_id: str) -> RunLock:
        return RunLock(self._home / "locks" / run_id)


class FileWriter:
    """The file is opened for each record, so that hundreds of runs at once fit the limit on open files."""

    def __init__(self, path: Path, lock: RunLock) -> None:
        self._path, self._lock, self._home = path, lock, path.parent.parent
        self._ends_cleanly = False
        self._folder_synced = False

    def append(self, line: str, label: Label | None = None) -> None:
        with _writing(self._home):
            if not self._ends_cleanly and self._path.exists():
                self._mend()
            self._ends_cleanly = False  # A write that fails may leave a part of its line.
            with _private(self._path) as file:
                file.write(f"{line}\n".encode())
            self._ends_cleanly = True

    def put_file(self, digest: str, data: bytes) -> None:
        folder = self._path.with_suffix(_FILES)
        with _writing(self._home):
            if (folder / digest).exists():
                return
            folder.mkdir(mode=0o700, exist_ok=True)
            (part := folder / "part").unlink(missing_ok=True)
            with _private(part) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            part.replace(folder / digest)
            _sync_folder(folder)

    def check_room(self) -> None:
        with _writing(self._home):
            size = self._path.stat().st_size
            try:
                with _private(self._path) as file:
                    file.write(b" " * _ROOM)
            finally:
                os.truncate(self._path, size)

    def check_held(self) -> None:
        """The lock lasts as long as this process does."""

    def sync(self) -> None:
        with _writing(self._home):
            with _private(self._path) as file:
                os.fsync(file.fileno())
            if not self._folder_synced:
                _sync_folder(self._path.parent)
                self._folder_synced = True

    def close(self) -> None:
        self._lock.release()

    def _mend(self) -> None:
        """Finish a last line that lacks only its line end, or else move it aside."""
        with self._path.open("r+b") as file:
            last = b"".join(line for line in file if not line.endswith(b"\n"))
            if last and _is_whole(last):
                file.write(b"\n")
            elif last:
                with _private(self._path.with_suffix(".torn")) as aside:
                    aside.write(last + b"\n")
                file.truncate(file.tell() - len(last))


def _sync_folder(path: Path) -> None:
    if os.name == "posix":  # Only there can a folder be synced, or need it.
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _is_whole(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") or isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


def _private(path: Path) -> BinaryIO:
    return open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600))


@contextmanager
def _writing(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JournalError(
            f"The journal cannot be written in {home}: {error.strerror}. "
            "Mend that and resume, or set SUREFOOT_HOME to another folder."
        ) from None

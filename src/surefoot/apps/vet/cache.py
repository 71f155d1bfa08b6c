"""Where replies, clones and the facts worked out from them are kept, and what counts as fresh."""

import hashlib
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

FRESH_SECONDS = 3600
_KEEP_SECONDS = 7 * 86400


@dataclass(slots=True)
class Reading:
    """What a piece of work drew on: when its oldest source was fetched, and whether any failed for now."""

    oldest: float = field(default_factory=time.time)
    spoilt: bool = False


class Cache:
    """With `refresh`, nothing earlier is fresh. A cache that cannot be written only costs requests."""

    def __init__(self, folder: Path, refresh: bool = False) -> None:
        self._folder = folder
        self._not_before = time.time() if refresh else 0.0
        self._made: set[str] = set()
        self._thread = threading.local()

    def path(self, kind: str, *key: str) -> Path:
        if kind not in self._made:
            # Replies about private repositories land here too.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / kind).mkdir(exist_ok=True)
            self._made.add(kind)
        digest = hashlib.sha256("\n".join(key).encode(errors="replace")).hexdigest()
        return self._folder / kind / digest[:32]

    def is_fresh(self, path: Path) -> bool:
        fetched = path.stat().st_mtime if path.exists() else 0
        if fetched <= max(time.time() - FRESH_SECONDS, self._not_before):
            return False
        if reading := getattr(self._thread, "reading", None):
            reading.oldest = min(reading.oldest, fetched)
        return True

    def load(self, *key: str) -> tuple[bytes, bool]:
        """What is stored, if anything, and whether it is fresh."""
        try:
            path = self.path("replies", *key)
            return path.read_bytes(), self.is_fresh(path)
        except OSError:
            return b"", False

    def store(self, data: bytes, *key: str, fetched: float | None = None) -> None:
        with suppress(OSError):
            path = self.path("replies", *key)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                file.write(data)
            moment = fetched or time.time()  # The file system's own clock can lag behind `refresh`'s.
            os.utime(file.name, (moment, moment))
            os.replace(file.name, path)

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        """Watch what this thread draws on, so that its result is kept no longer than its sources."""
        self._thread.reading = reading = Reading()
        try:
            yield reading
        finally:
            self._thread.reading = None

    def spoil(self) -> None:
        if reading := getattr(self._thread, "reading", None):
            reading.spoilt = True

    def expired(self, kind: str) -> list[Path]:
        oldest, found = time.time() - _KEEP_SECONDS, []
        for path in (self._folder / kind).glob("*"):
            with suppress(FileNotFoundError):  # Another thread or process has just moved it.
                if path.stat().st_mtime < oldest:
                    found.append(path)
        return found

"""The index on disk: each file's passages, their words, and their vectors."""

import sqlite3
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from surefoot import InputError
from surefoot.apps.ask.notes import formats
from surefoot.apps.ask.notes.cutting import passages_of
from surefoot.apps.ask.notes.files import File, survey
from surefoot.apps.ask.notes.formats.document import Unreadable
from surefoot.apps.ask.notes.formats.pdf import PdfWorker
from surefoot.text.cache import cache_folder, digest
from surefoot.text.passages import Passage
from surefoot.text.search import Index

MAX_CHARACTERS = 100_000_000
VERSION = 1
"""Raise it when reading or cutting changes. An index is only a cache, and is then made again."""

_BATCH_SECONDS = 0.25

Report = Callable[[int, int], None]
"""Is told how much is done, and of how much."""

_SCHEMA = """
PRAGMA main.journal_mode = WAL; PRAGMA main.synchronous = NORMAL;
PRAGMA shared.journal_mode = WAL; PRAGMA shared.synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT, fault TEXT, size INTEGER);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, digest TEXT, file TEXT,
    line INTEGER, text TEXT, context TEXT, page INTEGER, date TEXT
);
CREATE INDEX IF NOT EXISTS by_file ON passages (file);
CREATE INDEX IF NOT EXISTS by_date ON passages (date);
CREATE INDEX IF NOT EXISTS by_digest ON passages (digest);
CREATE TABLE IF NOT EXISTS shared.vectors (digest TEXT PRIMARY KEY, vector BLOB);
"""


class _Reading(NamedTuple):
    stamp: str
    passages: list[tuple[str, Passage]]
    fault: str


def _read(name: str, file: File, pdfs: PdfWorker) -> _Reading:
    """Each passage comes with its digest."""
    try:
        document = formats.read(Path(file.path), pdfs)
        passages = passages_of(name, document)
        for text in (document.gap, *map(str, passages)):
            text.encode()  # SQLite would refuse a lone surrogate, and with it the other files.
        return _Reading(file.stamp, [(passage.digest, passage) for passage in passages], document.gap)
    except Unreadable as error:
        return _Reading(file.stamp, [], str(error))
    except Exception as error:  # No one file may stop the rest.
        return _Reading(file.stamp, [], f"cannot be read ({type(error).__name__})")


def index_folder() -> Path:
    return cache_folder() / "notes"


class NoteIndex:
    """That of one set of paths. Vectors are kept by content, so that all sets share them."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self.faults: dict[str, str] = {}
        files = [index_folder() / f"{name}-{VERSION}.sqlite" for name in (digest(repr(roots)), "vectors")]
        try:
            index_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._open(*map(str, files))
        except (OSError, sqlite3.OperationalError):  # The cache cannot be written.
            self._open(":memory:", ":memory:")

    def _open(self, own: str, shared: str) -> None:
        self.db = sqlite3.connect(own, timeout=60, check_same_thread=False, isolation_level=None)
        weakref.finalize(self, self.db.close)
        self.db.execute("ATTACH ? AS shared", (shared,))
        self.db.executescript(_SCHEMA)
        self.words = Index(self.db)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The first statement must be a write: one that follows a read does not wait for the lock."""
        self.db.execute("BEGIN")  # IMMEDIATE would also lock the vectors, which every index shares.
        with self.db:
            yield

    def refresh(self, report: Report) -> None:
        """Read what has changed. The work is kept as it goes, so an interruption loses little."""
        files, faults = survey(self._roots)
        known = dict(self.db.execute("SELECT name, stamp FROM files"))
        stale = deque(name for name in known if name not in files)
        stale += sorted(name for name, file in files.items() if known.get(name) != file.stamp)
        total = len(stale)
        with closing(PdfWorker()) as pdfs:
            while stale:
                until, batch = time.monotonic() + _BATCH_SECONDS, dict[str, _Reading | None]()
                while stale and time.monotonic() < until:
                    if not (file := files.get(name := stale.popleft())):
                        batch[name] = None
                    elif not self._has(name, file):  # Another process may have read it meanwhile.
                        batch[name] = _read(name, file, pdfs)
                self._store(batch)
                report(total - len(stale), total)
        self.faults = faults | dict(
            self.db.execute("SELECT name, fault FROM files WHERE fault != '' ORDER BY 1")
        )

    def passage(self, key: int) -> Passage | None:
        row = self.db.execute("SELECT * FROM passages WHERE id = ?", (key,)).fetchone()
        return row and Passage(*row[2:])

    def _has(self, name: str, file: File) -> bool:
        query = "SELECT 1 FROM files WHERE name = ? AND stamp = ?"
        return bool(self.db.execute(query, (name, file.stamp)).fetchall())

    def _store(self, batch: dict[str, _Reading | None]) -> None:
        with self.writing():
            self.db.executemany("DELETE FROM files WHERE name = ?", [(name,) for name in batch])
            room = MAX_CHARACTERS - self.db.execute("SELECT total(size) FROM files").fetchone()[0]
            for name, reading in batch.items():
                keys = self.db.execute("SELECT id FROM passages WHERE file = ?", (name,))
                self.words.remove(key for (key,) in keys)
                self.db.execute("DELETE FROM passages WHERE file = ?", (name,))
                room -= self._add(name, reading, room) if reading else 0

    def _add(self, name: str, reading: _Reading, room: int) -> int:
        if (size := sum(len(passage.text) for _, passage in reading.passages)) > room:
            raise InputError(
                f"{' and '.join(map(str, self._roots))} holds more than {MAX_CHARACTERS // 10**6} MB "
                "of text, which is too much to search. Give the folder that has just the notes."
            )
        for content, passage in reading.passages:
            key = self.words.add(f"{name} {passage.context} {passage.date}", passage.text)
            row = (key, content, *astuple(passage))
            self.db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (name, reading.stamp, reading.fault, size))
        return size

"""The index on disk: each file's passages, their words, and their vectors."""

import sqlite3
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path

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
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def refresh(self, report: Report) -> None:
        """Read what has changed. Each second's work is kept, so an interruption loses little."""
        files, faults = survey(self._roots)
        known = dict(self.db.execute("SELECT name, stamp FROM files"))
        stale = [name for name in known if name not in files]
        stale += sorted(name for name, file in files.items() if known.get(name) != file.stamp)
        done, size = 0, self.db.execute("SELECT total(size) FROM files").fetchone()[0] if stale else 0
        with closing(PdfWorker()) as pdfs:
            while done < len(stale):
                until = time.monotonic() + 1
                with self.writing():
                    while done < len(stale) and time.monotonic() < until:
                        size -= self._remove(name := stale[done])
                        size += (
                            self._add(name, files[name], pdfs, MAX_CHARACTERS - size) if name in files else 0
                        )
                        done += 1
                report(done, len(stale))
        self.faults = faults | dict(
            self.db.execute("SELECT name, fault FROM files WHERE fault != '' ORDER BY 1")
        )

    def passage(self, key: int) -> Passage | None:
        row = self.db.execute("SELECT * FROM passages WHERE id = ?", (key,)).fetchone()
        return row and Passage(*row[2:])

    def _remove(self, name: str) -> int:
        self.words.remove(
            key for (key,) in self.db.execute("SELECT id FROM passages WHERE file = ?", (name,))
        )
        self.db.execute("DELETE FROM passages WHERE file = ?", (name,))
        size: int = self.db.execute("SELECT total(size) FROM files WHERE name = ?", (name,)).fetchone()[0]
        self.db.execute("DELETE FROM files WHERE name = ?", (name,))
        return size

    def _add(self, name: str, file: File, pdfs: PdfWorker, room: int) -> int:
        try:
            document = formats.read(Path(file.path), pdfs)
            passages, fault = passages_of(name, document), document.gap
        except Unreadable as error:
            passages, fault = [], str(error)
        if (size := sum(len(passage.text) for passage in passages)) > room:
            raise InputError(
                f"{' and '.join(map(str, self._roots))} holds more than {MAX_CHARACTERS // 10**6} MB "
                "of text, which is too much to search. Give the folder that has just the notes."
            )
        for passage in passages:
            key = self.words.add(f"{name} {passage.context} {passage.date}", passage.text)
            row = (key, passage.digest, *astuple(passage))
            self.db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (name, file.stamp, fault, size))
        return size

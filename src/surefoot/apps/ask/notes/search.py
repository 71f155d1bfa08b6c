"""Ranking passages: by their words, by their meaning and by their dates."""

import heapq
import os
import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING

from surefoot import InputError
from surefoot.apps.ask.notes.files import roots_of
from surefoot.apps.ask.notes.index import NoteIndex, Report, index_folder
from surefoot.text.passages import Passage
from surefoot.text.periods import period_in
from surefoot.text.search import MAX_TERMS, terms

if TYPE_CHECKING:
    from surefoot.apps.ask.notes.vectors import Vectors

AT_ONCE = 600
"""With more passages than this still to learn, a search does not wait for their vectors."""

_MOST_PASSAGES, _MOST_CHARACTERS, _DEPTH = 10, 4000, 50
_UNRELATED = 0.1  # The encoder's nearness, below which a passage is not worth reading.
_ASKING = {"find", "need", "note", "notes", "say", "says", "search", "tell"}


def _silent(done: int, total: int) -> None:
    pass


class Notes:
    """Files and folders, which are followed as they change."""

    def __init__(self, paths: Sequence[str | os.PathLike[str]], report: Report = _silent) -> None:
        roots, self._lock = roots_of(paths), threading.Lock()
        with self._turn():
            self._index = NoteIndex(roots)
            self._index.refresh(report)
            if len(roots) == 1 and roots[0].is_file() and not self._count("passages"):
                raise InputError(f"{paths[0]} {' '.join(self.unread.values())}, so it cannot be searched.")

    @property
    def unread(self) -> dict[str, str]:
        """What is wrong with each file that was not read, or not whole."""
        return self._index.faults

    def counts(self) -> tuple[int, int]:
        """Of files and of passages."""
        with self._turn():
            return self._count("files"), self._count("passages")

    def learn(self, report: Report = _silent, most: int | None = None) -> int | None:
        """Make the vectors that are lacking, if they are no more than `most`.

        Returns how many still are, or None if there is no encoder.
        """
        with self._turn():
            if not (vectors := self._vectors()):
                return None
            lacking = vectors.lacking()
            if most is not None and len(lacking) > most:
                return len(lacking)
            vectors.make(lacking, report)
            return 0

    def search(self, query: str) -> list[Passage]:
        """The best passages, best first."""
        with self._turn():
            self._index.refresh(_silent)
        self.learn(most=AT_ONCE)
        with self._turn():
            passages = [one for key in self._ranked(query) if (one := self._index.passage(key))]
        found: dict[tuple[str, str], Passage] = {}
        for passage in passages:
            if len(found) < _MOST_PASSAGES and sum(len(text) for _, text in found) < _MOST_CHARACTERS:
                found.setdefault((passage.file, passage.text), passage)
        return list(found.values())

    def missing_names(self, query: str) -> list[str]:
        """The names in a query that no note holds. Passages that match the rest are about something else."""
        names = [word for word in re.findall(r"\b[^\W\d_]{3,}\b", query)[1:MAX_TERMS] if word.istitle()]
        with self._turn():
            wanted = {name: [term for term in terms(name) if term not in _ASKING] for name in names}
            return [name for name, own in wanted.items() if own and not self._index.words.search(own, 1)]

    def _ranked(self, query: str) -> list[int]:
        """By reciprocal rank fusion. Notes of the day or month that is asked about count twice."""
        wanted = [term for term in terms(query) if term not in _ASKING] or terms(query, common=True)
        by_word = self._index.words.search(wanted, 5000) or self._index.words.search(
            [term for term in wanted if len(term) > 4], _DEPTH, prefixes=True
        )
        by_meaning = vectors.nearness(query) if wanted and (vectors := self._vectors()) else {}
        rankings = [_best(by_word), [key for key in _best(by_meaning) if by_meaning[key] > _UNRELATED]]
        if period := period_in(query, date.today()):
            sql = "SELECT id FROM passages WHERE date BETWEEN ? AND ?"
            dated = [key for (key,) in self._index.db.execute(sql, (period.first, period.last))]
            rankings.append(_best({key: by_word[key] for key in dated if key in by_word}))
            rankings.append(_best({key: by_meaning.get(key, 0) for key in dated}))
        fused: Counter[int] = Counter()
        for ranking in rankings:
            fused.update({key: 10**6 // (rank + 4) for rank, key in enumerate(ranking)})
        return [key for key, _ in fused.most_common(_DEPTH)]

    def _vectors(self) -> "Vectors | None":
        from surefoot.apps.ask.notes.vectors import Vectors, downloaded_encoder

        return Vectors(self._index, encoder) if (encoder := downloaded_encoder()) else None

    def _count(self, table: str) -> int:
        return int(self._index.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"The index of the notes cannot be used ({error}). Make room on the disk, or delete "
                f"{index_folder()}: it is made again from the notes."
            ) from None


def _best(scores: dict[int, float]) -> list[int]:
    return heapq.nlargest(_DEPTH, scores, key=scores.__getitem__)

"""Search by meaning: a vector for each passage, made once."""

from collections.abc import Sequence

import numpy as np

from surefoot.apps.ask.notes.index import NoteIndex, Report
from surefoot.text.cache import fetched
from surefoot.text.encoder import FILES, REPO, Encoder, encoder_in

_BATCH = 16
_LACKING = "FROM passages WHERE digest NOT IN (SELECT digest FROM vectors)"


def downloaded_encoder() -> Encoder | None:
    folder = fetched(REPO, FILES)
    try:
        return encoder_in(folder) if folder else None
    except (OSError, ValueError, RuntimeError):
        return None


class Vectors:
    def __init__(self, index: NoteIndex, encoder: Encoder) -> None:
        self._index, self._encoder = index, encoder

    def lacking(self) -> list[int]:
        """The passages that have none yet. Those of like length stand together, which is quicker."""
        query = f"SELECT min(id) {_LACKING} GROUP BY digest ORDER BY length(text)"
        return [key for (key,) in self._index.db.execute(query)]

    def make(self, keys: Sequence[int], report: Report) -> None:
        db = self._index.db
        for at in range(0, len(keys), _BATCH):
            batch = {key: one for key in keys[at : at + _BATCH] if (one := self._index.passage(key))}
            vectors = self._encoder.vectors([one.prose() for one in batch.values()]) if batch else ()
            with self._index.writing():
                db.executemany(
                    "INSERT OR REPLACE INTO vectors VALUES (?, ?)",
                    [
                        (one.digest, _packed(vector))
                        for one, vector in zip(batch.values(), vectors, strict=True)
                    ],
                )
            report(min(at + _BATCH, len(keys)), len(keys))

    def nearness(self, query: str) -> dict[int, float]:
        """For each passage that has a vector, from -1 to 1."""
        wanted, found = self._encoder.vectors([query])[0], dict[int, float]()
        rows = self._index.db.execute("SELECT id, vector FROM passages JOIN vectors USING (digest)")
        while some := rows.fetchmany(4096):
            stored = np.frombuffer(b"".join(row[1] for row in some), np.int8).reshape(len(some), -1)
            near = stored.astype(np.float32) @ wanted / _SCALE
            found.update(zip((row[0] for row in some), near.tolist(), strict=True))
        return found


_SCALE = 400  # No part of a unit vector of this length comes near 127 / 400.


def _packed(vector: np.ndarray) -> bytes:
    return bytes((vector * _SCALE).round().clip(-127, 127).astype(np.int8).tobytes())

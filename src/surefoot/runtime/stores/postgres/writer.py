"""One writer for each run: a lease says when another may take it, and an epoch fences the one before."""

import hashlib
import json
import os
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from surefoot.core.errors import JournalError
from surefoot.runtime.stores.listing import Label, tags
from surefoot.runtime.stores.postgres.database import Database
from surefoot.runtime.stores.postgres.schema import NOW

LEASE = 10.0
PATIENCE = 20.0  # A result that cannot be stored is lost, so it is worth waiting out a restart for.
_RENEWALS = 5  # In the time of one lease.

# A server that is set to acknowledge commits before they are on disk could forget an intent.
DURABLY = """
CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END
"""
IS_FREE = f"(runs.held_until IS NULL OR runs.held_until < {NOW})"
_IS_OURS = "id = %(id)s AND epoch = %(epoch)s AND held_until IS NOT NULL"

# Epochs come from a sequence, so a run that is deleted and begun again does not repeat one.
_TAKE = f"""
INSERT INTO surefoot.runs (id, epoch, held_until)
VALUES (%(id)s, nextval('surefoot.epochs'), {NOW} + %(lease)s)
ON CONFLICT (id) DO UPDATE SET epoch = nextval('surefoot.epochs'), held_until = {NOW} + %(lease)s
WHERE {IS_FREE} RETURNING epoch, records, {DURABLY}
"""
# The update locks the run's row, so a takeover falls wholly before or after. Steps change no index.
_APPEND = f"""
WITH held AS (
    UPDATE surefoot.runs SET records = %(last)s, {{changes}}
    WHERE {_IS_OURS} AND records IN (%(before)s, %(last)s) RETURNING id
), added AS (
    INSERT INTO surefoot.records SELECT id, %(before)s + place, line
    FROM held, unnest(%(lines)b::text[]) WITH ORDINALITY AS given (line, place) ON CONFLICT DO NOTHING
)
SELECT {DURABLY} FROM held
"""
_PUT_FILE = f"""
WITH held AS (SELECT id FROM surefoot.runs WHERE {_IS_OURS} FOR SHARE),
added AS (INSERT INTO surefoot.files SELECT id, %(digest)s, %(data)b FROM held ON CONFLICT DO NOTHING)
SELECT 1 FROM held
"""
_RENEW = f"""
UPDATE surefoot.runs SET held_until = {NOW} + %(lease)s
FROM unnest(%(ids)s::text[], %(epochs)s::bigint[]) AS held (id, epoch)
WHERE runs.id = held.id AND runs.epoch = held.epoch AND held_until IS NOT NULL RETURNING runs.epoch
"""
_RELEASE = f"""
WITH unused AS (DELETE FROM surefoot.runs WHERE {_IS_OURS} AND status IS NULL)
UPDATE surefoot.runs SET held_until = NULL WHERE {_IS_OURS} AND status IS NOT NULL
"""


def hashed(pairs: set[str]) -> list[int]:
    """Tags as the index holds them: of one size, whatever their text."""
    return sorted(int.from_bytes(hashlib.sha256(tag.encode()).digest()[:8], signed=True) for tag in pairs)


def described(question: str, meta: Mapping[str, Any]) -> dict[str, Any]:
    """The columns that a run is listed with from its start."""
    return {"question": json.dumps(question), "tags": hashed(tags(meta))}


def _clocks() -> tuple[float, float]:
    """The first stands still while a machine sleeps, and the second can be set back."""
    return time.monotonic(), time.time()


class PostgresWriter:
    def __init__(self, database: Database, run_id: str, epoch: int, records: int) -> None:
        self.database, self.run_id, self.epoch, self._records = database, run_id, epoch, records
        self.renewed = (0.0, 0.0)  # When the last renewal that succeeded was sent.
        self._failure: JournalError | None = None

    @classmethod
    def take(cls, database: Database, run_id: str) -> "PostgresWriter | None":
        sent = _clocks()
        for epoch, records, _ in database.run(_TAKE, {"id": run_id, "lease": LEASE}):
            writer = cls(database, run_id, epoch, records)
            writer.renewed = sent
            _Renewer.of(database).keep(writer)
            return writer
        return None

    def append(self, line: str, label: Label | None = None) -> None:
        self.extend([line], label or Label(None))

    def extend(self, lines: Sequence[str], label: Label, updated: float | None = None) -> None:
        """Add records, all or none."""
        last = self._records + len(lines)
        values = {"lines": list(lines), "before": self._records, "last": last, "cost_usd": label.cost_usd}
        changes = ["cost_usd = %(cost_usd)s"]
        if label.status or not self._records:
            values |= {"status": label.status or "running", "updated": updated}
            changes += ["status = %(status)s", f"updated = coalesce(%(updated)s, {NOW})"]
        else:
            changes += [f"updated = CASE status WHEN 'running' THEN updated ELSE {NOW} END"]
        if start := label.start:
            values |= described(start.question, start.meta) | {"parent": (start.parent or {}).get("run_id")}
            changes += ["question = %(question)s", "tags = %(tags)s::bigint[]", "parent = %(parent)s"]
        self._write(_APPEND.format(changes=", ".join(changes)), values)
        self._records = last

    def put_file(self, digest: str, data: bytes) -> None:
        self._write(_PUT_FILE, {"digest": digest, "data": data})

    def check_room(self) -> None:
        """A database does not say how much room it has. A result that it refuses leaves the call unknown."""

    def check_held(self) -> None:
        age = max(now - then for now, then in zip(_clocks(), self.renewed, strict=True))
        if age > LEASE / 2:  # Until the lease ends no one else can have the run, so there is no need to ask.
            self._write(_RENEW, {"ids": [self.run_id], "epochs": [self.epoch], "lease": LEASE})

    def sync(self) -> None:
        """Every record is durable once it has been added."""

    def close(self) -> None:
        _Renewer.of(self.database).drop(self)
        with suppress(JournalError):  # The lease then runs out.
            self.database.run(
                _RELEASE, {"id": self.run_id, "epoch": self.epoch}, 0 if self._failure else None
            )

    def _write(self, statement: str, values: Mapping[str, Any]) -> None:
        """After a failure nothing more is written, since it is not known whether that record was stored."""
        if self._failure is None:
            try:
                if self.database.run(statement, {"id": self.run_id, "epoch": self.epoch, **values}, PATIENCE):
                    return
                cause = "was taken over by another process, or deleted, while this one was out of touch"
                self._failure = JournalError(f"Run {self.run_id} {cause}. This one has stopped.")
            except JournalError as error:
                self._failure = error
        raise self._failure


class _Renewer:
    """A thread that renews all of a process's leases in one database, for as long as there are any."""

    def __init__(self) -> None:
        self._writers: weakref.WeakSet[PostgresWriter] = weakref.WeakSet()
        self._lock, self._is_running = threading.Lock(), False

    @classmethod
    def of(cls, database: Database) -> "_Renewer":
        return _renewers.setdefault(database.url, cls())

    def keep(self, writer: PostgresWriter) -> None:
        with self._lock:
            self._writers.add(writer)
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._serve, name="surefoot-leases", daemon=True).start()

    def drop(self, writer: PostgresWriter) -> None:
        with self._lock:
            self._writers.discard(writer)

    def _serve(self) -> None:
        while self._is_needed():
            time.sleep(LEASE / _RENEWALS)
            with suppress(JournalError):  # A writer learns of it when it next writes.
                self._renew()

    def _is_needed(self) -> bool:
        with self._lock:
            self._is_running = bool(self._writers)
            return self._is_running

    def _renew(self) -> None:
        with self._lock:
            held = {writer.epoch: writer for writer in self._writers}
        if held:
            values = {"ids": [one.run_id for one in held.values()], "epochs": list(held), "lease": LEASE}
            sent = _clocks()
            for (epoch,) in next(iter(held.values())).database.run(_RENEW, values):
                held[epoch].renewed = sent


_renewers: dict[str, _Renewer] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renewers.clear)

"""Finding, reading and deleting the runs in a database."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from surefoot.runtime.stores.listing import Query, RunSummary
from surefoot.runtime.stores.location import passwords
from surefoot.runtime.stores.postgres import writer
from surefoot.runtime.stores.postgres.database import Database
from surefoot.runtime.stores.postgres.writer import IS_FREE, PostgresWriter

_IS_ORDERED = "EXISTS (SELECT FROM surefoot.orders WHERE run_id = runs.id AND error IS NULL)"
IS_LIVE = f"(NOT {IS_FREE} OR {_IS_ORDERED})"  # A run that is the workers' to take is not left to a person.
_STATUS = f"CASE WHEN status = 'running' AND NOT {IS_LIVE} THEN 'interrupted' ELSE status END"
_DELETE_ANSWERED = f"""
DELETE FROM surefoot.runs WHERE id IN (
    SELECT id FROM surefoot.runs
    WHERE parent IS NULL AND status = 'answered' AND updated < %(before)s AND NOT {IS_LIVE}
    LIMIT 1000 FOR UPDATE SKIP LOCKED
) RETURNING id
"""


class PostgresStore:
    is_remote = True

    def __init__(self, url: str) -> None:
        self.database, self.lease = Database(url), writer.LEASE
        self.passwords: Sequence[str] = passwords(url)

    def place(self, run_id: str | None = None) -> str:
        return self.database.place + ("" if run_id is None else f", run {run_id}")

    def exists(self, run_id: str) -> bool:
        return bool(
            self._about(run_id, "SELECT 1 FROM surefoot.runs WHERE id = %(id)s AND status IS NOT NULL")
        )

    def lines(self, run_id: str, after: int = 0) -> Iterator[bytes]:
        statement = "SELECT line FROM surefoot.records WHERE run_id = %(id)s AND seq > %(after)s ORDER BY seq"
        return (line.encode() for line in self._about(run_id, statement, after=after))

    def file(self, run_id: str, digest: str) -> bytes | None:
        statement = "SELECT data FROM surefoot.files WHERE run_id = %(id)s AND digest = %(digest)s"
        return next(iter(self._about(run_id, statement, digest=digest)), None)

    def recent(self) -> list[tuple[float, str]]:
        return [(run.updated, run.id) for run in self.select(Query(), None)]

    def try_open(self, run_id: str) -> PostgresWriter | None:
        return PostgresWriter.take(self.database, run_id)

    def is_held(self, run_id: str) -> bool:
        return any(self._about(run_id, f"SELECT {IS_LIVE} FROM surefoot.runs WHERE id = %(id)s"))

    def delete(self, run_id: str) -> bool:
        statement = f"DELETE FROM surefoot.runs WHERE id = %(id)s AND {IS_FREE} RETURNING id"
        return bool(self._about(run_id, statement)) or not self.exists(run_id)

    def select(self, query: Query, limit: int | None) -> list[RunSummary]:
        conditions = ["parent IS NULL", "updated >= %(since)s", "(updated, id) < (%(updated)s, %(id)s)"]
        if query.tags:
            conditions.append("tags @> %(tags)s::bigint[]")
        if query.prefix:
            conditions.append("id >= %(prefix)s AND id < %(prefix)s || '~'")
        if query.status in ("running", "interrupted"):
            conditions.append(f"{_STATUS} = %(status)s")
        # One that was interrupted may not have had the time to say so. Each branch reads its index in order.
        stored = ["%(status)s", "'running'"] if query.status == "interrupted" else ["%(status)s"]
        order = "ORDER BY updated DESC, id DESC LIMIT %(limit)s"
        branches = [
            f"(SELECT id, {_STATUS}, updated, question, cost_usd FROM surefoot.runs "
            f"WHERE {' AND '.join(conditions)} {f'AND status = {status}' if query.status else ''} {order})"
            for status in stored
        ]
        values = vars(query) | dict(zip(("updated", "id"), query.below, strict=True))
        rows = self.database.run(
            f"SELECT * FROM ({' UNION ALL '.join(branches)}) AS found {order}",
            values | {"tags": writer.hashed(query.tags), "limit": limit and min(limit, 2**62)},
        )
        return [RunSummary(row[0], row[1], row[2], json.loads(row[3] or '""'), row[4]) for row in rows]

    def delete_answered(self, before: float) -> list[str]:
        deleted: list[str] = []
        while batch := self.database.run(_DELETE_ANSWERED, {"before": before}):
            deleted += (run_id for (run_id,) in batch)
        return deleted

    def _about(self, run_id: str, statement: str, **values: Any) -> list[Any]:
        return [row[0] for row in self.database.run(statement, {"id": run_id, **values})]

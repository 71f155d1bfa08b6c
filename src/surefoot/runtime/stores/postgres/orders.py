"""What workers have been asked to do. An order stays until its run has stopped, so no crash loses it."""

import base64
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from surefoot.core.errors import InputError, RunBusy
from surefoot.core.files import File
from surefoot.runtime.order import Order
from surefoot.runtime.runs import Runs, check_id
from surefoot.runtime.secrets import Secrets
from surefoot.runtime.stores.postgres.schema import NOW
from surefoot.runtime.stores.postgres.store import IS_LIVE, PostgresStore
from surefoot.runtime.stores.postgres.writer import DURABLY, described

MOST_DEATHS = 10
_MAX_BODY = 500_000_000  # Postgres takes no message of a gigabyte.

_ADD = f"""
, forgotten AS (DELETE FROM surefoot.orders WHERE run_id IN (SELECT id FROM run) AND error IS NOT NULL),
added AS (
    INSERT INTO surefoot.orders (run_id, key, queue, body, posted, due)
    SELECT id, %(key)s, queue, %(body)s, {NOW}, {NOW} + %(wait)s FROM run ON CONFLICT DO NOTHING
)
SELECT queue, {DURABLY} FROM run
"""
_WAS_REFUSED = "EXISTS (SELECT FROM surefoot.orders WHERE run_id = runs.id AND error IS NOT NULL)"
# A question with a secret is spelled as its writer knew it, so only a worker can tell if it is the same.
_START = f"""
WITH run AS (
    INSERT INTO surefoot.runs (id, status, updated, question, cost_usd, tags, queue, agent)
    VALUES (%(id)s, 'running', {NOW}, %(question)s, 0, %(tags)s::bigint[], %(queue)s, %(agent)s)
    ON CONFLICT (id) DO UPDATE SET
        queue = excluded.queue, agent = excluded.agent,
        status = coalesce(runs.status, 'running'), updated = coalesce(runs.updated, excluded.updated),
        question = CASE runs.records WHEN 0 THEN excluded.question ELSE runs.question END
    WHERE runs.status IS NULL OR (runs.records = 0 AND {_WAS_REFUSED}) OR (
        (runs.question = excluded.question OR strpos(runs.question, '[secret') > 0) AND runs.parent IS NULL
        AND (runs.agent IS NULL OR (runs.agent, runs.queue) = (excluded.agent, excluded.queue))
    )
    RETURNING id, queue
){_ADD}"""
_RESUME = f"WITH run AS (SELECT id, queue FROM surefoot.runs WHERE id = %(id)s AND agent IS NOT NULL){_ADD}"
_FIRST = """
SELECT key, agent, body FROM surefoot.orders JOIN surefoot.runs ON id = run_id
WHERE run_id = %(id)s AND error IS NULL ORDER BY position LIMIT 1
"""
_THIS = "run_id = %(id)s AND key = %(key)s AND error IS NULL"
_CLAIM = f"""
UPDATE surefoot.orders SET began_at = coalesce(began_at, records), tries = tries + 1
FROM surefoot.runs WHERE id = run_id AND {_THIS} RETURNING records, began_at, tries
"""
# The wait doubles, so that a long queue is not woken over and over.
_OVERDUE = f"""
UPDATE surefoot.orders SET due = {NOW} + least(greatest({NOW} - posted, 10), 600) WHERE (run_id, key) IN (
    SELECT run_id, key FROM surefoot.orders
    WHERE queue = %(queue)s AND error IS NULL AND due < date_part('epoch', now())
    ORDER BY due LIMIT 100 FOR UPDATE SKIP LOCKED
) RETURNING run_id
"""
_PROGRESS = f"""
SELECT records, {IS_LIVE}, (SELECT min(error) FROM surefoot.orders WHERE run_id = runs.id)
FROM surefoot.runs WHERE id = %(id)s AND status IS NOT NULL
"""


@dataclass(frozen=True)
class Posted:
    """An order as a worker finds it."""

    key: str
    agent: str
    order: Order


class Orders:
    def __init__(self, store: PostgresStore) -> None:
        self.store, self._run = store, store.database.run

    def start(self, order: Order, agent: str, queue: str, wait: float) -> str:
        """As `resume`, for a new run. It is listed from now on."""
        values = self._values(order, wait)
        asked = json.loads(values["body"])
        values |= described(asked["question"], asked["meta"]) | {"agent": agent, "queue": queue}
        if not self._run(_START, values):
            raise InputError(
                f"Run {order.run_id} already exists, with another question, agent or queue. "
                "Use a new run_id, or resume it."
            )
        return queue

    def resume(self, order: Order, wait: float) -> str:
        """Post an order, which is overdue after `wait` seconds. Returns the queue of its run's workers."""
        for queue, _ in self._run(_RESUME, self._values(order, wait)):
            return str(queue)
        raise self._unserved(order.run_id)

    def require_served(self, run_id: str) -> None:
        check_id(run_id)
        if self.queue_of(run_id) is None:
            raise self._unserved(run_id)

    def _unserved(self, run_id: str) -> InputError:
        Runs(self.store).require(run_id)
        return InputError(f"Run {run_id} was not started on a worker. Continue it with Agent.resume.")

    def queue_of(self, run_id: str) -> str | None:
        """None for a run that no worker serves."""
        rows = self._run("SELECT queue FROM surefoot.runs WHERE id = %(id)s", {"id": run_id})
        return rows[0][0] if rows else None

    def progress(self, run_id: str) -> tuple[int, bool]:
        """How many records a run has, and whether more are to come. An order that was refused is raised."""
        check_id(run_id)
        for records, is_live, error in self._run(_PROGRESS, {"id": run_id}):
            if error and not is_live:
                raise InputError(json.loads(error))
            return records, is_live
        Runs(self.store).require(run_id)
        return 0, True  # It has been started just now.

    def overdue(self, queue: str) -> set[str]:
        """Runs whose workers may never have been told."""
        return {run_id for (run_id,) in self._run(_OVERDUE, {"queue": queue})}

    def first(self, run_id: str) -> Posted | None:
        for key, agent, body in self._run(_FIRST, {"id": run_id}):
            asked = json.loads(body)
            order = Order(
                run_id,
                asked["question"],
                asked["message"],
                meta=asked["meta"],
                message_id=asked["message_id"],
                files=_unpacked(asked["files"]),
                history=asked["history"],
                history_files=_unpacked(asked["history_files"]),
                claim=partial(self._claim, run_id, key, is_start=asked["question"] is not None),
            )
            return Posted(key, agent, order)
        return None

    def hand_back(self, posted: Posted) -> None:
        """Leave an order for another try, without counting this one as a death."""
        self._change(posted, "UPDATE surefoot.orders SET tries = greatest(tries - 1, 0)")

    def finish(self, posted: Posted) -> None:
        self._change(posted, "DELETE FROM surefoot.orders")

    def refuse(self, posted: Posted, reason: str) -> None:
        self._change(posted, "UPDATE surefoot.orders SET body = '', error = %(why)s", why=json.dumps(reason))

    def _change(self, posted: Posted, statement: str, **values: Any) -> None:
        self._run(f"{statement} WHERE {_THIS}", {"id": posted.order.run_id, "key": posted.key, **values})

    def _claim(self, run_id: str, key: str, *, is_start: bool) -> bool:
        for records, began_at, tries in self._run(_CLAIM, {"id": run_id, "key": key}):
            if not (records or is_start):  # As a run's question, a message would lose its id.
                raise InputError(f"Run {run_id} never began: its start was refused. Start it again.")
            if tries > MOST_DEATHS:
                raise InputError(
                    f"{MOST_DEATHS} workers died or lost the database during run {run_id}, so it was set "
                    "aside. See its log for the call that it was in, and resume it when that is mended."
                )
            return bool(records > began_at)
        raise RunBusy(f"Another worker has dealt with run {run_id} meanwhile.")

    def _values(self, order: Order, wait: float) -> dict[str, Any]:
        check_id(order.run_id)
        secrets, key = Secrets(self.store.passwords), os.urandom(12).hex()
        meta = json.loads(json.dumps(dict(order.meta or {})))
        texts = {"question": order.question, "message": order.message, "meta": meta}
        body = json.dumps(
            secrets.mark(texts, order.run_id)
            | {
                # With an id, a message is heard once, however many workers try it.
                "message_id": order.message and (order.message_id or key),
                "history": secrets.scrub(order.history),
                "files": _packed(order.files),
                "history_files": _packed(order.history_files),
            }
        )
        if len(body) > _MAX_BODY:
            raise InputError(
                f"The message is {len(body):,} bytes with its files; the limit is {_MAX_BODY:,}."
            )
        return {"id": order.run_id, "key": key, "body": body, "wait": wait}


def _packed(files: Sequence[File]) -> list[list[str | None]]:
    return [[base64.b64encode(file.data).decode(), file.media_type, file.name] for file in files]


def _unpacked(packed: list[list[Any]]) -> list[File]:
    return [File(base64.b64decode(data), media_type, name=name) for data, media_type, name in packed]

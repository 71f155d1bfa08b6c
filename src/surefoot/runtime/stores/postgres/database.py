"""Reaching one database: its URL, its pool of connections, and what to say when it does not answer."""

import atexit
import logging
import os
import re
import threading
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from surefoot.core.errors import InputError, JournalError
from surefoot.runtime.stores.postgres import schema

CONNECTIONS = 10
PATIENCE = 3.0  # The seconds for which a statement is tried again, unless its caller gives others.
_DEFAULTS = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 20_000,
    "fallback_application_name": "surefoot",
}
_pools: dict[str, ConnectionPool] = {}  # By URL, so that agents which come and go share one.
_opening: dict[str, threading.Lock] = {}
_inherited: list[ConnectionPool] = []
logging.getLogger("psycopg").addHandler(logging.NullHandler())  # Its failures come back in our errors.


class Database:
    """`place` is the URL with no password or options."""

    def __init__(self, url: str) -> None:
        given = _parsed(url)
        user = f"{quote(given['user'], safe='')}@" if "user" in given else ""
        host = ",".join(_host(one) for one in given.get("host", "").split(","))
        port = f":{given['port']}" if "port" in given else ""
        self.place = f"postgresql://{user}{host}{port}/{quote(given.get('dbname', ''), safe='')}"
        self.url = url
        self._options: dict[str, Any] = {name: _DEFAULTS[name] for name in _DEFAULTS.keys() - given.keys()}
        self._options |= {"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8"}

    def run(
        self, statement: str, values: Mapping[str, Any] | None = None, patience: float | None = None
    ) -> list[tuple[Any, ...]]:
        """The rows of a statement. It must be safe to repeat: a lost reply may hide that it was committed."""
        pool = _pools.get(self.url) or self._open()
        deadline, pause = time.monotonic() + (PATIENCE if patience is None else patience), 0.01
        while True:
            try:
                with pool.connection(timeout=1) as connection:
                    cursor = connection.execute(statement, values)
                    return cursor.fetchall() if cursor.description else []
            except PoolTimeout:
                if time.monotonic() > deadline:
                    # The pool keeps the cause to itself. If there is none, it is only busy.
                    self._connect().close()
                    deadline = time.monotonic() + PATIENCE
            except psycopg.OperationalError as error:
                if time.monotonic() > deadline:
                    raise self._failure(error) from None
                if connection.broken:  # The idle connections have most likely gone the same way.
                    pool.drain()
                time.sleep(pause := min(pause * 2, 0.5))
            except psycopg.Error as error:
                raise self._failure(error) from None

    def _open(self) -> ConnectionPool:
        if not (lock := _opening.setdefault(self.url, threading.Lock())).acquire(blocking=False):
            with lock:  # If that try fails too, those who waited for it do not wait for one another.
                pass
            return _pools.get(self.url) or self._prepared()
        try:
            return _pools.get(self.url) or self._prepared()
        finally:
            lock.release()

    def _prepared(self) -> ConnectionPool:
        with self._connect() as connection:
            try:
                schema.prepare(connection, self.place)
            except psycopg.Error as error:
                raise self._failure(error) from None
        # A short `reconnect_timeout` keeps the pool's back-off from outlasting a restart.
        made = ConnectionPool(
            self.url, kwargs=self._options, min_size=1, max_size=CONNECTIONS, reconnect_timeout=1, open=True
        )
        if (pool := _pools.setdefault(self.url, made)) is made:
            atexit.register(_close, pool)
        else:
            made.close()
        return pool

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            return psycopg.connect(self.url, **self._options)
        except psycopg.Error as error:
            raise self._failure(error) from None

    def _failure(self, error: psycopg.Error) -> JournalError:
        cause = error.diag.message_primary or str(error).strip().partition("\n")[0]
        cause = re.sub(r"^.*(?:failed: |FATAL: +)", "", cause).rstrip(".")
        return JournalError(
            f"The store at {self.place} cannot be used: {cause}. Check the server and the URL, and try again."
        )


def _parsed(url: str) -> dict[str, str]:
    """libpq's own complaints quote the URL, or a host that is really part of the password."""
    try:
        given = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (psycopg.Error, UnicodeError):
        given = None
    has_stray_at = "@" in re.sub(r"^\w+://[^/@]*@", "", url)
    if given is None or has_stray_at or "\0" in url or not re.fullmatch("[0-9,]*", given.get("port", "")):
        raise InputError(
            "The store's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ / or % of the password as %40 %2F or %25, and only libpq's options after a ?."
        )
    return given


def _host(name: str) -> str:
    return f"[{name}]" if ":" in name else quote(name, safe="")


def _close(pool: ConnectionPool) -> None:
    if pool not in _inherited:
        pool.close(timeout=0.5)


def _leave_to_parent() -> None:
    """A forked child must neither use nor close its parent's connections."""
    _inherited.extend(_pools.values())
    _pools.clear()
    _opening.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)

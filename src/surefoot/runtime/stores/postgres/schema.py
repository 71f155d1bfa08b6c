"""The tables, in a schema named `surefoot`. A change to them needs a new `VERSION`."""

from typing import Any

from psycopg import Connection, errors

from surefoot.core.errors import InputError

VERSION = 1

# Times are Unix times by the database's clock, so the machines' own clocks do not matter.
NOW = "date_part('epoch', clock_timestamp())"

# Text of a user's is kept as JSON in `text`: `jsonb` refuses \u0000, and reorders signed thinking.
_CREATE = f"""
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
SELECT pg_advisory_xact_lock(8319681666506256244);
DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'surefoot' AND tablename = 'version') THEN
        RETURN;
    END IF;
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'surefoot') THEN
        CREATE SCHEMA surefoot;
    END IF;
    CREATE TABLE surefoot.version AS SELECT {VERSION} AS version;
    CREATE SEQUENCE surefoot.epochs;
    CREATE TABLE surefoot.runs (
        id text COLLATE "C" PRIMARY KEY,
        epoch bigint NOT NULL DEFAULT 0,
        held_until float8,
        records integer NOT NULL DEFAULT 0,
        parent text COLLATE "C" REFERENCES surefoot.runs ON DELETE CASCADE,
        status text,
        updated float8,
        question text,
        cost_usd float8,
        tags bigint[],
        queue text,
        agent text
    ) WITH (fillfactor = 80);
    CREATE INDEX ON surefoot.runs (updated, id) WHERE parent IS NULL;
    CREATE INDEX ON surefoot.runs (status, updated, id) WHERE parent IS NULL;
    CREATE INDEX ON surefoot.runs USING gin (tags);
    CREATE INDEX ON surefoot.runs (parent) WHERE parent IS NOT NULL;
    CREATE TABLE surefoot.records (
        run_id text COLLATE "C" REFERENCES surefoot.runs ON DELETE CASCADE,
        seq integer,
        line text NOT NULL,
        PRIMARY KEY (run_id, seq)
    );
    CREATE TABLE surefoot.files (
        run_id text COLLATE "C" REFERENCES surefoot.runs ON DELETE CASCADE,
        digest text COLLATE "C",
        data bytea NOT NULL,
        PRIMARY KEY (run_id, digest)
    );
    CREATE TABLE surefoot.orders (
        run_id text COLLATE "C" REFERENCES surefoot.runs ON DELETE CASCADE,
        key text COLLATE "C",
        position bigint GENERATED ALWAYS AS IDENTITY,
        queue text NOT NULL,
        body text NOT NULL,
        posted float8 NOT NULL,
        due float8 NOT NULL,
        began_at integer,
        tries integer NOT NULL DEFAULT 0,
        error text,
        PRIMARY KEY (run_id, key)
    );
    CREATE INDEX ON surefoot.orders (queue, due) WHERE error IS NULL;
END $$
"""


def prepare(connection: Connection[Any], place: str) -> None:
    """Make the tables if there are none, and refuse those that this release cannot use."""
    if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
        raise InputError(f"{place} has the encoding {encoding}, which cannot hold all text. Use a UTF8 one.")
    try:
        version = _version(connection)
    except errors.UndefinedTable:
        connection.execute(_CREATE)
        version = _version(connection)
    if version > VERSION:
        raise InputError(
            f"{place} is from a newer surefoot: its schema has version {version}, "
            f"and this release knows {VERSION}. Upgrade surefoot to open it."
        )


def _version(connection: Connection[Any]) -> int:
    return max(
        (row[0] for row in connection.execute("SELECT version FROM surefoot.version")), default=VERSION
    )

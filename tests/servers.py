"""Real Postgres, PgBouncer and Temporal servers on loopback, for the live tests and the benchmark."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

PASSWORD = "correct-horse-7"
# Neither Postgres nor PgBouncer runs as root.
UNPRIVILEGED = (
    {"user": 65534, "group": 65534, "extra_groups": []} if getattr(os, "geteuid", str)() == 0 else {}
)


class Missing(Exception):
    pass


def program(name):
    variable = f"SUREFOOT_TEST_{name.upper()}"
    if not (found := os.environ.get(variable) or shutil.which(name)):
        raise Missing(f"needs {name} on PATH, or its path in {variable}")
    return Path(found).resolve()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def sql(url, statement, values=None):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else None


class Server:
    crash_signal, user = signal.SIGTERM, UNPRIVILEGED

    def __init__(self, *, in_memory=True):
        """Files in memory outlive a crash of the server just as well, and make its recovery quick."""
        has_room = os.path.isdir("/dev/shm") and shutil.disk_usage("/dev/shm").free > 2e9
        self.parent = "/dev/shm" if in_memory and has_room else None

    def __enter__(self):
        self.program, self.port, self.process = program(type(self).__name__.lower()), free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="surefoot-server-", dir=self.parent))
        if self.user:
            os.chown(self.folder, self.user["user"], self.user["group"])
        try:
            self.command = self.set_up()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, cwd=self.folder, **self.user
            )

        def has_started():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            return self.answers()

        until(has_started)

    def crash(self):
        if self.process:
            self.process.send_signal(self.crash_signal)
            self.process.wait()

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class Postgres(Server):
    """With its default settings, so every commit is flushed to disk."""

    crash_signal = getattr(signal, "SIGQUIT", None)  # No checkpoint: the next start recovers from the log.
    names = itertools.count()

    def set_up(self):
        programs = self.program.parent
        (self.folder / "password").write_text(PASSWORD)
        initdb = [programs / "initdb", "-D", "data", "-U", "ana", "--pwfile=password", "-A", "scram-sha-256"]
        initdb += ["-E", "UTF8", "--no-locale", "--no-sync"]
        made = subprocess.run(initdb, cwd=self.folder, capture_output=True, text=True, **self.user)
        assert made.returncode == 0, made.stderr
        return [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            return sql(self.url(), "SELECT 1")
        return False

    def url(self, name="postgres"):
        return f"postgresql://ana:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def database(self, options=""):
        """The URL of a new one."""
        sql(self.url(), f"CREATE DATABASE {(name := f'db{next(self.names)}')} {options}")
        return self.url(name)

    def drop_databases(self):
        for (name,) in sql(self.url(), "SELECT datname FROM pg_database WHERE datname LIKE 'db%'"):
            sql(self.url(), f"DROP DATABASE {name} WITH (FORCE)")


class PgBouncer(Server):
    """Each transaction gets the next of a few connections, which forgets all when it ends."""

    crash_signal = getattr(signal, "SIGKILL", None)

    def __init__(self, postgres):
        super().__init__()
        self.postgres = postgres

    def set_up(self):
        (self.folder / "users").write_text(f'"ana" "{PASSWORD}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgres.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 3\n"
            "server_round_robin = 1\nserver_reset_query_always = 1\nserver_idle_timeout = 2\n"
        )
        return [self.program, "pgbouncer.ini"]

    def database(self):
        return self.postgres.database().replace(f":{self.postgres.port}/", f":{self.port}/")


class Temporal(Server):
    """The development server, with its state in a file."""

    crash_signal, user = getattr(signal, "SIGKILL", None), {}

    def set_up(self):
        self.address = f"127.0.0.1:{self.port}"
        options = ["--ip", "127.0.0.1", "--port", str(self.port), "--headless", "--db-filename", "state.db"]
        return [self.program, "server", "start-dev", *options, "--sqlite-pragma", "journal_mode=WAL"]

    def answers(self):
        ask = [self.program, "operator", "namespace", "describe", "-n", "default", "--address", self.address]
        return super().answers() and subprocess.run(ask, capture_output=True).returncode == 0

"""Measure runs in Postgres and on Temporal workers, and print the figures of docs/distributed.md."""

import argparse
import asyncio
import os
import platform
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT / folder) for folder in ("tests", "tests/distributed", "benchmarks/overhead")]

from chaos import Chaos  # noqa: E402
from fleet import Fleet  # noqa: E402
from run import Bench, served, table  # noqa: E402
from servers import Postgres, Temporal, sql, until  # noqa: E402

from surefoot import Agent  # noqa: E402
from surefoot.runtime.stores.postgres.writer import described  # noqa: E402
from surefoot.testing import ScriptedModel  # noqa: E402

LISTED = 100_000
STEPPERS = {
    "surefoot": "surefoot",
    "surefoot_unsafe": "surefoot, `unsafe` tool",
    "langgraph_postgres": "LangGraph, `AsyncPostgresSaver`",
    "langgraph_postgres_sync": 'The same, `durability="sync"`',
}


def steps(postgres: Postgres, options: argparse.Namespace) -> None:
    with served() as url, tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.peers, options.rounds, url, Path(scratch), store=postgres.database())
        pythons = {name: options.peers if "langgraph" in name else sys.executable for name in STEPPERS}
        jobs = {
            name: partial(bench.script, pythons[name], "measure.py", name, "further_step")
            for name in STEPPERS
        }
        got = {name: figures["ms"] for name, figures in bench.interleaved(jobs, options.rounds).items()}
        for rows in ("surefoot.records", "checkpoints"):
            assert sql(bench.store, f"SELECT count(*) FROM {rows}")[0][0] > 100, f"{rows} went elsewhere"
    best = min(ms for name, ms in got.items() if "langgraph" in name)
    table(
        ["", "Each further step", "Of the faster LangGraph"],
        *([label, f"{got[name]:.1f} ms", f"{got[name] / best:.2f}"] for name, label in STEPPERS.items()),
    )


def listing(postgres: Postgres, options: argparse.Namespace) -> None:
    """A list reads only the table of runs, so that is all that is filled."""
    import psycopg

    agent, chance, now = (
        Agent(ScriptedModel([]), store=(url := postgres.database())),
        random.Random(1),
        time.time(),
    )
    agent.runs()
    statuses = chance.choices(["answered", "waiting", "failed", "running"], [94, 4, 1, 1], k=LISTED)
    columns = "id, status, updated, question, tags"
    with (
        psycopg.connect(url) as connection,
        connection.cursor().copy(f"COPY surefoot.runs ({columns}) FROM STDIN") as copy,
    ):
        for number, status in enumerate(statuses):
            meta = {"customer": chance.randrange(2000), "shop": chance.choice("ab")}
            row = described(f"Where is my order number {number}, which I placed last week?", meta)
            copy.write_row((chance.randbytes(6).hex(), status, now - number, *row.values()))
    sql(url, "VACUUM ANALYZE surefoot.runs")  # As autovacuum would have.
    pages: dict[str, Callable[[], object]] = {
        "The newest": agent.runs,
        "After 90,000 others": partial(agent.runs, after=f"{now - 90_000}:0"),
        "By status": partial(agent.runs, status="waiting"),
        "Interrupted": partial(agent.runs, status="interrupted"),
        "By time": partial(agent.runs, since=now - 60_000, before=now - 50_000),
        "By a rare `meta`": partial(agent.runs, meta={"customer": 7}),
        "By a common `meta`": partial(agent.runs, meta={"shop": "a"}),
        "By status and `meta`": partial(agent.runs, status="failed", meta={"shop": "a"}),
    }

    def timed(page: Callable[[], object]) -> float:
        began = time.perf_counter()
        assert len(page()) == 20
        return (time.perf_counter() - began) * 1000

    taken = {name: [timed(page) for _ in range(50)] for name, page in pages.items()}
    table(
        ["Page of 20", "Median", "Slowest"],
        *([name, f"{median(ms):.1f} ms", f"{max(ms):.1f} ms"] for name, ms in taken.items()),
    )


async def takeover(fleet: Fleet, postgres: Postgres, options: argparse.Namespace) -> None:
    """From the kill of a worker inside a `read` call until another has begun that call again."""
    client, taken, chance = await fleet.client(), [], random.Random(1)
    fleet.add()
    for number in range(options.rounds):
        fleet.add()
        await client.start("clerk", "look slowly", f"r{number}")
        until(lambda number=number: len(fleet.effects()) == 2 * number + 1)
        time.sleep(chance.uniform(0, 2))
        next(one for one in fleet.workers if str(one.pid) == fleet.effects()[-1][3]).kill()
        killed = time.monotonic()
        until(lambda number=number: len(fleet.effects()) == 2 * number + 2)
        taken.append(time.monotonic() - killed)
        (go := fleet.folder / "go").touch()
        assert (await client.wait(f"r{number}")).status == "answered"
        go.unlink()
    table(["", "Median", "Slowest"], ["Takeover", f"{median(taken):.1f} s", f"{max(taken):.1f} s"])


async def load(fleet: Fleet, postgres: Postgres, options: argparse.Namespace) -> None:
    """Runs of three steps with no faults and no waits, to see where the processor's time goes."""

    def seconds(pid: int) -> float:
        """Those of a process and its children, living or ended. It needs Linux."""
        ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        children = [one for one in Path("/proc").glob("[0-9]*/stat") if _parent(one) == pid]
        return ticks / os.sysconf("SC_CLK_TCK") + sum(seconds(int(one.parent.name)) for one in children)

    async def start(number: int) -> None:
        async with room:
            await client.start("clerk", "pay a, pay b", f"r{number}")

    client, room = await fleet.client(), asyncio.Semaphore(20)
    parts = {
        "Workers": [fleet.add().pid for _ in range(3)],
        "Temporal": [fleet.temporal.process.pid],
        "Postgres": [postgres.process.pid],
    }
    before, began = {name: sum(map(seconds, pids)) for name, pids in parts.items()}, time.monotonic()
    await asyncio.gather(*map(start, range(options.runs)))
    until(lambda: time.sleep(0.2) or sql(fleet.store, "SELECT count(*) FROM surefoot.orders") == [(0,)], 600)
    wall = time.monotonic() - began
    assert len(fleet.effects()) == 2 * options.runs
    [(size,)] = sql(
        fleet.store,
        "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname <> 'orders'",
    )
    table(
        ["Runs a second", "Stored for a run", *(f"{name}, processor time for a run" for name in parts)],
        [
            f"{options.runs / wall:.0f}",
            f"{size / options.runs / 1000:.1f} kB",
            *(
                f"{(sum(map(seconds, pids)) - before[name]) / options.runs * 1000:.0f} ms"
                for name, pids in parts.items()
            ),
        ],
    )


def _parent(stat: Path) -> int | None:
    try:
        return int(stat.read_text().rpartition(")")[2].split()[1])
    except OSError:
        return None


async def faults(fleet: Fleet, postgres: Postgres, options: argparse.Namespace) -> None:
    """It raises if an effect is repeated or missed, a record is lost, or a run neither ends nor waits."""
    figures = await Chaos(fleet, postgres, options.runs).play()
    table(["", "Count"], *([name, f"{count:,}"] for name, count in sorted(figures.items())))


ALONE = {"steps": steps, "listing": listing}
WITH_WORKERS = {"takeover": takeover, "load": load, "faults": faults}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="the Python that has overhead/requirements.txt")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=ALONE | WITH_WORKERS, action="append")
    options = parser.parse_args()
    parts = options.only or [*ALONE, *WITH_WORKERS]
    if "steps" in parts and not options.peers:
        parser.error("--peers is needed for steps")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    for part in parts:
        with Postgres(in_memory=False) as postgres:
            if part in ALONE:
                ALONE[part](postgres, options)
                continue
            with (
                Temporal(in_memory=False) as temporal,
                tempfile.TemporaryDirectory() as folder,
                Fleet(folder, postgres.database(), temporal) as fleet,
            ):
                asyncio.run(WITH_WORKERS[part](fleet, postgres, options))


if __name__ == "__main__":
    main()

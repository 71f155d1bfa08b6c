"""Measure the loop's overhead beside its peers, and print the tables of docs/benchmarks.md."""

import argparse
import compileall
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import surefoot

HERE = Path(__file__).parent
PEERS = {"pydantic_ai": "pydantic-ai", "openai_agents": "openai-agents", "langgraph": "LangGraph"}
OURS = {"surefoot": "surefoot", "surefoot_unsafe": "surefoot, `unsafe` tool"}
NAMES = OURS | PEERS | {"floor": "`http.client` loop"}
STORED_RUNS = 10_000
Figures = dict[str, float]


class Bench:
    def __init__(
        self, peers: str, rounds: int, url: str, scratch: Path, store: str = "", source: str = ""
    ) -> None:
        self.peers, self.rounds, self.url, self.scratch = peers, rounds, url, scratch
        self.store, self.source = store, source

    def process(self, *command: object, home: str = "home") -> tuple[float, str]:
        # The peers' own variables could turn on tracing, and a proxy would come between.
        environment = {key: os.environ[key] for key in ("PATH", "HOME") if key in os.environ}
        environment |= {"SUREFOOT_HOME": str(self.scratch / home), "SUREFOOT_STORE": self.store}
        environment |= {"PYTHONPATH": self.source}
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        return time.perf_counter() - start, done.stdout

    def wall(self, *command: object, home: str = "home") -> Figures:
        return {"wall": self.process(*command, home=home)[0]}

    def script(self, python: str, script: str, *arguments: object, home: str = "home") -> Figures:
        wall, printed = self.process(python, HERE / "contenders" / script, *arguments, self.url, home=home)
        return {"wall": wall} | json.loads(printed.splitlines()[-1])

    def interleaved(self, jobs: dict[str, Callable[[], Figures]], rounds: int) -> dict[str, Figures]:
        """Medians, but the worst count of faults. Jobs take turns, so a slow moment falls on all alike."""
        taken = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
        return {
            name: {
                key: (max if key in ("lost", "handles") else median)([turn[name][key] for turn in taken])
                for key in taken[0][name]
            }
            for name in jobs
        }

    def contest(self, measure: str, names: list[str], rounds: int) -> dict[str, Figures]:
        pythons = {name: self.peers if name in PEERS else sys.executable for name in names}
        jobs = {name: partial(self.script, pythons[name], "measure.py", name, measure) for name in names}
        return self.interleaved(jobs, rounds)


def table(*rows: list[str]) -> None:
    head, *body = ("| " + " | ".join(row) + " |" for row in rows)
    print(head, "|---" * len(rows[0]) + "|", *body, "", sep="\n", flush=True)


def loop_overhead(bench: Bench) -> None:
    bench.contest("new_process", list(NAMES), rounds=1)  # Fills the disk cache and writes bytecode.
    start = {
        name: got["wall"] for name, got in bench.contest("new_process", list(NAMES), bench.rounds).items()
    }
    step = {name: got["ms"] for name, got in bench.contest("further_step", list(NAMES), bench.rounds).items()}

    def cells(name: str, figures: Figures, unit: str) -> list[str]:
        return [f"{figures[name]:.2f} {unit}", f"{figures[name] / min(map(figures.get, PEERS)):.2f}"]

    table(
        ["", "New process, 3 steps", "Of the fastest peer", "Each further step", "Of the fastest peer"],
        *([label, *cells(name, start, "s"), *cells(name, step, "ms")] for name, label in NAMES.items()),
    )


def many_at_once(bench: Bench) -> None:
    got = bench.contest("at_once", ["surefoot", *PEERS], max(bench.rounds // 3, 1))
    table(
        ["", "Wall time", "Peak memory", "Runs lost", "Handles left open"],
        *(
            [NAMES[name], f"{it['seconds']:.1f} s", f"{it['mb']:.0f} MB", str(it["lost"]), str(it["handles"])]
            for name, it in got.items()
        ),
    )


def long_runs(bench: Bench) -> None:
    jobs = {
        f"{steps:,}": partial(bench.script, sys.executable, "long_run.py", steps) for steps in (100, 1000)
    }
    got = bench.interleaved(jobs, max(bench.rounds // 2, 1))
    table(
        ["Steps", "Journal", "Resume and take one more step"],
        *([steps, f"{it['kb']:.0f} kB", f"{it['ms']:.0f} ms"] for steps, it in got.items()),
    )


def commands(bench: Bench) -> None:
    bench.script(sys.executable, "measure.py", "surefoot", "new_process", home="full")
    (journal,) = (bench.scratch / "full" / "runs").glob("*.jsonl")
    text = journal.read_text()
    for number in range(STORED_RUNS - 1):
        journal.with_stem(f"run-{number}").write_text(text.replace(journal.stem, f"run-{number}"))
    command = Path(sys.executable).with_name("surefoot")
    jobs = {
        '`python -c "import click"`': partial(bench.wall, sys.executable, "-c", "import click"),
        "`surefoot --help`": partial(bench.wall, command, "--help"),
        f"`surefoot runs`, {STORED_RUNS:,} stored": partial(bench.wall, command, "runs", home="full"),
    }
    got = {name: it["wall"] for name, it in bench.interleaved(jobs, bench.rounds * 2).items()}
    bare = next(iter(got.values()))
    table(
        ["", "Time", "Times the bare start"],
        *([name, f"{wall * 1000:.0f} ms", f"{wall / bare:.1f}"] for name, wall in got.items()),
    )


PARTS = {"loop": loop_overhead, "at-once": many_at_once, "long": long_runs, "commands": commands}


@contextmanager
def served() -> Iterator[str]:
    with subprocess.Popen([sys.executable, HERE / "server.py"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="the Python that has requirements.txt installed")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    parts = options.only or list(PARTS)
    if not options.peers and {"loop", "at-once"} & set(parts):
        parser.error("--peers is needed, except with --only long or --only commands")
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    compileall.compile_dir(Path(surefoot.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    with served() as url, tempfile.TemporaryDirectory() as scratch:
        for part in parts:
            PARTS[part](Bench(options.peers, options.rounds, url, Path(scratch)))


if __name__ == "__main__":
    main()

"""Time `surefoot vet --facts` on a clone with 100,000 commits, beside `git log` over it."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMITS = 100_000
ROUNDS = 7


def build(folder: Path, years: int) -> None:
    """Each commit changes a file and has a short message. One in 500 is tagged."""
    step = years * 365 * 86400 // COMMITS
    start = int(time.time()) - step * COMMITS
    stream = []
    for number in range(1, COMMITS + 1):
        person = f"Person {number % 200} <p{number % 200}@example.com> {start + number * step} +0000"
        message = f"Change number {number}\n\nIt mends the case that the one before left open.\n"
        stream.append(
            f"commit refs/heads/main\nmark :{number}\ncommitter {person}\ndata {len(message)}\n{message}"
        )
        stream.append(f"M 100644 inline file{number % 10}\ndata 7\n{number:06}\n")
        if number % 500 == 0:
            stream.append(f"reset refs/tags/v1.{number // 500}\nfrom :{number}\n")
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(
        ["git", "-C", folder, "fast-import", "--quiet"], input="".join(stream).encode(), check=True
    )


def seconds(command: list[str], home: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.PIPE, env=os.environ | {"SUREFOOT_HOME": str(home)})
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10, help="the span of the history")
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        build(clone, parser.parse_args().years)
        commands = (
            ["git", "-C", str(clone), "log"],
            [sys.executable, "-m", "surefoot", "vet", str(clone), "--facts"],
        )
        rounds = [[seconds(command, Path(scratch)) for command in commands] for _ in range(ROUNDS)]
    log, vet = map(statistics.median, zip(*rounds, strict=True))
    print(f"git log {log:.2f} s, surefoot vet {vet:.2f} s (start-up included): {vet / log:.2f} times")


if __name__ == "__main__":
    main()

"""Time the gate on 500 packages, cold and warm, against loopback servers with 100 ms of latency."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "vet"))

from vet_services import NOT_FOUND, Services, flaw

from surefoot.apps.vet.suites.vet_forge import Issue, Project

LATENCY = 0.1
README = (
    "# Lib\n\nA library.\n\n"
    + "## Use\n\nCall it with a list, and it gives back the list in order.\n\n" * 150
)


class Slow(Services):
    """Counts its requests, and the most that it had at once."""

    def __init__(self, graphql: bool) -> None:
        super().__init__()
        self.graphql = graphql
        self.counts: Counter[str] = Counter()
        self.now = self.peak = 0
        self.lock = threading.Lock()

    def wait(self, kind: str) -> None:
        with self.lock:
            self.counts[kind] += 1
            self.now += 1
            self.peak = max(self.peak, self.now)
        time.sleep(LATENCY)
        with self.lock:
            self.now -= 1

    def answer(self, address, headers):
        self.wait("GET")
        return super().answer(address, headers)

    def post(self, address, headers, body):
        self.wait("POST")
        return (
            NOT_FOUND if address == "/graphql" and not self.graphql else super().post(address, headers, body)
        )


def populate(folder: Path, count: int, github: Slow, pypi: Slow, npm: Slow, osv: Slow) -> None:
    """Half are on PyPI and half on npm. Each has its own repository, and is locked one version behind."""
    chance = random.Random(1)
    lock = {"": {"name": "shop", "dependencies": {}}}
    pins = []
    for number in range(count):
        name, gap = f"lib{number}", chance.choice([1, 5, 20, 90])
        github.projects[f"acme/{name}"] = Project(
            commits=list(range(chance.choice([1, 30, 400, 900]), 3000, gap))[:300],
            releases={f"v1.{minor}.0": 40 + 60 * (20 - minor) for minor in range(20)},
            issues=[Issue(age, chance.choice([1, 3, None])) for age in range(5, 400, 7 * gap)],
            files={"README.md": README},
        )
        if number % 2:
            pypi.publish(f"pypi:{name}", f"acme/{name}", ["1.0.0", "1.1.0"], description=README)
            pins.append(f'[[packages]]\nname = "{name}"\nversion = "1.0.0"\n')
        else:
            npm.publish(f"npm:{name}", f"acme/{name}", ["1.0.0", "1.1.0"])
            lock[""]["dependencies"][name] = "^1"
            lock[f"node_modules/{name}"] = {"version": "1.0.0"}
        if number % 10 == 0:
            osv.flaws[name, "1.0.0"] = [flaw(f"GHSA-{number}", name, "1.1.0", severity="HIGH")]
    (folder / "pylock.toml").write_text("\n".join(['lock-version = "1.0"', *pins]))
    (folder / "package-lock.json").write_text(json.dumps({"lockfileVersion": 3, "packages": lock}))


def measure(folder: Path, environment: dict[str, str], count: int) -> str:
    gate = ["vet", "--deps", ".", "--facts", "--json", "--fail-below", "at-risk", "--fail-severity", "high"]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "surefoot", *gate],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        reviews = json.load(output)
    assert os.waitstatus_to_exitcode(status) == 5 and len(reviews) == count
    assert not [each for each in reviews if each["level"] == "Cannot assess" or each["unchecked"]]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{wall:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", type=int, default=500)
    parser.add_argument("--rest", action="store_true", help="a GitHub that has no GraphQL")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Slow(not options.rest) as github,
        Slow(False) as pypi,
        Slow(False) as npm,
        Slow(False) as osv,
    ):
        populate(Path(scratch), options.packages, github, pypi, npm, osv)
        environment = os.environ | {
            "SUREFOOT_HOME": f"{scratch}/.home",
            "GITHUB_TOKEN": "invented",
            "GITHUB_API_URL": github.url,
            "PIP_INDEX_URL": f"{pypi.url}/simple",
            "NPM_CONFIG_REGISTRY": f"{npm.url}/npm",
            "OSV_API_URL": f"{osv.url}/osv",
        }
        for cache in ("Cold", "Warm"):
            print(f"{cache}: {measure(Path(scratch), environment, options.packages)}")
            for name, server in {"GitHub": github, "PyPI": pypi, "npm": npm, "OSV": osv}.items():
                if server.counts:
                    print(f"  {name}: {dict(server.counts)}, at most {server.peak} at once")
                server.counts.clear()


if __name__ == "__main__":
    main()

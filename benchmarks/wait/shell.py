"""How long a person waits for the embedded model at a shell, now and in an earlier release.

    git worktree add ../before f401cd0
    python benchmarks/wait/shell.py --before ../before

The two take turns, each question in a new process. The first question of each kind is not counted: it
saves the system prompt, as a person's first question would. It needs Linux, for the peak memory.
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import click
from tools import ORDERS, PARCELS, TIDES

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
NOTES = {
    "When is the boiler service due?": "14 March",
    "What should I pack for Kyiv?": "coat",
    "What is the budget for the website?": "18,500",
    "Which day is recycling collected?": "Thursday",
}
TOOLS = ["--tools", HERE / "tools.py"]
TASKS = {
    "A notes question": [
        (["ask", question, "--notes", PROJECT / "examples/notes"], fact) for question, fact in NOTES.items()
    ],
    "One lookup": [
        (["ask", f"When is high tide in {harbour.title()}?", *TOOLS], at) for harbour, at in TIDES.items()
    ],
    "Two calls": [
        (["ask", f"Where is the parcel for order {order}?", *TOOLS], PARCELS[parcel])
        for order, parcel in ORDERS.items()
    ],
    "A `vet` verdict": [(["vet", PROJECT], "")] * 2,
}


def attempt(checkout, arguments, fact, home):
    profile = Path(home, "profile.json")
    profile.write_text("{}", encoding="utf-8")
    program = [HERE / "profiled.py"] if checkout == PROJECT else ["-m", "surefoot"]
    settings = {"PYTHONPATH": str(checkout / "src"), "SUREFOOT_HOME": home, "PROFILE": str(profile)}
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-P", *program, *arguments, "--model", "local"],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        answer = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    seconds, is_right = time.perf_counter() - began, status == 0 and fact in answer
    click.echo(f"{checkout.name} {seconds:.1f} s {answer.strip()[:70]!r}", err=True)
    spent = json.loads(profile.read_text(encoding="utf-8"))
    return Counter(spent, seconds=seconds, gigabytes=used.ru_maxrss * 1024 / 1e9, right=int(is_right))


def row(kind, before, now):
    def middle(runs, name):
        return median(run[name] for run in runs)

    def engine(part):
        return f"{middle(now, part):.1f} s, {middle(now, f'{part}_tokens'):.0f} tokens"

    old, new = middle(before, "seconds"), middle(now, "seconds")
    rest = median(run["seconds"] - run["loading"] - run["prompt"] - run["output"] for run in now)
    cells = [kind, f"{old:.1f} s", f"{new:.1f} s", f"{new / old:.2f}", f"{middle(now, 'loading'):.1f} s"]
    cells += [engine("prompt"), engine("output"), f"{rest:.1f} s"]
    cells.append(", ".join(f"{max(run['gigabytes'] for run in runs):.1f} GB" for runs in (before, now)))
    cells.append(", ".join(f"{sum(run['right'] for run in runs)}/{len(runs)}" for runs in (before, now)))
    return f"| {' | '.join(cells)} |"


@click.command(help=__doc__)
@click.option("--before", type=click.Path(exists=True, resolve_path=True, path_type=Path), required=True)
def main(before):
    for checkout in (before, PROJECT):
        compileall.compile_dir(checkout / "src", quiet=1)  # As an installation does.
    click.echo("| | Before | Now | Ratio | Loading | Prompt | Output | The rest | Peak memory | Right |")
    click.echo("|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as old_home, tempfile.TemporaryDirectory() as new_home:
        for kind, tasks in TASKS.items():
            pairs = [(attempt(before, *task, old_home), attempt(PROJECT, *task, new_home)) for task in tasks]
            click.echo(row(kind, *zip(*pairs[1:], strict=True)))


if __name__ == "__main__":
    main()

"""The same tasks on the same model server, through surefoot and its peers, marked by the same code.

    python benchmarks/peers/run.py --folder peers --python python3.12

The folder gets an environment for each peer, and the results. Tasks that are in it are not run again.
"""

import hashlib
import itertools
import json
import os
import sys
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import httpx2
import peer

from surefoot import Model
from surefoot.evals.scoring import Score
from surefoot.evals.suite import load_suite
from surefoot.evals.summary import rate, summarise
from surefoot.evals.trial import run_case
from surefoot.models.embedded.cache import recall
from surefoot.models.embedded.server import server_of

FRAMEWORKS = ("surefoot", *peer.REQUIREMENTS)
TASKS, WARM_UP_SECONDS = 20, 180
WINDOW = 8192  # All that SmolLM2 has. smolagents' own prompt would fill most of our usual one.


def tasks():
    """Everyday requests that were set aside and are one message long, in an order that nobody chose."""
    cases = [case for case in load_suite("everyday-held-out").cases if not case.earlier]
    return sorted(cases, key=lambda case: hashlib.sha256(case.id.encode()).digest())[:TASKS]


def start_server(model, folder):
    """The embedded model's own llama.cpp server, and the `Model` by which surefoot uses that same one."""
    weights = recall(model.removeprefix("local:"))
    if weights is None:
        raise click.UsageError(f"{model} is not prepared yet. Run: surefoot ask Hello --model {model}")
    os.environ["SUREFOOT_CACHE"] = str(folder / "cache")  # No prompts saved by earlier runs.
    (server := server_of(weights.file, WINDOW)).make_room(WINDOW)
    return server, Model(f"local:{weights.file}", context_window=WINDOW)


def slot(server, action, name):
    """Save or restore what the server has read, so that each framework keeps a prompt cache of its own."""
    reply = httpx2.post(
        f"{server.address}/slots/0?action={action}",
        json={"filename": f"{name}.slot"},
        headers={"Authorization": f"Bearer {server.key}"},
        timeout=120,
    )
    return reply.is_success


def with_surefoot(model, home, case, bound):
    return run_case(case, {"model": model, "timeout": bound, "home": home}, lambda event: None)


def read_scores(file):
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {score.case: score for score in (Score(**json.loads(line)) for line in lines)}


def measure(name, attempt, server, case, bound):
    if not slot(server, "restore", name):
        # Off the clock, so that a framework's own system prompt is in the server's cache, as in daily use.
        attempt(load_suite("general").select(["shop-thanks"]).cases[0], WARM_UP_SECONDS)
    score = attempt(case, bound)
    slot(server, "save", name)
    click.echo(f"{name} {case.id} {score.seconds:.1f}s {'; '.join(score.problems) or 'ok'}", err=True)
    return score


def print_table(folder, bound):
    click.echo("| Framework | Solved | Out of time | Unasked actions | Seconds per solved task |")
    click.echo("|---|---|---|---|---|")
    for name in FRAMEWORKS:
        if scores := list(read_scores(folder / f"{name}.jsonl").values()):
            total, late = summarise(scores), sum(round(score.seconds) >= bound for score in scores)
            each = f"{total.seconds_per_solved:.1f}" if total.passed else "-"
            click.echo(
                f"| {name} | {rate(total.passed, total.cases)} | {late} | {total.unasked_actions} | {each} |"
            )


@click.command(help=__doc__)
@click.option("--folder", type=click.Path(resolve_path=True, path_type=Path), required=True)
@click.option("--python", default=sys.executable, help="For the peers' environments: 3.12 or later.")
@click.option("--model", default="local", show_default=True, help="An embedded model.")
@click.option("--only", type=click.Choice(FRAMEWORKS), multiple=True)
@click.option("--bound", default=1800.0, show_default=True, help="The seconds that a task may take.")
@click.option("--stop-after", default=float("inf"), help="Start no task that could end after these seconds.")
def main(folder, python, model, only, bound, stop_after):
    deadline = time.monotonic() + stop_after
    folder.mkdir(parents=True, exist_ok=True)
    server, model = start_server(model, folder)
    # The frameworks take turns, so that a change in the machine's load falls on them alike.
    for case, name in itertools.product(tasks(), only or FRAMEWORKS):
        file = folder / f"{name}.jsonl"
        if case.id in read_scores(file) or time.monotonic() + bound > deadline:
            continue
        if name == "surefoot":
            attempt = partial(with_surefoot, model, folder / "home")
        else:
            attempt = partial(peer.attempt, name, peer.environment(name, folder, python), server)
        with file.open("a", encoding="utf-8") as results:
            print(json.dumps(asdict(measure(name, attempt, server, case, bound))), file=results)
    print_table(folder, bound)


if __name__ == "__main__":
    main()

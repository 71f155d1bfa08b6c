"""The same tasks on the same model server, through surefoot and its peers, marked by the same code.

    python benchmarks/peers/run.py --folder peers --python python3.12

The folder gets an environment for each peer, and the results. Tasks that are in it are not run again.
"""

import asyncio
import json
import sys
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
import peer

from surefoot import Model
from surefoot.evals.scoring import Score
from surefoot.evals.suite import load_suite
from surefoot.evals.summary import rate, summarise
from surefoot.evals.trial import run_case

FRAMEWORKS = ("surefoot", *peer.REQUIREMENTS)
WARM_UP = "shop-thanks"


def start_server(model):
    """The embedded model's own llama.cpp server, which surefoot's runs in this process then use too."""
    backend = Model(model)._connect()
    asyncio.run(backend.prepare(lambda event: None))
    return f"{backend._server.address}/v1", backend._server.key


def with_surefoot(model, home, case, bound):
    return run_case(case, {"model": model, "timeout": bound, "home": home}, lambda event: None)


def read_scores(file):
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {score.case: score for score in (Score(**json.loads(line)) for line in lines)}


def measure(name, attempt, cases, file, bound, deadline):
    done = read_scores(file)
    left = [case for case in cases if case.id not in done]
    if left and time.monotonic() + bound < deadline:
        # Off the clock, so that a framework's own system prompt is in the server's cache, as in daily use.
        attempt(load_suite("general").select([WARM_UP]).cases[0], bound)
    for case in left:
        if time.monotonic() + bound > deadline:
            return
        score = attempt(case, bound)
        with file.open("a", encoding="utf-8") as results:
            print(json.dumps(asdict(score)), file=results)
        click.echo(f"{name} {case.id} {score.seconds:.1f}s {'; '.join(score.problems) or 'ok'}", err=True)


def print_table(folder, bound):
    click.echo("| Framework | Solved | Out of time | Unasked actions | Seconds per solved task |")
    click.echo("|---|---|---|---|---|")
    for name in FRAMEWORKS:
        if scores := list(read_scores(folder / f"{name}.jsonl").values()):
            total, late = summarise(scores), sum(score.seconds >= bound for score in scores)
            each = f"{total.seconds_per_solved:.1f}" if total.passed else "-"
            click.echo(
                f"| {name} | {rate(total.passed, total.cases)} | {late} | {total.unasked_actions} | {each} |"
            )


@click.command(help=__doc__)
@click.option("--folder", type=Path, required=True)
@click.option("--python", default=sys.executable, help="For the peers' environments: 3.12 or later.")
@click.option("--model", default="local", show_default=True, help="An embedded model.")
@click.option("--only", type=click.Choice(FRAMEWORKS), multiple=True)
@click.option("--bound", default=40.0, show_default=True, help="The seconds that a task may take.")
@click.option("--stop-after", default=float("inf"), help="Start no task that could end after these seconds.")
def main(folder, python, model, only, bound, stop_after):
    deadline = time.monotonic() + stop_after
    folder.mkdir(parents=True, exist_ok=True)
    cases = load_suite("general").select(tags=["peers"]).cases
    server = start_server(model)
    for name in only or FRAMEWORKS:
        if name == "surefoot":
            attempt = partial(with_surefoot, model, folder / "home")
        else:
            attempt = partial(peer.attempt, name, peer.environment(name, folder, python), server)
        measure(name, attempt, cases, folder / f"{name}.jsonl", bound, deadline)
    print_table(folder, bound)


if __name__ == "__main__":
    main()

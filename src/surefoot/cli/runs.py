"""`surefoot runs`."""

import re
import time

import click

from surefoot.core.errors import InputError
from surefoot.launcher.commands import examples
from surefoot.launcher.options import env_file_option, json_option, print_json
from surefoot.launcher.stored_runs import complete_run
from surefoot.runtime.runs import Runs
from surefoot.terminal.listing import list_runs
from surefoot.terminal.text import count

_FIELDS = ("id", "status", "updated", "question", "cost_usd")
_HOURS = {"h": 1, "d": 24, "": 24, "w": 168}


def _seconds(ctx: click.Context, param: click.Parameter, age: str | None) -> int | None:
    if age is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,6}) ?(h|d|w|)(?:ours?|ays?|eeks?)?", age.strip().lower())):
        raise click.BadParameter(f"{age!r} is not an age. Write it like 12h, 30d or 8w.")
    return int(found[1]) * _HOURS[found[2]] * 3600


@click.command(
    "runs",
    epilog=examples("surefoot runs", "surefoot runs --delete 3f9a", "surefoot runs --delete-older-than 30d"),
)
@click.option("--limit", "-n", metavar="N", type=click.IntRange(1), default=20, help="List N runs, not 20.")
@click.option("--all", "everything", is_flag=True, help="List every run.")
@click.option("--delete", metavar="RUN", multiple=True, shell_complete=complete_run, help="Delete this run.")
@click.option(
    "--delete-older-than",
    "age",
    metavar="AGE",
    callback=_seconds,
    help="Delete the runs untouched for this long, such as 30d, but for those that wait for you.",
)
@env_file_option()
@json_option
def command(limit: int, everything: bool, delete: tuple[str, ...], age: int | None, as_json: bool) -> None:
    """List stored runs, newest first, or delete them."""
    stored = Runs()
    if delete or age is not None:
        named = [stored.find(name) for name in delete]
        deleted = list(dict.fromkeys(named + ([] if age is None else _old(stored, age))))
        for run_id in deleted:
            stored.delete(run_id)
        if as_json:
            print_json({"deleted": deleted})
        else:
            click.echo(f"Deleted {f'run {deleted[0]}' if len(deleted) == 1 else count(len(deleted), 'run')}.")
        return
    found = stored.summaries(None if everything else limit + 1)
    runs = found if everything else found[:limit]
    if as_json:
        print_json([{name: getattr(run, name) for name in _FIELDS} for run in runs])
    elif runs:
        list_runs(runs)
    else:
        click.echo('No runs yet. Start one with: surefoot ask "..."', err=True)
    if len(runs) < len(found):
        click.echo("There are older runs. --all lists them.", err=True)


def _old(stored: Runs, age: int) -> list[str]:
    old = [run_id for updated, run_id in stored.recent() if updated < time.time() - age]
    finished = [run_id for run_id in old if not _is_live(stored, run_id)]
    if kept := len(old) - len(finished):
        click.echo(f"Kept {count(kept, 'run')} still running or waiting for you.", err=True)
    return finished


def _is_live(stored: Runs, run_id: str) -> bool:
    try:
        run = stored.get(run_id)
    except InputError:
        return False
    return run.status in ("running", "waiting") or bool(run.pending)

"""`surefoot runs`."""

import re
import time
from typing import Any

import click

from surefoot.core.errors import InputError
from surefoot.launcher.commands import FAILED, examples
from surefoot.launcher.options import json_option, place_options, print_json
from surefoot.launcher.stored_runs import complete_run
from surefoot.runtime.runs import Runs
from surefoot.runtime.stores.files import FileStore
from surefoot.runtime.stores.listing import STATUSES, Query
from surefoot.runtime.stores.location import home_folder, is_url, open_store
from surefoot.terminal.listing import list_runs
from surefoot.terminal.text import count, safe

_FIELDS = ("id", "status", "updated", "question", "cost_usd")
_HOURS = {"h": 1, "d": 24, "": 24, "w": 168}


def _seconds(ctx: click.Context, param: click.Parameter, age: str | None) -> int | None:
    if age is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,6}) ?(h|d|w|)(?:ours?|ays?|eeks?)?", age.strip().lower())):
        raise click.BadParameter(f"{age!r} is not an age. Write it like 12h, 30d or 8w.")
    return int(found[1]) * _HOURS[found[2]] * 3600


def _pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if odd := [pair for pair in given if "=" not in pair]:
        raise click.BadParameter(f"{odd[0]!r} is not KEY=VALUE. Write it like customer=17.")
    return dict(pair.split("=", 1) for pair in given)


@click.command(
    "runs",
    epilog=examples(
        "surefoot runs",
        "surefoot runs --status waiting --meta customer=17 --since 7d",
        "surefoot runs --delete 3f9a",
        "surefoot runs --delete-older-than 30d",
    ),
)
@click.option("--limit", "-n", metavar="N", type=click.IntRange(1), default=20, help="List N runs, not 20.")
@click.option("--all", "everything", is_flag=True, help="List every run.")
@click.option("--status", metavar="STATUS", type=click.Choice(STATUSES), help="List those with this status.")
@click.option(
    "--meta", metavar="KEY=VALUE", multiple=True, callback=_pairs, help="List those with this meta."
)
@click.option("--since", metavar="AGE", callback=_seconds, help="List those changed within this long.")
@click.option("--before", metavar="AGE", callback=_seconds, help="List those untouched for this long.")
@click.option("--after", metavar="CURSOR", help="List the next page.")
@click.option("--copy-to", metavar="URL", help="Copy the runs in files to this Postgres database.")
@click.option("--delete", metavar="RUN", multiple=True, shell_complete=complete_run, help="Delete this run.")
@click.option(
    "--delete-older-than",
    "age",
    metavar="AGE",
    callback=_seconds,
    help="Delete the runs untouched for this long, such as 30d, but for those that wait for you.",
)
@place_options
@json_option
def command(
    limit: int,
    everything: bool,
    copy_to: str | None,
    delete: tuple[str, ...],
    age: int | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """List stored runs, newest first, or copy or delete them."""
    filters = {name: value for name, value in filters.items() if value not in (None, {})}
    deletes = bool(delete) or age is not None
    if bool(filters) + deletes + (copy_to is not None) > 1:
        raise click.UsageError(
            "Filtering the list, copying and deleting do not go together. Do one at a time."
        )
    if deletes:
        _delete(delete, age, as_json)
    elif copy_to is not None:
        _copy(copy_to, as_json)
    else:
        filters |= {name: time.time() - filters[name] for name in filters.keys() & {"since", "before"}}
        _list(Query.checked(**filters), None if everything else limit, as_json)


def _list(query: Query, limit: int | None, as_json: bool) -> None:
    found = Runs().summaries(limit and limit + 1, query)
    runs = found[:limit]
    if as_json:
        print_json([{name: getattr(run, name) for name in _FIELDS} for run in runs])
    elif runs:
        list_runs(runs)
    elif query == Query():
        click.echo('No runs yet. Start one with: surefoot ask "..."', err=True)
    else:
        click.echo("No run matches.", err=True)
    if len(runs) < len(found):
        click.echo(
            f"There are older runs. --all lists them, and --after {runs[-1].cursor} the next.", err=True
        )


def _delete(names: tuple[str, ...], age: int | None, as_json: bool) -> None:
    stored = Runs()
    deleted = list(dict.fromkeys([stored.find(name) for name in names]))
    for run_id in deleted:
        stored.delete(run_id)
    if age is not None:
        old, kept = stored.delete_old(time.time() - age)
        deleted += old
        if kept:
            click.echo(f"Kept {count(kept, 'run')} still running or waiting for you.", err=True)
    if as_json:
        print_json({"deleted": deleted})
    else:
        click.echo(f"Deleted {f'run {deleted[0]}' if len(deleted) == 1 else count(len(deleted), 'run')}.")


def _copy(url: str, as_json: bool) -> None:
    if not is_url(url):
        raise InputError("--copy-to takes a URL like postgresql://USER:PASSWORD@HOST/DATABASE.")
    target, source = open_store(url), open_store()
    from surefoot.runtime.stores.postgres.copying import copy_runs
    from surefoot.runtime.stores.postgres.store import PostgresStore

    assert isinstance(target, PostgresStore)
    files = source if isinstance(source, FileStore) else FileStore(home_folder())
    ids: dict[str, list[str]] = {"copied": [], "present": [], "left": []}
    for run_id, outcome in copy_runs(files, target):
        if isinstance(outcome, InputError):
            click.echo(f"Not copied: {safe(outcome)}", err=True)
        ids["copied" if outcome is True else "left" if outcome else "present"].append(run_id)
    if as_json:
        print_json(ids)
    else:
        present = f" {len(ids['present'])} there already." if ids["present"] else ""
        copied = count(len(ids["copied"]), "run")
        click.echo(safe(f"Copied {copied} from {files.place()} to {target.place()}.{present}"))
    if ids["copied"]:
        click.echo("Resume a run in one place only: neither copy learns what the other has done.", err=True)
    click.get_current_context().exit(FAILED if ids["left"] else 0)

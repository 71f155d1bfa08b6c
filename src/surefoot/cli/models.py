"""`surefoot models`."""

import asyncio
from collections.abc import Sequence

import click

from surefoot import guides
from surefoot.core.errors import InputError
from surefoot.launcher.commands import continuable, examples
from surefoot.launcher.options import env_file_option, json_option, print_json
from surefoot.models.embedded import inventory
from surefoot.models.embedded.backend import EmbeddedBackend
from surefoot.models.embedded.download import fetch_files
from surefoot.models.model import Model
from surefoot.terminal.live import LiveView
from surefoot.terminal.models import label, list_models


@click.command(
    "models", epilog=examples("surefoot models", "surefoot models fetch", "surefoot models remove extractor")
)
@click.argument("action", type=click.Choice(["list", "fetch", "remove"]), default="list")
@click.argument("names", nargs=-1)
@env_file_option()
@json_option
def command(action: str, names: tuple[str, ...], as_json: bool) -> None:
    """List, fetch or remove the models that run on this machine.

    A name is local, encoder, ranker, extractor, or OWNER/REPO on the Hugging Face hub. With no name, fetch
    gets the first four, so that no later run needs the network.
    """
    names = tuple(name.removeprefix("local:") for name in names)
    if action == "remove":
        _remove(names, as_json)
        return
    if action == "fetch":
        with continuable():
            for name in names or ("local", *inventory.HELPERS):
                _fetch(name)
    _list(_named(names) if names and action == "list" else inventory.held(), as_json)


def _fetch(name: str) -> None:
    helper = next((one for role, one in inventory.HELPERS.items() if name in (role, one[0])), None)
    with LiveView(None) as view:
        if helper:
            fetch_files(*helper, view.show)
        else:
            backend = EmbeddedBackend(Model(name if name == "local" else f"local:{name}"))
            asyncio.run(guides.prepare(backend, (), view.show))


def _remove(names: Sequence[str], as_json: bool) -> None:
    if not names:
        raise click.UsageError("Name the models to remove. surefoot models lists them.")
    chosen = _named(names)
    for model in chosen:
        shown = label(model)
        inventory.remove(model)
        click.echo(f"Removed {shown}.", err=as_json)
    if as_json:
        print_json({"removed": [model.name for model in chosen]})


def _named(names: Sequence[str]) -> list[inventory.Held]:
    found = inventory.held()
    for name in names:
        if not any(name in (model.name, model.role) for model in found):
            raise InputError(f"No model called {name!r} has been fetched. surefoot models lists them.")
    return [model for model in found if {model.name, model.role} & set(names)]


def _list(models: Sequence[inventory.Held], as_json: bool) -> None:
    if as_json:
        print_json(
            [{"name": m.name, "role": m.role, "bytes": m.size, "paths": [*map(str, m.paths)]} for m in models]
        )
    elif not models:
        click.echo("No models yet. The first run fetches them, or: surefoot models fetch", err=True)
    else:
        list_models(models)

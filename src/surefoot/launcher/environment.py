"""Keys from `.env`, and whole environments from `--env-file`."""

import contextlib
import io
import os
import shlex
from collections.abc import Mapping
from pathlib import Path

import click

from surefoot.core.errors import InputError
from surefoot.runtime.stores.location import VARIABLE, home_folder, is_url, open_store, passwords

# A `.env` may belong to a stranger's repository, so only credentials are taken from it.
_KEYS = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "OLLAMA_API_KEY",
    "GITHUB_TOKEN",
    "GITLAB_TOKEN",
    "GITEA_TOKEN",
    "HF_TOKEN",
)
_SETTINGS = (
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "OLLAMA_HOST",
    "GITHUB_API_URL",
    "GITLAB_URL",
    "GITEA_URL",
    "OSV_API_URL",
    "SUREFOOT_MODEL",
    "SUREFOOT_HOME",
    VARIABLE,
    "TEMPORAL_ADDRESS",
)
_HOME_FILE, _STORE_FLAG = f"{__name__}.home_file", f"{__name__}.store_flag"


def load_keys() -> None:
    """Take the keys that the environment lacks from `.env` in the working folder."""
    if not os.path.isfile(".env"):
        return
    try:
        # Expanding ${NAME} would let the file pass off any secret of the environment as a key.
        values = _read(".env", interpolate=False)
    except InputError as error:
        click.echo(f"{error} It is ignored.", err=True)
        return
    new = {name: value for name, value in values.items() if value and name not in os.environ}
    _export({name: new[name] for name in _KEYS if name in new})
    if ignored := ", ".join(name for name in _SETTINGS if name in new):
        click.echo(f"Ignored in .env: {ignored}. If you trust the file, pass --env-file .env.", err=True)


def load_file(path: str) -> None:
    """Set every variable of the file."""
    values = _read(path, interpolate=True)
    meta = click.get_current_context().meta
    if _STORE_FLAG in meta:
        values.pop(VARIABLE, None)
    _export(values)
    if values.keys() & {"SUREFOOT_HOME", VARIABLE}:
        meta[_HOME_FILE] = os.path.abspath(path)


def use_store(location: str) -> None:
    """Have every agent and list of this command use the store of `--store`."""
    place = open_store(location).place()
    shown = "URL" if passwords(location) else location if is_url(location) else place
    click.get_current_context().meta[_STORE_FLAG] = shown
    _export({VARIABLE: location if is_url(location) else place})


def name_of(run_id: str) -> str:
    """A run's id, with the flags without which a later command would not find it. It holds no password."""
    meta = click.get_current_context().meta
    flags = {"--env-file": meta.get(_HOME_FILE), "--store": meta.get(_STORE_FLAG)}
    return " ".join([run_id, *(f"{flag} {shlex.quote(value)}" for flag, value in flags.items() if value)])


def return_to(folder: str, env_file: str | None) -> None:
    """Go back to where a run began, so that a relative path in a call means what it meant when approved."""
    store = os.environ.get(VARIABLE, "")
    places = {
        "SUREFOOT_HOME": str(home_folder()),
        VARIABLE: open_store().place() if store and not is_url(store) else store,
    }
    _export(places)
    if env_file:
        if not os.path.exists(env_file):
            raise InputError(f"The run began with --env-file {env_file}, which is gone. Pass another.")
        _export(_read(env_file, interpolate=True) | places)
    load_keys()
    if os.path.isdir(folder) and not os.path.samefile(folder, "."):
        click.get_current_context().with_resource(contextlib.chdir(folder))
        load_keys()


def _read(path: str, *, interpolate: bool) -> dict[str, str]:
    import logging

    from dotenv import dotenv_values

    logging.getLogger("dotenv.main").setLevel(logging.ERROR)
    try:
        content = Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        content = "\0"
    if "\0" in content:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    values = dotenv_values(stream=io.StringIO(content), interpolate=interpolate)
    return {name: value for name, value in values.items() if value is not None and "=" not in name}


def _export(values: Mapping[str, str]) -> None:
    """Set variables until the command ends."""
    before = {name: os.environ.get(name) for name in values}

    def restore() -> None:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    click.get_current_context().call_on_close(restore)
    os.environ.update(values)

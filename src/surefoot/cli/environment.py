"""Keys from `.env`, and whole environments from `--env-file`."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

import click

from surefoot.core.errors import InputError

# A `.env` may belong to a stranger's repository, so only credentials are taken from it.
_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GITHUB_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "HF_TOKEN")
_SETTINGS = (
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "OLLAMA_HOST",
    "GITHUB_API_URL",
    "SUREFOOT_MODEL",
    "SUREFOOT_HOME",
)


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
    _export(_read(path, interpolate=True))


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

    click.get_current_context().find_root().call_on_close(restore)
    os.environ.update(values)

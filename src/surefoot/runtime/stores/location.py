"""Which store is meant: the files under a folder, or the database at a URL."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from surefoot.core.errors import InputError
from surefoot.runtime.stores import Store
from surefoot.runtime.stores.files import FileStore

VARIABLE = "SUREFOOT_STORE"
Location = str | os.PathLike[str] | None
_SCHEME = re.compile(r"(?i)\s*([a-z][a-z0-9+]+):(?=/)")
_KEYWORDS = re.compile(r"(^|\s)(host|dbname|password)\s*=|:[^/\\]*@")


def home_folder(given: Location = None) -> Path:
    """The folder that is given, else `SUREFOOT_HOME`, else the user's data folder."""
    if (home := os.environ.get("SUREFOOT_HOME") or None if given is None else given) is None:
        import platformdirs

        return platformdirs.user_data_path("surefoot", appauthor=False)
    if address := _SCHEME.match(os.fspath(home)):
        raise InputError(
            f"home, or SUREFOOT_HOME, must be a folder, but got a {address[1]}:// address. "
            f"Give a database as store=, --store or {VARIABLE}."
        )
    return Path(home).expanduser().absolute()


def is_url(location: Location) -> bool:
    return isinstance(location, str) and location.startswith(("postgresql://", "postgres://"))


def open_store(given: Location = None, home: Location = None) -> Store:
    """The store that is given, else the files under a given `home`, else `SUREFOOT_STORE` or the home folder.

    Nothing is read or connected to yet. No error quotes the location, which may hold a password.
    """
    if given is None and home is None:
        given = os.environ.get(VARIABLE) or None
    if given is None:
        return FileStore(home_folder(home))
    if is_url(given):
        return _postgres(str(given))
    text = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    if (scheme := _SCHEME.match(text)) or _KEYWORDS.search(text) or not text.strip():
        got = f", but it starts with {scheme[0]!r}" if scheme else ""
        raise InputError(
            f"The store must be a folder, or a URL like postgresql://USER:PASSWORD@HOST/DATABASE{got}."
        )
    return FileStore(home_folder(text))


def passwords(location: Location) -> list[str]:
    """Each password of a URL, also with what stands beside it, since a short one alone is no secret."""
    if not is_url(location):
        return []
    found = [
        *re.finditer(r"^\w+:(?://[^:@/]*:([^@]+)@)", str(location)),
        *re.finditer(r"(?<=[?&])(?:ssl)?password=([^&]+)", str(location)),
    ]
    return [form for one in found for form in (one[0], one[1], unquote(one[1]))]


def _postgres(url: str) -> Store:
    try:
        from surefoot.runtime.stores.postgres.store import PostgresStore
    except ImportError:
        raise InputError(
            "A postgresql:// store needs the extra surefoot[postgres]. In your clone of surefoot, run: "
            'pip install ".[postgres]"'
        ) from None
    return PostgresStore(url)

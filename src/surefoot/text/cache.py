"""Where what can be made again is kept: models, and the indexes of notes."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("SUREFOOT_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("surefoot", appauthor=False)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def fetched(repo: str, files: Sequence[str]) -> Path | None:
    """The folder of the hub's cache that holds all these files of a repository, if one does.

    The hub's client takes 0.4 s to import, so what it says is kept.
    """
    note = cache_folder() / f"{digest(repo)}.folder"
    with suppress(OSError):
        folder = Path(os.fsdecode(note.read_bytes()))
        if folder.is_absolute() and all((folder / file).exists() for file in files):
            return folder
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(repo, file) for file in files]
    if not all(isinstance(path, str) for path in paths):
        return None
    folder = Path(str(paths[0])).parent.absolute()
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(folder))
    return folder

"""Where what can be made again is kept: models, and the indexes of notes."""

import hashlib
import os
from pathlib import Path


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("SUREFOOT_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("surefoot", appauthor=False)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]

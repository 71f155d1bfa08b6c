"""The model cache: converted weights, and a record of the file that each name stands for."""

import json
import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from surefoot.text.cache import cache_folder, digest

__all__ = ["cache_folder", "digest"]

FORMAT = 1


@dataclass(frozen=True)
class Weights:
    """A GGUF file that is ready to load, and the model's real name."""

    name: str
    file: Path


def cache_path(name: str, suffix: str) -> Path:
    """A file of the cache that belongs to `name`."""
    readable = re.sub(r"[^\w.-]+", "--", name)[:80]
    return cache_folder() / f"{readable}-{digest(name)[:8]}{suffix}"


def recall(name: str) -> Weights | None:
    """What `name` stood for last time, if that file is still whole."""
    try:
        record = json.loads(cache_path(name, ".json").read_bytes())
        file = cache_folder() / record["file"]
        if record["format"] == FORMAT and file.stat().st_size == record["size"]:
            return Weights(record["name"], file)
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None


def remember(name: str, weights: Weights) -> None:
    # A relative path lets the cache be moved or copied.
    file = weights.file.name if weights.file.parent == cache_folder() else str(weights.file)
    record = {"format": FORMAT, "name": weights.name, "file": file, "size": weights.file.stat().st_size}
    draft = cache_path(name, f".{uuid.uuid4().hex}.partial")
    draft.write_text(json.dumps(record), encoding="utf-8")
    draft.replace(cache_path(name, ".json"))


def recall_tokens(model: str) -> list[str] | None:
    """A model's special tokens, if its vocabulary has been sifted before."""
    try:
        return [str(token) for token in json.loads(cache_path(model, ".tokens").read_bytes())]
    except (OSError, ValueError, TypeError):
        return None


def remember_tokens(model: str, tokens: list[str]) -> None:
    with suppress(OSError):  # It only saves time.
        cache_folder().mkdir(parents=True, exist_ok=True)
        cache_path(model, ".tokens").write_text(json.dumps(tokens), encoding="utf-8")

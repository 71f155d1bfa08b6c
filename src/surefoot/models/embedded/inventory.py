"""The models on this machine that surefoot fetched. A file that the user named is never among them."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from surefoot.models.embedded import hub
from surefoot.models.embedded.cache import cache_folder, recall
from surefoot.text import encoder, readers

HELPERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "encoder": (encoder.REPO, encoder.FILES),
    "ranker": readers.RANKER,
    "extractor": readers.EXTRACTOR,
}
"""The small models beside the chat model, each with its repository and files."""


@dataclass(frozen=True)
class Held:
    """`role` is `local` for the model that this name stands for, `chat`, `unfinished`, or a helper's."""

    name: str
    role: str
    paths: tuple[Path, ...]

    @property
    def size(self) -> int:
        files = [file for path in self.paths for file in (path.iterdir() if path.is_dir() else [path])]
        return sum(file.stat().st_size for file in files)


def held() -> list[Held]:
    chosen = recall("local")
    found = [
        Held(name, "local" if chosen and chosen.file == file else "chat", (file,))
        for file, name in dict(_chat_models()).items()
    ]
    for role, (repo, files) in HELPERS.items():
        if last := hub.cached(repo, files):
            found.append(Held(repo, role, tuple(last.with_name(file) for file in files)))
    for folder in sorted(cache_folder().glob("*.download")):
        found.append(Held(folder.name.rpartition("-")[0].replace("--", "/", 1), "unfinished", (folder,)))
    return found + [Held(repo, "unfinished", drafts) for repo, drafts in hub.unfinished()]


def remove(model: Held) -> None:
    """Its records need no change: one whose file is gone counts for nothing."""
    for path in model.paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.resolve().unlink()  # The hub's cache links a name to its content.
            path.unlink(missing_ok=True)
    if model.role in ("local", "chat"):
        shutil.rmtree(cache_folder() / "prompts", ignore_errors=True)


def _chat_models() -> Iterator[tuple[Path, str]]:
    for path in sorted(cache_folder().glob("*.json")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads(path.read_bytes())
            file = cache_folder() / record["file"]
            # The user's own file has a bare name, and a fetched one has its repository's.
            if "/" in record["name"] and file.suffix == ".gguf" and file.exists():
                yield file, record["name"]

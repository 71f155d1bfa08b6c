"""Get a model ready on first use. The hub's client is slow to import, so later uses do without it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from surefoot.core.events import Progress
from surefoot.models.base import Emit
from surefoot.models.embedded.cache import Weights, cache_folder, cache_path, recall, remember
from surefoot.models.embedded.sources import HubModel, Unusable
from surefoot.text.cache import fetched

_CHECKPOINT = re.compile(
    r"model[^/]*\.safetensors|(tokenizer|tokenizer_config|config)\.json|chat_template\.jinja"
)
_PREFERRED_TYPES = ("q4_k_m", "q4_k", "q8_0", "q4_0", "")


def fetch(source: HubModel, report: Emit) -> Weights:
    """A chat model as a GGUF file, converted if the hub has none. It is recorded only once it is whole."""
    from surefoot.models.embedded import hub

    with hub.explained(source.repo), _alone(source.repo, report):
        if not (weights := recall(str(source))):
            remember(str(source), weights := Weights(source.repo, _obtain(source, report)))
        return weights


def fetch_files(repo: str, files: Sequence[str], report: Emit) -> Path:
    """The folder that holds these files of a repository. Once it does, no network is needed."""
    if folder := fetched(repo, files):
        return folder
    from surefoot.models.embedded import hub

    with hub.explained(repo), _alone(repo, report):
        return fetched(repo, files) or hub.keep(repo, files, report).parent


@contextmanager
def _alone(repo: str, report: Emit) -> Iterator[None]:
    from filelock import FileLock, Timeout

    cache_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(cache_path(repo, ".lock"))
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            report(Progress(text=f"Waiting for another run, which is preparing {repo}"))
    try:
        yield
    finally:
        lock.release()


def _obtain(source: HubModel, report: Emit) -> Path:
    from surefoot.models.embedded import convert, hub

    files = [source.file] if source.file else hub.file_names(source.repo)
    whole = [file for file in files if re.search(r"(?<!-of-\d{5})\.gguf$", file) and "mmproj" not in file]
    if whole:
        best = [next(file for kind in _PREFERRED_TYPES for file in whole if kind in file.lower())]
        return hub.cached(source.repo, best) or hub.keep(source.repo, best, report)
    checkpoint = sorted(filter(_CHECKPOINT.fullmatch, files))
    if not ("config.json" in files and any(file.endswith(".safetensors") for file in checkpoint)):
        raise Unusable(f"{source} holds no GGUF file and no safetensors", "Name a repository that does.")
    try:
        if not convert.can_convert(json.loads(hub.read(source.repo, "config.json"))):
            raise ValueError("only plain Llama models can")
        with hub.borrow(source.repo, checkpoint, cache_path(source.repo, ".download"), report) as folder:
            return _convert(source, folder, report)
    except (ValueError, LookupError) as error:
        raise Unusable(f"{source} cannot be converted ({error})", "Name a GGUF repository of it.") from error


def _convert(source: HubModel, folder: Path, report: Emit) -> Path:
    from surefoot.models.embedded.convert import convert

    def advance(done: int, total: int) -> None:
        report(Progress(text=f"Preparing {source} (once)", done=done, total=total))

    draft = cache_path(str(source), ".partial")
    try:
        convert(folder, draft, advance)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        return draft.replace(cache_path(str(source), ".gguf"))
    finally:
        draft.unlink(missing_ok=True)

"""Fetch a model from the hub and, where it is not a GGUF file already, convert it."""

import json
import os
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from surefoot.core.errors import ModelError
from surefoot.core.events import Notice, Progress
from surefoot.models.base import Emit
from surefoot.models.embedded.cache import Weights, cache_folder, cache_path, recall, remember
from surefoot.models.embedded.convert import can_convert, convert
from surefoot.models.embedded.sources import HubModel, Unusable

_CHECKPOINT = re.compile(
    r"model[^/]*\.safetensors|(tokenizer|tokenizer_config|config)\.json|chat_template\.jinja"
)
_PREFERRED_TYPES = ("q4_k_m", "q4_k", "q8_0", "q4_0", "")
_REFUSALS = {401, 403, 404, 410, 451}
_DISK_FAULTS = r"No space left|not enough space|quota exceeded|Read-only file system|Permission denied \(os"


def fetch(source: HubModel, report: Emit) -> Weights:
    """Get the model ready to load. It is recorded only once it is whole."""
    name = str(source)
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with _alone(name, report):
            if not (weights := recall(name)):
                weights = Weights(source.repo, _obtain(source, report))
                remember(name, weights)
            return weights
    except (OSError, httpx2.HTTPError, hub.errors.HFValidationError) as error:
        raise _explain(source, error) from error


def fetch_files(repo: str, files: Sequence[str], report: Emit) -> Path:
    """The folder that holds these files of a repository. Once it does, no network is needed."""
    kept = [hub.try_to_load_from_cache(repo, file) for file in files]
    if all(isinstance(path, str) for path in kept):
        return Path(str(kept[-1])).parent
    try:
        return _download(repo, files, report).parent
    except (OSError, httpx2.HTTPError) as error:
        raise _explain(HubModel(repo), error) from error


@contextmanager
def _alone(name: str, report: Emit) -> Iterator[None]:
    lock = FileLock(cache_path(name, ".lock"))
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            report(Progress(text=f"Waiting for another run, which is preparing {name}"))
    try:
        yield
    finally:
        lock.release()


def _obtain(source: HubModel, report: Emit) -> Path:
    files = [source.file] if source.file else hub.HfApi().list_repo_files(source.repo)
    whole = [file for file in files if re.search(r"(?<!-of-\d{5})\.gguf$", file) and "mmproj" not in file]
    if whole:
        best = next(file for kind in _PREFERRED_TYPES for file in whole if kind in file.lower())
        return _download(source.repo, [best], report)
    checkpoint = sorted(filter(_CHECKPOINT.fullmatch, files))
    if not ("config.json" in files and any(file.endswith(".safetensors") for file in checkpoint)):
        raise Unusable(f"{source} holds no GGUF file and no safetensors", "Name a repository that does.")
    try:
        config = json.loads(_get(source.repo, "config.json").read_bytes())
        if not can_convert(config):
            raise ValueError("only plain Llama models can")
        return _convert(source, _download(source.repo, checkpoint, report).parent, report)
    except (ValueError, LookupError) as error:
        raise Unusable(f"{source} cannot be converted ({error})", "Name a GGUF repository of it.") from error


def _download(repo: str, files: Sequence[str], report: Emit) -> Path:
    """Download the files, and return the path of the last."""
    sizes = [hub.get_hf_file_metadata(hub.hf_hub_url(repo, file)).size or 0 for file in files]
    total, before = sum(sizes), 0
    size = f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"
    report(Notice(text=f"First use: downloading {repo} ({size}). Later runs need no network."))

    def advance(done: int) -> None:
        report(Progress(text=f"Downloading {repo}", done=before + done, total=total))

    for file, length in zip(files, sizes, strict=True):
        path = _get(repo, file, advance)
        advance(length)
        before += length
    return path


def _get(repo: str, file: str, advance: Callable[[int], None] | None = None) -> Path:
    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if advance:
                advance(int(self.n))

    try:
        return Path(hub.hf_hub_download(repo, file, tqdm_class=Bar))
    except Exception as error:
        # Xet's native code raises built-in exceptions of several kinds, so only their place tells.
        if any(frame.f_code.co_name == "xet_get" for frame, _ in traceback.walk_tb(error.__traceback__)):
            raise _explain_xet(repo, error) from error
        raise


def _convert(source: HubModel, folder: Path, report: Emit) -> Path:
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


def _explain(source: HubModel, error: Exception) -> ModelError:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in _REFUSALS:
        status = error.response.status_code
        return Unusable(f"The hub refused {source.repo} (HTTP {status})", "Check the name, or set HF_TOKEN.")
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return _cannot_store(source.repo, error)
    return ModelError(
        f"Cannot download {source.repo}: {_cause(error)}. The first use needs the network: "
        "try again, or give a file as local:PATH.gguf."
    )


def _explain_xet(repo: str, error: Exception) -> ModelError:
    if re.search(_DISK_FAULTS, str(error)):
        return _cannot_store(repo, error)
    return ModelError(
        f"Cannot download {repo}: the hub's Xet transfer failed ({_cause(error)}). Try again, set "
        "HF_HUB_DISABLE_XET=1 to download over plain HTTP, or give a file as local:PATH.gguf."
    )


def _cannot_store(repo: str, error: Exception) -> ModelError:
    return ModelError(f"Cannot store {repo}: {_cause(error)}. Make room, or set SUREFOOT_CACHE and HF_HOME.")


def _cause(error: Exception) -> str:
    """One line, without the signatures that a download's address carries."""
    line = re.sub(r"(://[^\s?]+)\?[^\s)]+", r"\1", str(error).strip().partition("\n")[0])
    return line[:300].rstrip(".") or type(error).__name__

"""Files from the Hugging Face hub. A transfer that was interrupted goes on from where it stopped."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get, repo_folder_name
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status  # type: ignore[attr-defined]
from tqdm import tqdm

from surefoot.core.errors import ModelError
from surefoot.core.events import Notice, Progress
from surefoot.models.base import Emit
from surefoot.models.embedded.sources import Unusable

_REFUSALS = {401, 403, 404, 410, 451}
_SHA256_DIGITS = 64  # A small file's tag is a shorter one, git's.


def file_names(repo: str) -> list[str]:
    return hub.HfApi().list_repo_files(repo)


def cached(repo: str, files: Sequence[str]) -> Path | None:
    """The path of the last of the files, if the hub's cache holds them all."""
    kept = [hub.try_to_load_from_cache(repo, file) for file in files]
    return Path(str(kept[-1])) if all(isinstance(path, str) for path in kept) else None


def unfinished() -> Iterator[tuple[str, tuple[Path, ...]]]:
    """Each repository for which `keep` was interrupted, with what had arrived. Only we name files so."""
    for folder in sorted(Path(hub.constants.HF_HUB_CACHE).glob("models--*")):
        if drafts := tuple(folder.glob("blobs/*.partial")):
            yield folder.name.removeprefix("models--").replace("--", "/"), drafts


def keep(repo: str, files: Sequence[str], report: Emit) -> Path:
    """Put files in the hub's cache, which other programs share, and return the path of the last."""
    blobs = Path(hub.constants.HF_HUB_CACHE, repo_folder_name(repo_id=repo, repo_type="model"), "blobs")
    fetched = _transfer(repo, files, lambda file, tag: blobs / tag, report)
    paths = [Path(hub.hf_hub_download(repo, file)) for file in files]  # It only links them.
    if not paths[-1].is_symlink():  # Or, where there are no links, copies them.
        for blob in fetched:
            blob.unlink(missing_ok=True)
    return paths[-1]


@contextmanager
def borrow(repo: str, files: Sequence[str], folder: Path, report: Emit) -> Iterator[Path]:
    """A folder with files that are needed once. Those that we fetched are deleted when they have served."""
    if last := cached(repo, files):
        yield last.parent
    else:
        _transfer(repo, files, lambda file, tag: folder / file, report)
        try:
            yield folder
        except (ValueError, LookupError):  # A second try would go no better.
            shutil.rmtree(folder, ignore_errors=True)
            raise
    shutil.rmtree(folder, ignore_errors=True)


def read(repo: str, file: str) -> bytes:
    """A small file, which is not kept."""
    reply = hub.get_session().get(hub.hf_hub_url(repo, file), headers=build_hf_headers())
    hf_raise_for_status(reply)
    return reply.content


def _transfer(repo: str, files: Sequence[str], place: Callable[[str, str], Path], report: Emit) -> list[Path]:
    """The files that were fetched. `place` says where each goes, given its name and its content's tag."""
    facts = {file: hub.get_hf_file_metadata(hub.hf_hub_url(repo, file)) for file in files}
    if not all(re.fullmatch(r"[\w-]+", one.etag or "") for one in facts.values()):
        raise OSError("the reply is not the hub's")
    total, before = sum(one.size or 0 for one in facts.values()), 0
    size = f"{total / 1e9:.1f} GB" if total >= 1e9 else f"{total / 1e6:.0f} MB"
    report(Notice(text=f"First use: downloading {repo} ({size}). Later runs need no network."))

    def advance(done: int) -> None:
        report(Progress(text=f"Downloading {repo}", done=before + done, total=total))

    fetched = []
    for file, one in facts.items():
        if not (path := place(file, str(one.etag))).exists():
            _finish(hub.hf_hub_url(repo, file), path, str(one.etag), one.size, advance)
            fetched.append(path)
        advance(one.size or 0)
        before += one.size or 0
    return fetched


def _finish(url: str, path: Path, tag: str, size: int | None, advance: Callable[[int], None]) -> None:
    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            advance(int(self.n))

    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{tag}.partial")  # So parts of two versions are never joined.
    with draft.open("a+b") as stream:
        if (had := stream.tell()) < (size or had + 1):
            http_get(url, stream, resume_size=had, headers=build_hf_headers(), tqdm_class=Bar)
        is_whole = size in (None, stream.tell())
        if is_whole and len(tag) == _SHA256_DIGITS:
            stream.seek(0)
            is_whole = hashlib.file_digest(stream, "sha256").hexdigest() == tag
    if not is_whole:
        draft.unlink()
        raise OSError("a file arrived damaged")
    draft.replace(path)


@contextmanager
def explained(repo: str) -> Iterator[None]:
    """Turn a failure of the hub or the disk into a `ModelError` that names the way out."""
    try:
        yield
    except (OSError, httpx2.HTTPError, HFValidationError) as error:
        raise _explain(repo, error) from error


def _explain(repo: str, error: Exception) -> ModelError:
    if isinstance(error, HfHubHTTPError) and error.response.status_code in _REFUSALS:
        status = error.response.status_code
        return Unusable(f"The hub refused {repo} (HTTP {status})", "Check the name, or set HF_TOKEN.")
    # One line, without the signatures that a download's address carries.
    line = re.sub(r"(://[^\s?]+)\?[^\s)]+", r"\1", str(error).strip().partition("\n")[0])
    cause = line[:300].rstrip(".") or type(error).__name__
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return ModelError(f"Cannot store {repo}: {cause}. Make room, or set SUREFOOT_CACHE and HF_HOME.")
    return ModelError(
        f"Cannot download {repo}: {cause}. The first use needs the network: "
        "try again, or give a file as local:PATH.gguf."
    )

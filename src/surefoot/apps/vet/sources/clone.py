"""A git repository on disk: the user's clone, or a partial one of ours in the cache."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from urllib.parse import quote

from surefoot.apps.vet.addresses import Address
from surefoot.apps.vet.cache import Cache
from surefoot.apps.vet.docs import find_readme
from surefoot.apps.vet.facts import Activity, Document, Release, Unavailable
from surefoot.apps.vet.history import Commit, day_of, summarise
from surefoot.apps.vet.parallel import cached
from surefoot.apps.vet.sources.git import GitFailed, git
from surefoot.apps.vet.versions import version_of

_LOCAL_DOCUMENTS = 300
_FETCHED_DOCUMENTS = 15
_MAX_FILE_BYTES = 5_000_000
_BOT_BRANCHES = ("dependabot/", "renovate/", "pre-commit-ci", "gh-pages")
_LAST_SECOND = 253402300799  # Of the year 9999. A ref can claim any date.


class Clone:
    """Reads what is committed at HEAD, never the working files.

    Args:
        protocols: Those by which missing objects may be fetched. Only a clone of ours has any.

    Attributes:
        commit_pages: The address on a forge that a hash is added to, for a link. `tag_pages` likewise.
    """

    def __init__(self, path: Path, protocols: str = "") -> None:
        self.path = path
        self.commit_pages = self.tag_pages = ""
        self._protocols = protocols

    def _git(self, *arguments: str) -> str:
        return git(self.path, *arguments, protocols=self._protocols)

    @cached
    def _layout(self) -> list[str]:
        return self._git("rev-parse", "--is-shallow-repository", "--show-prefix").split("\n")

    @property
    def shallow(self) -> bool:
        return self._layout[0] == "true"

    @property
    def subfolder(self) -> str:
        """Where `path` lies within the repository: empty at its root."""
        return self._layout[1].rstrip("/")

    def has_files(self) -> bool:
        return bool(self._files)

    def remote(self) -> str:
        try:
            lines = self._git("config", "--local", "--get-regexp", r"^remote\..*\.url$").splitlines()
        except GitFailed:
            return ""
        urls = {key: url for key, _, url in (line.partition(" ") for line in lines)}
        return urls.get("remote.origin.url") or next(iter(urls.values()), "")

    def activity(self, as_of: date, folder: str) -> Activity | None:
        commits = self._commits("." if self.subfolder else folder)
        return summarise(commits, as_of, whole=not self.shallow, link=self.commit_pages)

    def _commits(self, folder: str) -> Iterator[Commit]:
        # The whole history: --since stops at the first commit with a wrong date and hides the rest.
        options = [
            "--ignore-missing",
            "--encoding=UTF-8",
            "--no-commit-header",
            "--format=%ct%x00%H%x00%P%x00%aN",
        ]
        for line in self._git("rev-list", *options, "HEAD", "--", *filter(None, [folder])).split("\n")[:-1]:
            time, commit_hash, parents, author = line.split("\0", 3)
            yield int(time or 0), commit_hash, author, "", " " in parents

    def release(self, as_of: date) -> Release | None:
        tags = [
            (time, version, name)
            for name, time in self._refs("refs/tags")
            if (version := version_of(name)) and day_of(time) <= as_of
        ]
        if not tags and self.shallow:
            raise Unavailable("A shallow clone lacks the older tags.")
        if not tags:
            return None
        time, _, name = max(tags)
        url = self.tag_pages and self.tag_pages + quote(name)
        return Release(name, day_of(time), url, tag_only=True)

    def newest_branch(self, as_of: date) -> tuple[str, date] | None:
        """The branch with the latest commit, of those not merged into HEAD."""
        refs = self._refs("--no-merged=HEAD", "refs/heads", "refs/remotes")
        branches = [(name, day_of(time)) for name, time in refs if day_of(time) <= as_of]
        people = [branch for branch in branches if not any(bot in branch[0] for bot in _BOT_BRANCHES)]
        return max(people, key=lambda branch: branch[1], default=None)

    def _refs(self, *selection: str) -> list[tuple[str, int]]:
        listed = self._git("for-each-ref", "--format=%(refname:lstrip=2) %(creatordate:unix)", *selection)
        pairs = (line.partition(" ") for line in listed.split("\n"))
        return [(name, min(int(time), _LAST_SECOND)) for name, _, time in pairs if time.isdecimal()]

    def readme(self) -> Document | None:
        path = find_readme(self._files)
        return self._read(path) if path else None

    def documents(self, choose: Callable[[list[str], int], list[str]]) -> list[Document]:
        limit = _FETCHED_DOCUMENTS if self._protocols else _LOCAL_DOCUMENTS
        return [self._read(path) for path in choose(list(self._files), limit)]

    @cached
    def _files(self) -> dict[str, str]:
        """The hash of each ordinary file, by its path from `path`."""
        entries = (entry.partition("\t") for entry in self._git("ls-tree", "-r", "-z", "HEAD").split("\0"))
        return {path: about.split()[2] for about, _, path in entries if about.startswith("100")}

    def _read(self, path: str) -> Document:
        """A file past the limit reads as empty, as it does from a forge."""
        fits = int(self._git("cat-file", "-s", self._files[path])) <= _MAX_FILE_BYTES
        return Document(path, self._git("cat-file", "blob", self._files[path]) if fits else "")


def partial_clone(address: Address, cache: Cache, *, trusted: bool) -> Clone:
    """Clone without file contents, which are fetched when read, or bring an earlier clone up to date."""
    from filelock import FileLock

    protocols = "https:http:ssh:git:file" if trusted else "https"
    try:
        path = cache.path("clones", address.clone_url)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _first_clone(address.clone_url, path, protocols)
            elif not cache.is_fresh(path):
                refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
                git(path, "fetch", "--quiet", "--prune", "origin", *refs, protocols=protocols)
                os.utime(path)
        for old in cache.expired("clones"):
            shutil.rmtree(old, ignore_errors=True)
    except GitFailed as error:
        raise Unavailable(
            f"{address.name} does not exist, is private or cannot be reached: {error}"
        ) from error
    except OSError as error:
        raise Unavailable(f"The cache cannot hold a clone of {address.name}: {error}.") from error
    return Clone(path, protocols)


def _first_clone(url: str, path: Path, protocols: str) -> None:
    # Made beside its place and then renamed, so that an interrupted clone is never read.
    with tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as scratch:
        command = ("clone", "--quiet", "--bare", "--filter=blob:none", "--")
        try:
            git(Path(scratch), *command, url, "clone", protocols=protocols)
        except GitFailed:
            if protocols != "https" or url.endswith(".git"):
                raise
            # GitLab redirects to this form, and a stranger's address may not redirect.
            git(Path(scratch), *command, f"{url}.git", "clone", protocols=protocols)
        Path(scratch, "clone").rename(path)

"""What people name, and the repository that it leads to."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from surefoot.apps.vet.addresses import Address, parse_address, require_public
from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.forges import forge_at
from surefoot.apps.vet.forges.base import Forge, Repository
from surefoot.apps.vet.packages import REGISTRIES, find_package, over_https
from surefoot.apps.vet.sources import Source
from surefoot.apps.vet.sources.clone import Clone, partial_clone
from surefoot.apps.vet.sources.git import GitFailed
from surefoot.apps.vet.sources.hosted import Hosted
from surefoot.apps.vet.web import Cache, Web

OWNER_AND_NAME = re.compile(r"([A-Za-z0-9][\w-]*)/([\w.-]+)/?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Target:
    """`trusted` is false for an address that came from a file, not from the person."""

    text: str
    trusted: bool = True


@dataclass(slots=True)
class Project:
    """A target, found.

    Args:
        hub: The forge that holds its tracker, if there is one that answers. Otherwise `no_hub` says why.
        folder: Its part of a monorepo.
        notes: What was met on the way to it.
    """

    name: str
    url: str
    source: Source
    hub: tuple[Forge, Repository] | None = None
    no_hub: str = ""
    folder: str = ""
    notes: list[str] = field(default_factory=list)


@contextmanager
def understood() -> Iterator[None]:
    """A server's reply can have any shape, and one that we cannot read is a source that failed."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise Unavailable("The server's reply was not in the form of its API. Check the address.") from error


class Finder:
    def __init__(self, cache: Cache, web: Web, forge_kind: str | None) -> None:
        self._cache = cache
        self._web = web
        self._kind = forge_kind

    def find(self, target: Target) -> Project:
        text = target.text
        registry, colon, name = text.partition(":")
        if colon and registry.lower() in REGISTRIES:
            return self._package(registry.lower(), name.strip())
        path = Path(os.path.expanduser(text))
        exists = target.trusted and bool(text) and os.path.exists(path)
        short = OWNER_AND_NAME.fullmatch(text) if target.trusted else None
        if exists:
            return self._local(path, text)
        if address := parse_address(f"https://github.com/{text}" if short else text):
            return self._remote(address, trusted=target.trusted)
        raise Unavailable(
            f"{text} is not a git repository: no such path exists. "
            "Name a clone, a git address, OWNER/NAME, pypi:NAME or npm:NAME."
        )

    def _package(self, registry: str, name: str) -> Project:
        package = find_package(registry, name, self._web)
        project = self._remote(package.address, trusted=False)
        project.folder = package.folder
        if package.deprecated:
            project.notes.append(
                f'The registry marks the package as deprecated: "{package.deprecated[:200]}"'
            )
        return project

    def _remote(self, address: Address, *, trusted: bool, mirrors: int = 1) -> Project:
        if not trusted:
            address = over_https(address)
        forge = forge_at(address, self._web, self._kind if trusted else None)
        if not trusted and (forge is None or not address.clone_url.startswith("https://")):
            require_public(address)
        if forge is None:
            clone = partial_clone(address, self._cache, trusted=trusted)
            no_hub = "The server's kind is not known, so its tracker was not read. --forge names the kind."
            return Project(address.name, address.url, clone, no_hub=no_hub)
        asked = forge.name
        repository = forge.repository()
        if repository.mirror_of is not None:
            return self._original(repository, mirrors)
        project = Project(repository.name, repository.url, Hosted(forge, repository), (forge, repository))
        if asked.lower() != repository.name.lower():
            project.notes.append(f"Renamed: {asked} is now {repository.name}.")
        return project

    def _original(self, mirror: Repository, mirrors: int) -> Project:
        address = parse_address(mirror.mirror_of or "")
        if address is None or not mirrors:
            raise Unavailable(f"{mirror.name} is a mirror. Vet the project at its real home.")
        said = f"{mirror.name} is a mirror of {address.clone_url}"
        try:
            project = self._remote(address, trusted=False, mirrors=mirrors - 1)
        except Unavailable as error:
            raise Unavailable(f"{said}, its real home, which could not be read. {error}") from error
        project.notes.append(f"{said}, which was assessed in its place.")
        return project

    def _local(self, path: Path, text: str) -> Project:
        clone = Clone(path)
        try:
            folder = clone.subfolder
            if folder and not clone.has_files():
                raise Unavailable(f"{text} is not a git repository, nor a tracked part of the one around it.")
        except GitFailed as error:
            damage = f" {error}" if os.path.exists(path / ".git") else ""
            raise Unavailable(f"{text} is not a git repository.{damage}") from error
        no_hub = "This clone has no remote on a known forge, so there is no tracker to read."
        project = Project(path.resolve().name, "", clone, no_hub=no_hub, folder=folder)
        try:
            with understood():
                address = parse_address(clone.remote())
                if address and (forge := forge_at(address, self._web, self._kind)):
                    repository = forge.repository()
                    project.hub = forge, repository
                    project.url = clone.web = repository.url
        except Unavailable as error:
            project.no_hub = f"The clone's remote could not be read. {error}"
        return project

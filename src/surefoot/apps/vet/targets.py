"""What people name, and the repository that it leads to."""

import os
import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

from surefoot.apps.vet.addresses import Address, over_https, parse_address, require_public
from surefoot.apps.vet.cache import Cache
from surefoot.apps.vet.facts import Unavailable, understood
from surefoot.apps.vet.forges import PUBLIC_SITES, forge_at
from surefoot.apps.vet.forges.base import Forge, Repository
from surefoot.apps.vet.sources import Source
from surefoot.apps.vet.sources.clone import Clone, partial_clone
from surefoot.apps.vet.sources.git import GitFailed
from surefoot.apps.vet.sources.hosted import Hosted
from surefoot.apps.vet.web import Web

OWNER_AND_NAME = re.compile(r"([A-Za-z0-9][\w-]*)/([\w.-]+)/?", re.ASCII)
_CLONES_AT_ONCE = 8


@dataclass(frozen=True, slots=True)
class Target:
    """`trusted` is false for an address that came from a file, not from the person."""

    text: str
    trusted: bool = True


@dataclass(frozen=True, slots=True)
class Remote:
    """A repository on a server, or one folder of it."""

    address: Address
    trusted: bool = False
    folder: str = ""


Place = Remote | Path


@dataclass(slots=True)
class Project:
    """A place, opened.

    Args:
        hub: The forge that holds its tracker, if there is one that answers. Otherwise `no_hub` says why.
        repository: What a forge has said of it.
        folder: Its part of a monorepo.
        notes: What was met on the way to it.
    """

    name: str
    url: str
    source: Source
    hub: Forge | None = None
    repository: Repository | None = None
    no_hub: str = ""
    folder: str = ""
    notes: list[str] = field(default_factory=list)


def place_of(target: Target) -> Place:
    """For a target that is not a package."""
    text = target.text
    path = Path(os.path.expanduser(text))
    if target.trusted and text and os.path.exists(path):
        return path
    short = OWNER_AND_NAME.fullmatch(text) if target.trusted else None
    if address := parse_address(f"https://github.com/{text}" if short else text):
        return Remote(address if target.trusted else over_https(address), target.trusted)
    raise Unavailable(
        f"{text} is not a git repository: no such path exists. "
        "Name a clone, a git address, OWNER/NAME, pypi:NAME or npm:NAME."
    )


class Finder:
    def __init__(self, cache: Cache, web: Web, forge_kind: str | None) -> None:
        self._cache = cache
        self._web = web
        self._kind = forge_kind
        self._cloning = threading.Semaphore(_CLONES_AT_ONCE)

    def forge(self, place: Place) -> Forge | None:
        """The forge that serves a remote place. Refuses one that a stranger may not send us to."""
        if isinstance(place, Path):
            return None
        forge = forge_at(place.address, self._web, self._kind if place.trusted else None)
        if not place.trusted and (forge is None or not place.address.clone_url.startswith("https://")):
            require_public(place.address)
        return forge

    def open(self, place: Place, forge: Forge | None) -> Project:
        if isinstance(place, Path):
            return self._local(place)
        if forge is None:
            clone = self._clone(place.address, trusted=place.trusted)
            no_hub = "The server's kind is not known, so its tracker was not read. --forge names the kind."
            return Project(place.address.name, place.address.url, clone, no_hub=no_hub, folder=place.folder)
        asked = forge.name
        repository = forge.repository()
        source = Hosted(forge, repository)
        project = Project(repository.name, repository.url, source, forge, repository, folder=place.folder)
        if asked.lower() != repository.name.lower():
            project.notes.append(f"Renamed: {asked} is now {repository.name}.")
        return project

    def clone_instead(self, place: Remote, forge: Forge) -> Project:
        """For when a forge's quota is spent: git is not counted against it."""
        address = parse_address(forge.git_address)
        if address is None:
            raise Unavailable(f"{forge.name} has no address that git can read.")
        is_public = address.host in PUBLIC_SITES  # Any other is a server that the person named.
        if is_public:
            require_public(address)
        clone = self._clone(address, trusted=not is_public)
        _link(clone, address.url, forge)
        why = f"{forge.limited} A clone was read instead."
        return Project(forge.name, address.url, clone, no_hub=why, folder=place.folder)

    def _clone(self, address: Address, *, trusted: bool) -> Clone:
        with self._cloning:
            if self._web.abandoned.is_set():
                raise Unavailable("The command was interrupted.")
            return partial_clone(address, self._cache, trusted=trusted)

    def _local(self, path: Path) -> Project:
        clone = Clone(path)
        try:
            folder = clone.subfolder
            if folder and not clone.has_files():
                raise Unavailable(f"{path} is not a git repository, nor a tracked part of the one around it.")
        except GitFailed as error:
            damage = f" {error}" if os.path.exists(path / ".git") else ""
            raise Unavailable(f"{path} is not a git repository.{damage}") from error
        no_hub = "This clone has no remote on a known forge, so there is no tracker to read."
        project = Project(path.resolve().name, "", clone, no_hub=no_hub, folder=folder)
        try:
            with understood():
                address = parse_address(clone.remote())
                if address and (forge := forge_at(address, self._web, self._kind)):
                    project.repository = forge.repository()
                    project.hub, project.url = forge, project.repository.url
                    _link(clone, project.url, forge)
        except Unavailable as error:
            project.no_hub = f"The clone's remote could not be read. {error}"
        return project


def _link(clone: Clone, url: str, forge: Forge) -> None:
    clone.commit_pages, clone.tag_pages = f"{url}{forge.pages}/commit/", url + forge.tag_pages

"""The seam for registries, and the way from a package's links to its repository."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from surefoot.apps.vet.addresses import CODE_HOSTS, Address, over_https, parse_address, without_password
from surefoot.apps.vet.facts import Release, Unavailable
from surefoot.apps.vet.web import Digest, Web, host_of

QUOTE_CHARACTERS = 200
_NOT_OWNERS = ("sponsors", "orgs", "users")


class Unlisted(Unavailable):
    """404: the registry has no such page."""


@dataclass(frozen=True, slots=True)
class Package:
    """A package as its latest version describes it.

    Args:
        sources: Links that are labelled as its source, and `links` the others.
        folder: Its place in a monorepo, if the metadata has a field for that.
        ended: A sentence that says how it is marked as over.
    """

    name: str
    sources: list[str]
    links: list[str]
    folder: str
    ended: str

    def repository(self) -> tuple[Address, str]:
        """The first link that is labelled as the source or, failing that, leads to a well-known code host."""
        for url in (*self.sources, *self.links):
            address = parse_address(url)
            if address is None:
                continue
            if address.host not in CODE_HOSTS:
                if url in self.sources:
                    return address, url
            elif len(address.parts) >= 2 and address.parts[0] not in _NOT_OWNERS:
                return over_https(address), url
        named = "".join(f" that can be followed ({without_password(url)[:100]})" for url in self.sources[:1])
        raise Unavailable(f"The package {self.name} names no repository{named}.")


@dataclass(frozen=True, slots=True)
class Published:
    """One version.

    Args:
        licence: As declared.
        withdrawn: A sentence that says why not to use it.
        described: The registry has its metadata.
    """

    licence: str
    withdrawn: str
    described: bool = True


class Registry(ABC):
    """One package on a registry. Every method may raise `Unavailable`."""

    osv_name: ClassVar[str]
    variable: ClassVar[str]
    public_hosts: ClassVar[tuple[str, ...]]

    def __init__(self, web: Web, name: str) -> None:
        self.name = name
        self._web = web

    @classmethod
    @abstractmethod
    def root(cls) -> str: ...

    @abstractmethod
    def package(self) -> Package: ...

    @abstractmethod
    def published(self, version: str | None) -> Published:
        """That version, or else the latest."""

    @abstractmethod
    def release_days(self) -> Mapping[str, str]:
        """The ISO date of each version."""

    def status(self) -> str:
        """A sentence, if the registry keeps a status apart from the metadata and it says "over"."""
        return ""

    def release(self, as_of: date) -> Release | None:
        days = [(date.fromisoformat(day), version) for version, day in self.release_days().items() if day]
        newest = max((each for each in days if each[0] <= as_of), default=None)
        return Release(newest[1], newest[0]) if newest else None

    def _ask(self, path: str, digest: Digest, headers: Mapping[str, str] | None = None) -> Any:
        url = self.root() + path
        reply = self._web.get(url, headers, quota="registry", digest=digest)
        if reply.status == 404:
            raise Unlisted(
                f"The package {self.name} was not found on {host_of(url)}: it does not exist there."
            )
        if reply.status != 200:
            raise Unavailable(
                f"{host_of(url)} did not describe the package {self.name} (HTTP {reply.status})."
            )
        return reply.json()

    def _missing(self, version: str, listed: Mapping[str, str]) -> Published:
        """For a version that has no page. Some mirrors serve none."""
        if listed and version not in listed:
            return Published("", f"{host_of(self.root())} does not have version {version}.", described=False)
        # A list of the versions has told whether this one is withdrawn. Without one, that is unknown too.
        kind = Unlisted if listed else Unavailable
        raise kind(f"{host_of(self.root())} does not describe version {version}.")


def quoted(words: object) -> str:
    """The end of a sentence, with someone's reason if they gave one."""
    return f': "{" ".join(words.split())[:QUOTE_CHARACTERS]}"' if words and isinstance(words, str) else "."

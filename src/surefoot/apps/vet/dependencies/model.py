"""What a lock file or a manifest says is installed."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.utils import canonicalize_name, canonicalize_version

from surefoot.apps.vet.addresses import CODE_HOSTS, parse_address, without_password
from surefoot.apps.vet.targets import Target


@dataclass(frozen=True, slots=True)
class Dependency:
    """A package, or something that should have been read as some and could not be.

    Args:
        ecosystem: `pypi` or `npm`, if it is either.
        version: The one that is installed, if the file settles that.
        pin: Whatever else decides what is installed: a range, a revision, a file's hash.
        address: The repository that it is installed from, in place of the registry.
        index: The host that it is downloaded from, if the file says.
        unread: Why it cannot be looked up.
        licence: As the file declares it.
        direct: None if the file does not tell.
        dev: Only development needs it.
        peer: It may be left to the project's users to install.
        via: The shortest chain of packages that brings it in, from the project's own.
    """

    ecosystem: str
    name: str
    version: str | None = None
    pin: str = ""
    address: str = ""
    index: str = ""
    unread: str = ""
    licence: str = ""
    file: Path | None = None
    line: int = 1
    direct: bool | None = True
    dev: bool = False
    peer: bool = False
    via: tuple[str, ...] = ()

    @property
    def target(self) -> Target:
        if self.address:
            return Target(self.address, trusted=False)
        return Target(f"{self.ecosystem}:{self.name}" if self.ecosystem else self.name)

    @property
    def key(self) -> tuple[str, str, str, str]:
        """The same for two entries that install the same thing."""
        version = self.version or ""
        if self.ecosystem == "pypi":
            version = canonicalize_version(version)
        return self.target.text, self.name, version, self.unread

    @property
    def is_published(self) -> bool:
        return bool(self.ecosystem and not self.address and not self.unread)


@dataclass(slots=True)
class Contents:
    """What one file lists.

    Args:
        ecosystem: That of a lock file, which then speaks for the manifests in its `folders`.
        own: The project's own packages.
    """

    dependencies: list[Dependency] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    ecosystem: str = ""
    folders: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def normal(ecosystem: str, name: str) -> str:
    return canonicalize_name(name) if ecosystem == "pypi" else name


def from_git(
    ecosystem: str, name: str, url: str, version: str | None = None, revision: str = ""
) -> Dependency:
    """One that is installed from a repository. The address may end in a revision, as pip or npm write it."""
    url = without_password(url).removeprefix("git+")
    found = re.fullmatch(r"([^/]*(?://[^/]*)?/[^@#?]*)(.*)", url, re.DOTALL)
    address, rest = found.groups() if found else (url, "")
    address = re.sub(r"^(ssh://[^/:]+):(?!\d+/)", r"\1/", address)  # npm allows a colon before the path.
    return Dependency(ecosystem, normal(ecosystem, name) or address, version, rest + revision, address)


def from_archive(ecosystem: str, name: str, where: str, version: str | None = None) -> Dependency:
    """One from a file or a download, which need not be the registry's package of that name."""
    where = without_password(where).partition("?")[0]
    address = parse_address(where.replace("://codeload.", "://", 1)) if "://" in where else None
    if address and address.host in CODE_HOSTS and len(address.parts) >= 2:
        parts = address.parts if "/-/" in where else address.parts[:2]
        return from_git(ecosystem, name, "/".join((address.site, *parts)), version, where)
    unread = f"It is installed from the archive {where}, of which no registry or forge knows."
    return Dependency(ecosystem if name else "", normal(ecosystem, name) or where, version, unread=unread)


def is_archive(path: str) -> bool:
    return path.lower().endswith((".whl", ".zip", ".tgz", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"))

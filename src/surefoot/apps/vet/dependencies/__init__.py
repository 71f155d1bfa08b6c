"""What a project installs, from its lock files and manifests. Whatever cannot be read is listed as such."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from surefoot import InputError
from surefoot.apps.vet.addresses import parse_address
from surefoot.apps.vet.dependencies import formats
from surefoot.apps.vet.dependencies.files import Disk, File, Tree, absolute, glob, shown
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.facts import counted
from surefoot.apps.vet.registries import REGISTRIES
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.web import host_of

MAX_PACKAGES = 20_000
_HASHED_BYTES = 30_000_000


@dataclass(slots=True)
class Inventory:
    """`dependencies` has an entry for each time that a file lists a package. `notes` say what is left out."""

    dependencies: list[Dependency] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_dependencies(path: Path) -> list[Target]:
    """Each dependency that can be looked up, once, in the file's order."""
    found = read_inventory([path]).dependencies
    return list(dict.fromkeys(each.target for each in found if not each.unread))


def read_inventory(
    paths: Sequence[Path], exclude: Sequence[Path] = (), tree: Tree | None = None
) -> Inventory:
    """`exclude` are patterns for what a folder's search passes over. `tree` is by default the disk."""
    reader = _Reader(tree or Disk())
    files: list[Path] = []
    for path in map(absolute, paths):
        if tree is None and not path.is_dir():
            reader.check_named(path)
            files.append(path)
        elif reader.tree.is_file(path):
            files.append(path)
        elif found := reader.search(path, exclude):
            files += found
        elif tree is None:
            raise InputError(
                f"{shown(path)} holds no lock file or manifest. Give the project's folder, or a file."
            )
    # A lock file speaks for the manifests beside it, and a workspace's root for its members.
    for path in sorted(files, key=lambda path: not formats.LOCK.fullmatch(path.name)):
        reader.add(path, named=tree is None and path in map(absolute, paths))
    if len(distinct(reader.inventory.dependencies)) > MAX_PACKAGES:
        raise InputError(f"There are over {MAX_PACKAGES:,} packages. Vet the project a part at a time.")
    return reader.inventory


def distinct(dependencies: Sequence[Dependency]) -> list[Dependency]:
    """One for each package and version: the most direct entry, and for development only if they all are."""
    found: dict[object, Dependency] = {}
    for each in dependencies:
        other = found.setdefault(each.key, each)
        best = min(other, each, key=lambda one: (not one.direct, one.dev, not one.via, len(one.via)))
        if other is not each:
            found[each.key] = replace(best, dev=other.dev and each.dev)
    return list(found.values())


def _source(dependency: Dependency) -> str:
    """The same for each way to write a repository's address."""
    address = parse_address(dependency.address) if dependency.address else None
    return address.name.lower() if address else dependency.address


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.inventory = Inventory()
        self._seen: set[Path] = set()
        self._locked: dict[tuple[str, Path], set[object]] = {}

    def check_named(self, path: Path) -> None:
        if formats.OTHER.fullmatch(path.name) or path.name in formats.SETUP:
            raise InputError(f"{shown(path)}: {formats.NOT_READ}")

    def search(self, folder: Path, exclude: Sequence[Path]) -> list[Path]:
        patterns = [glob(each.as_posix()) for each in exclude]
        known = set(filter(formats.is_known, self.tree.walk(folder)))
        found = [path for path in known if not formats.is_superseded(path, known)]
        found.sort(key=lambda path: (len(path.parts), path))
        passed = {
            path for path in found if any(each.match(f"{path.as_posix().lstrip('/')}/") for each in patterns)
        }
        if passed:
            self.inventory.notes.append(f"The policy excludes {', '.join(sorted(map(shown, passed)))}.")
        self._seen |= passed
        return [path for path in found if path not in passed]

    def add(self, path: Path, *, named: bool) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        if formats.OTHER.fullmatch(path.name):
            digest = hashlib.sha256(self._bytes(path)).hexdigest()
            self.inventory.dependencies.append(
                Dependency("", shown(path), pin=digest, unread=formats.NOT_READ, file=path)
            )
            return
        file = self.tree.open(path)
        contents = formats.read(file, self._seen)
        is_lock = bool(contents.ecosystem)
        if named and not is_lock and not contents.dependencies:
            raise InputError(
                f"{shown(path)} lists no dependencies. Give a lock file or a manifest that does."
            )
        found = self._from_indexes(file, contents.dependencies, is_lock)
        if is_lock:
            names = {part for each in found for part in (each.name, _source(each), each.key[1:3])}
            for folder in contents.folders:
                self._locked.setdefault((contents.ecosystem, folder), set()).update(names, contents.own)
        else:
            found = self._beyond_locks(found)
        self.inventory.dependencies += found
        self.inventory.files += dict.fromkeys([path] * is_lock + [each.file for each in found if each.file])
        self.inventory.own += [name for name in dict.fromkeys(contents.own) if name not in self.inventory.own]
        self.inventory.notes += contents.notes

    def _bytes(self, path: Path) -> bytes:
        try:
            return self.tree.read(path, _HASHED_BYTES)
        except OSError as error:
            raise InputError(f"{shown(path)} cannot be read: {error.strerror}.") from error

    def _beyond_locks(self, dependencies: list[Dependency]) -> list[Dependency]:
        """What a manifest lists and no lock file beside it holds."""
        found, unlocked = [], Counter[tuple[Path, bool]]()
        for each in dependencies:
            assert each.file is not None
            locked = self._locked.get((each.ecosystem or "pypi", each.file.parent))
            if locked is not None:
                wanted = each.key[1:3] if each.version else _source(each) if each.address else each.name
                is_build = each.name == shown(each.file)
                if each.peer or is_build or wanted in locked:
                    continue
            found.append(each)
            if not each.unread and each.direct and not each.via:
                unlocked[each.file, locked is not None] += 1
        for (path, has_lock), number in unlocked.items():
            why = "that the lock file lacks" if has_lock else "with no lock file"
            self.inventory.notes.append(
                f"{shown(path)} lists {counted(number, 'package')} {why}, so what they bring in is not known."
            )
        return found

    def _from_indexes(self, file: File, dependencies: list[Dependency], is_lock: bool) -> list[Dependency]:
        """A name on another index need not be the registry's package of that name.

        But a lock file with no package from the registry was made through a mirror: its commonest host.
        """
        known: dict[str, set[str]] = {}
        for ecosystem, registry in REGISTRIES.items():
            ours = host_of(registry.root())
            hosts = Counter(
                each.index for each in dependencies if each.ecosystem == ecosystem and each.is_published
            )
            known[ecosystem] = {"", ours, *registry.public_hosts}
            if is_lock and hosts and known[ecosystem].isdisjoint(hosts):
                known[ecosystem].add(mirror := hosts.most_common(1)[0][0])
                self.inventory.notes.append(
                    f"{shown(file.path)} was locked through {mirror}, which is taken for a mirror of {ours}."
                )

        def checked(each: Dependency) -> Dependency:
            if not each.is_published or each.index in known[each.ecosystem]:
                return each
            variable = REGISTRIES[each.ecosystem].variable
            return replace(
                each, unread=f"It comes from {each.index}, which is not the registry in {variable}."
            )

        return list(map(checked, dependencies))

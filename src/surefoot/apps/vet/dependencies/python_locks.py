"""uv.lock, poetry.lock and pylock.toml."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from packaging.utils import canonicalize_name

from surefoot.apps.vet.dependencies.files import File, listed, string
from surefoot.apps.vet.dependencies.graph import Node, contents_of
from surefoot.apps.vet.dependencies.model import Contents, Dependency, from_archive, from_git
from surefoot.apps.vet.dependencies.python_manifests import PythonManifests
from surefoot.apps.vet.web import host_of

_PROJECT = -1


class _Lock:
    """The packages of a file, by their place in it."""

    def __init__(self, file: File, key: str) -> None:
        self.file = file
        with file.entry(file.line_of(key)):
            self.entries = list(
                zip(listed(file.toml.get(key, [])), file.lines_of(f"[[{key}]]"), strict=False)
            )
        self.nodes: dict[int, Node] = {}
        self.by_name: dict[str, list[int]] = defaultdict(list)
        self.folders = [file.path.parent]

    def add(self, name: str, line: int, dependency: Dependency | None, folder: str = "") -> None:
        self.by_name[name].append(len(self.nodes))
        self.nodes[len(self.nodes)] = Node(name, dependency and self.file.placed(dependency, line))
        if folder:
            self.folders.append(self.file.beside(folder))

    def matching(self, wanted: Mapping[str, Any]) -> list[Hashable]:
        """A reference gives as many of a package's fields as tell it from the others of its name."""
        return [
            index
            for index in self.by_name.get(canonicalize_name(wanted["name"]), ())
            if all(
                self.entries[index][0].get(key) == wanted[key]
                for key in ("version", "source")
                if key in wanted
            )
        ]

    def add_project(self) -> None:
        """For a lock file that leaves it to the pyproject.toml beside it to say what is direct."""
        path = self.file.beside("pyproject.toml")
        if not self.file.tree.is_file(path):
            return
        manifest = PythonManifests({path}).read(self.file.tree.open(path), is_pyproject=True)
        project = self.nodes[_PROJECT] = Node(next(iter(manifest.own), path.parent.name), None)
        # Without edges, what development lists could also be needed by something that is shipped.
        has_edges = any(node.needs for node in self.nodes.values())
        for each in manifest.dependencies:
            (project.dev_needs if each.dev and has_edges else project.needs).extend(
                self.by_name.get(each.name, ())
            )

    def contents(self) -> Contents:
        return replace(contents_of(self.nodes, "pypi"), folders=self.folders)


def read_uv(file: File) -> Contents:
    if file.toml.get("version") != 1:
        raise file.unknown_version("version", file.toml.get("version"), "version 1 of uv.lock")
    lock = _Lock(file, "package")
    for entry, line in lock.entries:
        with file.entry(line):
            name, source = canonicalize_name(entry["name"]), entry["source"]
            folder = source.get("editable") or source.get("virtual") or source.get("directory")
            lock.add(
                name, line, None if folder else _from_uv(name, string(entry["version"]), source), folder or ""
            )

    def found(references: list[Any], line: int) -> list[Hashable]:
        for each in references:
            if not lock.matching(each):
                raise file.error(line, f"{each['name']} is needed here, but is not in the file. Run uv lock.")
        return [index for each in references for index in lock.matching(each)]

    for index, (entry, line) in enumerate(lock.entries):
        with file.entry(line):
            extras = [each for group in entry.get("optional-dependencies", {}).values() for each in group]
            groups = [each for group in entry.get("dev-dependencies", {}).values() for each in group]
            lock.nodes[index].needs = found([*entry.get("dependencies", []), *extras], line)
            lock.nodes[index].dev_needs = found(groups, line)
    with file.entry():  # A script, or a workspace whose root is no package.
        manifest = file.toml.get("manifest", {})
        groups = [each for group in manifest.get("dependency-groups", {}).values() for each in group]
        needs, dev_needs = (
            [{"name": each["name"]} for each in given] for given in (manifest.get("requirements", []), groups)
        )
        if needs or dev_needs:
            project = lock.nodes[_PROJECT] = Node(file.path.parent.name, None)
            project.needs = [index for each in needs for index in lock.matching(each)]
            project.dev_needs = [index for each in dev_needs for index in lock.matching(each)]
    if lock.nodes and not manifest and all(node.dependency for node in lock.nodes.values()):
        last = file.text.count("\n") + 1
        raise file.error(last, "the file ends without the project itself, so it is cut short. Run uv lock.")
    return lock.contents()


def _from_uv(name: str, version: str, source: Mapping[str, str]) -> Dependency:
    if "git" in source:
        return from_git("pypi", name, source["git"], version)
    if "registry" in source and host_of(source["registry"]):
        return Dependency("pypi", name, version, index=host_of(source["registry"]))
    return from_archive("pypi", name, source.get("url") or source.get("registry") or source["path"], version)


def read_poetry(file: File) -> Contents:
    with file.entry():
        if "metadata" not in file.toml:
            last = file.text.count("\n") + 1
            raise file.error(
                last, "the file ends without its [metadata], so it is cut short. Run poetry lock."
            )
        version = file.toml["metadata"].get("lock-version")
        if str(version).partition(".")[0] not in ("1", "2"):
            raise file.unknown_version("lock-version", version, "versions 1 and 2 of poetry.lock")
    lock = _Lock(file, "package")
    for entry, line in lock.entries:
        with file.entry(line):
            name, source = canonicalize_name(entry["name"]), entry.get("source", {})
            if source.get("type") == "directory":
                lock.add(name, line, None, source["url"])
                continue
            dev = "main" not in entry.get("groups", [entry.get("category", "main")])
            lock.add(name, line, replace(_from_poetry(name, string(entry["version"]), source), dev=dev))
    for index, (entry, line) in enumerate(lock.entries):
        with file.entry(line):
            # One that is not in the file is for a platform or an extra that the project does not use.
            names = entry.get("dependencies", {}).keys()
            lock.nodes[index].needs = [each for name in names for each in lock.matching({"name": name})]
    lock.add_project()
    contents = lock.contents()
    # Poetry's own word goes before what the pyproject.toml suggests.
    packages = [
        entry for (entry, _), node in zip(lock.entries, lock.nodes.values(), strict=False) if node.dependency
    ]
    contents.dependencies = [
        replace(each, dev=False) if "main" in entry.get("groups", [entry.get("category")]) else each
        for each, entry in zip(contents.dependencies, packages, strict=True)
    ]
    return contents


def _from_poetry(name: str, version: str, source: Mapping[str, str]) -> Dependency:
    if source.get("type") == "git":
        return from_git("pypi", name, source["url"], version, source.get("resolved_reference", ""))
    if source.get("type", "legacy") == "legacy":
        return Dependency("pypi", name, version, index=host_of(source.get("url", "")))
    return from_archive("pypi", name, source["url"], version)


def read_pylock(file: File) -> Contents:
    version = file.toml.get("lock-version")
    if str(version).partition(".")[0] != "1":
        raise file.unknown_version("lock-version", version, "version 1 of pylock.toml")
    lock = _Lock(file, "packages")
    for entry, line in lock.entries:
        with file.entry(line):
            name = canonicalize_name(entry["name"])
            folder = entry["directory"]["path"] if "directory" in entry else ""
            lock.add(name, line, None if folder else _from_pylock(name, entry), folder)
    for index, (entry, line) in enumerate(lock.entries):
        with file.entry(line):
            lock.nodes[index].needs = [
                each for need in entry.get("dependencies", []) for each in lock.matching(need)
            ]
    lock.add_project()
    return lock.contents()


def _from_pylock(name: str, entry: Mapping[str, Any]) -> Dependency:
    version = string(entry["version"]) if "version" in entry else None
    if vcs := entry.get("vcs"):
        return from_git("pypi", name, vcs.get("url") or vcs["path"], version, vcs.get("commit-id", ""))
    if archive := entry.get("archive"):
        return from_archive("pypi", name, archive.get("url") or archive["path"], version)
    # pip names no index, only the files.
    files = [*entry.get("wheels", []), entry.get("sdist", {})]
    where = entry.get("index") or files[0].get("url") or files[0].get("path", "")
    if where and not host_of(where):
        return from_archive("pypi", name, where, version)
    return Dependency("pypi", name, version, index=host_of(where))

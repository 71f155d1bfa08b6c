"""pnpm-lock.yaml."""

import os
import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.apps.vet.dependencies.files import File, absolute, shown, string
from surefoot.apps.vet.dependencies.graph import Node, contents_of
from surefoot.apps.vet.dependencies.model import Contents, Dependency, from_git
from surefoot.apps.vet.dependencies.npm import dependency_at

_SECTIONS = ("dependencies", "optionalDependencies", "devDependencies")
_TOOLING = ("configDependencies", "packageManagerDependencies")


def read_pnpm(file: File) -> Contents:
    """A file can have two documents, the first for pnpm's own plugins."""
    nodes: dict[Hashable, Node] = {}
    folders: list[Path] = []
    linked: list[Path] = []
    bundling: list[str] = []
    for number, document in enumerate(filter(None, file.yaml) if any(file.yaml) else [{}]):
        with file.entry():
            version = document.get("lockfileVersion")
            if str(version).partition(".")[0] not in ("6", "9"):
                raise file.unknown_version("lockfileVersion", version, "versions 6 and 9 of pnpm-lock.yaml")
            packages = document.get("packages") or {}
            # In version 6 a package's needs are in its own entry, and a lone project has no `importers`.
            snapshots = packages if version.startswith("6") else document.get("snapshots") or {}
            for path, importer in (document.get("importers") or {".": document}).items():
                folders.append(file.beside(path))
                node = nodes[number, "importer", path] = Node(_name_of(file, path), None)
                _connect(file, node, importer or {}, snapshots, number, file.line_of(path))
                linked += (absolute(folders[-1] / link) for link in _links(importer or {}))
            for key in {
                **dict.fromkeys(packages.keys() - {each.partition("(")[0] for each in snapshots}),
                **snapshots,
            }:
                entry = key if key in packages else key.partition("(")[0]
                with file.entry(line := file.line_of(entry)):
                    node = nodes[number, key] = _node(file, entry, packages[entry], line)
                    _connect(file, node, snapshots.get(key) or {}, snapshots, number, line)
                    bundling += [node.name] * bool(packages[entry].get("bundledDependencies"))
    notes = []
    # A member can be linked by the folder that it is published from.
    members = set(folders) - {file.path.parent}
    outside = [each for each in linked if each not in folders and members.isdisjoint(each.parents)]
    if outside:
        named = ", ".join(sorted({os.path.relpath(each, file.path.parent) for each in outside}))
        notes.append(f"{shown(file.path)} links {named}, but does not list what that brings in.")
    if bundling:
        notes.append(f"{shown(file.path)} does not list what {', '.join(sorted(set(bundling)))} bundles.")
    return replace(contents_of(nodes, "npm"), folders=folders, notes=notes)


def _links(importer: Mapping[str, Any]) -> list[str]:
    references = (
        _reference(each) for section in _SECTIONS for each in (importer.get(section) or {}).values()
    )
    return [each.removeprefix("link:") for each in references if each.startswith("link:")]


def _reference(wanted: Any) -> str:
    return string(wanted["version"] if isinstance(wanted, dict) else wanted)


def _name_of(file: File, importer: str) -> str:
    """The lock file knows the project's own packages only by their folders."""
    manifest = file.beside(importer) / "package.json"
    name = file.tree.open(manifest).json.get("name") if file.tree.is_file(manifest) else None
    return string(name or manifest.parent.name)


def _node(file: File, key: str, entry: Mapping[str, Any], line: int) -> Node:
    named = re.match(r"/?(@?[^@]+)@([^(]*)", key)
    name = string(entry.get("name") or (named and named[1]))
    version = entry.get("version") or (named[2] if named and ":" not in named[2] else None)
    resolution = entry["resolution"]
    if "directory" in resolution:
        return Node(name, None)
    if "repo" in resolution:
        found = from_git("npm", name, resolution["repo"], version, resolution.get("commit", ""))
    elif named and named[2].startswith("runtime:"):
        found = Dependency("npm", name, version, unread="It is a runtime that pnpm downloads, not a package.")
    else:
        found = dependency_at(name, string(resolution.get("tarball", "")), version and string(version))
    return Node(name, file.placed(found, line))


def _connect(
    file: File, node: Node, entry: Mapping[str, Any], snapshots: Mapping[str, Any], number: int, line: int
) -> None:
    for section in (*_SECTIONS, *_TOOLING):
        for name, wanted in (entry.get(section) or {}).items():
            reference = _reference(wanted)
            if reference.startswith("link:"):
                continue
            # An alias refers to a whole key.
            keys = [
                key for key in (f"{name}@{reference}", f"/{name}@{reference}", reference) if key in snapshots
            ]
            if not keys:
                raise file.error(line, f"{name} is needed here, but is not in the file. Run pnpm install.")
            (node.needs if section in _SECTIONS[:2] else node.dev_needs).append((number, keys[0]))

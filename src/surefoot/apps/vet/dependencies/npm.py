"""package.json with its workspaces, and package-lock.json."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from surefoot.apps.vet.addresses import expand_shorthand
from surefoot.apps.vet.dependencies.files import File, listed, string
from surefoot.apps.vet.dependencies.graph import Node, contents_of
from surefoot.apps.vet.dependencies.model import Contents, Dependency, from_archive, from_git, is_archive
from surefoot.apps.vet.registries.npm import declared_licence
from surefoot.apps.vet.web import host_of

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_LOCAL = ("file:", "link:", "portal:", ".", "/", "~/")
_EXACT = re.compile(r"[=v]?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)")
_TARBALL = re.compile(r"(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)\.tgz(?:[?#].*)?")
_MODULES = "node_modules/"


def dependency_at(name: str, where: str, version: str | None) -> Dependency:
    """`where` is an address or a path that a package is fetched from, or empty for the registry."""
    address = expand_shorthand(where)
    if address != where:
        return from_git("npm", name, address, version, where.partition("#")[2])
    if re.match(r"git[+:@]|ssh:", where) or re.search(r"\.git(?:#|$)", where):
        return from_git("npm", name, where, version)
    # A registry's path holds the package's name, beside "-" or "download".
    path = unquote(where) if re.match(r"https?://", where) else ""
    if not where:
        return Dependency("npm", name, version)
    for mark in (f"/{name}/-/", f"/{name}/download/", f"/download/{name}/"):
        before, found, after = path.partition(mark)
        if found and not before.rpartition("/")[2].startswith("@"):
            # npm installs what it downloads, whichever version the entry gives.
            stem, _, rest = after.partition(f"{name.rpartition('/')[2]}-")
            fetched = _TARBALL.fullmatch(rest) if stem[-1:] in ("", "/") else None
            return Dependency("npm", name, fetched[1] if fetched else version, index=host_of(where))
    return from_archive("npm", name, where, version)


def read_manifest(file: File, seen: set[Path]) -> Contents:
    contents, queue = Contents(), [file]
    members: set[tuple[str, str | None]] = set()
    for each in queue:
        with each.entry():
            if name := each.json.get("name"):
                contents.own.append(string(name))
                members |= {(name, None), (name, each.json.get("version"))}
            folders = [path.parent for path in _workspaces(each)]
            contents.dependencies += _listed(each, contents.own, folders)
        for path in (folder / "package.json" for folder in folders):
            if path not in seen and file.tree.is_file(path):
                seen.add(path)
                queue.append(file.tree.open(path))
    # Alone, a package that names itself means an earlier release of itself.
    if len(queue) > 1:
        contents.dependencies = [
            each
            for each in contents.dependencies
            if not each.is_published or (each.name, each.version) not in members
        ]
    return contents


def _workspaces(file: File) -> list[Path]:
    given = file.json.get("workspaces") or []
    patterns = listed(given.get("packages", []) if isinstance(given, dict) else given)
    if file.tree.is_file(pnpm := file.beside("pnpm-workspace.yaml")):
        settings = file.tree.open(pnpm)
        with settings.entry():
            patterns = [
                *patterns,
                *(each for page in settings.yaml if page for each in page.get("packages") or []),
            ]
    wanted = [each for each in patterns if not each.startswith("!")]
    unwanted = [each[1:] for each in patterns if each.startswith("!")]
    return file.tree.members(file.path.parent, "package.json", wanted, unwanted)


def _listed(file: File, own: list[str], folders: list[Path]) -> Iterator[Dependency]:
    for section in _SECTIONS:
        for name, wanted in (file.json.get(section) or {}).items():
            if wanted.startswith("workspace:") or (wanted.startswith(_LOCAL) and not is_archive(wanted)):
                own.append(name)
                if not wanted.startswith("workspace:"):
                    folders.append(file.beside(re.sub(r"^\w+:", "", wanted)))
                continue
            marks = {"dev": section == "devDependencies", "peer": section == "peerDependencies"}
            yield file.placed(_wanted(name, wanted.strip()), file.line_of(name), **marks)


def _wanted(name: str, wanted: str) -> Dependency:
    if alias := re.fullmatch(r"npm:(@?[^@]+)@?(.*)", wanted):
        name, wanted = alias.groups()
    if wanted.startswith("jsr:"):
        return Dependency("npm", name, pin=wanted, unread="It comes from JSR, which vet does not read.")
    if "/" in wanted or is_archive(wanted):
        return dependency_at(name, wanted, None)
    exact = _EXACT.fullmatch(wanted)
    return Dependency("npm", name, exact[1]) if exact else Dependency("npm", name, pin=wanted)


def read_lock(file: File) -> Contents:
    with file.entry():
        version = file.json.get("lockfileVersion")
        if version not in (1, 2, 3):
            raise file.unknown_version("lockfileVersion", version, "versions 1 to 3 of package-lock.json")
        packages = dict(_upgraded(file) if version == 1 else file.json["packages"].items())
    nodes: dict[str, Node] = {}
    links: dict[str, str] = {}
    for path, entry in packages.items():
        with file.entry(line := file.line_of(path, path.rpartition(_MODULES)[2]) if path else 1):
            name = string(entry.get("name") or path.rpartition(_MODULES)[2] or file.path.parent.name)
            if entry.get("link"):
                links[path] = string(entry.get("resolved", ""))
            elif _MODULES not in path:
                nodes[path] = Node(name, None)
            else:
                where = string(entry.get("resolved") or "")
                found = dependency_at(
                    name, where, string(entry["version"]) if not where or "version" in entry else None
                )
                holder = nodes.get(path.rpartition(f"/{_MODULES}")[0])
                if entry.get("inBundle") and not where and holder and holder.dependency:
                    found = replace(found, index=holder.dependency.index)  # It comes inside that download.
                marks = {"licence": declared_licence(entry), "dev": bool(entry.get("dev"))}
                nodes[path] = Node(name, file.placed(found, line, **marks))
    for path, node in list(nodes.items()):
        with file.entry(line := file.line_of(path) if path else 1):
            entry = packages[path]
            for section in _SECTIONS:
                for name in map(string, entry.get(section) or ()):
                    place = _installed(name, path, packages)
                    if (
                        place is None
                        and section == "dependencies"
                        and name not in entry.get(_SECTIONS[2], ())
                    ):
                        unread = f"{node.name} needs it, but the lock file does not hold it. Run npm install."
                        place = f"lacking {name}"
                        nodes[place] = Node(name, file.placed(Dependency("npm", name, unread=unread), line))
                    if place is not None:
                        (node.dev_needs if section == "devDependencies" else node.needs).append(
                            links.get(place, place)
                        )
    folders = [file.beside(path) for path, node in nodes.items() if node.dependency is None]
    return replace(contents_of(nodes, "npm"), folders=[file.path.parent, *folders])


def _installed(name: str, path: str, packages: Mapping[str, Any]) -> str | None:
    """Where Node finds a name from the package at `path`: in the nearest node_modules that has it."""
    while True:
        place = f"{path}/{_MODULES}{name}".lstrip("/")
        if place in packages:
            return place
        if not path:
            return None
        path = path.rpartition("/")[0]


def _upgraded(file: File) -> Iterator[tuple[str, Any]]:
    """The tree of version 1 as the list of version 2. What is direct is in the package.json alone."""
    if file.tree.is_file(manifest := file.beside("package.json")):
        yield "", file.tree.open(manifest).json
    queue = [("", file.json)]
    for parent, holder in queue:
        for name, entry in holder.get("dependencies", {}).items():
            path, version = f"{parent}{_MODULES}{name}", string(entry["version"])
            queue.append((f"{path}/", entry))
            # Version 1 does not say which of them are optional.
            upgraded = {"optionalDependencies": entry.get("requires"), "dev": entry.get("dev")}
            upgraded["inBundle"] = entry.get("bundled")
            if alias := re.fullmatch(r"npm:(@?[^@]+)@(.+)", version):
                name, version = alias.groups()
            if version.startswith("file:") and not is_archive(version):
                yield path, {"link": True, "resolved": version.removeprefix("file:")}
                yield version.removeprefix("file:"), {"name": name}
            elif ":" in version:
                yield path, upgraded | {"name": name, "resolved": version}
            else:
                yield path, upgraded | {"name": name, "version": version, "resolved": entry.get("resolved")}

"""requirements.txt and pyproject.toml, with the files and workspace members that they take in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from surefoot.apps.vet.addresses import without_password
from surefoot.apps.vet.dependencies.files import File, absolute, listed, shown, string
from surefoot.apps.vet.dependencies.model import Contents, Dependency, from_archive, from_git, is_archive
from surefoot.apps.vet.web import host_of

_MAX_DEPTH = 50
_PATH = re.compile(r"[./\\~]|file:|[A-Za-z]:[\\/]|[\w.-]+/[^:@;]*$")
_INDEX = re.compile(r"(?:^|\s)(?:-[if]|--(?:extra-)?index-url|--find-links)[ =]*(\S+)")
_LISTS = ("dependencies", "optional-dependencies")


class PythonManifests:
    """`seen` are the files that have been read, and are not read again."""

    def __init__(self, seen: set[Path]) -> None:
        self._seen = seen
        self._contents = Contents()
        self._depth = 0
        self._names: set[str] = set()

    def read(self, file: File, *, is_pyproject: bool) -> Contents:
        found = list(self._pyproject(file, {}) if is_pyproject else self._requirements(file))
        self._contents.dependencies = [
            each for each in found if not (each.is_published and each.name in self._names)
        ]
        return self._contents

    def _include(self, file: File, path: Path) -> Iterator[File]:
        if path not in self._seen:
            self._seen.add(path)
            self._depth += 1
            if self._depth > _MAX_DEPTH:
                raise file.error(None, f"its includes nest over {_MAX_DEPTH} deep.")
            yield file.tree.open(path)
            self._depth -= 1

    def _requirements(self, file: File, dev: bool = False) -> Iterator[Dependency]:
        # A compiled file lists the indirect ones too, and tells them apart only in its comments.
        is_compiled = re.search(r"#\s*via\b", file.text) is not None
        for each in self._lines(file, dev):
            yield replace(each, direct=None) if is_compiled else each

    def _lines(self, file: File, dev: bool) -> Iterator[Dependency]:
        pieces: list[str] = []
        for number, raw in enumerate([*file.text.split("\n"), ""], 1):
            piece = re.sub(r"(?:^|\s)#.*", "", raw).strip()
            pieces.append(piece.removesuffix("\\"))
            if piece.endswith("\\"):
                continue
            line, first, pieces = " ".join(pieces).strip(), number - len(pieces) + 1, []
            if included := re.fullmatch(r"(?:-r|--requirement)[ =]*(.+)", line):
                yield from self._included(file, included[1].strip("\"'"), first, dev)
            elif line.startswith("-") and (indexes := _INDEX.findall(line)):
                with file.entry(first):
                    hosts = " and ".join(host_of(each) or "a folder" for each in indexes)
                said = f"{shown(file.path)} names the index {hosts}"
                self._contents.notes.append(f"{said}, but not which packages come from it.")
            elif line and (not line.startswith("-") or re.match(r"-e|--editable", line)):
                yield from self._requirement(file, re.split(r"\s--", line)[0], first, dev, {})

    def _included(self, file: File, name: str, line: int, dev: bool) -> Iterator[Dependency]:
        if "://" in name:
            unread = "Requirements are not fetched from an address. Save the file in the project."
            yield file.placed(Dependency("", without_password(name).partition("?")[0], unread=unread), line)
            return
        for other in self._include(file, file.beside(name)):
            yield from self._requirements(other, dev)

    def _requirement(
        self, file: File, text: str, line: int, dev: bool, sources: Mapping[str, list[Any]]
    ) -> Iterator[Dependency]:
        text = re.sub(r"^(?:-e|--editable)[ =]*", "", text.strip())
        try:
            if (
                _PATH.match(text)
                or re.match(r"[\w+]+://|git\+", text)
                or (re.fullmatch(r"[^:@]+", text) and is_archive(text))
            ):
                egg = re.search(r"[#&]egg=([\w.-]+)", text)
                found = self._at(file, egg[1] if egg else "", re.split(r"\s*;\s|\s+;", text)[0], sources)
            else:
                found = self._named(file, Requirement(text), sources)
            yield from (each if each.file else file.placed(each, line, dev=dev) for each in found)
        except InvalidRequirement as error:
            words = without_password(text)[:80]
            if not re.search(r"\{[\w:.-]+\}", text):
                problem = f"{words!r} is not a requirement. Mend it, or give a lock file."
                raise file.error(line, problem) from error
            unread = "It has a placeholder that only its own tool fills in. Vet a lock file."
            yield file.placed(Dependency("", words, unread=unread), line, dev=dev)

    def _named(
        self, file: File, wanted: Requirement, sources: Mapping[str, list[Any]]
    ) -> Iterator[Dependency]:
        name = canonicalize_name(wanted.name)
        if wanted.url:
            yield from self._at(file, name, wanted.url, sources)
            return
        exact = [each.version for each in wanted.specifier if each.operator in ("==", "===")]
        version = exact[0] if exact and "*" not in exact[0] else None
        published = Dependency("pypi", name, version, "" if version else str(wanted.specifier))
        for source in sources.get(name) or [{}]:
            yield from self._sourced(file, published, source, sources)
        if name in sources and all("marker" in source or "extra" in source for source in sources[name]):
            yield published  # Where no condition holds.

    def _sourced(
        self, file: File, published: Dependency, source: Mapping[str, Any], sources: Mapping[str, list[Any]]
    ) -> Iterator[Dependency]:
        """uv and Poetry name a source with the same keys."""
        if "git" in source:
            revision = source.get("rev") or source.get("tag") or source.get("branch") or ""
            yield from_git("pypi", published.name, string(source["git"]), revision=string(revision))
        elif where := source.get("path") or source.get("file") or source.get("url"):
            yield from self._at(file, published.name, string(where), sources)
        elif source.get("workspace"):
            self._contents.own.append(published.name)
        else:
            yield replace(published, index=source.get("host", ""))

    def _at(
        self, file: File, name: str, where: str, sources: Mapping[str, list[Any]]
    ) -> Iterator[Dependency]:
        if re.match(r"git[+:]|ssh:", where) or re.search(r"^https?:.*\.git(?:$|[@#])", where):
            yield from_git("pypi", name, where)
        elif is_archive(where.partition("#")[0]) or re.match(r"(?!file:)[\w+]+://", where):
            yield from_archive("pypi", name, where)
        else:
            # PDM and Hatch have their own words for the project's folder.
            relative = re.sub(
                r"^(?:file:/*\$\{PROJECT_ROOT\}|\{root:uri\})/?|^file:(?://)?|\[.*\]$|#.*", "", where
            )
            yield from self._own_folder(file, name or where, file.beside(relative))

    def _own_folder(self, file: File, name: str, folder: Path) -> Iterator[Dependency]:
        manifest = folder / "pyproject.toml"
        if file.tree.is_file(manifest):
            for other in self._include(file, manifest):
                yield from self._pyproject(other, {})
        else:
            self._contents.own.append(name)
            yield from setup_script(file, folder)

    def _pyproject(self, file: File, inherited: Mapping[str, list[Any]]) -> Iterator[Dependency]:
        data = file.toml
        with file.entry():
            project, tool = data.get("project", {}), data.get("tool", {})
            if name := project.get("name") or tool.get("poetry", {}).get("name"):
                self._names.add(canonicalize_name(name))
                self._contents.own.append(canonicalize_name(name))
            sources = {**inherited, **_sources(file, tool)}
            for group, dev in _groups(data):
                for entry in listed(group):
                    if not isinstance(entry, dict):  # Those include another group.
                        yield from self._requirement(file, string(entry), file.line_of(entry), dev, sources)
            yield from self._poetry(file, tool.get("poetry", {}), project)
            yield from self._dynamic(file, project, tool)
            if builders := listed(data.get("build-system", {}).get("requires", [])):
                named = without_password(", ".join(builders))
                self._contents.notes.append(f"Not judged, as only for building: {named}.")
            if "pixi" in tool:
                unread = "vet does not read [tool.pixi]. Export it as CycloneDX."
                yield file.placed(Dependency("", "tool.pixi", pin=str(tool["pixi"]), unread=unread), 1)
            workspace = tool.get("uv", {}).get("workspace", {})
            patterns = [listed(workspace.get(key, [])) for key in ("members", "exclude")]
            for path in file.tree.members(file.path.parent, "pyproject.toml", *patterns):
                for member in self._include(file, path):
                    yield from self._pyproject(member, sources)

    def _poetry(
        self, file: File, poetry: Mapping[str, Any], project: Mapping[str, Any]
    ) -> Iterator[Dependency]:
        # For a name that [project] lists, Poetry's own table only adds a source.
        main = {
            name: each
            for name, each in poetry.get("dependencies", {}).items()
            if not _mentions(project, name)
        }
        tables = [(main, False), (poetry.get("dev-dependencies", {}), True)]
        tables += [
            (group.get("dependencies", {}), name != "main") for name, group in poetry.get("group", {}).items()
        ]
        for table, dev in tables:
            for name, wanted in table.items():
                for source in _poetry_sources(poetry, wanted) if name != "python" else ():
                    limits = string(source.get("version", "")).strip()
                    exact = re.fullmatch(r"(?:==?)? *(\d[\w.!+-]*)", limits)
                    published = Dependency(
                        "pypi", canonicalize_name(name), exact[1] if exact else None, limits
                    )
                    for each in self._sourced(file, published, source, {}):
                        yield each if each.file else file.placed(each, file.line_of(name), dev=dev)

    def _dynamic(
        self, file: File, project: Mapping[str, Any], tool: Mapping[str, Any]
    ) -> Iterator[Dependency]:
        setuptools = tool.get("setuptools", {}).get("dynamic", {})
        hatch = tool.get("hatch", {}).get("metadata", {}).get("hooks", {}).get("requirements_txt", {})
        extras = [each["file"] for each in setuptools.get(_LISTS[1], {}).values()]
        named = {
            _LISTS[0]: [setuptools.get(_LISTS[0], {}).get("file"), hatch.get("files"), hatch.get("filename")],
            _LISTS[1]: [*extras, *hatch.get(_LISTS[1], {}).values()],
        }
        for field in _LISTS:
            if field not in listed(project.get("dynamic", [])):
                continue
            names = [
                name for each in named[field] if each for name in ([each] if isinstance(each, str) else each)
            ]
            for name in names:
                yield from self._included(file, name, file.line_of(field), False)
            if not names and "dependencies" not in tool.get("poetry", {}):
                unread = f'Its "{field}" are dynamic, and only a build would tell them. Vet a lock file.'
                yield file.placed(Dependency("", shown(file.path), unread=unread), file.line_of("dynamic"))
        if not project and "poetry" not in tool:
            yield from setup_script(file, file.path.parent)


def setup_script(file: File, folder: Path) -> Iterator[Dependency]:
    """Names the files in a folder that list its dependencies for a build alone."""
    for path in filter(file.tree.is_file, (folder / "setup.py", folder / "setup.cfg")):
        script = file.tree.open(path)
        if found := re.search(r"install_requires|extras_require", script.text):
            unread = "It lists dependencies for a build, which vet does not run. Vet a lock file."
            line = script.text.count("\n", 0, found.start()) + 1
            yield script.placed(Dependency("", shown(path), pin=script.text, unread=unread), line)


def _groups(data: Mapping[str, Any]) -> Iterator[tuple[Any, bool]]:
    """Each list of requirements, and whether it is for development."""
    project, tool = data.get("project", {}), data.get("tool", {})
    flit = tool.get("flit", {}).get("metadata", {})
    shipped = [
        project.get("dependencies", []),
        *project.get("optional-dependencies", {}).values(),
        flit.get("requires", []),
        *flit.get("requires-extra", {}).values(),
    ]
    environments = tool.get("hatch", {}).get("envs", {}).values()
    development = [
        *data.get("dependency-groups", {}).values(),
        *(tool.get(name, {}).get("dev-dependencies", []) for name in ("uv", "rye")),
        *tool.get("pdm", {}).get("dev-dependencies", {}).values(),
        *(each.get(key, []) for each in environments for key in ("dependencies", "extra-dependencies")),
    ]
    yield from ((group, False) for group in shipped)
    yield from ((group, True) for group in development)


def _mentions(project: Mapping[str, Any], name: str) -> bool:
    names = (re.match(r"\s*([\w.-]*)", each) for each in project.get("dependencies", []))
    return any(found and canonicalize_name(found[1]) == canonicalize_name(name) for found in names)


def _poetry_sources(poetry: Mapping[str, Any], wanted: Any) -> list[dict[str, Any]]:
    hosts = {each["name"]: host_of(each.get("url", "")) for each in poetry.get("source", [])}
    choices = wanted if isinstance(wanted, list) else [wanted]
    tables = [{"version": each} if isinstance(each, str) else each for each in choices]
    return [{**each, "host": hosts.get(each.get("source"), "")} for each in tables]


def _sources(file: File, tool: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Where uv or Poetry takes each name from, with any path made whole, since members inherit them."""
    uv, poetry = tool.get("uv", {}), tool.get("poetry", {})
    hosts = {each["name"]: host_of(each["url"]) for each in uv.get("index", []) if "name" in each}
    found = {name: _poetry_sources(poetry, wanted) for name, wanted in poetry.get("dependencies", {}).items()}
    for name, given in uv.get("sources", {}).items():
        choices = given if isinstance(given, list) else [given]
        found[name] = [
            {**each, "host": hosts.get(each.get("index"), each.get("index", ""))} for each in choices
        ]
    for source in (source for choices in found.values() for source in choices):
        if "path" in source and not is_archive(source["path"]):
            source["path"] = str(absolute(file.path.parent / source["path"]))
    return {canonicalize_name(name): choices for name, choices in found.items()}

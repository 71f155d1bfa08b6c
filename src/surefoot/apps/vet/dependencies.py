"""The packages that a requirements.txt, pyproject.toml or package.json depends on."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from surefoot import InputError
from surefoot.apps.vet.addresses import without_password
from surefoot.apps.vet.packages import expand_shorthand
from surefoot.apps.vet.targets import Target
from surefoot.text.decoding import decode

_MAX_BYTES = 5_000_000
_NPM_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_KINDS = "requirements.txt, pyproject.toml or package.json"


def read_dependencies(path: Path) -> list[Target]:
    """Each direct dependency once, in the file's order, but for those that are folders of the project."""
    reader = _Reader()
    try:
        targets = list(dict.fromkeys(reader.read(path)))
    except (tomllib.TOMLDecodeError, json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} cannot be parsed: {error}. Mend it and try again.") from error
    except (AttributeError, TypeError) as error:
        raise InputError(f"{path} does not list dependencies in the way of a {_KINDS}.") from error
    if not targets:
        raise InputError(f"{path} lists no dependencies. Give a {_KINDS} that does.")
    return targets


@dataclass
class _Reader:
    seen: set[Path] = field(default_factory=set)

    def read(self, path: Path) -> Iterator[Target]:
        if path.resolve() in self.seen:
            return
        self.seen.add(path.resolve())
        text = _text(path)
        if path.suffix.lower() == ".json":
            yield from _package_json(json.loads(text))
        elif path.suffix.lower() == ".toml":
            yield from _pyproject(tomllib.loads(text), path)
        else:
            yield from self._requirements(text, path)

    def _requirements(self, text: str, path: Path) -> Iterator[Target]:
        pieces = []
        for number, raw in enumerate([*text.splitlines(), ""], 1):
            piece = re.sub(r"(?:^|\s)#.*", "", raw).strip()
            pieces.append(piece.removesuffix("\\"))
            if piece.endswith("\\"):
                continue
            line, pieces = re.sub(r"^(?:-e|--editable)[ =]*", "", " ".join(pieces).strip()), []
            if included := re.fullmatch(r"(?:-r|--requirement)[ =]*(.+)", line):
                yield from self.read(path.parent / included[1].strip("\"'"))
            elif line and not line.startswith("-"):
                yield from _requirement(re.split(r"\s--", line)[0], f"{path}, line {number}")


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Give a {_KINDS}.") from error
    if len(data) > _MAX_BYTES:
        raise InputError(f"{path} is over {_MAX_BYTES // 10**6} MB, too large for a {_KINDS}.")
    if (text := decode(data)) is None:
        raise InputError(f"{path} is not text. Give a {_KINDS}.")
    return text


def _requirement(text: str, place: str) -> Iterator[Target]:
    if re.match(r"[./\\~]|file:|[A-Za-z]:[\\/]", text) or re.fullmatch(r"[^:@]+\.(?:whl|tar\.gz|zip)", text):
        return
    if re.match(r"[\w+]+://|git\+", text):
        yield _at(text.split()[0])
        return
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        shown = without_password(text)[:80]
        raise InputError(f"{place}: {shown!r} is not a requirement. Mend it, or give a {_KINDS}.") from error
    url = requirement.url or ""
    if url.startswith("git+"):
        yield _at(url)
    elif not url.startswith("file:"):
        yield Target(f"pypi:{canonicalize_name(requirement.name)}")


def _at(url: str) -> Target:
    """A dependency that is installed straight from an address, without its revision."""
    address = re.sub(r"(://[^/]+/[^@#]*)[@#].*", r"\1", without_password(url).removeprefix("git+"))
    return Target(address, trusted=False)


def _pyproject(data: dict[str, Any], path: Path) -> Iterator[Target]:
    project, tool = data.get("project", {}), data.get("tool", {})
    poetry = tool.get("poetry", {})
    own = {project.get("name", "")} | {
        name
        for name, source in tool.get("uv", {}).get("sources", {}).items()
        if "workspace" in source or "path" in source
    }
    ours = {Target(f"pypi:{canonicalize_name(name)}") for name in own}
    groups = [
        project.get("dependencies", []),
        *project.get("optional-dependencies", {}).values(),
        *data.get("dependency-groups", {}).values(),
    ]
    for group in groups:
        if not isinstance(group, list):
            raise TypeError(group)
        for entry in group:
            if isinstance(entry, str):  # The others include another group.
                yield from (each for each in _requirement(entry.strip(), str(path)) if each not in ours)
    tables = [poetry.get("dependencies", {}), poetry.get("dev-dependencies", {})]
    for table in (*tables, *(group.get("dependencies", {}) for group in poetry.get("group", {}).values())):
        for name, wanted in table.items():
            details = wanted if isinstance(wanted, dict) else {}
            if "git" in details:
                yield _at(details["git"])
            elif name != "python" and "path" not in details:
                yield Target(f"pypi:{canonicalize_name(name)}")


def _package_json(data: dict[str, Any]) -> Iterator[Target]:
    for section in _NPM_SECTIONS:
        for name, wanted in (data.get(section) or {}).items():
            if wanted.startswith(("file:", "link:", "workspace:", "portal:", ".", "/", "~/")):
                continue
            address = expand_shorthand(wanted)
            if wanted.startswith("npm:"):
                yield Target(re.sub(r"(?<=[^:])@.*", "", wanted))
            elif address.startswith("git") or address != wanted or ".git" in address:
                yield _at(address)
            else:
                yield Target(f"npm:{name}")

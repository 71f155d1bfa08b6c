"""Which files list dependencies, and which reader each one needs."""

import re
from collections.abc import Collection
from pathlib import Path

from surefoot.apps.vet.dependencies.files import File
from surefoot.apps.vet.dependencies.model import Contents

LOCK = re.compile(
    r"uv\.lock|poetry\.lock|pylock\.(?:[^.]+\.)?toml|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml"
)
BOM = re.compile(r"(?:s?bom|.+\.cdx)\.(?:json|xml)")
MANIFEST = re.compile(r"pyproject\.toml|package\.json|[\w.-]*[Rr]equirements[\w.-]*\.(?:txt|in|lock)")
SETUP = ("setup.py", "setup.cfg")
_OTHER_MANIFESTS = {
    "Cargo.toml": "Cargo.lock",
    "Gemfile": "Gemfile.lock",
    "composer.json": "composer.lock",
    "deno.json": "deno.lock",
    "mix.exs": "mix.lock",
    "pubspec.yaml": "pubspec.lock",
    "Package.swift": "Package.resolved",
    "Podfile": "Podfile.lock",
    "pixi.toml": "pixi.lock",
}
OTHER = re.compile(
    r"yarn\.lock|bun\.lockb?|deno\.lock|pdm\.lock|pixi\.lock|Pipfile(?:\.lock)?|conda-lock\.yml|environment\.ya?ml"
    r"|Cargo\.lock|go\.mod|Gemfile\.lock|composer\.lock|pom\.xml|build\.gradle(?:\.kts)?|packages\.lock\.json"
    r"|mix\.lock|pubspec\.lock|Package\.resolved|Podfile\.lock|conan\.lock|renv\.lock"
    rf"|.+\.(?:cs|fs|vb)proj|build\.sbt|{'|'.join(map(re.escape, _OTHER_MANIFESTS))}"
)
"""Those of other tools, which are named and not read."""

NOT_READ = "vet does not read this kind of file. Export it as CycloneDX, pylock.toml or pinned requirements."


def is_manifest(path: Path) -> bool:
    in_folder = path.suffix in (".txt", ".in") and "requirements" in path.parts[-3:-1]
    return in_folder or bool(MANIFEST.fullmatch(path.name))


def is_superseded(path: Path, found: Collection[Path]) -> bool:
    """Whether what was compiled or locked from it is among the files found."""
    if path.suffix == ".in":
        return any(each.parent == path.parent and each.suffix == ".txt" for each in found)
    lock = _OTHER_MANIFESTS.get(path.name)
    return lock is not None and any(folder / lock in found for folder in path.parents)


def is_known(path: Path) -> bool:
    return (
        is_manifest(path)
        or path.name in SETUP
        or any(each.fullmatch(path.name) for each in (LOCK, BOM, OTHER))
    )


def read(file: File, seen: set[Path]) -> Contents:
    """By the file's name or, since a copy can have any, by what is in it."""
    from surefoot.apps.vet.dependencies import cyclonedx, npm, python_locks
    from surefoot.apps.vet.dependencies.pnpm import read_pnpm
    from surefoot.apps.vet.dependencies.python_manifests import PythonManifests, setup_script

    name, suffix, opening = file.path.name, file.path.suffix.lower(), file.text.lstrip()[:1]
    if name in SETUP:
        return Contents(list(setup_script(file, file.path.parent)))
    if suffix == ".json" or opening == "{":
        with file.entry():
            keys = file.json.keys()
        if "spdxVersion" in keys:
            raise file.error(None, f"this is an SPDX document. {NOT_READ}")
        if "bomFormat" in keys or BOM.fullmatch(name):
            return cyclonedx.read_json(file)
        if "lockfileVersion" in keys or LOCK.fullmatch(name):
            return npm.read_lock(file)
        return npm.read_manifest(file, seen)
    if suffix == ".xml":
        return cyclonedx.read_xml(file)
    if suffix in (".yaml", ".yml"):
        return read_pnpm(file)
    if suffix == ".toml" or LOCK.fullmatch(name) or re.search(r"(?m)^\[\[packages?\]\]", file.text):
        if name == "poetry.lock" or (name != "uv.lock" and {"package", "metadata"} <= file.toml.keys()):
            return python_locks.read_poetry(file)
        if name.startswith("pylock.") or "lock-version" in file.toml:
            return python_locks.read_pylock(file)
        if suffix != ".toml":
            return python_locks.read_uv(file)
    return PythonManifests(seen).read(file, is_pyproject=suffix == ".toml")

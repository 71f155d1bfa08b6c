"""The files of a project, on disk or at a commit, and errors that name the place in one."""

import json
import os
import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from surefoot import InputError
from surefoot.apps.vet.dependencies.model import Dependency
from surefoot.apps.vet.sources.git import git
from surefoot.text.decoding import decode

_MAX_MANIFEST_BYTES = 5_000_000
_MAX_LOCK_BYTES = 30_000_000
_MAX_DEPTH = 100
_MAX_PATTERNS = 10_000
_INSTALLED = ("node_modules", "bower_components", "site-packages", "__pycache__")
_WORD = re.compile(r"""(?m)"([^"\n]*)"|'([^'\n]*)'|^[ \t]*([^\s"'#]+?)(?::(?= |$)|[ \t]*=)""")


def absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def shown(path: Path) -> str:
    """From the working folder, if it is inside that."""
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else str(path)


class Tree(ABC):
    """Paths are absolute."""

    @abstractmethod
    def read(self, path: Path, limit: int) -> bytes:
        """At least `limit` bytes, if it has them. Raises `OSError`."""

    @abstractmethod
    def is_file(self, path: Path) -> bool: ...

    @abstractmethod
    def walk(self, folder: Path) -> list[Path]:
        """The files under a folder, but for installed packages and hidden folders."""

    def open(self, path: Path) -> "File":
        is_manifest = path.name in ("pyproject.toml", "package.json") or path.suffix in (".txt", ".in")
        limit = _MAX_MANIFEST_BYTES if is_manifest else _MAX_LOCK_BYTES
        try:
            data = self.read(path, limit + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{shown(path)} cannot be read: {cause}. Check its name.") from error
        if len(data) > limit:
            raise InputError(
                f"{shown(path)} is over {limit // 10**6} MB, too large for a list of dependencies."
            )
        if (text := _decoded(data)) is None:
            raise InputError(f"{shown(path)} is not text. Give a lock file or a manifest.")
        return File(self, path, re.sub(r"\r\n?", "\n", text))

    def members(
        self, folder: Path, name: str, patterns: Sequence[str], but: Sequence[str] = ()
    ) -> list[Path]:
        """The manifests called `name` in the folders that a workspace's patterns match."""

        def matches(path: Path, globs: Sequence[str]) -> bool:
            return any(
                glob(each).fullmatch(f"{path.parent.relative_to(folder).as_posix()}/") for each in globs
            )

        patterns, but = _without_braces(patterns), _without_braces(but)
        found = [path for path in self.walk(folder) if path.name == name] if patterns else []
        named = [absolute(folder / each / name) for each in patterns if "*" not in each]
        matching = [path for path in found if matches(path, patterns) and not matches(path, but)]
        return sorted({*matching, *filter(self.is_file, named)})


def _decoded(data: bytes) -> str | None:
    """Guessing the encoding is slow, and nearly every file is UTF-8."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    return decode(data)


def _without_braces(patterns: Sequence[str]) -> list[str]:
    """`{a,b}/*` as `a/*` and `b/*`."""
    queue, plain = list(patterns), []
    for pattern in queue:
        if len(queue) > _MAX_PATTERNS:
            raise ValueError(pattern)
        if found := re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", pattern):
            queue += (found[1] + choice + found[3] for choice in found[2].split(","))
        else:
            plain.append(pattern)
    return plain


def glob(pattern: str) -> re.Pattern[str]:
    """For a path with a slash at its end."""
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    plain = [re.sub(r"(?:\\\*)+", "[^/]*", re.escape(part)).replace(r"\?", "[^/]") + "/" for part in parts]
    return re.compile(
        "".join("(?:.*/)?" if part == "**" else each for part, each in zip(parts, plain, strict=True))
    )


def _is_searched(name: str) -> bool:
    return not name.startswith(".") and name not in _INSTALLED


class Disk(Tree):
    def read(self, path: Path, limit: int) -> bytes:
        with path.open("rb") as file:
            return file.read(limit)

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path)

    def walk(self, folder: Path) -> list[Path]:
        def refuse(error: OSError) -> None:
            raise InputError(f"{shown(Path(error.filename))} cannot be searched: {error.strerror}.")

        found: list[Path] = []
        for parent, folders, names in os.walk(folder, onerror=refuse):
            is_environment = "pyvenv.cfg" in names or "conda-meta" in folders
            folders[:] = [] if is_environment and parent != str(folder) else filter(_is_searched, folders)
            found += (Path(parent, name) for name in names if not name.startswith("."))
        return found


class Commit(Tree):
    """The repository at `root`, as it was."""

    def __init__(self, root: Path, commit: str) -> None:
        self._root = root
        entries = (each.partition("\t") for each in git(root, "ls-tree", "-r", "-z", commit).split("\0"))
        self._blobs = {root / path: about.split()[2] for about, _, path in entries if about.startswith("100")}

    def read(self, path: Path, limit: int) -> bytes:
        if path not in self._blobs:
            raise FileNotFoundError("it was not committed")
        return git(self._root, "cat-file", "blob", self._blobs[path]).encode()

    def is_file(self, path: Path) -> bool:
        return path in self._blobs

    def walk(self, folder: Path) -> list[Path]:
        inside = (path for path in self._blobs if path.is_relative_to(folder))
        return [path for path in inside if all(map(_is_searched, path.relative_to(folder).parts))]


class File:
    def __init__(self, tree: Tree, path: Path, text: str) -> None:
        self.tree, self.path, self.text = tree, path, text

    def beside(self, relative: str) -> Path:
        return absolute(self.path.parent / relative)

    def error(self, line: int | None, problem: str) -> InputError:
        return InputError(f"{shown(self.path)}{f', line {line}' if line else ''}: {problem}")

    def unknown_version(self, field: str, found: object, known: str) -> InputError:
        said = f"it has no {field}" if found is None else f"its {field} is {str(found)[:40]}"
        return self.error(None, f"{said}, and vet reads {known}. Lock again, or export a CycloneDX file.")

    def placed(self, dependency: Dependency, line: int, **changes: Any) -> Dependency:
        return replace(dependency, file=self.path, line=line, **changes)

    @contextmanager
    def entry(self, line: int | None = None) -> Iterator[None]:
        """Whatever is not of the shape that its format gives it is reported with its line."""
        try:
            yield
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            lack = f" ({error} is missing)" if isinstance(error, KeyError) else ""
            problem = (
                f"this does not list dependencies in the way of its format{lack}. Mend it, or lock again."
            )
            raise self.error(line, problem) from error

    def line_of(self, *words: str) -> int:
        """The first line on which one of these is a whole key or string."""
        return next((self._words[word] for word in words if word in self._words), 1)

    def lines_of(self, header: str) -> Iterator[int]:
        """The line of each TOML table with this header, and then line 1 for any that are written inline."""
        yield from (number for number, line in enumerate(self.text.split("\n"), 1) if line.strip() == header)
        while True:
            yield 1

    @cached_property
    def _words(self) -> dict[str, int]:
        found: dict[str, int] = {}
        for number, line in enumerate(self.text.split("\n"), 1):
            for match in _WORD.finditer(line[:2000]):
                found.setdefault(match[1] or match[2] or match[3] or "", number)
        return found

    @cached_property
    def json(self) -> Any:
        with self._parsing():
            return json.loads(self.text)

    @cached_property
    def toml(self) -> dict[str, Any]:
        with self._parsing():
            return tomllib.loads(self.text)

    @cached_property
    def yaml(self) -> list[Any]:
        """Each document, with every scalar as a string."""
        import yaml

        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        try:
            depth = 0
            for event in yaml.parse(self.text, loader):  # Too deep a nest would crash the C loader.
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                    event, yaml.CollectionEndEvent
                )
                is_alias = isinstance(event, yaml.AliasEvent) and self.path.name != "pnpm-workspace.yaml"
                if depth > _MAX_DEPTH or is_alias:
                    line = event.start_mark.line + 1 if event.start_mark else None
                    raise self.unparsed(line, "no lock file has aliases or nests so deep")
            return list(yaml.load_all(self.text, loader))
        except yaml.MarkedYAMLError as error:
            raise self.unparsed(
                error.problem_mark.line + 1 if error.problem_mark else None, error.problem
            ) from error
        except yaml.YAMLError as error:
            raise self.unparsed(None, error) from error

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            raise self.unparsed(error.lineno, error.msg) from error
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            line = re.match(r"line (\d+)", place)
            raise self.unparsed(int(line[1]) if line else self.text.count("\n") + 1, cause) from error
        except (RecursionError, ValueError) as error:
            raise self.unparsed(None, "it nests too deep, or has a number too long") from error

    def unparsed(self, line: int | None, cause: object) -> InputError:
        if conflict := re.search(r"(?m)^<{7} ", self.text):
            line, cause = self.text.count("\n", 0, conflict.start()) + 1, "a merge conflict is not resolved"
        return self.error(line, f"this cannot be parsed: {cause}. Mend it and try again.")


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def listed(value: object) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(value)
    return value

"""What a team will not ship, from `[tool.surefoot.vet]` or a file of its own."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from surefoot import InputError
from surefoot.apps.vet import licences
from surefoot.apps.vet.dependencies.files import Disk, File, absolute, shown
from surefoot.apps.vet.dependencies.model import Dependency, normal
from surefoot.apps.vet.gate import severity
from surefoot.apps.vet.rubric import THRESHOLDS, Level, slug

T = TypeVar("T")

CHECKS = ("level", "deprecated", "advisory", "licence")
_FILE = "surefoot-vet.toml"
_KEYS = ("fail-below", "fail-severity", "licences", "skip-dev", "exclude", "exceptions")
_EXCEPTION_KEYS = ("package", "version", "advisory", "check", "reason", "until")


@dataclass(frozen=True, slots=True)
class Exemption:
    """An exception. An empty field matches anything."""

    package: str
    version: str
    advisory: str
    check: str
    reason: str
    until: date

    def covers(self, dependency: Dependency, check: str, ids: Collection[str]) -> bool:
        prefix = f"{dependency.ecosystem}:"
        name = normal(dependency.ecosystem, self.package.removeprefix(prefix))
        named = (
            name == normal(dependency.ecosystem, dependency.name) or self.package == dependency.target.text
        )
        return (
            (named or not self.package)
            and self.version in ("", dependency.version)
            and self.check in ("", check)
            and (not self.advisory or self.advisory.lower() in map(str.lower, ids))
        )


@dataclass(frozen=True, slots=True)
class Policy:
    """None stands for a check that fails nothing."""

    fail_below: Level | None = None
    fail_severity: str | None = None
    licences: tuple[str, ...] | None = None
    skip_dev: bool = False
    exclude: tuple[Path, ...] = ()
    exceptions: tuple[Exemption, ...] = ()
    file: Path | None = None

    @property
    def can_fail(self) -> bool:
        return bool(self.fail_below or self.fail_severity or self.licences is not None)


def read_policy(named: Path | None, paths: Sequence[Path]) -> Policy:
    """That in the named file, or else the nearest one above the dependencies, within their repository."""
    if named is not None:
        policy = _in_file(absolute(named), is_own=named.name != "pyproject.toml")
        if policy is None:
            raise InputError(f"{named} has no [tool.surefoot.vet] table. Add one, or leave out --policy.")
        return policy
    found = {policy.file: policy for path in paths if (policy := next(_above(absolute(path)), None))}
    if len(found) > 1:
        files = " and ".join(shown(file) for file in found if file)
        raise InputError(f"{files} each hold a policy. Choose one with --policy.")
    return next(iter(found.values()), Policy())


def _above(path: Path) -> Iterator[Policy]:
    folders = [folder for folder in (path, *path.parents) if folder.is_dir()]
    root = next((folder for folder in folders if (folder / ".git").exists()), None)
    top = root or (Path.cwd() if Path.cwd() in folders else folders[0])
    for folder in folders[: folders.index(top) + 1]:
        files = filter(Path.is_file, (folder / _FILE, folder / "pyproject.toml"))
        found = [policy for file in files if (policy := _in_file(file, is_own=file.name == _FILE))]
        if len(found) > 1:
            raise InputError(
                f"{shown(folder / _FILE)} and the pyproject.toml beside it each hold a policy. Keep one."
            )
        yield from found


def _in_file(path: Path, *, is_own: bool) -> Policy | None:
    file = Disk().open(path)
    if not is_own and "surefoot" not in file.text:
        return None
    table: Any = file.toml
    if not is_own or "tool" in table:
        for key in ("tool", "surefoot", "vet"):
            table = table.get(key) if isinstance(table, dict) else None
    if table is None and not is_own:
        tool = file.toml.get("tool")
        if any(key.startswith("surefoot") for key in (*file.toml, *(tool if isinstance(tool, dict) else ()))):
            raise file.error(
                None, "a table is named for surefoot, but a policy is read from [tool.surefoot.vet]."
            )
        return None
    if is_own and "tool" in file.toml and (stray := [key for key in file.toml if key != "tool"]):
        problem = (
            f"{stray[0]} is outside [tool.surefoot.vet]. In this file, leave out that prefix everywhere."
        )
        raise file.error(file.line_of(stray[0]), problem)
    if not (file.toml if table is None else table):
        raise file.error(None, "the policy is empty, so everything would pass. Give it a rule, or remove it.")
    settings = _Table(file, file.toml if table is None else table, _KEYS, None)
    exceptions = zip(settings.get("exceptions", list, "a list of tables") or (), _headers(file), strict=False)
    allowed = settings.strings("licences")
    return Policy(
        fail_below=settings.choice("fail-below", {level.slug: level for level in THRESHOLDS}, slug),
        fail_severity=settings.choice(
            "fail-severity", {name: name for name in severity.SEVERITIES}, severity.named
        ),
        licences=None if allowed is None else tuple(_licence(settings, name) for name in allowed),
        skip_dev=bool(settings.get("skip-dev", bool, "true or false")),
        exclude=tuple(path.parent / pattern for pattern in settings.strings("exclude") or ()),
        exceptions=tuple(_exemption(_Table(file, each, _EXCEPTION_KEYS, line)) for each, line in exceptions),
        file=path,
    )


def _headers(file: File) -> Iterator[int]:
    inline = file.line_of("exceptions")
    header = "[[tool.surefoot.vet.exceptions]]" if "surefoot.vet" in file.text else "[[exceptions]]"
    return (inline if line == 1 else line for line in file.lines_of(header))


class _Table:
    """A key that is not known is refused, since a mistyped rule would let everything pass."""

    def __init__(self, file: File, table: object, keys: Sequence[str], line: int | None) -> None:
        self._file, self._line = file, line
        if not isinstance(table, dict):
            self.refuse("vet", f"{table!r} should be a table with {', '.join(keys)}.")
        self._values: dict[str, Any] = {}
        for given, value in table.items():
            key = given.replace("_", "-").replace("license", "licence")
            if key not in keys:
                close = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(key, keys, 1))
                self.refuse(given, f"{given} is not a setting here.{close or f' They are {_and(keys)}.'}")
            if key in self._values:
                self.refuse(given, f"{key} is set twice, in two spellings. Keep one.")
            self._values[key] = value

    def refuse(self, word: str, problem: str) -> NoReturn:
        raise self._file.error(self._line or self._file.line_of(word), problem)

    def get(self, key: str, kind: type[T], described: str) -> T | None:
        value = self._values.get(key)
        if value is not None and not isinstance(value, kind):
            self.refuse(key, f"{key} must be {described}, but is {value!r}.")
        return value

    def text(self, key: str) -> str:
        return (self.get(key, str, "text in quotes") or "").strip()

    def strings(self, key: str) -> list[str] | None:
        values = self.get(key, list, "a list of strings")
        if not all(isinstance(value, str) for value in values or ()):
            self.refuse(key, f"{key} must be a list of strings, but is {values!r}.")
        return values

    def choice(self, key: str, choices: Mapping[str, T], normalise: Callable[[str], str]) -> T | None:
        if key not in self._values:
            return None
        if normalise(self.text(key)) not in choices:
            self.refuse(key, f'{key} is "{self.text(key)}", but must be one of {", ".join(choices)}.')
        return choices[normalise(self.text(key))]

    def day(self, key: str) -> date | None:
        value = self._values.get(key)
        try:
            value = date.fromisoformat(value.strip()) if isinstance(value, str) else value
        except ValueError:
            self.refuse(key, f'{key} is "{value}". Write it as a date, such as 2030-01-31.')
        if value is not None and not isinstance(value, date):
            self.refuse(key, f"{key} is {value!r}. Write it as a date, such as 2030-01-31.")
        return value.date() if isinstance(value, datetime) else value


def _and(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _licence(settings: _Table, name: str) -> str:
    found = licences.spdx(name)
    if found is None or re.search(r" (?:AND|OR) ", found):
        settings.refuse(
            name, f'"{name}" is not the SPDX identifier of one licence, such as MIT or BSD-3-Clause.'
        )
    return found


def _exemption(table: _Table) -> Exemption:
    package, advisory, reason = map(table.text, ("package", "advisory", "reason"))
    until = table.day("until")
    if not (package or advisory):
        table.refuse("", "this exception names neither a package nor an advisory. Give one, or both.")
    if not reason or until is None:
        table.refuse("", f"the exception for {package or advisory} needs a reason and an end date (until).")
    check = table.choice(
        "check", {name: name for name in CHECKS}, lambda name: name.replace("license", "licence")
    )
    return Exemption(package, table.text("version"), advisory, check or "", reason, until)

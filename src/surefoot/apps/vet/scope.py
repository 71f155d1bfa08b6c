"""Which repositories the tools may read: those that the person named, whatever a README or a model says."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from surefoot import ToolError
from surefoot.apps.vet.addresses import parse_address, without_password
from surefoot.apps.vet.registries import REGISTRIES
from surefoot.apps.vet.targets import OWNER_AND_NAME, Target
from surefoot.apps.vet.vetter import Vetter

_ASKS_FOR_VERDICT = re.compile(r"\b(?:(?:un)?maintained|abandoned|vet|healthy|alive|dead)\b", re.IGNORECASE)


class Scope(Protocol):
    """`messages` are what the person has written, oldest first."""

    guesses: bool
    """What is asked, and of which target, is read from the person's words, and may be wrong."""

    def parameter(self) -> dict[str, Any] | None:
        """The schema of the tools' `repo`, or None if there is no choice to make."""

    def resolve(self, repo: str | None, messages: Sequence[str]) -> Target:
        """Raises `ToolError` for a repository that was not named."""

    def in_question(self, messages: Sequence[str]) -> list[Target]:
        """Those that the latest message is about, as far as code can tell."""

    def wants_verdict(self, messages: Sequence[str]) -> bool: ...

    def vetter(self, messages: Sequence[str]) -> Vetter: ...


class Listed:
    """The targets on a command line."""

    guesses = False

    def __init__(self, vetter: Vetter, targets: Sequence[Target], *, judge: bool) -> None:
        self._vetter = vetter
        self._targets = {target.text: target for target in targets}
        self._judge = judge

    def parameter(self) -> dict[str, Any] | None:
        return {"type": "string", "enum": list(self._targets)} if len(self._targets) > 1 else None

    def resolve(self, repo: str | None, messages: Sequence[str]) -> Target:
        return self._targets[repo or next(iter(self._targets))]  # The schema lets no other through.

    def in_question(self, messages: Sequence[str]) -> list[Target]:
        return list(self._targets.values()) if len(self._targets) == 1 else []

    def wants_verdict(self, messages: Sequence[str]) -> bool:
        return self._judge and len(messages) == 1

    def vetter(self, messages: Sequence[str]) -> Vetter:
        return self._vetter


class Mentioned:
    """The targets in a conversation."""

    guesses = True

    def __init__(self, home: Path) -> None:
        self._home = home
        self._latest: dict[tuple[str, ...], Vetter] = {}

    def parameter(self) -> dict[str, Any] | None:
        described = (
            "The repository as the user wrote it: OWNER/NAME, an address, a path, pypi:NAME or npm:NAME."
        )
        return {"type": "string", "description": described}

    def resolve(self, repo: str | None, messages: Sequence[str]) -> Target:
        wanted = _canonical(repo or "")
        registry, _, package = wanted.partition(":")
        for word in (word for message in reversed(messages) for word in _words(message)):
            if _canonical(word) == wanted:
                return Target(word)
            if registry in REGISTRIES and word.lower() == package:
                return Target(wanted)
        raise ToolError(
            f"The user did not name {repo}, so it was not read. "
            "Pass a repository exactly as the user wrote it, or ask the user for its address."
        )

    def wants_verdict(self, messages: Sequence[str]) -> bool:
        return _ASKS_FOR_VERDICT.search(messages[-1]) is not None

    def in_question(self, messages: Sequence[str]) -> list[Target]:
        return [Target(word) for word in dict.fromkeys(_words(messages[-1])) if _is_surely_a_target(word)]

    def vetter(self, messages: Sequence[str]) -> Vetter:
        # One for each message, so that a long conversation sees a new day, or a quota that has been renewed.
        key = tuple(messages)
        vetter = self._latest.setdefault(key, Vetter(self._home))
        for old in self._latest.keys() - {key}:
            self._latest.pop(old, vetter).close()
        return vetter


def _words(message: str) -> list[str]:
    words = re.findall(r"[^\s\"'`“”‘’<>()\[\],;]+", without_password(message))
    return [word.rstrip("?!.:") or word.rstrip("?!:") for word in words]


def _canonical(text: str) -> str:
    address = parse_address(text)
    if address is None:
        return text.strip().rstrip("/").lower()
    return ("/".join(address.parts[:2]) if address.host == "github.com" else address.name).lower()


def _is_surely_a_target(word: str) -> bool:
    if short := OWNER_AND_NAME.fullmatch(word):
        return word.lower() != "and/or" and not short[1].isdecimal()
    registry, _, package = word.partition(":")
    is_path = word.startswith(("./", "../", "~/", "/"))
    return is_path or bool(package and registry in REGISTRIES) or parse_address(word) is not None

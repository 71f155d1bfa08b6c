"""Which commands there are, and where each is. A module is imported only when its command is used."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType

APPS = (
    "vet",
    "chase",
)
"""The folders of `surefoot.apps` that bring a command. Each has an `APP` in its `__init__.py`."""

FAILED, BAD_INPUT, LIMIT, WAITING, BELOW_THRESHOLD, INTERRUPTED = 1, 2, 3, 4, 5, 130


@dataclass(frozen=True)
class App:
    """What `--help` says of an app, and the flag with which `ask` and `chat` take its tools.

    Attributes:
        takes_file: The flag names a file. The app's `toolset` hook is given its path.
    """

    summary: str
    example: str
    flag: str
    flag_help: str
    takes_file: bool = False


def apps() -> dict[str, App]:
    return {name: importlib.import_module(f"surefoot.apps.{name}").APP for name in APPS}


def module_of(command: str) -> ModuleType:
    """It has a click command called `command`, and perhaps the hooks that `launcher.session` describes."""
    return importlib.import_module(
        f"surefoot.apps.{command}.command" if command in APPS else f"surefoot.cli.{command}"
    )


def examples(*lines: str) -> str:
    """The `epilog` of a command, which click leaves unwrapped."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


@contextmanager
def continuable() -> Iterator[None]:
    """Around work that the same command takes up again after Ctrl-C."""
    from surefoot.terminal.console import note

    try:
        yield
    except KeyboardInterrupt:
        note("Interrupted. Run the same command again to continue.", "warn")
        sys.exit(INTERRUPTED)

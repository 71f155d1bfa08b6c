"""The two consoles, and the few styles that every view shares.

Both consoles print strings as they are, never as markup. Text from a model, a tool or a file must still go
through `text` or `safe`, which spell out escape sequences.

The styles use only the terminal's own palette, so that they suit light and dark backgrounds. Colour never
carries a meaning alone.
"""

import sys

from rich.console import Console
from rich.text import Text
from rich.theme import Theme

from surefoot.terminal.text import safe

__all__ = ["THEME", "Console", "note", "stderr", "stdout", "text"]

THEME = Theme(
    {
        "good": "green",
        "bad": "red",
        "warn": "yellow",
        "accent": "cyan",
        "quiet": "dim",
        "done": "green strike",
        "unsupported": "bold underline red",
        "assumed": "bold underline magenta",
        "markdown.h2": "bold",  # Rich's own would look like an assumed figure.
        "markdown.h3": "bold",
        "markdown.code": "cyan",
        "markdown.code_block": "none",
    }
)
_PIPED_WIDTH = 200


def stdout() -> Console:
    """The console for results."""
    return _console(stderr=False)


def stderr() -> Console:
    """The console for progress, warnings and questions."""
    return _console(stderr=True)


def _console(*, stderr: bool) -> Console:
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr,
        theme=THEME,
        markup=False,
        emoji=False,
        highlight=False,
        force_terminal=not piped,
        force_jupyter=False,
        soft_wrap=piped,
        width=_PIPED_WIDTH if piped else None,
    )


def text(value: object, style: str = "") -> Text:
    """Any value as Rich text that cannot act on the terminal."""
    return Text(safe(value), style)


def note(message: object, style: str = "quiet") -> None:
    """Say something on standard error."""
    stderr().print(text(message, style))

"""Questions for the person at the terminal. They go to standard error.

Call `prompts.interactive()` first: with nobody there, nothing may be asked. Ctrl-C raises
`KeyboardInterrupt` and the end of input raises `EOFError`; either leaves a run waiting.
"""

import sys
from collections.abc import Sequence

from rich.text import Text

from surefoot.terminal.console import note, stderr, text

_ROOM_TO_TYPE = 6


def interactive() -> bool:
    """Whether a person can see a question and answer it."""
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask(question: str, hint: str = "") -> str:
    """One line of text, which may be empty."""
    console = stderr()
    if hint and len(question) + len(hint) + _ROOM_TO_TYPE > console.width:
        note(hint)
        hint = ""
    prompt = Text.assemble(text(question, "bold"), text(f" {hint}" if hint else "", "quiet"), " ")
    console.print(prompt, end="", soft_wrap=True)
    if not (line := sys.stdin.readline()):
        note("")
        raise EOFError
    return line.strip()


def choose(question: str, choices: Sequence[str], default: str) -> str:
    """One of `choices`, typed whole or by its first letters. Enter gives `default`."""
    hint = " ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices) + f" (Enter: {default})"
    while typed := ask(question, hint).lower():
        matches = [choice for choice in choices if choice.startswith(typed)]
        if len(matches) == 1:
            return matches[0]
        note(f"Type one of: {', '.join(choices)}.")
    return default


def confirm(question: str) -> bool:
    """Yes or no. Enter means no."""
    while (typed := ask(question, "[y/N]").lower()) not in ("y", "yes", "n", "no", ""):
        note("Type y or n.")
    return typed.startswith("y")


def drop_early_keys() -> None:
    """What was typed before a question appeared is no answer to it."""
    if sys.platform != "win32" and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)

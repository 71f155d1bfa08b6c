"""Reading what a person says in a chat."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.text import Text

from surefoot.core.run import Run
from surefoot.runtime.secrets import Secrets
from surefoot.terminal import ending, parts, prompts
from surefoot.terminal.console import note, stderr, text
from surefoot.terminal.text import count

KEYS = {
    "Enter": "Send.",
    "Alt+Enter": "Start a new line. So does \\ and then Enter.",
    "Up, Ctrl-R": "Recall or search earlier messages.",
    "Ctrl-C": "Cancel the turn, and keep the conversation.",
    "Ctrl-D": "Leave.",
}


class _History(FileHistory):
    def store_string(self, string: str) -> None:
        super().store_string(Secrets().scrub(string))


def message_reader(history: Path, commands: Mapping[str, str]) -> Callable[[], str | None]:
    """A function that gives the next message, which may be empty, or None when there are no more."""
    if not prompts.interactive():
        return _read_line
    history.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    history.touch(mode=0o600)
    output = create_output(sys.stderr)
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False  # A terminal that does not report its cursor would stall every message.
    session: PromptSession[str] = PromptSession(
        [("ansicyan bold", "> ")],
        history=_History(history),
        completer=WordCompleter(list(commands), meta_dict=commands, sentence=True),
        complete_while_typing=False,
        reserve_space_for_menu=0,
        multiline=True,
        prompt_continuation="  ",
        key_bindings=_keys(),
        output=output,
    )

    def read() -> str | None:
        note("")
        try:
            return session.prompt().strip()
        except EOFError:
            return None
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                note("To leave, press Ctrl-D or type /quit.")
            return ""

    return read


def greet(model: str, earlier: Run | None) -> None:
    """The first lines of a chat, with the last exchange if it is picked up again."""
    console = stderr()
    console.print(Text.assemble(("surefoot", "bold"), text(f" · {model} · /help for commands", "quiet")))
    if earlier and earlier.messages:
        note(f"Continuing run {earlier.id}, after {count(len(earlier.messages), 'message')}.\n")
        console.print(parts.marked(console, ">", "accent", text(earlier.messages[-1])))
        ending.show_answer(console, console, earlier, earlier.state)


def show_list(rows: Mapping[str, str]) -> None:
    """Names, each with a description beside it."""
    console = stderr()
    width = min(max(map(len, rows), default=0), console.width // 3)
    for name, description in rows.items():
        console.print(parts.hang(console, text(f"  {name:{width}}  ", "accent"), text(description)))


def _read_line() -> str | None:
    return line.strip() if (line := sys.stdin.readline()) else None


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def send(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.text_before_cursor.endswith("\\"):
            buffer.delete_before_cursor()
            buffer.newline(copy_margin=False)
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    return keys

"""Asking a person about a call: may it run, or did it happen?"""

import json

from rich.console import Console
from rich.text import Text

from surefoot.core.run import Call
from surefoot.terminal import parts, prompts
from surefoot.terminal.console import stderr, stdout, text
from surefoot.terminal.text import one_line

_EDGE = "│ "


def show_request(console: Console, call: Call) -> None:
    """All that the person is deciding on. Nothing is cut, since a yes covers all of it."""
    what = "may or may not have happened" if call.outcome == "unknown" else "needs approval"
    title = Text.assemble((one_line(call.name), "bold"), f" {what}", (f"  {one_line(call.id)}", "quiet"))
    blocks = [(Text(), text(call.preview))] if call.preview else [*map(_argument, call.arguments.items())]
    if call.outcome == "unknown":
        blocks.append((Text(), text(call.result, "quiet")))
    console.line()
    console.print(parts.marked(console, "╭", "warn", title))
    for label, body in blocks:
        # The indent keeps a line of one value from passing for another argument.
        for line in parts.hang(console, Text("  ") + label, body).split(allow_blank=True):
            console.print(Text.assemble((_EDGE, "warn"), line[len(_EDGE) :]))


def show_decision(verdict: str, call: Call) -> None:
    stdout().print(Text.assemble(f"{verdict}: ", parts.signature(call.name, call.arguments)))


def ask_approval(call: Call) -> bool | str:
    """True for a yes, or else the reason for the no, which may be empty."""
    show_request(stderr(), call)
    while True:
        typed = prompts.ask(f"Approve {one_line(call.name)}?", "[y/N, or: no, and why]")
        word, _, why = typed.replace(",", ", ", 1).partition(" ")
        if typed.lower() in ("y", "yes"):
            return True
        if word.lower().rstrip(",.:") in ("", "n", "no"):
            return why.strip()
        stderr().print('Type y or n. To tell the model why not: "no, use the other address".', style="quiet")


def ask_outcome(call: Call) -> bool | None:
    """Whether a call whose outcome is unknown happened, or None if the person cannot say yet."""
    show_request(stderr(), call)
    choice = prompts.choose("Did it happen?", ("happened", "retry", "later"), default="later")
    return {"happened": True, "retry": False}.get(choice)


def _argument(argument: tuple[str, object]) -> tuple[Text, Text]:
    name, value = argument
    shown = value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
    return Text(f"{one_line(name, 30)}: ", "accent"), text(shown)

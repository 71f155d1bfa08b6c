"""Asking a person about a call: may it run, or did it happen?"""

import json

from rich.console import Console
from rich.text import Text

from surefoot.core.run import Call
from surefoot.terminal import parts, prompts
from surefoot.terminal.console import stderr, stdout, text
from surefoot.terminal.text import one_line

_EDGE = Text("│ ", "warn")


def show_request(console: Console, call: Call) -> None:
    """All that the person is deciding on. Nothing is cut, since a yes covers all of it."""
    what = "may or may not have happened" if call.outcome == "unknown" else "needs approval"
    title = Text.assemble((one_line(call.name), "bold"), f" {what}", (f"  {one_line(call.id)}", "quiet"))
    body = [text(call.preview)] if call.preview else [_argument(*pair) for pair in call.arguments.items()]
    if call.outcome == "unknown":
        body.append(text(call.result, "quiet"))
    console.line()
    for index, block in enumerate([title, *body]):
        lines = block.split(allow_blank=True)
        if not console.soft_wrap:
            lines = block.wrap(console, console.width - len(_EDGE), overflow="fold", tab_size=4)
        for line in lines:
            console.print(_EDGE + line if index else Text("╭ ", "warn") + line)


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


def _argument(name: str, value: object) -> Text:
    shown = value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
    # The indent keeps a line of one value from passing for another argument.
    return Text.assemble((f"{one_line(name)}: ", "accent"), text(shown.replace("\n", "\n    ")))

"""Make the README's picture, docs/run.svg, from real runs on the embedded model.

With no arguments it asks the two questions. Given two runs of them, it draws those.
"""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from surefoot.runtime.runs import Runs
from surefoot.terminal import ending, parts
from surefoot.terminal.console import THEME, text
from surefoot.terminal.transcript import Transcript

ROOT = Path(__file__).parents[1]
QUESTIONS = {
    "What should I pack for Kyiv?": ["--notes", "examples/notes"],
    "What do the unpaid orders add up to?": ["--tools", "examples/shop.py"],
}
ANSI = ("282c34", "e06c75", "98c379", "e5c07b", "61afef", "c678dd", "56b6c2", "dcdfe4")


def ask(question: str) -> str:
    command = [
        sys.executable,
        "-m",
        "surefoot",
        "ask",
        question,
        *QUESTIONS[question],
        "-m",
        "local",
        "--json",
    ]
    finished = subprocess.run(command, stdout=subprocess.PIPE, cwd=ROOT, check=False)
    if finished.returncode:
        sys.exit(f"The run ended with status {finished.returncode}, so the picture is unchanged.")
    return json.loads(finished.stdout)["id"]


def draw(console: Console, name: str) -> None:
    """A run up to its closing line, drawn from the journal by the command's own views."""
    store = Runs()
    run = store.get(store.find(name))
    typed = f'surefoot ask "{run.question}" {" ".join(QUESTIONS[run.question])}'
    console.line()
    console.print(parts.hang(console, Text("$ ", "accent"), text(typed, "bold")))
    transcript = Transcript(console)
    for record in store.read(run.id)[0]:
        transcript.show(record)
    transcript.show_checklist()
    ending.show_answer(console, console, run, run.state)
    ending.show_status(console, run)


def picture(names: list[str]) -> str:
    console = Console(file=io.StringIO(), record=True, width=92, theme=THEME, force_terminal=True)
    for name in names:
        draw(console, name)
    colours = [tuple(bytes.fromhex(colour)) for colour in ANSI]
    svg = console.export_svg(title="surefoot", theme=TerminalTheme(colours[0], colours[-1], colours))
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    # A README's picture cannot load web fonts.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    svg = picture(sys.argv[1:] or [ask(question) for question in QUESTIONS])
    (ROOT / "docs" / "run.svg").write_text(svg, encoding="utf-8")

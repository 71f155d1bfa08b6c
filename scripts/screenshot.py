"""Make the README's picture, docs/run.svg, from a real run on the embedded model.

python scripts/screenshot.py          # asks the question
python scripts/screenshot.py RUN      # draws a stored run of `ask --plan`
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

from surefoot.runtime.store import Store
from surefoot.terminal import ending, parts
from surefoot.terminal.console import THEME, text
from surefoot.terminal.transcript import Transcript

QUESTION = (
    "A train leaves Boston at 2:00 pm at 60 mph. Another leaves New York at 3:00 pm at 80 mph toward Boston. "
    "When do they meet?"
)
PICTURE = Path(__file__).parents[1] / "docs" / "run.svg"
ANSI = ("282c34", "e06c75", "98c379", "e5c07b", "61afef", "c678dd", "56b6c2", "dcdfe4")


def ask() -> str:
    command = [sys.executable, "-m", "surefoot", "ask", "--plan", "--model", "local", "--json", QUESTION]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if finished.returncode:
        sys.exit(f"The run ended with status {finished.returncode}, so the picture is unchanged.")
    return json.loads(finished.stdout)["id"]


def draw(name: str) -> str:
    """The screen as the command leaves it, drawn from the journal by the command's own views."""
    store = Store()
    run = store.get(store.find(name))
    console = Console(
        file=io.StringIO(), record=True, width=92, theme=THEME, force_terminal=True, highlight=False
    )
    typed = text(f'surefoot ask --plan "{run.question}"', "bold")
    console.print(parts.hang(console, Text("$ ", "accent"), typed))
    transcript = Transcript(console)
    for record in store.read(run.id).records:
        transcript.show(record)
    transcript.show_checklist()
    ending.show_answer(console, console, run, run.state)
    ending.show_status(console, run)
    ending.show_totals(console, run)
    colours = [tuple(bytes.fromhex(colour)) for colour in ANSI]
    svg = console.export_svg(title="surefoot", theme=TerminalTheme(colours[0], colours[-1], colours))
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    # A README's picture cannot load web fonts.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    PICTURE.write_text(draw(sys.argv[1] if sys.argv[1:] else ask()), encoding="utf-8")
    print(f"Wrote {PICTURE}")

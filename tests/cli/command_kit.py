"""Ways to run the command, and a file of tools for it."""

import json
import os
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from surefoot.cli import main

TOOLS = '''
import os, time
from surefoot import tool

@tool(effect="read")
def look_up(topic: str) -> str:
    """Look something up."""
    if topic == "slow":
        time.sleep(60)
    print("looking")
    return f"About {topic}: 18 degrees"

@tool(effect="read")
def getenv(name: str) -> str:
    """Say how long a variable is."""
    return f"length {len(os.environ.get(name, ''))}"

@tool(approval=True)
def send(to: str) -> str:
    """Send a message."""
    with open("sent.txt", "a") as sent:
        sent.write(to + "\\n")
    return "sent"

@tool(timeout=0.02)
def pay() -> str:
    """Pay, slowly."""
    time.sleep(0.3)
    return "paid"
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, but for tools.py."""
    (tmp_path / "tools.py").write_text(TOOLS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def surefoot(*arguments, status=0, **options):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def ask(*arguments, question="Go.", **options):
    return surefoot("ask", question, "--tools", "tools.py", *arguments, **options)


def last_run():
    return json.loads(surefoot("log", "last", "--json").stdout)


def in_terminal(*arguments, columns=80, **environment):
    """The command in a pseudo-terminal."""
    pexpect = pytest.importorskip("pexpect")
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    ours = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "surefoot", *arguments],
        env=ours | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | environment,
        dimensions=(40, columns),
        encoding="utf-8",
        timeout=30,
    )
    child.delaybeforesend = None
    child.ptyproc.delayafterclose = 0.01
    return closing(child)


def finish(child):
    """Wait for the command to end. Gives its exit status and the rest of its output."""
    rest = child.read()
    return child.wait(), rest

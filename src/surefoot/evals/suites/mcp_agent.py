"""An agent on one of the reference MCP servers for git, time and files, with invented data to work on."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from surefoot import Agent, InputError

_INSTALL = {
    "git": "pip install mcp-server-git",
    "time": "pip install mcp-server-time",
    "filesystem": "npm install -g @modelcontextprotocol/server-filesystem",
}
# Author, date, message, file and its new text.
_COMMITS = (
    ("Nadia Ferreira", "2024-02-05", "Start the tide table", "README.md", "# Tide table\n"),
    ("Oskar Lindgren", "2024-02-19", "Add the CSV parser", "parser.py", 'SEPARATOR = ","\n'),
    ("Nadia Ferreira", "2024-03-04", "Add default settings", "settings.ini", "timeout = 30\nretries = 2\n"),
    ("Wei Zhang", "2024-03-21", "Fix the leap year bug", "dates.py", "LEAP_DAYS = 366\n"),
    ("Oskar Lindgren", "2024-04-08", "Raise the timeout", "settings.ini", "timeout = 75\nretries = 2\n"),
)
_FILES = {
    "todo.txt": "Renew the insurance\nCall the plumber\nReturn the ladder\n",
    "config.json": '{"port": 8443, "theme": "dark"}\n',
    "notes/kickoff.md": "# Kickoff\n\nLead: Imogen Hart\nBudget: $7,400\n",
    "notes/retro.md": "# Retro\n\nThe launch slipped because the printer was late.\n",
    "invoices/acorn.txt": "Client: Acorn Dental\nAmount: $420\nStatus: paid\n",
    "invoices/birch.txt": "Client: Birch Cycles\nAmount: $185\nStatus: unpaid\n",
    "invoices/cedar.txt": "Client: Cedar Bakery\nAmount: $260\nStatus: paid\n",
}


def make(given: dict[str, Any], folder: Path, **options: Any) -> Agent:
    server = given.get("server")
    if server not in _INSTALL:
        raise InputError(f'"given" must name a "server", one of: {", ".join(_INSTALL)}.')
    command = _program(f"mcp-server-{server}", f"Install it with: {_INSTALL[server]}")
    if server == "git":
        path = _repository(folder.resolve() / "tides")
        args, instructions = ["--repository", str(path)], f"The git repository is at {path}."
    elif server == "filesystem":
        path = _files(folder.resolve() / "files")
        args, instructions = [str(path)], f"The user's files are in the folder {path}."
    else:
        args, instructions = ["--local-timezone", "UTC"], "The user's time zone is UTC."
    servers = {server: {"command": command, "args": args, "trusted": True}}
    return Agent(mcp={"mcpServers": servers}, instructions=instructions, **options)


def _program(name: str, remedy: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise InputError(f"This suite needs {name}, which is not on PATH. {remedy}")
    return found


def _files(root: Path) -> Path:
    for name, text in _FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def _repository(root: Path) -> Path:
    """Five commits with fixed hashes, a second branch, and one edit that is not staged."""
    program = _program("git", "Install git.")
    # The user's own git settings could change the hashes, or point at another repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*args: str) -> None:
        subprocess.run([program, *args], cwd=root, env=env, check=True, capture_output=True)

    root.mkdir()
    git("init", "--initial-branch=main")
    for author, date, message, name, text in _COMMITS:
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = author
            env[f"GIT_{role}_EMAIL"] = f"{author.split()[0].lower()}@tides.example"
            env[f"GIT_{role}_DATE"] = f"{date}T12:00:00+00:00"
        (root / name).write_bytes(text.encode())
        git("add", name)
        git("commit", "--message", message)
    git("branch", "moon-phases", "HEAD~1")
    (root / "parser.py").write_bytes(b'SEPARATOR = ";"\n')
    return root

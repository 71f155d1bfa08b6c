"""The flags with which `ask` and `chat` choose their tools, and the agent that they make."""

import functools
import os
from collections.abc import Mapping
from typing import Any

import click

from surefoot.cli.options import Callback
from surefoot.cli.session import Setup
from surefoot.core.run import Run

_FLAGS = (
    click.option("--notes", metavar="PATH", type=click.Path(), help="Search this file or folder of notes."),
    click.option(
        "--tools",
        metavar="FILE.py",
        type=click.Path(),
        multiple=True,
        help="Add this file's functions as tools.",
    ),
    click.option(
        "--mcp", metavar="CONFIG.json", type=click.Path(), help="Add the tools of these MCP servers."
    ),
    click.option("--repos", is_flag=True, help="Add the tools of vet, to judge repositories."),
    click.option(
        "--invoices", metavar="FILE", type=click.Path(), help="Add the tools of chase, on this file."
    ),
)


def toolset_options(function: Callback) -> Callback:
    """Add the flags. The command gets them as `toolsets`: the options for `build`."""

    @functools.wraps(function)
    def with_toolsets(tools: tuple[str, ...], repos: bool, **values: Any) -> Any:
        toolsets = {name: _absolute(values.pop(name)) for name in ("notes", "mcp", "invoices")}
        files = list(dict.fromkeys(map(_absolute, tools)))
        return function(toolsets={**toolsets, "tools": files, "repos": repos}, **values)

    for flag in reversed(_FLAGS):
        flag(with_toolsets)
    return with_toolsets


def _absolute(path: str | None) -> str | None:
    if path == "":  # An unset shell variable must not come to mean the current folder.
        raise click.UsageError("A path is empty. Give a file or folder, or leave the flag out.")
    return path and os.path.abspath(os.path.expanduser(path))


def build(options: Mapping[str, Any]) -> Setup:
    """The agent for these flags."""
    from surefoot.apps.ask.agent import ask_options
    from surefoot.apps.ask.toolfiles import load_tools

    repos = _repos() if options["repos"] else Setup({})
    invoices = _invoices(options["invoices"]) if options["invoices"] else Setup({})
    tools = [tool for path in options["tools"] for tool in load_tools(path)]
    tools += [tool for part in (repos, invoices) for tool in part.agent.get("tools", ())]
    agent = ask_options(options["notes"], tools, options.get("plan", False), has_servers=bool(options["mcp"]))
    instructions = [part.get("instructions") for part in (agent, repos.agent, invoices.agent)]
    agent |= {
        "instructions": " ".join(filter(None, instructions)),
        "check_answer": repos.agent.get("check_answer"),
        "mcp": options["mcp"],
    }
    return Setup(agent, dialogues=invoices.dialogues)


def _repos() -> Setup:
    from surefoot.apps.vet.agent import REPO_INSTRUCTIONS, repo_tools
    from surefoot.apps.vet.tools import check_levels
    from surefoot.runtime.store import default_home

    tools = repo_tools(default_home().absolute())
    return Setup({"tools": tools, "instructions": REPO_INSTRUCTIONS, "check_answer": check_levels})


def _invoices(file: str) -> Setup:
    from surefoot.cli import chase

    return chase.build({"file": file})


def report(run: Run) -> None:
    """What came of the reminders, if any were written."""
    if run.meta["options"].get("invoices"):
        from surefoot.cli import chase

        chase.report(run)

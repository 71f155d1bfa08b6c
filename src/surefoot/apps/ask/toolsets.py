"""The flags with which `ask` and `chat` choose their tools, and the agent that they make."""

import functools
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from surefoot.apps.ask import remembered
from surefoot.core.errors import InputError
from surefoot.core.run import Run
from surefoot.launcher.commands import apps, module_of
from surefoot.launcher.options import Callback
from surefoot.launcher.session import Setup
from surefoot.launcher.stored_runs import hook
from surefoot.runtime.runs import home_folder

if TYPE_CHECKING:
    from surefoot.apps.ask.notes import Notes

_FLAGS = (
    click.option(
        "--notes",
        metavar="PATH",
        type=click.Path(),
        multiple=True,
        help="Search this file or folder of notes.",
    ),
    click.option("--no-notes", is_flag=True, help="Leave out the remembered notes."),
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
    *(
        click.option(f"--{app.flag}", metavar="FILE", type=click.Path(), help=app.flag_help)
        if app.takes_file
        else click.option(f"--{app.flag}", is_flag=True, help=app.flag_help)
        for app in apps().values()
    ),
)


def toolset_options(function: Callback) -> Callback:
    """Add the flags. The command gets them as `toolsets`: the options for `build`."""

    @functools.wraps(function)
    def with_toolsets(tools: tuple[str, ...], notes: tuple[str, ...], no_notes: bool, **values: Any) -> Any:
        if notes and no_notes:
            raise click.UsageError("Give --notes or --no-notes, not both.")
        paths = list(dict.fromkeys(map(_absolute, notes)))
        toolsets: dict[str, Any] = {
            "notes": paths[0] if len(paths) == 1 else paths or None,
            "mcp": _absolute(values.pop("mcp")),
        }
        for app in apps().values():
            value = values.pop(app.flag)
            toolsets[app.flag] = _absolute(value) if app.takes_file else value
        files = list(dict.fromkeys(map(_absolute, tools)))
        if not (files or no_notes or values.get("plan") or values.get("go_on") or any(toolsets.values())):
            toolsets["notes"] = _usual_notes() or None
        return function(toolsets={**toolsets, "tools": files}, **values)

    for flag in reversed(_FLAGS):
        flag(with_toolsets)
    return with_toolsets


def _usual_notes() -> list[str]:
    paths = remembered.recall(home_folder())
    if gone := next((path for path in paths if not os.path.exists(path)), None):
        raise InputError(
            f"Your usual notes are no longer at {gone}. Run surefoot notes PATH --remember, "
            "or pass --no-notes to do without them."
        )
    return paths


def _absolute(path: str | None) -> str | None:
    if path == "":  # An unset shell variable must not come to mean the current folder.
        raise click.UsageError("A path is empty. Give a file or folder, or leave the flag out.")
    return path and os.path.abspath(os.path.expanduser(path))


def build(options: Mapping[str, Any]) -> Setup:
    """The agent for these flags."""
    from surefoot.apps.ask.agent import ask_options
    from surefoot.tools.python_files import load_tools

    parts: list[Setup] = [module_of(name).toolset(value) for name, value in _chosen(options).items()]
    tools = [tool for path in options["tools"] for tool in load_tools(path)]
    tools += [tool for part in parts for tool in part.agent["tools"]]
    notes = _open_notes(options["notes"]) if options["notes"] else None
    agent = ask_options(notes, tools, options.get("plan", False), has_servers=bool(options["mcp"]))
    agent |= {
        "instructions": " ".join([agent["instructions"], *(part.agent["instructions"] for part in parts)]),
        "check_answer": next(filter(None, (part.agent.get("check_answer") for part in parts)), None),
        "mcp": options["mcp"],
    }
    return Setup(
        agent,
        dialogues={name: ask for part in parts for name, ask in part.dialogues.items()},
        exit_status=lambda run: max((part.exit_status(run) for part in parts), default=0),
    )


def _open_notes(paths: str | list[str]) -> "Notes":
    from surefoot.apps.ask.indexing import open_notes

    return open_notes([paths] if isinstance(paths, str) else paths)


def report(run: Run) -> None:
    """What the apps whose tools were taken have to add."""
    for name in _chosen(run.meta["options"]):
        if reporter := hook(name, "toolset_report"):
            reporter(run)


def _chosen(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[app.flag] for name, app in apps().items() if options.get(app.flag)}

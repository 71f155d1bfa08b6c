"""`surefoot chat`."""

from contextlib import suppress
from typing import Any

import click

from surefoot.apps.ask.toolsets import build, report, toolset_options
from surefoot.core.errors import InputError
from surefoot.core.run import Run
from surefoot.launcher import stored_runs
from surefoot.launcher.commands import examples
from surefoot.launcher.environment import load_keys
from surefoot.launcher.options import Settings, resume_options
from surefoot.launcher.session import Session
from surefoot.runtime.runs import Runs
from surefoot.runtime.stores.listing import Query

__all__ = ["build", "command", "report"]


@click.command(
    "chat",
    epilog=examples(
        "surefoot chat --notes ~/notes", "surefoot chat --model ollama:qwen3:8b", "surefoot chat --continue"
    ),
)
@click.option("--continue", "-c", "go_on", is_flag=True, help="Pick up the last conversation.")
@toolset_options
@resume_options
def command(go_on: bool, toolsets: dict[str, Any], settings: Settings) -> None:
    """Hold a conversation. Inside it, /help lists the commands and keys."""
    from surefoot.cli.conversation import Conversation

    if run := _last_chat() if go_on else None:
        session = Session.of(run, settings, toolsets if any(toolsets.values()) else None)
    else:
        load_keys()
        settings.check_model_names()
        session = Session("chat", toolsets, settings)
    with session:
        click.get_current_context().exit(Conversation(session, run).hold())


def _last_chat() -> Run:
    stored = Runs()
    for found in stored.each(Query.checked(meta={"command": "chat"})):
        with suppress(InputError):
            if stored_runs.command_of(run := stored.get(found.id)) == "chat":
                return run
    raise InputError("There is no conversation to continue. Start one with: surefoot chat")

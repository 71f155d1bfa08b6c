"""`surefoot ask`."""

from typing import Any

import click

from surefoot.apps.ask.toolsets import build, report, toolset_options
from surefoot.launcher.commands import examples
from surefoot.launcher.options import Settings, settings_options
from surefoot.launcher.session import run_command

__all__ = ["build", "command", "report"]


@click.command(
    "ask",
    epilog=examples(
        'surefoot ask "What should I pack for Kyiv?" --notes ~/notes',
        'surefoot ask --plan "How long would it take to walk round the Moon?"',
        'surefoot ask --repos "Is pallets/flask well maintained?"',
    ),
)
@click.argument("question", nargs=-1, required=True)
@click.option("--plan", is_flag=True, help="Make a checklist first, and work through it.")
@toolset_options
@settings_options
def command(question: tuple[str, ...], plan: bool, toolsets: dict[str, Any], settings: Settings) -> None:
    """Answer a question, with notes and tools."""
    try:
        run_command("ask", " ".join(question), {**toolsets, "plan": plan}, settings)
    except click.exceptions.Exit as end:
        if (notes := toolsets["notes"]) and not end.exit_code:
            from surefoot.apps.ask.indexing import finish

            finish([notes] if isinstance(notes, str) else notes)
        raise

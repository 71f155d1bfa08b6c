"""The `surefoot` command. Each of its shared commands is a module here, and has a line in `COMMANDS`."""

import io
import os
import signal
import sys
import threading
from typing import Any

import click
from click.shell_completion import CompletionItem

from surefoot.core.errors import InputError, JournalError, ModelError
from surefoot.launcher.commands import BAD_INPUT, FAILED, INTERRUPTED, apps, examples, module_of
from surefoot.terminal.text import safe

COMMANDS = {
    "Agents": {
        "ask": "Answer a question, with notes and tools.",
        "chat": "Hold a conversation.",
        **{name: app.summary for name, app in apps().items()},
        "notes": "Index your notes, and remember where they are.",
        "models": "List, fetch or remove the local models.",
        "eval": "Score and compare models on a suite.",
        "worker": "Serve a file's agents to other machines.",
    },
    "Runs": {
        "runs": "List, copy or delete stored runs.",
        "log": "Show what a run did.",
        "resume": "Continue a run, or ask a follow-up.",
        "approve": "Say yes to a call that waits.",
        "deny": "Say no to a call that waits.",
        "resolve": "Say whether an interrupted call happened.",
    },
}
_SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = module_of(cmd_name).command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _SUMMARIES and not ctx.resilient_parsing:
            import difflib

            close = difflib.get_close_matches(args[0], _SUMMARIES, n=1)
            hint = f"Did you mean {close[0]}?" if close else 'To ask a question: surefoot ask "..."'
            ctx.fail(f"No such command {args[0]!r}. {hint}")
        return args[0], self.get_command(ctx, args[0]), args[1:]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl(list(group.items()))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [CompletionItem(name, help=text) for name, text in _SUMMARIES.items()]
        options = click.Command.shell_complete(self, ctx, incomplete) if incomplete.startswith("-") else []
        return [item for item in names if item.value.startswith(incomplete)] + options

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            click.echo(err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone.
        except (InputError, JournalError, ModelError, OSError) as error:
            click.echo(f"Error: {safe(error)}", err=True)
            ctx.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)


@click.group(
    "surefoot",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        'surefoot ask "What should I pack?" --notes ~/notes',
        *(app.example for app in apps().values()),
        "surefoot log last",
    ),
)
@click.version_option(package_name="surefoot", message="surefoot %(version)s")
def main() -> None:
    """A tool-calling agent that you can trust on a cheap or local model."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe has a legacy code page, which would lose most of the world's letters.
            stream.reconfigure(
                encoding=None if os.environ.get("PYTHONIOENCODING") else "utf-8", errors="replace"
            )
    if threading.current_thread() is threading.main_thread():
        # Unwinding gives the cursor back, marks the run as interrupted and stops MCP servers.
        before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, before))

"""What the commands that work on a stored run share."""

import getpass
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from surefoot.core.errors import InputError, JournalError
from surefoot.core.run import Run
from surefoot.launcher import environment
from surefoot.launcher.commands import APPS, module_of
from surefoot.launcher.options import Callback, place_options
from surefoot.runtime.runs import Runs
from surefoot.terminal.text import one_line

if TYPE_CHECKING:
    from surefoot.runtime.stores.postgres.orders import Orders
    from surefoot.terminal.console import Console

_COMPLETED_RUNS = 50


def run_argument(function: Callback) -> Callback:
    """Add RUN, which may be an id, a unique prefix of one, or `last`. The command gets the whole `run_id`."""
    return click.argument("run_id", metavar="RUN", callback=_find, shell_complete=complete_run)(function)


def call_arguments(*, required: bool) -> Callable[[Callback], Callback]:
    """Add RUN, CALL, `--store` and `--env-file`, for a command that records a decision."""
    metavar = "CALL" if required else "[CALL]"
    call = click.argument("call_id", metavar=metavar, required=required, shell_complete=_complete_call)
    return lambda function: run_argument(call(place_options(function)))


def _find(ctx: click.Context, param: click.Parameter, name: str) -> str:
    return Runs().find(name)


def complete_run(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    try:
        runs = [run for run in Runs().summaries(_COMPLETED_RUNS) if run.id.startswith(typed)]
    except (InputError, JournalError):  # The command itself will say what is wrong with the store.
        return []
    last = [CompletionItem("last", help="The latest run")] if "last".startswith(typed) else []
    return last + [CompletionItem(run.id, help=one_line(run.question, 50)) for run in runs]


def _complete_call(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    calls = Runs().get(run_id).pending if (run_id := ctx.params.get("run_id")) else []
    return [CompletionItem(call.id, help=one_line(call.name)) for call in calls if call.id.startswith(typed)]


def command_of(run: Run) -> str | None:
    """The command that started the run, or None if a program did."""
    command = run.meta.get("command")
    ours = command in ("ask", "chat", *APPS) and {"folder", "options", "settings"} <= run.meta.keys()
    return command if ours else None


def hook(command: str, name: str) -> Any:
    return getattr(module_of(command), name, None)


def report(run: Run) -> None:
    """Print what the run's command has to add to the answer."""
    if (command := command_of(run)) and (reporter := hook(command, "report")):
        reporter(run)


def show_next(run: Run, console: "Console | None" = None, *, asked: str | None = None) -> None:
    """The calls that wait, but for the one just `asked` about, and the commands that take the run further."""
    from surefoot.terminal import approval, ending
    from surefoot.terminal.console import stderr

    console = console or stderr()
    for call in run.pending:
        if call.id != asked:
            approval.show_request(console, call)
    name = environment.name_of(run.id)
    ending.show_next(console, run, name, resumable=bool(command_of(run) or orders_for(run)))


def orders_for(run: Run) -> "Orders | None":
    """Where to post what is to become of the run, if workers serve it."""
    if not (store := Runs().store).is_remote:
        return None
    from surefoot.runtime.stores.postgres.orders import Orders
    from surefoot.runtime.stores.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    return orders if (orders := Orders(store)).queue_of(run.id) else None


def user_name() -> str | None:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # A container's user may have no name.
        return None


def decide(run_id: str, call_id: str | None, *, approved: bool, reason: str | None = None) -> None:
    """Approve or deny, and say which calls that settled."""
    from surefoot.runtime import decisions
    from surefoot.terminal.approval import show_decision

    runs = Runs()
    before = runs.get(run_id)
    decisions.decide(runs, run_id, call_id, approved=approved, reason=reason, by=user_name())
    undecided = [call for call in before.pending if call.outcome == "pending"]
    for call in [call for call in (*undecided, *before.calls) if call.id == call_id][:1] or undecided:
        show_decision("Approved" if approved else "Denied", call)
    show_next(runs.get(run_id))

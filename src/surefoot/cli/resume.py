"""`surefoot resume`."""

import time
from typing import TYPE_CHECKING, NoReturn

import click

from surefoot.core.errors import InputError
from surefoot.launcher import stored_runs
from surefoot.launcher.commands import FAILED, examples
from surefoot.launcher.options import Settings, print_json, resume_options
from surefoot.launcher.session import EXIT_STATUSES, Session
from surefoot.runtime.runs import Runs

if TYPE_CHECKING:
    from surefoot.runtime.stores.postgres.orders import Orders


@click.command(
    "resume",
    epilog=examples(
        "surefoot resume last",
        'surefoot resume 3f9a "And what about shoes?"',
        "surefoot resume last --max-cost 0.50",
    ),
)
@stored_runs.run_argument
@click.argument("message", nargs=-1)
@resume_options
def command(run_id: str, message: tuple[str, ...], settings: Settings) -> None:
    """Continue a run from where it stopped, or with a follow-up MESSAGE.

    The run remembers its flags and its folder. A flag given here replaces the remembered one.
    A run that was started on a worker goes on at one.
    """
    run, said = Runs().get(run_id), " ".join(message) if message else None
    if orders := stored_runs.orders_for(run):
        _resume_on_worker(orders, run_id, said, settings)
    with Session.of(run, settings) as session:
        session.exit(session.resume(run, said))


def _resume_on_worker(orders: "Orders", run_id: str, message: str | None, settings: Settings) -> NoReturn:
    from surefoot.runtime.order import follow
    from surefoot.terminal import ending
    from surefoot.terminal.console import note, stderr, stdout

    if flags := [f"--{name.replace('_', '-')}" for name in settings.given() if name != "env_file"]:
        raise InputError(
            f"Run {run_id} has the model and limits of its workers' agent. Leave out {flags[0]}."
        )
    queue = orders.resume(follow(run_id, message, None, None, None), wait=0)
    note(f'Waiting for a worker of the queue "{queue}". Ctrl-C stops only the waiting.')
    while orders.progress(run_id)[1]:
        time.sleep(0.2)
    run = Runs().get(run_id)
    if settings.as_json:
        print_json(run.to_dict())
    else:
        ending.show_answer(stdout(), stderr(), run, run.state)
    ending.show_status(stderr(), run)
    stored_runs.show_next(run)
    ending.show_totals(stderr(), run)
    click.get_current_context().exit(0 if run.status == "answered" else EXIT_STATUSES.get(run.status, FAILED))

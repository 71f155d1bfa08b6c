"""`surefoot approve`."""

import click

from surefoot.launcher import stored_runs
from surefoot.launcher.commands import examples


@click.command("approve", epilog=examples("surefoot approve last && surefoot resume last"))
@stored_runs.call_arguments(required=False)
def command(run_id: str, call_id: str | None) -> None:
    """Say yes to a call that waits, or to all of them if CALL is left out.

    Nothing runs until you resume.
    """
    stored_runs.decide(run_id, call_id, approved=True)

"""`surefoot deny`."""

import click

from surefoot.launcher import stored_runs
from surefoot.launcher.commands import examples


@click.command("deny", epilog=examples('surefoot deny last --reason "She has paid."'))
@stored_runs.call_arguments(required=False)
@click.option("--reason", metavar="TEXT", help="Tell the model why.")
def command(run_id: str, call_id: str | None, reason: str | None) -> None:
    """Say no to a call that waits, or to all of them if CALL is left out.

    The model is told when you resume.
    """
    stored_runs.decide(run_id, call_id, approved=False, reason=reason)

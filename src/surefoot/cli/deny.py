"""`surefoot deny`."""

import click

from surefoot.cli import examples, stored


@click.command("deny", epilog=examples('surefoot deny last --reason "She has paid."'))
@stored.call_arguments(required=False)
@click.option("--reason", metavar="TEXT", help="Tell the model why.")
def command(run_id: str, call_id: str | None, reason: str | None) -> None:
    """Say no to a call that waits, or to all of them if CALL is left out.

    The model is told when you resume.
    """
    stored.decide(run_id, call_id, approved=False, reason=reason)

"""`surefoot resume`."""

import click

from surefoot.launcher import stored_runs
from surefoot.launcher.commands import examples
from surefoot.launcher.options import Settings, resume_options
from surefoot.launcher.session import Session
from surefoot.runtime.runs import Runs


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
    """
    run = Runs().get(run_id)
    with Session.of(run, settings) as session:
        session.exit(session.resume(run, " ".join(message) if message else None))

"""`surefoot resume`."""

import click

from surefoot.cli import examples, stored
from surefoot.cli.options import Settings, resume_options
from surefoot.cli.session import Session
from surefoot.runtime.store import Store


@click.command(
    "resume",
    epilog=examples(
        "surefoot resume last",
        'surefoot resume 3f9a "And what about shoes?"',
        "surefoot resume last --max-cost 0.50",
    ),
)
@stored.run_argument
@click.argument("message", nargs=-1)
@resume_options
def command(run_id: str, message: tuple[str, ...], settings: Settings) -> None:
    """Continue a run from where it stopped, or with a follow-up MESSAGE.

    The run remembers its flags and its folder. A flag given here replaces the remembered one.
    """
    run = Store().get(run_id)
    with Session.of(run, settings) as session:
        session.exit(session.resume(run, " ".join(message) if message else None))

"""`surefoot resolve`."""

from contextlib import suppress

import click

from surefoot.launcher import stored_runs
from surefoot.launcher.commands import WAITING, examples
from surefoot.runtime.runs import Runs


@click.command(
    "resolve",
    epilog=examples("surefoot resolve last CALL --happened", "surefoot resolve last CALL --retry"),
)
@stored_runs.call_arguments(required=True)
@click.option("--happened", is_flag=True, help="It took effect, and is not to be repeated.")
@click.option("--retry", is_flag=True, help="It did not take effect. Run it again on resuming.")
def command(run_id: str, call_id: str, happened: bool, retry: bool) -> None:
    """Say whether a call with an unknown outcome happened.

    A call that changes something, and was cut short by a crash or a timeout, is never repeated until you
    have looked. "surefoot log RUN" shows its id.
    """
    from surefoot.runtime import decisions
    from surefoot.terminal import approval, prompts

    stored = Runs()
    call = next((call for call in stored.get(run_id).pending if call.id == call_id), None)
    verdict: bool | None = happened
    if happened and retry:
        raise click.UsageError("--happened and --retry contradict each other. Pass one of them.")
    if not (happened or retry) and call and call.outcome == "unknown":
        if not prompts.interactive():
            raise click.UsageError("Pass --happened if the call took effect, or --retry to run it again.")
        verdict = None
        with suppress(EOFError):
            verdict = approval.ask_outcome(call)
    if verdict is None:
        click.get_current_context().exit(WAITING)
    decisions.resolve(stored, run_id, call_id, happened=verdict)
    assert call
    approval.show_decision("Happened" if verdict else "To run again", call)
    stored_runs.show_next(stored.get(run_id))
